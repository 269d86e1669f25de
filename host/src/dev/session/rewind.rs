//! Going back: seeks, loops, and questions about the past.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use store::Path;
use store::history::{Conditions, Plot, Step};

use super::past::saves_of;
use super::{Player, Session};
use crate::saves::Contents;

/// A stretch of the history that plays over and over. The history stands still meanwhile.
pub struct Loop {
    first: u64,
    steps: Vec<Step>,
    /// Those whose saves the game is being given.
    conditions: Arc<Conditions>,
}

impl Session {
    /// Pauses at a frame of the history.
    pub fn seek(&mut self, frame: u64) -> Result<()> {
        let last = *self.frames_with(frame)?.end();
        self.stop_playing_back();
        self.set_paused(true);
        self.shell.stage.rehearse(Some(Contents::new()));
        let result = self.go_to(frame);
        self.shell.stage.rehearse(None);
        // At the end there is no future to keep, so edits there need not be drafts.
        if let (true, Some(state)) = (self.shell.status.frame == last, &self.state) {
            self.past.go_on_from(last, state);
        }
        result
    }

    /// Plays the input of some frames over and over, from the state at the first.
    pub fn start_loop(&mut self, frames: Range<u64>) -> Result<()> {
        ensure!(!frames.is_empty(), "a loop must end after it begins");
        self.frames_with(frames.end)?;
        self.seek(frames.start)?;
        let steps = self.past.history.steps(frames.clone()).cloned().collect();
        self.player = Player::Loop(Loop {
            first: frames.start,
            steps,
            conditions: Arc::default(),
        });
        self.shell.stage.rehearse(Some(Contents::new()));
        self.shell.status.looping = Some([frames.start, frames.end]);
        self.set_paused(false);
        Ok(())
    }

    /// Ends a loop or a replay, and gives the game back to its player where it is.
    pub fn stop_playing_back(&mut self) {
        if !matches!(
            std::mem::replace(&mut self.player, Player::Person),
            Player::Person
        ) {
            self.shell.stage.rehearse(None);
            self.shell.status.looping = None;
        }
    }

    /// Follows a number through the history.
    pub fn plot(&mut self, path: Path) -> Result<&Plot> {
        self.frames()?;
        let state = self.started_state()?;
        state.get(&path)?;
        let not_a_number = format!("`{path}` is not a number");
        let plot = Plot::new(&self.past.history, path, state).context(not_a_number)?;
        Ok(self.past.plot.insert(plot))
    }

    /// Seeks to the latest frame, up to this one, at which a part of the state changed.
    pub fn seek_last_change(&mut self, path: &Path) -> Result<()> {
        let (first, state) = (*self.frames()?.start(), self.started_state()?);
        state.get(path)?;
        let frame = self
            .past
            .history
            .last_change(path, state.layout(), self.shell.status.frame);
        self.seek(frame.with_context(|| format!("`{path}` has not changed since frame {first}"))?)
    }

    /// The frames that the history has.
    pub fn frames(&self) -> Result<RangeInclusive<u64>> {
        let why = "there is no history; --history must have room for the state";
        self.past.history.frames().context(why)
    }

    pub(super) fn next_step_of_loop(&mut self) -> Option<Step> {
        let Player::Loop(Loop {
            first, ref steps, ..
        }) = self.player
        else {
            return None;
        };
        if self.shell.status.frame == first + steps.len() as u64 {
            self.go_to(first).ok()?;
        }
        let Player::Loop(it) = &mut self.player else {
            return None;
        };
        let index = (self.shell.status.frame - first) as usize;
        let step = it.steps[index].clone();
        if index == 0 || !Arc::ptr_eq(&it.conditions, &step.conditions) {
            it.conditions = step.conditions.clone();
            self.shell.stage.rehearse(Some(saves_of(&step.conditions)));
        }
        Some(step)
    }

    fn go_to(&mut self, frame: u64) -> Result<()> {
        let state = self
            .past
            .history
            .state_at(frame)
            .context("that frame is gone")?;
        let between: Vec<_> = self.past.history.layouts_since(frame).cloned().collect();
        let mut kept = self.kept.clone();
        kept.forget_movable();
        self.past.rewind();
        self.restore(&state, &between, &kept)?;
        (self.shell.status.frame, self.failed_step) = (frame, None);
        self.shell.stage.renderer.set_debug(Default::default());
        Ok(())
    }

    fn frames_with(&self, frame: u64) -> Result<RangeInclusive<u64>> {
        let frames = self.frames()?;
        let (first, last) = (frames.start(), frames.end());
        ensure!(
            frames.contains(&frame),
            "the history has frames {first} to {last}, not {frame}"
        );
        Ok(frames)
    }
}
