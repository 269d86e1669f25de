//! A reloader that is running a game at 60 Hz.

use std::fs;
use std::time::Instant;

use checks::*;

use crate::between;
use crate::games::{Folder, Game};
use crate::program::Program;

/// What a game prints in the first update that has new code.
pub const ARRIVED: &str = "mark 1000;";

pub struct Contender {
    pub folder: Folder,
    pub program: Program,
    /// What builds for it, if it does not itself.
    pub builder: Option<Program>,
}

impl Contender {
    /// Waits until the game runs.
    pub fn new(folder: Folder, mut program: Program) -> Self {
        program.wait_for(ARRIVED);
        Self {
            folder,
            program,
            builder: None,
        }
    }

    pub fn kindling(name: &str, game: Game) -> Self {
        let folder = Folder::kit(name);
        folder.install(game);
        Self::hosted(folder)
    }

    /// The first use takes minutes.
    pub fn baseline_with_two_torches() -> Self {
        let folder = Folder::baseline("baseline-two-torches");
        folder.use_baselines_host();
        folder.install(Game::TwoTorches);
        Self::hosted(folder)
    }

    /// The milliseconds from a save to the first update that has it.
    pub fn time(&mut self, save: impl FnOnce(&Folder)) -> f64 {
        self.time_until(ARRIVED, save)
    }

    pub fn time_until(&mut self, line: &str, save: impl FnOnce(&Folder)) -> f64 {
        self.program.forget();
        save(&self.folder);
        let saved = Instant::now();
        let (arrived, _) = self.program.wait_for(line);
        between(saved, arrived)
    }

    /// For a copy of the kit that has a game and a host.
    pub fn hosted(folder: Folder) -> Self {
        succeed(&mut cargo(&folder.0, &["fetch"]));
        // Cargo has to build each crate under the host's eyes, as it would in a new game.
        let _ = fs::remove_file(folder.0.join("target/debug/libgame.so"));
        folder.write(STATE, folder.read(STATE) + "\n");
        let host = folder.host("--headless --control --temporary-saves");
        Self::new(folder, Program::start(host))
    }
}
