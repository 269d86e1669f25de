//! The program behind `cargo verify`, `cargo ship` and the like, which are aliases in
//! `.cargo/config.toml`.

// These two modules are the host's own files. Sharing them makes the host and `cargo ship` agree on the
// game's id, and on how to list the changes that are in the running game but not on disk.
#[path = "../../../host/src/dev/identity.rs"]
mod identity;
#[path = "../../../host/src/dev/unshipped/list.rs"]
mod unshipped;

mod project;
mod ship;
mod update;
mod verify;
mod web;

use anyhow::Result;
use clap::Parser;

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
