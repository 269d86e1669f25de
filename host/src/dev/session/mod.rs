//! One game's life, across libraries and faults.
//!
//! The session has three parts: the library that runs, the timeline, and the source of input. The
//! game works on a copy of the timeline's state and reports what it changed, so after a fault there
//! is nothing to roll back: the change is simply never made.

mod determinism;
mod edits;
mod handover;
mod input;
mod outside;
mod playback;
mod record;
mod reloads;
mod replay;
mod sandbox;
mod serde_values;
mod slot;
mod status;
mod timeline;
mod trail;

use std::path::PathBuf;
use std::time::Instant;

use anyhow::Result;
use host_core::Engine;
use host_core::game::{Call, Fault, Function};
use kit::abi::DrawInput;
use store::State;
use store::history::{Entry, Mark, UpdateInput};
use store::migrate::Kept;

pub use outside::Outside;
pub use replay::Replay;
pub use status::Status;
pub use timeline::Timeline;

use super::events::Event;
use super::runner::{Failure, Game, Launcher};
use super::timings::ReloadTime;
use super::tunables::source::Literals;
use super::tunables::{Tunables, TunedValue};

use input::{InputMode, InputSource, draw_input};
use slot::{Candidate, GameSlot};
use trail::TrailRunner;

/// The game and its state.
pub struct Session {
    slot: GameSlot,
    timeline: Timeline,
    input: InputSource,
    tunables: Tunables,
    trail: TrailRunner,
    pace: Pace,
    /// The version of the answers and the input that the picture was drawn with, unless it is out
    /// of date.
    drawn_with: Option<(u64, DrawInput)>,
    last_reload: Option<ReloadTime>,
    /// Whether a replay that has ended matched.
    replay_matched: Option<bool>,
    faults_folder: PathBuf,
}

/// When updates run.
struct Pace {
    is_paused: bool,
    /// Updates for each tick of the clock.
    speed: f64,
    /// The part of an update that slow motion has yet to run.
    owed: f64,
    /// With `--frames`.
    updates_left: Option<u64>,
}

/// How a session begins and ends.
pub struct Options {
    /// The state to go on from, in place of a fresh one.
    pub resumed: Option<(State, Kept)>,
    pub replay: Option<Replay>,
    pub first_frame: u64,
    /// How many libraries the hosts before this one have loaded.
    pub earlier_builds: u64,
    pub is_paused: bool,
    pub speed: f64,
    /// It ends after this many updates.
    pub frames: Option<u64>,
    /// The most bytes of history.
    pub history: usize,
    pub trail_seconds: f64,
    /// Where each fault's recording goes.
    pub faults_folder: PathBuf,
}

impl Session {
    pub fn new(
        launcher: Launcher,
        tunables: Tunables,
        options: Options,
        engine: &mut Engine,
    ) -> Self {
        let (mut input, mut frame, mut start) =
            (InputSource::default(), options.first_frame, options.resumed);
        if let Some(replay) = options.replay {
            let is_from_start = replay.report.as_ref().is_some_and(|it| it.is_from_start);
            frame = replay.first_frame;
            start = (!is_from_start).then(|| (replay.expected.clone(), Kept::default()));
            input.set_mode(InputMode::Replay(Box::new(replay)), engine);
        }
        let mut trail = TrailRunner::default();
        trail.set_seconds(options.trail_seconds);
        Self {
            slot: GameSlot::new(launcher, options.earlier_builds),
            timeline: Timeline::new(frame, start, options.history),
            input,
            tunables,
            trail,
            pace: Pace {
                is_paused: options.is_paused,
                speed: options.speed,
                owed: 0.0,
                updates_left: options.frames,
            },
            drawn_with: None,
            last_reload: None,
            replay_matched: None,
            faults_folder: options.faults_folder,
        }
    }

    pub fn timeline(&self) -> &Timeline {
        &self.timeline
    }

    pub fn tunables(&self) -> &Tunables {
        &self.tunables
    }

