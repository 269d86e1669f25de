//! The wait after a save, beside the peers and cargo.

use checks::*;

use crate::contender::Contender;
use crate::edits::{field_of_state, line_in_random_function};
use crate::games::{Folder, Game, part};
use crate::reload::ROUNDS;
use crate::turns::by_turns;
use crate::{median, peers, percentile, table, time};

const COLUMNS: &str = "Edit | Kindling, ms | Beside | ms | Ratio";

/// From the title screen into the dungeon.
const START_A_RUN: [&str; 12] = [
    "press Return",
    "step",
    "release Return",
    "step 40",
    "press Return",
    "step",
    "release Return",
    "step 40",
    r#"type "Ann""#,
    "step",
    "press Return",
    "resume",
];

fn row(edit: &str, ours: f64, other: &str, theirs: f64) {
    let ratio = ours / theirs;
    println!("| {edit} | {ours:.0} | {other} | {theirs:.0} | {ratio:.2} |");
}

pub fn start_a_run(host: &mut Contender) {
    for command in START_A_RUN {
        host.program.send(command);
    }
}

pub fn random_line(contender: &mut Contender, round: usize) -> f64 {
    contender.time(|it| line_in_random_function(it, round))
}

pub fn two_torches() {
    let mut ours = Contender::kindling("two-torches", Game::TwoTorches);
    let mut subsecond = peers::subsecond_with_two_torches();
    start_a_run(&mut ours);

    table(COLUMNS);
    let mut in_ours = |round| random_line(&mut ours, round);
    let mut in_subsecond = |round| random_line(&mut subsecond, round);
    let [our_times, subsecond_times] = by_turns(2 * ROUNDS, [&mut in_ours, &mut in_subsecond]);
    let our_median = median(our_times.clone());
    let edit = "A line in Two Torches";
    row(edit, our_median, "subsecond", median(subsecond_times));
    let slow = percentile(our_times, 95);
    let edit = "The same, at the 95th percentile";
    row(edit, slow, "Its median", our_median);

    let mut add_field = |round| ours.time(|it| field_of_state(it, round));
    let [field] = by_turns(ROUNDS / 2, [&mut add_field]).map(median);
    row("A field of its `GameState`", field, "A line", our_median);
}

pub fn ten_thousand_lines() {
    const LINES: usize = 10_000;
    let mut ours = Contender::kindling("host", Game::Generated(LINES));
    let mut subsecond = peers::subsecond(LINES);
    let mut hot = peers::hot_lib_reloader(LINES);
    let [ours, subsecond, hot] = by_turns(
        ROUNDS / 2,
        [
            &mut |round| random_line(&mut ours, round),
            &mut |round| random_line(&mut subsecond, round),
            &mut |round| random_line(&mut hot, round),
        ],
    )
    .map(median);
    table(COLUMNS);
    let edit = "A line in 10,000";
    row(edit, ours, "subsecond", subsecond);
    row(edit, ours, "hot-lib-reloader", hot);
}

/// 10,000 lines in ten crates, beside a bare `cargo build`.
pub fn ten_crates() {
    table(COLUMNS);
    let mut ours = Contender::kindling("host", Game::TenCrates);
    let bare = Folder::kit("cargo");
    bare.install(Game::TenCrates);
    for (index, edit) in [
        (1, "A line in 10,000, in a leaf of ten crates"),
        (0, "The same in the crate that the other nine use"),
    ] {
        let file = format!("{}/src/edited.rs", part(index));
        let add_line = |it: &Folder| it.edit(&file, "// + line", "mark += 1;\n    // + line");
        let mut in_host = |round| ours.time_until(&format!("mark {};", 1001 + round), add_line);
        let mut in_cargo = |_| {
            add_line(&bare);
            time(|| succeed(&mut cargo(&bare.0, &["build", "-p", "game"])))
        };
        let [host_ms, cargo_ms] = by_turns(ROUNDS / 2, [&mut in_host, &mut in_cargo]).map(median);
        row(edit, host_ms, "`cargo build -p game` alone", cargo_ms);
    }
}
