//! The program behind `cargo verify`, `cargo ship` and the like, which are aliases in
//! `.cargo/config.toml`.

// These modules are the host's and the kit's own files. Sharing them makes the host and `cargo ship`
// agree on which files are assets, on the game's id, and on how to list the changes that are in the
// running game but not on disk.
#[allow(dead_code)]
#[path = "../../../host/src/asset_folder.rs"]
mod asset_folder;
#[path = "../../../host/src/dev/identity.rs"]
mod identity;
#[path = "../../../shared/kit/src/assets/litter.rs"]
mod litter;
#[path = "../../../host/src/dev/unshipped/list.rs"]
mod unshipped;

mod project;
mod ship;
mod update;
mod verify;
mod web;

use anyhow::Result;
// `asset_folder.rs` looks for this function at `super::is_litter`.
use clap::Parser;
use litter::is_litter;

#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Task {
    /// Checks your crates: formatting, lints, tests, a headless run and the recordings.
    Verify {
        /// Check the kit and the host too.
        #[arg(long)]
        all: bool,
    },
    /// Writes each recording in game/recordings anew, with what the code does now.
    Accept,
    /// Builds one executable for players, or a zip for the web.
    Ship(ship::Flags),
    /// Merges a newer kit into this game.
    KitUpdate(update::Flags),
}

fn main() -> Result<()> {
    match Task::parse() {
        Task::Verify { all: false } => verify::authors_crates(),
        Task::Verify { all: true } => verify::all_crates(),
        Task::Accept => verify::replay_all(&["--accept"]),
        Task::Ship(flags) => ship::ship(&flags),
        Task::KitUpdate(flags) => update::update(&flags),
    }
}
