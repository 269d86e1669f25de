//! Writing the history as a recording, when asked and after each fault.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use shared::Input;
use shared::live::Description;
use store::Layout;
use store::recording::Recorder;

use super::{Player, Session};

/// The recordings of older faults than this many are deleted.
const MAX_FAULTS: usize = 10;

impl Session {
    /// Writes the whole history.
    pub fn record(&mut self, file: &Path) -> Result<()> {
        let recorder = self.recorder_from(*self.frames()?.start())?;
        recorder
            .write(file)
            .with_context(|| format!("cannot write {}", file.display()))
    }

    /// Writes what led to the fault that has just happened, and returns where.
    pub(super) fn record_fault(&mut self) -> Option<String> {
        // A call that was given up for the sake of quitting is no bug to look into.
        let is_quitting = self.shell.stage.platform.wants_to_quit;
        if self.state.is_none() || is_quitting || matches!(self.player, Player::Replay(_)) {
            return None;
        }
        let file = self
            .write_fault()
            .inspect_err(|error| say!("cannot record the fault: {error:#}"));
        Some(file.ok()?.display().to_string())
    }

    fn write_fault(&mut self) -> Result<PathBuf> {
        let frame = self.shell.status.frame;
        let mut recorder = match self
            .past
            .history
            .frames()
            .filter(|_| !self.past.is_rewound())
        {
            Some(frames) => {
                self.recorder_from(self.past.reloaded_at.clamp(*frames.start(), *frames.end()))?
            }
            None => Recorder::new(frame, self.started_state()?.clone(), &input_layout())?,
        };
        if let Some(step) = &self.failed_step {
            recorder.add_failed(step);
            recorder.omit_tunables(|name, json| self.tunables.is_literal(name, json));
        }

        fs::create_dir_all(&self.faults)?;
        let file = |number: u64| self.faults.join(format!("{number}.recording"));
        let entries = fs::read_dir(&self.faults)?.flatten();
        let mut numbers: Vec<u64> = entries
            .filter_map(|it| it.path().file_stem()?.to_str()?.parse().ok())
            .collect();
        numbers.sort();
        for &old in numbers.iter().rev().skip(MAX_FAULTS - 1) {
            let _ = fs::remove_file(file(old));
        }
        let file = file(numbers.last().map_or(1, |it| it.saturating_add(1)));
        recorder.write(&file)?;
        Ok(file)
    }

    fn recorder_from(&mut self, frame: u64) -> Result<Recorder> {
        let start = self
            .past
            .history
            .state_at(frame)
            .context("that frame is gone")?;
        let mut recorder = Recorder::new(frame, start, &input_layout())?;
        for entry in self.past.history.since(frame) {
            recorder.add(entry)?;
            self.shell.stay_responsive();
        }
        // What the source says is left to the source, so that a replay notices when it changes.
        recorder.omit_tunables(|name, json| self.tunables.is_literal(name, json));
        Ok(recorder)
    }
}

pub(super) fn input_layout() -> Layout {
    let Description { json, defaults } = Description::of::<Input>();
    Layout::read(&json, &defaults).expect("the kit's own types are valid")
}
