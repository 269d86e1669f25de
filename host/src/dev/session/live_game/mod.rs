//! [`LiveGame`] makes the calls into the running library, and applies their results to the [`Timeline`],
//! which has the state and its history.
//!
//! The game works on a copy of the timeline's state and reports what it changed, so after a fault
//! there is nothing to roll back: the change is simply never made.
//!
//! After a seek, the state is a *draft*. The history keeps its later frames until the draft is
//! *committed*, which happens when the game plays on from there.

mod edits;
mod loading;
mod optimising;
mod reloads;
mod serde_values;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use host_core::Engine;
use host_core::game::{Call, Fault, Function};
use host_core::saves::SaveMigration;
use kit::Input;
use kit::abi::DrawInput;
use store::Blob;
use store::history::{Entry, Mark, SaveReads, TunableValues, UpdateInput};
use store::migrate::Note;

pub use loading::{Offer, Purpose};

use super::holder::{Candidate, GameHolder};
use super::pace::Pace;
use super::record;
use super::timeline::Timeline;
use crate::dev::events::Event;
use crate::dev::runner::{Failure, Game, QuickBuilds, Responsive, Returned};
use crate::dev::tunables::Tunables;

/// The game that is being played, as opposed to one in a sandbox.
pub struct LiveGame {
    /// Has the running library or, after a fault, the library that failed.
    pub holder: GameHolder,
    pub timeline: Timeline,
    pub tunables: Tunables,
    pub is_paused: bool,
    /// The seed of every fresh start. With `None`, each start gets a random seed.
    pub fixed_seed: Option<u64>,
    /// An update that failed. It is kept so that the fix is tried on the very case that broke.
    pub failed_update: Option<UpdateInput>,
    /// Warnings about the last migration: lost values, and changes that look like mistakes.
    pub risks: Vec<Note>,
    /// Whether a recording is being replayed. If so, a fault needs no new recording.
    pub is_replaying: bool,
    /// While a player's report is replayed, this is the panic that the player had. The next fault is
    /// compared with it, and then this is cleared.
    pub reported_panic: Option<String>,
    /// The events that `Session::take_events` has yet to collect.
    pub events: Vec<Event>,
    /// How long each call took, since the last `Session::take_call_times`.
    pub call_times: Vec<(Function, Duration)>,
    /// Times the frames, to decide whether the library needs optimising.
    pace: Pace,
    /// The tunables' values for the history. Updates share one copy until a value changes.
    tunable_values: Arc<TunableValues>,
    /// The player saves that the last update read. Updates share one copy while they read the same saves.
    save_reads: Arc<SaveReads>,
    /// What the last `draw` was given. `None` if its picture is known to be out of date.
    drawn_with: Option<DrawnWith>,
    faults_folder: PathBuf,
}

/// What a picture depends on, besides the state and the tunables.
#[derive(Clone, Copy)]
struct DrawnWith {
    /// This goes up whenever the engine may answer the game differently, as after an asset's reload.
    answers_version: u64,
    input: DrawInput,
    /// How far the picture is along the way from one update to the next, from 0 to 1.
    between: f32,
}

impl LiveGame {
    pub fn new(
        holder: GameHolder,
        timeline: Timeline,
        tunables: Tunables,
        faults_folder: PathBuf,
    ) -> Self {
        Self {
            holder,
            timeline,
            tunables,
            is_paused: false,
            fixed_seed: None,
            failed_update: None,
            risks: Vec::new(),
            is_replaying: false,
            reported_panic: None,
            events: Vec::new(),
            call_times: Vec::new(),
            pace: Pace::default(),
            tunable_values: Arc::default(),
            save_reads: Arc::default(),
            drawn_with: None,
            faults_folder,
        }
    }

