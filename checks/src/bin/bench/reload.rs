//! From saving a file to the first update that has the change, beside cargo and the peers.

use std::thread::sleep;
use std::time::{Duration, Instant, SystemTime};

use checks::*;
use serde_json::Value;
use shared::Rng;

use crate::games::{COUNTED, EDITED, Folder, Game};
use crate::peers::{self, Peer, Peers};
use crate::program::Program;
use crate::{between, chart, median, percentile, table, time};

/// One more round comes first, and is not counted.
const ROUNDS: usize = 20;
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
    /// The same settings, the defaults, subsecond and hot-lib-reloader.
    others: [Vec<f64>; 4],
}

pub const GAMES: &[(Game, &str)] = &[
    (Game::Demo, "demo"),
    (Game::Generated(1000), "1,000 lines"),
    (Game::Generated(10_000), "10,000 lines"),
];

pub fn run(games: &[(Game, &str)], peers: Peers) {
    table(
        "Game | Edit | Kindling | 95th percentile | Bare cargo | Ratio | Cargo, default settings | subsecond | Ratio | hot-lib-reloader",
    );
    let mut bars = Vec::new();
    for &(game, name) in games {
        for ((edit, what), samples) in EDITS.into_iter().zip(measure(game, peers)) {
            let total = median(samples.total.clone());
            let others = samples
                .others
                .map(|it| (!it.is_empty()).then(|| median(it)));
            let [cargo, plain, subsecond, hot] =
                others.map(|it| it.map_or(String::new(), |it| format!("{it:.0}")));
            let [of_cargo, _, of_subsecond, _] =
                others.map(|it| it.map_or(String::new(), |it| format!("{:.2}", total / it)));
            let slow = percentile(samples.total, 95);
            println!(
                "| {name} | {what} | {total:.0} | {slow:.0} | {cargo} | {of_cargo} | {plain} | {subsecond} | {of_subsecond} | {hot} |"
            );
            bars.extend(
                edit.needs_build()
                    .then(|| (format!("{name}, {what}"), samples.stages.map(median))),
            );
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

fn measure(game: Game, peers: Peers) -> [Samples; 6] {
    let folders = ["host", "cargo", "default"].map(Folder::kit);
    folders.iter().for_each(|it| it.install(game));
    let [ours, same, plain] = &folders;
    plain.write(
        "Cargo.toml",
        plain.read("Cargo.toml").split("[profile.").next().unwrap(),
    );
    let build = |folder: &Folder| {
        let mut command = cargo(&folder.0, &["build", "-p", "game"]);
        // The kit's own flags would reach it from the folders above.
        succeed(command.envs((folder.0 == plain.0).then_some(("RUSTFLAGS", ""))))
    };
    let mut host = Program::start(ours.host("--headless --control"));
    host.send("press Space");
    host.wait_for("mark 1000;");
    let mut running: Vec<Peer> = match (game, peers) {
        (Game::Generated(lines), Peers::With) => {
            vec![peers::subsecond(lines), peers::hot_lib_reloader(lines)]
        }
        _ => Vec::new(),
    };
    running
        .iter_mut()
        .for_each(|it| drop(it.program.wait_for("mark 1000;")));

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
            reload(&mut host, ours, edit, round, samples);
            for (folder, times) in [same, plain]
                .into_iter()
                .zip(&mut samples.others)
                .filter(|_| edit.needs_build())
            {
                rest();
                edit.make(folder, round);
                times.push(time(|| build(folder)));
            }
            let is_for_peers = matches!(edit, Edit::Literal | Edit::Line);
            for (peer, times) in running
                .iter_mut()
                .zip(&mut samples.others[2..])
                .filter(|_| is_for_peers)
            {
                rest();
                let (line, saved) = (edit.make(&peer.folder, round), Instant::now());
                times.push(between(saved, peer.program.wait_for(&line).0));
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
        ("target/debug/kindling/incremental", "work-products.bin"),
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
