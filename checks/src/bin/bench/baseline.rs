//! The checkout beside an earlier commit, to see what a change has cost.

use checks::*;

use crate::contender::Contender;
use crate::edits::field_of_state;
use crate::games::{Folder, Game};
use crate::reload::ROUNDS;
use crate::side_by_side::{random_line, start_a_run};
use crate::turns::by_turns;
use crate::{median, table, time};

/// The commit to compare with.
pub fn commit() -> String {
    std::env::var("BASELINE").unwrap_or("HEAD".to_owned())
}

/// Each side edits its own commit's Two Torches.
pub fn edits() {
    let mut ours = Contender::kindling("two-torches", Game::TwoTorches);
    let mut earlier = Contender::baseline_with_two_torches();
    start_a_run(&mut ours);
    start_a_run(&mut earlier);
    table("Edit in Two Torches | The checkout, ms | The baseline, ms | Ratio");
    let row = |edit: &str, times: [Vec<f64>; 2]| {
        let [ours, earlier] = times.map(median);
        println!(
            "| {edit} | {ours:.0} | {earlier:.0} | {:.2} |",
            ours / earlier
        );
    };
    let lines = by_turns(
        2 * ROUNDS,
        [&mut |round| random_line(&mut ours, round), &mut |round| {
            random_line(&mut earlier, round)
        }],
    );
    row("A line", lines);
    let fields = by_turns(
        ROUNDS / 2,
        [
            &mut |round| ours.time(|it| field_of_state(it, round)),
            &mut |round| earlier.time(|it| field_of_state(it, round)),
        ],
    );
    row("A field of its `GameState`", fields);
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
    let earlier = || seconds(Folder::baseline("first-baseline"));
    // In this order, a machine that is slowing down favours neither.
    let [first, second, third, fourth] = [ours(), earlier(), earlier(), ours()];
    table("The checkout, s | The baseline, s | Ratio");
    let ratio = (first + fourth) / (second + third);
    println!("| {first:.0} and {fourth:.0} | {second:.0} and {third:.0} | {ratio:.2} |");
}