    pub fn status(&self, building: bool) -> Status {
        Status {
            frame: self.timeline.frame(),
            paused: self.pace.is_paused,
            build: self.slot.builds(),
            fault: self.slot.fault().cloned(),
            building,
            speed: self.pace.speed,
            looping: self.input.looped_frames().map(|it| [it.start, it.end]),
            trail: self.trail.seconds(),
            ghosts: self.trail.shown(),
            trail_growing: self.trail.is_growing(),
            reload: self.last_reload,
        }
    }

    /// Whether the clock's updates will run.
    pub fn is_playing(&self) -> bool {
        self.slot.is_running() && !self.pace.is_paused
    }

    /// Whether it has run all the updates of `--frames`.
    pub fn has_run_out(&self) -> bool {
        self.pace.updates_left == Some(0) && self.slot.is_running()
    }

    /// Whether a replay matched, once it has ended.
    pub fn replay_matched(&self) -> Option<bool> {
        self.replay_matched
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.pace.is_paused = paused;
        // A trail comes or goes.
        self.drawn_with.take_if(|_| self.timeline.is_draft());
    }

    pub fn set_speed(&mut self, factor: f64) {
        self.pace.speed = factor;
    }

    /// Runs the updates that are due after some ticks of the clock, unless paused.
    pub fn play(&mut self, ticks: u32, outside: &mut dyn Outside) {
        if let Some(failure) = self.slot.running().and_then(Game::take_failure) {
            self.fail(None, failure, outside);
        }
        self.pace.owed += f64::from(ticks) * self.pace.speed;
        while self.pace.owed >= 1.0 {
            self.pace.owed -= 1.0;
            if self.is_playing() {
                self.update(outside);
            }
        }
        self.pause_sound_with_game(outside);
    }

    /// Pauses, and runs some updates at once.
    pub fn step(&mut self, updates: u64, outside: &mut dyn Outside) -> Result<()> {
        self.slot.require_running()?;
        self.set_paused(true);
        let matched = self.replay_matched;
        for _ in 0..updates {
            let has_stopped = !self.slot.is_running() || self.replay_matched != matched;
            if has_stopped || self.has_run_out() || !outside.stay_responsive() {
                break;
            }
            self.update(outside);
        }
        self.draw(outside);
        self.slot.require_running()
    }

    /// Has the game draw, if its last picture is out of date.
    pub fn draw(&mut self, outside: &mut dyn Outside) {
        let (engine, frame) = (outside.engine(), self.timeline.frame());
        let is_past = self.input.is_past() || self.timeline.is_draft();
        let mut past = self
            .timeline
            .history()
            .update_inputs(frame.saturating_sub(1)..frame);
        let input = draw_input(engine, is_past.then(|| past.next()).flatten());
        drop(past);
        let version = engine.answers_version();
        let is_current =
            |it: (u64, DrawInput)| it.0 == version && (it.1 == input || !engine.has_read_input);
        if self.slot.is_running() && !self.drawn_with.is_some_and(is_current) {
            self.drawn_with = Some((version, input));
            self.call(Call::draw(&input), outside);
            let is_in_past = self.pace.is_paused && self.timeline.is_draft();
            match is_in_past && self.slot.is_running() && self.trail.seconds() > 0.0 {
                true => self.trail.start(&self.timeline, outside),
                false => self.trail.stop(outside),
            }
        }
    }

    /// Calls `unload`, before a new library or the end.
    pub fn unload(&mut self, outside: &mut dyn Outside) {
        self.call(Call::Unload, outside);
        self.trail.stop(outside);
    }

    /// Sets a tunable to some JSON.
    pub fn tune(&mut self, name: &str, json: &str, outside: &mut dyn Outside) -> Result<()> {
        let value = self.tunables.set(name, json)?;
        self.report_tuned([(name.to_owned(), value)].into(), outside);
        Ok(())
    }

