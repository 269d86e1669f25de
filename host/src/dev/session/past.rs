//! The session and its past: seeks, loops, trails, replays and recordings.
//!
//! A game in the past must not overwrite the stored player saves. So it is given *stand-ins*: saves in
//! memory, which take the place of the stored ones.

use std::ops::{Range, RangeInclusive};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, ensure};
use host_core::Engine;
use kit::Input;
use store::history::{SaveReads, UpdateInput};
use store::{Blob, Path};

use super::determinism::DeterminismCheck;
use super::replay::ReplayEnd;
use super::save_reads::repeat_reads;
use super::{InputSource, Session, record};
use crate::dev::events::Event;
use crate::dev::runner::Responsive;

/// A stretch of the history that plays over and over. Its updates are not added to the history.
pub(super) struct Loop {
    /// The frame at which each round begins.
    first: u64,
    inputs: Vec<UpdateInput>,
    /// The player saves that the previous update read.
    last_reads: Option<Arc<SaveReads>>,
}

impl Loop {
    fn frames(&self) -> Range<u64> {
        self.first..self.first + self.inputs.len() as u64
    }

    /// Returns the recorded input of the update at this frame. Also gives the game the player saves
    /// that the update read when it first ran.
    fn input_at(&mut self, frame: u64, engine: &mut Engine) -> Blob {
        if frame == self.first {
            // Each round forgets what the previous round has saved.
            engine.saves.use_stand_ins(Some(SaveReads::new()));
            self.last_reads = None;
        }
        let given = &self.inputs[(frame - self.first) as usize];
        repeat_reads(given, &mut self.last_reads, engine);
        given.input.clone()
    }
}

impl Session {
    /// Pauses at a frame of the history.
    pub fn seek(
        &mut self,
        frame: u64,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        self.game.timeline.check_frame(frame)?;
        self.stop_playing_back(engine);
        self.game.set_paused(true);
        // `go_to` may call the game's `load` on a past state, and what `load` saves must not be stored.
        engine.saves.use_stand_ins(Some(SaveReads::new()));
        let result = self.game.go_to(frame, engine, window);
        if result.is_ok() {
            let frames = self.game.timeline.frames()?;
            // After a seek the state is a *draft*: it stays out of the history, so that the later frames
            // are kept. The newest frame has no later frames, so its draft is committed at once.
            if frame == *frames.end() {
                self.game.timeline.commit_draft();
                // `risks` are warnings about the last migration, such as of lost values.
                if !self.game.risks.is_empty() {
                    self.pause_for_risks(engine);
                }
            }
        }
        self.update_guards(engine);
        result
    }

    /// Plays the recorded input of `frames` over and over. Each round begins with the first frame's state.
    pub fn start_loop(
        &mut self,
        frames: Range<u64>,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        ensure!(!frames.is_empty(), "a loop must end after it begins");
        self.game.timeline.check_frame(frames.end)?;
        self.seek(frames.start, engine, window)?;
        let history = self.game.timeline.history();
        self.source = InputSource::Loop(Loop {
            first: frames.start,
            inputs: history.update_inputs(frames).cloned().collect(),
            last_reads: None,
        });
        self.update_guards(engine);
        self.game.set_paused(false);
        Ok(())
    }

    /// Ends a loop or a replay, and lets the player go on from the frame that is showing.
    pub fn stop_playing_back(&mut self, engine: &mut Engine) {
        self.source = InputSource::Player;
        self.game.is_replaying = false;
        self.game.reported_panic = None;
        self.update_guards(engine);
    }

    /// Sets how many seconds ahead the trail reaches. It is shown while the game is paused in the past.
    pub fn set_trail(&mut self, seconds: f64) {
        self.trail.set_seconds(seconds);
        self.game.outdate_picture();
    }

    /// Works on the trail for about `time`. Returns whether there is more to do.
    pub fn grow_trail(
        &mut self,
        time: Duration,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> bool {
        if let Err(error) = self.trail.grow(time, &self.game, engine, window) {
            let message = format!("{error:#}");
            self.game.events.push(Event::TrailFailed { message });
        }
        self.trail.is_growing()
    }

    /// Plots the number at `path` through the history. `None` ends the plot.
    pub fn set_plot(&mut self, path: Option<Path>) -> Result<()> {
        self.game.timeline.set_plot(path)
    }

    pub fn check_determinism(
        &self,
        frames: u64,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        let check = DeterminismCheck {
            game: &self.game,
            engine,
            window,
        };
        check.run(frames)
    }

    /// Writes these frames to `file` as a recording. `None` stands for the whole history.
    pub fn record(
        &self,
        frames: Option<RangeInclusive<u64>>,
        file: &std::path::Path,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        let recorder = record::recorder_for(frames, &self.game.timeline, engine, window)?;
        record::write(recorder, &self.game.tunables, file)
    }

    pub(super) fn looped_frames(&self) -> Option<Range<u64>> {
        match &self.source {
            InputSource::Loop(looped) => Some(looped.frames()),
            _ => None,
        }
    }

    /// Goes back to the start of a loop that has reached its end.
    pub(super) fn go_round_loop(
        &mut self,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        match self.looped_frames() {
            Some(frames) if frames.end == self.game.timeline.frame() => {
                self.game.go_to(frames.start, engine, window)
            }
            _ => Ok(()),
        }
    }

    /// The bytes of the next update's input, or `None` if a replay has run out of input.
    pub(super) fn next_input(
        &mut self,
        mut player_input: Input,
        engine: &mut Engine,
    ) -> Option<Blob> {
        // An update that has failed is tried again with the same input.
        if let Some(failed) = self.game.failed_update.take() {
            if !self.is_for_player() {
                return Some(failed.input);
            }
            // The fix may have been to an asset, so the retry must still hear of changed assets below.
            player_input = bytemuck::pod_read_unaligned(&failed.input);
        }
        match &mut self.source {
            InputSource::Player => {
                if !engine.changed_assets.is_empty() {
                    // The game learns from its input which assets have changed.
                    player_input.take_changes(&mut engine.changed_assets);
                    self.game.timeline.note_new_files();
                }
                Some(bytemuck::bytes_of(&player_input).into())
            }
            InputSource::Loop(looped) => Some(looped.input_at(self.game.timeline.frame(), engine)),
            InputSource::Replay(replay) => replay.next_input(&mut self.game, engine),
        }
    }

    /// Call this once a library has taken the state. It begins the replay, if one is waiting to begin.
    pub(super) fn begin_replay(&mut self, engine: &mut Engine, window: &mut dyn Responsive) {
        let InputSource::Replay(replay) = &mut self.source else {
            return;
        };
        let end = replay.begin(&mut self.game, engine, window);
        if let Some(end) = end {
            self.end_replay(end, engine);
        }
    }

    /// During a replay, compares the update that has just run with the recorded one.
    pub(super) fn check_replay(&mut self, engine: &mut Engine, window: &mut dyn Responsive) {
        let InputSource::Replay(replay) = &mut self.source else {
            return;
        };
        let end = replay.check_update(&mut self.game, engine, window);
        if let Some(end) = end {
            self.end_replay(end, engine);
        }
    }

    fn end_replay(&mut self, end: ReplayEnd, engine: &mut Engine) {
        self.replay_matched = Some(end == ReplayEnd::Matched);
        self.game.set_paused(true);
        self.stop_playing_back(engine);
    }
}
