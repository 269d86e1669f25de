//! `--replay`: a recording, and how far it has been played.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use host_core::report::input_layout;
use store::State;
use store::compare::{Mismatch, first_mismatch};
use store::history::{Entry, UpdateInput};
use store::recording::{self, Recording, Report};

use crate::files;

/// A recording that is being played.
pub struct Replay {
    pub first_frame: u64,
    /// The state as recorded, in the layout that it had.
    pub expected: State,
    pub has_begun: bool,
    /// With `--accept`, nothing is checked, and this file is written anew at the end.
    pub accept_into: Option<PathBuf>,
    /// If it is from a shipped game, there are no states to check it against.
    pub report: Option<Report>,
    entries: VecDeque<Entry>,
    failed: Option<UpdateInput>,
}

impl Replay {
    pub fn read(file: &Path, accept: bool) -> Result<Self> {
        let recording = files::read(file, &recording::FORMAT)
            .and_then(|it| Recording::decode(&it, &input_layout()))
            .with_context(|| format!("cannot replay {}", file.display()))?;
        Ok(Self {
            first_frame: recording.frame,
            expected: recording.start,
            has_begun: false,
            accept_into: accept.then(|| file.to_owned()),
            report: recording.report,
            entries: recording.entries.into(),
            failed: recording.failed,
        })
    }

    pub fn next_input(&self) -> Option<&UpdateInput> {
        self.entries
            .front()
            .map_or(self.failed.as_ref(), Entry::update_input)
    }

    /// Compares what that update has just done with what it did when it was recorded.
    pub fn check_update(&mut self, state: &State) -> Option<Mismatch> {
        let Some(entry) = self.entries.pop_front() else {
            // The update that failed then has returned now, and there is nothing to compare it with.
            self.failed = None;
            return None;
        };
        entry.redo(&mut self.expected);
        (self.accept_into.is_none() && self.report.is_none())
            .then(|| first_mismatch(&self.expected, state))?
    }

    /// Takes the next entry if it is not an update, and makes it happen to the expected state.
    pub fn next_edit(&mut self) -> Option<Entry> {
        let entry = self.entries.pop_front_if(|it| it.update_input().is_none());
        entry.inspect(|it| it.redo(&mut self.expected))
    }
}