    /// Applies the literals that are on disk now.
    pub fn follow_literals(&mut self, on_disk: Literals, outside: &mut dyn Outside) {
        let changed = self.tunables.follow(on_disk);
        self.report_tuned(changed, outside);
    }

    /// See [`Tunables::save`].
    pub fn save_tunables(&mut self, only: Option<&str>) -> Result<Vec<String>> {
        self.tunables.save(only)
    }

    fn report_tuned(&mut self, changed: Vec<(String, TunedValue)>, outside: &mut dyn Outside) {
        if !changed.is_empty() {
            self.send_tunables();
            self.timeline.mark(Mark::Edit);
        }
        for (name, value) in changed {
            outside.emit(&Event::Tuned { name, value });
        }
    }

    /// Makes the tunables' values those of the next call, and of the history from now on.
    fn send_tunables(&mut self) {
        if let Some(game) = self.slot.running() {
            game.tunables = Some(self.tunables.settings());
        }
        self.timeline.note_tunables(self.tunables.values());
        self.drawn_with = None;
    }

    fn update(&mut self, outside: &mut dyn Outside) {
        if self.has_run_out() {
            return;
        }
        let Some(given) = self.next_input(outside) else {
            return;
        };
        if self.call_with(Call::update(&given.input), Some(&given), outside) {
            self.pace.updates_left = self.pace.updates_left.map(|left| left - 1);
            self.drawn_with = None;
            self.check_replay(outside);
        }
    }

    /// Calls the running game, if there is one. Nothing takes effect unless all of it goes well.
    fn call(&mut self, call: Call, outside: &mut dyn Outside) {
        self.call_with(call, None, outside);
    }

    /// The same for an update, which is `given` its input. Returns whether it went well.
    fn call_with(
        &mut self,
        call: Call,
        given: Option<&UpdateInput>,
        outside: &mut dyn Outside,
    ) -> bool {
        let Some(game) = self.slot.running() else {
            return false;
        };
        let (function, began) = (call.function(), Instant::now());
        let result = game.call(call, outside);
        outside.add_time(function, began.elapsed());
        // Only now is it known which saves an update has read.
        let given = given.map(|it| UpdateInput {
            input: it.input.clone(),
            conditions: self.timeline.conditions(&mut outside.engine().saves),
        });
        let result = result.and_then(|it| {
            if it.function == Function::Update && self.input.looped_frames().is_none() {
                self.timeline.play_on();
            }
            let entry = match given.clone() {
                Some(given) => Entry::Update(given, it.change),
                None => Entry::Edit(None, it.change),
            };
            self.timeline.apply(entry).map_err(|error| Failure {
                fault: Fault::crash(error.to_string()),
                call: Some(it.function),
            })?;
            self.pause_sound_with_game(outside);
            outside.engine().carry_out(it.function, it.output);
            Ok(())
        });
        let Err(failure) = result else { return true };
        self.input.failed = given.or(self.input.failed.take());
        self.fail(None, failure, outside);
        false
    }

    /// A candidate has failed, or with `None` the game in the slot.
    fn fail(
        &mut self,
        candidate: Option<Candidate>,
        Failure { fault, call }: Failure,
        outside: &mut dyn Outside,
    ) {
        self.timeline.mark(Mark::Fault);
        let recorded = self
            .input
            .replay()
            .and_then(|it| it.report.as_mut()?.panic.take());
        if let Some(recorded) =
            recorded.filter(|it| it.lines().next() != fault.to_string().lines().next())
        {
            say!("warning: the fault below is not the one that the player had: {recorded:.2000}");
        }
        let (frame, recording) = (self.timeline.frame(), self.record_fault(outside));
        let event = Event::Fault {
            fault,
            call,
            frame,
            recording,
        };
        outside.emit(&event);
        self.slot.fail(candidate, event);
    }

    fn pause_sound_with_game(&self, outside: &mut dyn Outside) {
        outside.engine().audio.is_paused = !self.is_playing();
    }
}