    pub fn is_playing(&self) -> bool {
        self.holder.is_running() && !self.is_paused
    }

    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
        if self.timeline.is_draft() {
            // A draft may have a trail, which shows only in a pause. So the picture changes.
            self.outdate_picture();
        }
    }

    pub fn pause_sound_with_game(&self, engine: &mut Engine) {
        engine.audio.is_paused = !self.is_playing();
    }

    /// Marks the last picture as out of date, so that the next [`LiveGame::draw`] draws again.
    pub fn outdate_picture(&mut self) {
        self.drawn_with = None;
    }

    /// Gives the tunables' values to the game for its next call, and to the history for later updates.
    pub fn send_tunables(&mut self) {
        if let Some(game) = self.holder.running() {
            game.tunables = Some(self.tunables.settings());
        }
        let values = self.tunables.values();
        if *self.tunable_values != values {
            self.tunable_values = Arc::new(values);
        }
        self.outdate_picture();
    }

    /// Runs one update, and returns whether it went well. An update after a seek replaces the
    /// history's later frames, unless `keeps_future` is set.
    pub fn update(
        &mut self,
        input: Blob,
        keeps_future: bool,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> bool {
        // Empty the list of player saves that have been read, so that it gets only this update's reads.
        engine.saves.take_reads();
        let Some(result) = self.call_running(Call::update(&input), engine, window) else {
            return false;
        };
        let reads = engine.saves.take_reads();
        if *self.save_reads != reads {
            self.save_reads = Arc::new(reads);
        }
        let given = UpdateInput {
            input,
            tunables: self.tunable_values.clone(),
            saves: self.save_reads.clone(),
        };
        if result.is_ok() && !keeps_future {
            self.timeline.commit_draft();
        }
        let applied = result.and_then(|it| self.apply(it, Some(given.clone()), engine));
        if let Err(failure) = applied {
            self.failed_update = Some(given);
            self.fail(None, failure, engine, window);
            return false;
        }
        self.outdate_picture();
        true
    }

    /// Draws, unless the last picture is still right. Returns whether it has drawn. If `is_past` is
    /// set, the game sees the mouse as it was recorded for the frame that is showing.
    pub fn draw(
        &mut self,
        is_past: bool,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> bool {
        let input = if is_past {
            draw_input(engine, self.timeline.last_update())
        } else {
            engine.draw_input()
        };
        let answers_version = engine.answers_version();
        let is_current = self.drawn_with.is_some_and(|last| {
            // A new input or time matters only if the last `draw` has read it.
            let has_new_input = engine.has_read_input && last.input != input;
            let has_new_time = engine.has_read_between && last.between != engine.between;
            last.answers_version == answers_version && !has_new_input && !has_new_time
        });
        if is_current || !self.holder.is_running() {
            return false;
        }
        self.drawn_with = Some(DrawnWith {
            answers_version,
            input,
            between: engine.between,
        });
        self.call(Call::draw(&input), engine, window);
        true
    }

    /// Makes a call, if a game is running. A call that fails has no effect on the state. For an
    /// update, use [`LiveGame::update`] instead.
    pub fn call(&mut self, call: Call, engine: &mut Engine, window: &mut dyn Responsive) {
        let Some(result) = self.call_running(call, engine, window) else {
            return;
        };
        let applied = result.and_then(|it| self.apply(it, None, engine));
        if let Err(failure) = applied {
            self.fail(None, failure, engine, window);
        }
    }

    /// Records and reports any fault that has happened between calls.
    pub fn notice_failure(&mut self, engine: &mut Engine, window: &mut dyn Responsive) {
        if let Some(failure) = self.holder.running().and_then(Game::take_failure) {
            self.fail(None, failure, engine, window);
        }
    }

    /// Makes a call, or returns `None` if no game is running. If an unoptimised ("quick") library
    /// runs out of time or stack, the call is made again in its "twin", an optimised build of it.
    fn call_running(
        &mut self,
        call: Call,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Option<Result<Returned, Failure>> {
        let result = self.timed_call(call.clone(), engine, window)?;
        let Err(failure) = &result else {
            return Some(result);
        };
        let is_twin_running = self.fall_back_on_twin(failure, engine, window);
        if !is_twin_running {
            return Some(result);
        }
        let result = self.timed_call(call, engine, window)?;
        if result.is_ok() {
            // The call failed only because the library was not optimised. So later edits to the code
            // get no quick builds.
            self.holder
                .launcher()
                .judge_quick_builds(QuickBuilds::Faulted);
        }
        Some(result)
    }

    fn timed_call(
        &mut self,
        call: Call,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Option<Result<Returned, Failure>> {
        let game = self.holder.running()?;
        let function = call.function();
        let began = Instant::now();
        let result = game.call(call, engine, window);
        let time = began.elapsed();
        self.call_times.push((function, time));
        self.pace.note_call(function, time);
        Some(result)
    }

    /// Makes a call take effect. `given` is the input of an update, and `None` for any other call.
    fn apply(
        &mut self,
        returned: Returned,
        given: Option<UpdateInput>,
        engine: &mut Engine,
    ) -> Result<(), Failure> {
        let entry = match given {
            Some(given) => Entry::Update(given, returned.change),
            None => Entry::Edit(None, returned.change),
        };
        self.timeline.apply(entry).map_err(|error| Failure {
            fault: Fault::crash(error.to_string()),
            call: Some(returned.function),
        })?;
        // The timeline takes its seed from each update's input. A replayed input may bring another seed.
        engine.seed = self.timeline.seed();
        self.pause_sound_with_game(engine);
        engine.carry_out(returned.function, returned.output);
        self.report_save_migrations(engine);
        Ok(())
    }

    fn report_save_migrations(&mut self, engine: &mut Engine) {
        for SaveMigration { name, changes } in engine.saves.take_migrations() {
            self.events.push(Event::SaveMigrated { name, changes });
        }
    }

    /// Records and reports a failure. `candidate` is `None` if the game in the holder has failed.
    /// Otherwise it is the game that failed while it was outside the holder, being given a state.
    fn fail(
        &mut self,
        candidate: Option<Candidate>,
        Failure { fault, call }: Failure,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) {
        self.timeline.mark(Mark::Fault);
        self.report_save_migrations(engine);
        let reported_panic = self.reported_panic.take();
        if let Some(reported) = reported_panic
            && reported.lines().next() != fault.to_string().lines().next()
        {
            say!("warning: the fault below is not the one that the player had: {reported:.2000}");
        }
        let recording = self.record_fault(engine, window).unwrap_or_else(|error| {
            say!("cannot record the fault: {error:#}");
            None
        });
        let event = Event::Fault {
            fault,
            call,
            frame: self.timeline.frame(),
            recording,
        };
        self.events.push(event.clone());
        self.holder.fail(candidate, event);
    }

    /// Writes a recording of the frames that led to the fault that has just happened. Returns the
    /// file's path, or `None` if no recording is needed or possible.
    fn record_fault(
        &self,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Option<String>> {
        // A recording needs a state, and a replay has its recording already. A call that was given up
        // because the host is quitting is not a bug.
        if self.timeline.state().is_err() || engine.wants_to_quit || self.is_replaying {
            return Ok(None);
        }
        let mut recorder = record::up_to_fault(&self.timeline, engine, window)?;
        if let Some(failed) = &self.failed_update {
            recorder.add_failed(failed);
        } else {
            recorder.add_final_tunables(self.tunables.values());
        }
        let file = record::next_fault_file(&self.faults_folder)?;
        record::write(recorder, &self.tunables, &file)?;
        Ok(Some(file.display().to_string()))
    }
}

/// The input for drawing a past frame. It has the window as it is now, and the mouse as it was in the
/// recorded update `past`. With no such update, the mouse too is as it is now.
pub fn draw_input(engine: &Engine, past: Option<&UpdateInput>) -> DrawInput {
    let mut input = engine.draw_input();
    if let Some(past) = past
        && let Ok(past_input) = bytemuck::try_pod_read_unaligned::<Input>(&past.input)
    {
        input.mouse = past_input.mouse;
        // The clicks and the wheel's turns belong to the update. `draw` sees only what is still held.
        input.mouse.end_step();
    }
    input
}
