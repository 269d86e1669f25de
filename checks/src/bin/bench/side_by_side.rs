//! The wait after a save, beside the peers, the last release and cargo; and the first build.

use checks::*;

use crate::contender::Contender;
use crate::edits::{field_of_state, line_in_random_function};
use crate::games::{Folder, Game, part};
use crate::reload::ROUNDS;
use crate::turns::by_turns;
use crate::{median, peers, percentile, table, time};

const COLUMNS: &str = "Edit | Kindling, ms | Beside | ms | Ratio";

const RELEASE: &str = "The last release";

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

fn random_line(contender: &mut Contender, round: usize) -> f64 {
    contender.time(|it| line_in_random_function(it, round))
}

pub fn two_torches() {
    let mut ours = Contender::kindling("two-torches", Game::TwoTorches);
    let mut release = Contender::last_release("released-two-torches", Game::TwoTorches);
    let mut subsecond = peers::subsecond_with_two_torches();
    for host in [&mut ours, &mut release] {
        for command in START_A_RUN {
            host.program.send(command);
        }
    }

    table(COLUMNS);
    let [our_times, released_times, subsecond_times] = by_turns(
        2 * ROUNDS,
        [
            &mut |round| random_line(&mut ours, round),
            &mut |round| random_line(&mut release, round),
            &mut |round| random_line(&mut subsecond, round),
        ],
    );
    let edit = "A line in Two Torches";
    let our_median = median(our_times.clone());
    row(edit, our_median, "subsecond", median(subsecond_times));
    row(edit, our_median, RELEASE, median(released_times));
    let slow = percentile(our_times, 95);
    row(
        "The same, at the 95th percentile",
        slow,
        "Its median",
        our_median,
    );

    let [our_median, released_median] = by_turns(
        ROUNDS / 2,
        [
            &mut |round| ours.time(|it| field_of_state(it, round)),
            &mut |round| release.time(|it| field_of_state(it, round)),
        ],
    )
    .map(median);
    row(
        "A field of its `GameState`",
        our_median,
        RELEASE,
        released_median,
    );
}

pub fn ten_thousand_lines() {
    const LINES: usize = 10_000;
    let mut ours = Contender::kindling("host", Game::Generated(LINES));
    let mut release = Contender::last_release("released-host", Game::Generated(LINES));
    let mut subsecond = peers::subsecond(LINES);
    let mut hot = peers::hot_lib_reloader(LINES);
    let [ours, release, subsecond, hot] = by_turns(
        ROUNDS / 2,
        [
            &mut |round| random_line(&mut ours, round),
            &mut |round| random_line(&mut release, round),
            &mut |round| random_line(&mut subsecond, round),
            &mut |round| random_line(&mut hot, round),
        ],
    )
    .map(median);
    table(COLUMNS);
    let edit = "A line in 10,000";
    row(edit, ours, "subsecond", subsecond);
    row(edit, ours, "hot-lib-reloader", hot);
    row(edit, ours, RELEASE, release);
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

/// From an empty target folder to the first frame.
pub fn first_build() {
    let seconds = |folder: Folder| {
        let _ = std::fs::remove_dir_all(folder.0.join("target"));
        succeed(&mut cargo(&folder.0, &["fetch"]));
        let words = ["run", "-p", "host", "--", "--headless", "--frames", "1"];
        let ms = time(|| succeed(&mut cargo(&folder.0, &words)));
        std::fs::remove_dir_all(&folder.0).unwrap();
        ms / 1000.0
    };
    let ours = || seconds(Folder::kit("first"));
    let released = || seconds(Folder::unpack_release("first-released"));
    // In this order, a machine that is slowing down favours neither.
    let [first, second, third, fourth] = [ours(), released(), released(), ours()];
    table("Kindling, s | The last release, s | Ratio");
    let ratio = (first + fourth) / (second + third);
    println!("| {first:.0} and {fourth:.0} | {second:.0} and {third:.0} | {ratio:.2} |");
}
