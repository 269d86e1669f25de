//! The session and its past: seeks, loops, replays and recordings.

use std::ops::{Range, RangeInclusive};
use std::time::Duration;

use anyhow::{Result, ensure};
use host_core::game::Call;
use host_core::saves::SaveSet;
use store::Path;
use store::history::{Entry, UpdateInput};
use store::migrate::{Kept, migrate};

use super::determinism::DeterminismCheck;
use super::input::InputMode;
use super::{Outside, Session, handover, record};
use crate::dev::events::Event;

impl Session {
    /// Pauses at a frame of the history.
    pub fn seek(&mut self, frame: u64, outside: &mut dyn Outside) -> Result<()> {
        self.timeline.check_frame(frame)?;
        self.stop_playing_back(outside);
        self.set_paused(true);
        outside.engine().use_recorded_saves(Some(SaveSet::new()));
        let result = self.go_to(frame, outside);
        outside.engine().use_recorded_saves(None);
        // At the end there is no future to keep, so edits there need not be drafts.
        if self.timeline.frame() == *self.timeline.frames()?.end() {
            self.timeline.play_on();
        }
        result
    }

    /// Plays the input of some frames over and over, from the state at the first.
    pub fn start_loop(&mut self, frames: Range<u64>, outside: &mut dyn Outside) -> Result<()> {
        ensure!(!frames.is_empty(), "a loop must end after it begins");
        self.timeline.check_frame(frames.end)?;
        self.seek(frames.start, outside)?;
        let first = frames.start;
        let inputs = self
            .timeline
            .history()
            .update_inputs(frames)
            .cloned()
            .collect();
        self.input
            .set_mode(InputMode::Loop { first, inputs }, outside.engine());
        self.set_paused(false);
        Ok(())
    }

    /// Ends a loop or a replay, and gives the game back to its player where it is.
    pub fn stop_playing_back(&mut self, outside: &mut dyn Outside) {
        self.input.set_mode(InputMode::Player, outside.engine());
    }

    /// Shows this many seconds ahead while paused in the past.
    pub fn set_trail(&mut self, seconds: f64) {
        self.trail.set_seconds(seconds);
        self.drawn_with = None;
    }

    /// Works on the trail for about this long. Returns whether there is more to do.
    pub fn grow_trail(&mut self, time: Duration, outside: &mut dyn Outside) -> bool {
        let (slot, timeline, tunables) = (&self.slot, &self.timeline, &self.tunables);
        self.trail.grow(time, slot, timeline, tunables, outside);
        self.trail.is_growing()
    }

    /// Follows a number through the history, or with `None` stops.
    pub fn set_plot(&mut self, path: Option<Path>) -> Result<()> {
        self.timeline.set_plot(path)
    }

    pub fn check_determinism(&self, frames: u64, outside: &mut dyn Outside) -> Result<()> {
        let (slot, timeline, tunables) = (&self.slot, &self.timeline, &self.tunables);
        DeterminismCheck {
            slot,
            timeline,
            tunables,
            outside,
        }
        .run(frames)
    }

    /// Writes a stretch of the history, or with `None` all of it.
    pub fn record(
        &self,
        frames: Option<RangeInclusive<u64>>,
        file: &std::path::Path,
        outside: &mut dyn Outside,
    ) -> Result<()> {
        let frames = frames.map_or_else(|| self.timeline.frames(), Ok)?;
        ensure!(
            !frames.is_empty(),
            "a recording cannot end before it begins"
        );
        self.timeline.check_frame(*frames.start())?;
        self.timeline.check_frame(*frames.end())?;
        let recorder = record::record(frames, &self.timeline, outside)?;
        record::write(recorder, &self.tunables, file)
    }

    /// Writes what led to the fault that has just happened, and returns where.
    pub(super) fn record_fault(&mut self, outside: &mut dyn Outside) -> Option<String> {
        // A call that was given up for the sake of quitting is no bug to look into.
        if self.timeline.state().is_err()
            || outside.engine().wants_to_quit
            || self.input.replay().is_some()
        {
            return None;
        }
        let recorder = record::record_fault(&self.timeline, self.input.failed.as_ref(), outside);
        let file = recorder.and_then(|recorder| {
            let file = record::next_fault_file(&self.faults_folder)?;
            record::write(recorder, &self.tunables, &file).map(|()| file.display().to_string())
        });
        file.inspect_err(|error| say!("cannot record the fault: {error:#}"))
            .ok()
    }

    /// The input for the next update, after going round a loop that has reached its end.
    pub(super) fn next_input(&mut self, outside: &mut dyn Outside) -> Option<UpdateInput> {
        if let Some(frames) = self
            .input
            .looped_frames()
            .filter(|it| it.end == self.timeline.frame())
        {
            self.go_to(frames.start, outside).ok()?;
        }
        let (given, has_new_tunables) = self.input.next(self.timeline.frame(), outside)?;
        if has_new_tunables {
            self.tunables.impose(&given.conditions.tunables);
            self.send_tunables();
        }
        Some(given)
    }

