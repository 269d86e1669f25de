//! Nothing is lost: not a player's save in any version of a game, nor an author's value in any edit.

mod edits;
mod identity;
mod pausing;
mod replays;
mod save_slots;
mod save_versions;
mod the_past;
mod unshipped;

use std::fs;
use std::path::PathBuf;

use checks::*;

/// Where the development host has the fixture's saves.
const SAVES: &str = "tmp/data/Fixture/development";

/// Replaces some of the state's source, and waits for the reload. Returns what was migrated.
#[track_caller]
fn edit_state(project: &Project, host: &mut Host, from: &str, to: &str) -> String {
    project.edit(STATE, from, to);
    host.reloaded()
}

/// The names of the files in a folder of the project, sorted.
fn names_in(project: &Project, folder: &str) -> Vec<String> {
    let files = files_in(&project.path(folder));
    let mut names: Vec<_> = files.map(|it| it.display().to_string()).collect();
    names.sort();
    names
}

fn save_file(project: &Project, name: &str) -> PathBuf {
    project.path(&format!("{SAVES}/{name}.save"))
}

/// The value in one of development's saves.
#[track_caller]
fn stored(project: &Project, name: &str) -> serde_json::Value {
    let bytes = fs::read(save_file(project, name)).unwrap();
    let save = store::snapshot::Snapshot::decode(&store::snapshot::SAVE_FORMAT, &bytes);
    layouts::get(&save.unwrap().state, "")
}
