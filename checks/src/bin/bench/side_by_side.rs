//! The wait after a save, by turns with the peers and with cargo, and the wait for the first build.

use std::thread::sleep;
use std::time::{Duration, Instant};

use checks::*;
use shared::Rng;

use crate::games::{EDITED, Folder, Game, part};
use crate::peers::{self, Peer};
use crate::program::Program;
use crate::reload::ROUNDS;
use crate::{between, median, table, time};

/// One kind of save. It is given its round, and returns the milliseconds until it shows.
type Turn<'a> = &'a mut dyn FnMut(usize) -> f64;

const COLUMNS: &str = "Edit | Kindling, ms | Beside | ms | Ratio";

fn row(edit: &str, ours: f64, other: &str, theirs: f64) {
    let ratio = ours / theirs;
    println!("| {edit} | {ours:.0} | {other} | {theirs:.0} | {ratio:.2} |");
}

pub fn with_peers() {
    table(COLUMNS);
    for (lines, name) in [(1000, "1,000"), (10_000, "10,000, in one crate")] {
        let mut ours = hosted(Folder::kit("host"), Game::Generated(lines));
        let (mut subsecond, mut hot) = (peers::subsecond(lines), peers::hot_lib_reloader(lines));
        for peer in [&mut subsecond, &mut hot] {
            peer.program.wait_for("mark 1000;");
        }
        let [ours, subsecond, hot] = by_turns([
            &mut |round| line(&mut ours, EDITED, round),
            &mut |round| line(&mut subsecond, EDITED, round),
            &mut |round| line(&mut hot, EDITED, round),
        ]);
        let edit = format!("A line in {name}");
        row(&edit, ours, "subsecond", subsecond);
        row(&edit, ours, "hot-lib-reloader", hot);
    }
}

/// 10,000 lines in ten crates, beside a bare `cargo build`.
pub fn ten_crates() {
    table(COLUMNS);
    let mut ours = hosted(Folder::kit("host"), Game::TenCrates);
    let bare = Folder::kit("cargo");
    bare.install(Game::TenCrates);
    for (index, edit) in [
        (1, "A line in 10,000, in a leaf of ten crates"),
        (0, "The same in the crate that the other nine use"),
    ] {
        let file = format!("{}/src/edited.rs", part(index));
        let mut in_host = |round| line(&mut ours, &file, round);
        let mut in_cargo = |_| {
            bare.edit(&file, "// + line", "mark += 1;\n    // + line");
            time(|| succeed(&mut cargo(&bare.0, &["build", "-p", "game"])))
        };
        let [host_ms, cargo_ms] = by_turns([&mut in_host, &mut in_cargo]);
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

fn hosted(folder: Folder, game: Game) -> Peer {
    folder.install(game);
    // Cargo has to build each crate under the host's eyes, as it would in a new game.
    let _ = std::fs::remove_file(folder.0.join("target/debug/libgame.so"));
    let mut program = Program::start(folder.host("--headless --control"));
    program.send("press Space");
    program.wait_for("mark 1000;");
    Peer::new(folder, program)
}

/// The median of each. The first two rounds are not counted.
fn by_turns<const N: usize>(mut turns: [Turn; N]) -> [f64; N] {
    // Time for each host to fill rustc's cache.
    sleep(Duration::from_secs(8));
    let (mut samples, mut rng) = ([const { Vec::new() }; N], Rng::new(1));
    for round in 0..2 + ROUNDS {
        for (turn, samples) in turns.iter_mut().zip(&mut samples) {
            let wait = turn(round);
            samples.push(wait);
            // A tool goes on working after its edit has shown, the longer the more it has built. The
            // rest is uneven so that no clock is caught in step.
            sleep(Duration::from_millis(
                (wait / 2.0) as u64 + rng.int(200..300) as u64,
            ));
        }
    }
    samples.map(|it| median(it[2..].to_vec()))
}

fn line(peer: &mut Peer, file: &str, round: usize) -> f64 {
    peer.program.forget();
    peer.folder
        .edit(file, "// + line", "mark += 1;\n    // + line");
    let saved = Instant::now();
    between(
        saved,
        peer.program.wait_for(&format!("mark {};", 1001 + round)).0,
    )
}
