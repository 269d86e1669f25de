//! From saving a file to the first update that has the change, stage by stage and beside cargo.

use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use checks::*;
use serde_json::Value;
use shared::Rng;

use crate::games::{COUNTED, EDITED, Folder, Game};
use crate::program::Program;
use crate::{between, chart, median, percentile, table, time};

/// How many of each save are counted.
pub const ROUNDS: usize = 20;
pub const STAGES: [&str; 6] = [
    "noticing",
    "compiling",
    "linking",
    "loading",
    "migrating",
    "presenting",
];

#[derive(Clone, Copy, PartialEq)]
enum Edit {
    Literal,
    Line,
    Static,
    Field,
    Tunable,
    Asset,
}

const EDITS: [(Edit, &str); 6] = [
    (Edit::Literal, "literal changed"),
    (Edit::Line, "line inserted"),
    (Edit::Static, "static resized"),
    (Edit::Field, "state field added"),
    (Edit::Tunable, "tunable"),
    (Edit::Asset, "asset"),
];

impl Edit {
    /// Saves the nth edit of this kind, and returns the line that shows it has arrived.
    fn make(self, folder: &Folder, round: usize) -> String {
        let next = round + 1;
        let mark = |literals, lines| format!("mark {};", 1000 * (1 + literals) + lines);
        match self {
            Self::Literal => {
                folder.edit(
                    EDITED,
                    &format!("mark += {next}000;"),
                    &format!("mark += {}000;", next + 1),
                );
                return mark(next, round);
            }
            Self::Line => {
                folder.edit(EDITED, "// + line", "mark += 1;\n    // + line");
                return mark(next, next);
            }
            Self::Static => folder.edit(
                COUNTED,
                &format!("[u32; {next}]"),
                &format!("[u32; {}]", next + 1),
            ),
            Self::Field => folder.edit(
                STATE,
                "// + field",
                &format!("pub added{round}: u32,\n    // + field"),
            ),
            Self::Tunable => {
                folder.edit(LIB, &format!("knob = {round}_"), &format!("knob = {next}_"))
            }
            Self::Asset => folder.write("game/assets/note.txt", "0".repeat(next + 1)),
        }
        "announced;".to_owned()
    }

    fn needs_build(self) -> bool {
        !matches!(self, Self::Tunable | Self::Asset)
    }
}

/// Milliseconds, for one kind of edit.
#[derive(Default)]
struct Samples {
    total: Vec<f64>,
    stages: [Vec<f64>; 6],
    /// A bare `cargo build -p game`.
    cargo: Vec<f64>,
}

pub fn run() {
    table("Edit in the demo | Kindling, ms | 95th percentile | Bare cargo | Ratio");
    let mut bars = Vec::new();
    for ((edit, what), samples) in EDITS.into_iter().zip(measure()) {
        let (total, slow) = (median(samples.total.clone()), percentile(samples.total, 95));
        print!("| {what} | {total:.0} | {slow:.0} |");
        if edit.needs_build() {
            let cargo = median(samples.cargo);
            println!(" {cargo:.0} | {:.2} |", total / cargo);
            bars.push((what.to_owned(), samples.stages.map(median)));
        } else {
            println!(" | |");
        }
    }
    println!();
    table(&format!("Median, ms | {}", STAGES.join(" | ")));
    for (name, stages) in &bars {
        println!(
            "| {name} | {} |",
            stages.map(|it| format!("{it:.1}")).join(" | ")
        );
    }
    Folder::named("").write("stages.svg", chart::stacked(&bars));
    println!("\nThe chart is target/bench/stages.svg.");
}

fn measure() -> [Samples; 6] {
    let [ours, bare] = ["host", "cargo"].map(Folder::kit);
    ours.install(Game::Demo);
    bare.install(Game::Demo);
    let mut host = Program::start(ours.host("--headless --control"));
    host.send("press Space");
    host.wait_for("mark 1000;");

    // Long enough for each tool to have finished, and uneven so that no clock is caught in step.
    let mut rng = Rng::new(1);
    let mut rest = || sleep(Duration::from_millis(rng.int(200..300) as u64));
    let mut all: [Samples; 6] = Default::default();
    for round in 0..=ROUNDS {
        if round == 1 {
            all = Default::default();
        }
        for ((edit, _), samples) in EDITS.into_iter().zip(&mut all) {
            rest();
            reload(&mut host, &ours, edit, round, samples);
            if edit.needs_build() {
                rest();
                edit.make(&bare, round);
                let build = || succeed(&mut cargo(&bare.0, &["build", "-p", "game"]));
                samples.cargo.push(time(build));
            }
        }
    }
    all
}

fn reload(host: &mut Program, folder: &Folder, edit: Edit, round: usize, samples: &mut Samples) {
    host.forget();
    let (line, saved) = (edit.make(folder, round), Instant::now());
    let noticed = edit.needs_build().then(|| host.wait_for("build-started").0);
    let loaded = edit.needs_build().then(|| host.wait_for("loaded build").0);
    let shown = host.wait_for(&line).0;
    samples.total.push(between(saved, shown));
    let Some((noticed, loaded)) = noticed.zip(loaded) else {
        return;
    };

    host.send("status");
    let status: Value = serde_json::from_str(&host.wait_for(r#""reload":"#).1).unwrap();
    let [loading, migrating] =
        ["loading_ms", "migrating_ms"].map(|it| status["reload"][it].as_f64().unwrap());
    // Rustc does not say when it starts to link, but it writes its cache just before.
    let [cached, linked] = [
        (
            "target/debug/kindling/quick/incremental",
            "work-products.bin",
        ),
        (".kindling", "libgame.so"),
    ]
    .map(|it| newest(folder, it));
    let linking = linked
        .duration_since(cached)
        .unwrap_or_default()
        .as_secs_f64()
        * 1000.0;
    let compiling = between(noticed, loaded) - linking - loading - migrating;
    let stages = [
        between(saved, noticed),
        compiling,
        linking,
        loading,
        migrating,
        between(loaded, shown),
    ];
    samples
        .stages
        .iter_mut()
        .zip(stages)
        .for_each(|(samples, it)| samples.push(it));
}

/// When the last file of some name below a folder was written.
fn newest(folder: &Folder, (below, name): (&str, &str)) -> SystemTime {
    let files = walkdir::WalkDir::new(folder.0.join(below))
        .into_iter()
        .flatten()
        .filter(|it| it.file_name() == name);
    files
        .filter_map(|it| it.metadata().ok()?.modified().ok())
        .max()
        .unwrap()
}
