//! How fast `cargo playtest` plays, and how many planted bugs it finds.

use std::fs;
use std::io::{BufRead, BufReader};
use std::process::Stdio;
use std::time::Instant;

use checks::*;

use crate::games::{Folder, Game};
use crate::table;

/// A panic that is put in Two Torches, before the first line that has `before`.
struct Bug {
    name: &'static str,
    file: &'static str,
    before: &'static str,
    condition: &'static str,
}

/// From the shallowest. They were chosen before the playtest was tuned.
const BUGS: [Bug; 10] = [
    Bug {
        name: "The effects are turned right down",
        file: "lib.rs",
        before: "    cx.set_music_volume(",
        condition: "settings.effects == 0.0",
    },
    Bug {
        name: "A name of full length is confirmed",
        file: "screens.rs",
        before: "        saves::write(state, state.slot, Some(hero.clone()), cx);",
        condition: "hero.name.chars().count() == 14",
    },
    Bug {
        name: "Player 2's bag is rebound in Arabic",
        file: "lib.rs",
        before: "    cx.set_music_volume(",
        condition: "settings.language == Language::Arabic \
            && settings.keys.controls(1, Action::Bag) != before.keys.controls(1, Action::Bag)",
    },
    Bug {
        name: "The third save is deleted",
        file: "saves.rs",
        before: "    cx.save(&name(slot)",
        condition: "slot == 2 && hero.is_none()",
    },
    Bug {
        name: "The players are 15 tiles apart",
        file: "world.rs",
        before: "    let on_stairs",
        condition: "run.players[0].position.distance(run.players[1].position) > 240.0",
    },
    Bug {
        name: "Both players fall",
        file: "world.rs",
        before: "    if controls.iter().any(",
        condition: "is_lost",
    },
    Bug {
        name: "An item is used",
        file: "world.rs",
        before: "    count.count -= 1;",
        condition: "count.count > 0",
    },
    Bug {
        name: "A third coin is picked up",
        file: "world.rs",
        before: "    let on_stairs",
        condition: "run.hero.money >= 30",
    },
    Bug {
        name: "The second floor is reached",
        file: "world.rs",
        before: "    let on_stairs",
        condition: "run.hero.progress.depth == 2",
    },
    Bug {
        name: "An enemy is beaten on the third floor",
        file: "world.rs",
        before: "    let on_stairs",
        condition: "run.hero.progress.depth == 3 && !run.coins.is_empty()",
    },
];

const SECONDS: &str = "60";

pub fn speed() {
    let folder = Folder::kit("host");
    let mut playtest = folder.host("--playtest --seconds 20 --seed 1");
    let output = playtest.output().unwrap();
    assert!(output.status.success(), "{output:?}");
    print!("{}", String::from_utf8_lossy(&output.stdout));
}

/// Each bug has a run to itself, with no recording or last run to start from. `SEED` chooses the runs.
pub fn bugs() {
    let seed = std::env::var("SEED").unwrap_or("1".to_owned());
    table("Bug | Found after, s | By plain random input");
    for bug in &BUGS {
        let folder = Folder::kit("two-torches");
        folder.install(Game::TwoTorches);
        fs::remove_dir_all(folder.0.join("game/recordings")).unwrap();
        let _ = fs::remove_dir_all(folder.0.join(".kindling"));
        let planted = format!(
            "assert!(!({}), \"planted\");\n{}",
            bug.condition, bug.before
        );
        folder.edit(&format!("game/src/{}", bug.file), bug.before, &planted);
        let [steered, plain] = ["", " --plain"].map(|flag| {
            let flags = format!("--playtest --seconds {SECONDS} --seed {seed}{flag}");
            seconds_to_find(&folder, &flags).map_or("Not found".to_owned(), |it| format!("{it:.0}"))
        });
        println!("| {} | {steered} | {plain} |", bug.name);
    }
}

/// Stops the playtest as soon as it has found the planted bug.
fn seconds_to_find(folder: &Folder, flags: &str) -> Option<f64> {
    let mut command = folder.host(flags);
    command.stdout(Stdio::null()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut began = None;
    let mut seconds = None;
    for line in BufReader::new(child.stderr.take().unwrap()).lines() {
        let line = line.unwrap();
        if line.starts_with("playing for") {
            began = Some(Instant::now());
        } else if line.starts_with("found") && line.contains("planted") {
            seconds = began.map(|it| it.elapsed().as_secs_f64());
            signal("INT", child.id());
        }
    }
    child.wait().unwrap();
    assert!(began.is_some(), "the game did not build");
    let _ = fs::remove_dir_all(folder.0.join("game/recordings"));
    seconds
}