    /// The first library has taken over the recording's first state.
    pub(super) fn begin_replay(&mut self, outside: &mut dyn Outside) {
        if let (Some(replay), Some(game)) = (self.input.replay(), self.slot.running())
            && !std::mem::replace(&mut replay.has_begun, true)
        {
            let migration = migrate(&replay.expected, &game.layout, &Kept::default());
            // The recorded state has been through `load` once already.
            match &replay.report {
                Some(report) if report.is_from_start => {}
                // On the web a `usize` is smaller, and that alone must not call `load` again.
                Some(_) => {
                    replay.expected = migration.state;
                    self.take_expected(outside);
                }
                None if migration.changes.is_empty() => self.take_expected(outside),
                None => {}
            }
            self.replay_edits(outside);
        }
    }

    /// An update has run, which a replay must compare with the recorded one.
    pub(super) fn check_replay(&mut self, outside: &mut dyn Outside) {
        let (Some(replay), Ok(state)) = (self.input.replay(), self.timeline.state()) else {
            return;
        };
        let Some(mismatch) = replay.check_update(state) else {
            return self.replay_edits(outside);
        };
        let frame = self.timeline.frame();
        outside.emit(&Event::Diverged { frame, mismatch });
        self.end_replay(false, outside);
    }

    fn go_to(&mut self, frame: u64, outside: &mut dyn Outside) -> Result<()> {
        self.timeline.check_frame(frame)?;
        let mut candidate = self.slot.take()?;
        let (past, migration) = self.timeline.migrate_past(frame, &candidate.game.layout);
        let handover = handover::restore(&mut candidate, &past, migration, &self.tunables, outside);
        if handover.is_ok() {
            self.timeline.rewind_to(frame);
            self.input.failed = None;
            outside.engine().picture.set_debug(Default::default());
        }
        self.commit(candidate, handover, outside);
        self.slot.require_running()
    }

    /// Makes the recorded edits that come before the next update, and ends the replay if none does.
    fn replay_edits(&mut self, outside: &mut dyn Outside) {
        while let (Some(replay), true) = (self.input.replay(), self.slot.is_running()) {
            match replay.next_edit() {
                None if replay.next_input().is_some() => return,
                None => return self.finish_replay(outside),
                Some(Entry::Edit(Some(set), _))
                    if set.path.parse().is_ok_and(|path| {
                        self.edit(set.verb, &path, &set.json, outside).is_ok()
                    }) => {}
                Some(_) => self.take_expected(outside),
            }
        }
    }

    /// Goes on from the state that the recording has.
    fn take_expected(&mut self, outside: &mut dyn Outside) {
        let (Some(replay), Ok(state)) = (self.input.replay(), self.timeline.state()) else {
            return;
        };
        let Ok(mut candidate) = self.slot.take() else {
            return;
        };
        // Migrating back sets aside the fields that the recording lacks, so they keep their values.
        let kept = migrate(state, replay.expected.layout(), &Kept::default()).kept;
        let migration = migrate(&replay.expected, &candidate.game.layout, &kept);
        let handover = handover::restore(
            &mut candidate,
            &replay.expected,
            migration,
            &self.tunables,
            outside,
        );
        self.commit(candidate, handover, outside);
    }

    fn finish_replay(&mut self, outside: &mut dyn Outside) {
        // A fault in `draw` is the last thing that its recording has.
        self.draw(outside);
        self.repeat_reported_call(outside);
        let (Some(replay), true) = (self.input.replay(), self.slot.is_running()) else {
            return self.end_replay(false, outside);
        };
        let frames = self.timeline.frame() - replay.first_frame;
        let Some(file) = replay.accept_into.take() else {
            outside.emit(&match replay.report.take() {
                Some(report) => Event::ReportEnded {
                    frames,
                    missed: report.panic,
                },
                None => Event::Replayed { frames },
            });
            return self.end_replay(true, outside);
        };
        let written = self.record(None, &file, outside);
        match &written {
            Ok(()) => say!("wrote {} anew", file.display()),
            Err(error) => say!("{error:#}"),
        }
        self.end_replay(written.is_ok(), outside);
    }

    /// A shipped game that has panicked outside an update must be called as it was then.
    fn repeat_reported_call(&mut self, outside: &mut dyn Outside) {
        let Some(report) = self.input.replay().and_then(|it| it.report.clone()) else {
            return;
        };
        match (
            report.call.as_deref(),
            bytemuck::try_pod_read_unaligned(&report.draw_input),
        ) {
            (Some("draw"), Ok(input)) => self.call(Call::draw(&input), outside),
            (Some("unload"), _) => self.call(Call::Unload, outside),
            _ => {}
        }
    }

    fn end_replay(&mut self, matched: bool, outside: &mut dyn Outside) {
        self.replay_matched = Some(matched);
        self.set_paused(true);
        self.stop_playing_back(outside);
    }
}
