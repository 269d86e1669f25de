//! `--replay`: plays a recording with the current code, and checks each frame against it.

use std::collections::VecDeque;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result};
use store::State;
use store::compare::first_mismatch;
use store::history::{Conditions, Entry, Step};
use store::migrate::{Kept, migrate};
use store::recording::Recording;

use super::past::saves_of;
use super::record::input_layout;
use super::{Player, Session};
use crate::dev::events::Event;
use crate::saves::Contents;

/// A recording that is being played.
pub struct Replay {
    first: u64,
    /// The state as recorded, in the layout that it had.
    expected: State,
    entries: VecDeque<Entry>,
    failed: Option<Step>,
    /// Those that are in force.
    conditions: Option<Arc<Conditions>>,
    has_begun: bool,
    /// With `--accept`, nothing is checked, and this file is written anew at the end.
    accept_into: Option<PathBuf>,
}

impl Replay {
    pub fn read(file: &Path, accept: bool) -> Result<Self> {
        let recording = Recording::read(file, &input_layout());
        let recording = recording.with_context(|| format!("cannot replay {}", file.display()))?;
        Ok(Self {
            first: recording.frame,
            expected: recording.start,
            entries: recording.entries.into(),
            failed: recording.failed,
            conditions: None,
            has_begun: false,
            accept_into: accept.then(|| file.to_owned()),
        })
    }
}

impl Session {
    /// Has the first library take over the recording's first state.
    pub(super) fn cue(&mut self, replay: Replay) {
        (self.shell.status.frame, self.state) = (replay.first, Some(replay.expected.clone()));
        self.shell.stage.rehearse(Some(Contents::new()));
        self.player = Player::Replay(Box::new(replay));
    }

    pub(super) fn begin_replay(&mut self) {
        let (Player::Replay(replay), Some(game)) = (&mut self.player, &self.game) else {
            return;
        };
        if !std::mem::replace(&mut replay.has_begun, true) {
            // The recorded state has been through `load` once already.
            if replay.expected.layout().matches(&game.layout) {
                self.take_expected();
            }
            self.skip_to_next_step();
        }
    }

    pub(super) fn next_step_of_replay(&mut self) -> Option<Step> {
        let Player::Replay(replay) = &mut self.player else {
            return None;
        };
        let step = replay
            .entries
            .front()
            .map_or(replay.failed.as_ref(), Entry::step)?
            .clone();
        let before = replay.conditions.replace(step.conditions.clone());
        if before.is_none_or(|it| !Arc::ptr_eq(&it, &step.conditions)) {
            self.shell.stage.rehearse(Some(saves_of(&step.conditions)));
            self.tunables.impose(&step.conditions.tunables);
            self.note_tunables();
        }
        Some(step)
    }

    /// Compares what an update has just done with what it did when it was recorded.
    pub(super) fn check_replay(&mut self) {
        let (Player::Replay(replay), Some(state)) = (&mut self.player, &self.state) else {
            return;
        };
        // The update that failed then has returned now, and there is nothing to compare it with.
        let Some(entry) = replay.entries.pop_front() else {
            return self.end_replay();
        };
        entry.redo(&mut replay.expected);
        let mismatch = replay
            .accept_into
            .is_none()
            .then(|| first_mismatch(&replay.expected, state));
        match mismatch.flatten() {
            None => self.skip_to_next_step(),
            Some(mismatch) => {
                let frame = self.shell.status.frame;
                self.shell.emit(&Event::Diverged { frame, mismatch });
                self.give_verdict(false);
            }
        }
    }

    /// Makes the edits that come before the next update.
    fn skip_to_next_step(&mut self) {
        while let (Player::Replay(replay), Some(_)) = (&mut self.player, &self.game) {
            let Some(entry) = replay.entries.pop_front_if(|it| it.step().is_none()) else {
                if replay.entries.is_empty() && replay.failed.is_none() {
                    self.end_replay();
                }
                return;
            };
            entry.redo(&mut replay.expected);
            match entry {
                Entry::Edit(Some(set), _)
                    if set
                        .path
                        .parse()
                        .is_ok_and(|path| self.set(&path, &set.json).is_ok()) => {}
                _ => self.take_expected(),
            }
        }
    }

    fn take_expected(&mut self) {
        let (Player::Replay(replay), Some(state)) = (&self.player, &self.state) else {
            return;
        };
        // Migrating back sets aside the fields that the recording lacks, so they keep their values.
        let expected = replay.expected.clone();
        let kept = migrate(state, expected.layout(), &Kept::default()).kept;
        if let Err(error) = self.restore(&expected, &[], &kept) {
            say!("cannot follow the recording: {error:#}");
        }
    }

    fn end_replay(&mut self) {
        // A fault in `draw` is the last thing that its recording has.
        self.draw();
        let (Player::Replay(replay), Some(_)) = (&mut self.player, &self.game) else {
            return self.give_verdict(false);
        };
        let frames = self.shell.status.frame - replay.first;
        let result = match replay.accept_into.take() {
            Some(file) => self
                .record(&file)
                .map(|()| say!("wrote {} anew", file.display())),
            None => {
                self.shell.emit(&Event::Replayed { frames });
                Ok(())
            }
        };
        self.give_verdict(result.inspect_err(|error| say!("{error:#}")).is_ok());
    }

    fn give_verdict(&mut self, is_good: bool) {
        self.verdict = Some(is_good);
        self.set_paused(true);
        // A host that is about to quit must not let `unload` write a save.
        match self.is_unattended {
            true => self.player = Player::Person,
            false => self.stop_playing_back(),
        }
    }
}
