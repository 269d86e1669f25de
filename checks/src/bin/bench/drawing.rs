//! What sprites and text cost, beside an earlier commit. The two take turns.

use std::process::Command;

use checks::*;

use crate::games::Folder;
use crate::{median, table};

const ROUNDS: usize = 15;
const PROGRAM: &str = "draw-costs";

pub fn run() {
    let ours = Folder::named("drawing");
    ours.write_all(kit_files());
    let earlier = Folder::baseline("drawing-baseline");
    let folders = [ours, earlier];
    for folder in &folders {
        build_program(folder);
    }

    let mut rounds = [Vec::new(), Vec::new()];
    for _ in 0..ROUNDS {
        for (folder, rounds) in folders.iter().zip(&mut rounds) {
            rounds.push(run_program(folder));
        }
    }
    table("A frame | The checkout, ms | The baseline, ms | Ratio");
    for (row, (name, _)) in rounds[0][0].iter().enumerate() {
        let median_of_row =
            |rounds: &Vec<Vec<(String, f64)>>| median(rounds.iter().map(|it| it[row].1).collect());
        let [ours, earlier] = rounds.each_ref().map(median_of_row);
        println!(
            "| {name} | {ours:.2} | {earlier:.2} | {:.2} |",
            ours / earlier
        );
    }
}

fn build_program(folder: &Folder) {
    for (file, content) in [
        ("main.rs", &fixture_file("draw_costs.rs")[..]),
        ("no_painter.rs", include_bytes!("no_painter.rs")),
        ("font.ttf", epaint_default_fonts::UBUNTU_LIGHT),
    ] {
        folder.write(&format!("host/src/bin/{PROGRAM}/{file}"), content);
    }
    let arguments = [
        "build",
        "-p",
        "host",
        "--no-default-features",
        "--bin",
        PROGRAM,
    ];
    succeed(&mut cargo(&folder.0, &arguments));
}

/// Each frame's name and milliseconds.
fn run_program(folder: &Folder) -> Vec<(String, f64)> {
    let mut command = Command::new(folder.0.join("target/debug").join(PROGRAM));
    let printed = succeed(as_a_user(&mut command));
    let rows = printed.lines().filter_map(|it| it.split_once('\t'));
    rows.map(|(name, ms)| (name.to_owned(), ms.parse().unwrap()))
        .collect()
}
