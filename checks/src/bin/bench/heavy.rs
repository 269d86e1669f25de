//! Whether a game whose update takes 8 ms when optimised keeps its 60 updates a second through saves.

use std::time::{Duration, Instant};

use checks::*;

use crate::contender::{ARRIVED, Contender};
use crate::edits::line_in_random_function;
use crate::games::{Folder, Game};
use crate::turns::wait_until_quiet;
use crate::{median, table};

const SAVES: usize = 8;
const UPDATE_MICROSECONDS: f64 = 8000.0;
const FIRST_REPEATS: usize = 1000;
const SECOND: Duration = Duration::from_secs(1);

/// It runs one module's rules over and over, and prints how long that took.
const WORK: &str = r#"    announce(cx);
    let began = std::time::Instant::now();
    for _ in 0..tune!(repeats = 1000) { flock2::step(&mut state.flock2); }
    println!("update {}", began.elapsed().as_micros());"#;

/// One update, by the line that it printed.
struct Update {
    ended: Instant,
    microseconds: f64,
}

pub fn run() {
    let folder = Folder::kit("host");
    folder.install(Game::Generated(1000));
    folder.edit(LIB, "    announce(cx);", WORK);
    let mut game = Contender::hosted(folder);
    wait_until_quiet();
    game.program.forget();
    let first_time = usual_time(&updates_for(&mut game, SECOND));
    let repeats = FIRST_REPEATS as f64 * UPDATE_MICROSECONDS / first_time;
    game.program.send(&format!("tune repeats {repeats:.0}"));

    table(
        "Save | Its wait, ms | An update afterwards, ms | Updates a second | In the worst second",
    );
    for round in 0..SAVES {
        game.program.forget();
        let mut updates = updates_for(&mut game, SECOND);
        line_in_random_function(&game.folder, round);
        let saved = Instant::now();
        let arrived = loop {
            let (at, line) = game.program.wait_for("");
            updates.extend(update_in(&line, at));
            if line == ARRIVED {
                break at;
            }
        };
        updates.extend(updates_for(&mut game, 5 * SECOND));
        let wait = (arrived - saved).as_millis();
        let time = usual_time(&updates[updates.len() - 30..]) / 1000.0;
        let fewest = fewest_in_a_second(&updates);
        let period = updates[updates.len() - 1].ended - updates[0].ended;
        let rate = (updates.len() - 1) as f64 / period.as_secs_f64();
        println!(
            "| {} | {wait} | {time:.1} | {rate:.1} | {fewest} |",
            round + 1
        );
    }
}

fn updates_for(game: &mut Contender, time: Duration) -> Vec<Update> {
    let began = Instant::now();
    let mut updates = Vec::new();
    while began.elapsed() < time {
        let (at, line) = game.program.wait_for("update ");
        updates.extend(update_in(&line, at));
    }
    updates
}

fn update_in(line: &str, ended: Instant) -> Option<Update> {
    let microseconds = line.strip_prefix("update ")?.parse().ok()?;
    Some(Update {
        ended,
        microseconds,
    })
}

fn usual_time(updates: &[Update]) -> f64 {
    median(updates.iter().map(|it| it.microseconds).collect())
}

/// Of the seconds that begin with an update.
fn fewest_in_a_second(updates: &[Update]) -> usize {
    let counts = (0..updates.len()).filter_map(|first| {
        let later = &updates[first..];
        later
            .iter()
            .position(|it| it.ended > later[0].ended + SECOND)
    });
    counts.min().unwrap()
}
