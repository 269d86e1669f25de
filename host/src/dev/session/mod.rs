//! One game's life, across libraries, faults and rewinds.
//!
//! `LiveGame` has the library that runs and its timeline. The session adds when updates run, where
//! their input comes from, and whether the game's player saves are stored.
//!
//! The session borrows the engine, and a way to keep the window alive during a long call. It
//! reports what has happened through [`Session::take_events`].
//!
//! Three terms are used throughout:
//!
//! - A *draft* is a state that a seek has gone back to. The history still has the frames after it.
//! - A *loss* is a value that a migration could not carry over to the state's new layout.
//! - *Stand-ins* are player saves in memory. While the engine has a set of them, even an empty one,
//!   what the game saves goes into that set and is not stored.

mod determinism;
mod holder;
mod lineage;
mod live_game;
mod pace;
mod past;
mod record;
mod replay;
mod sandbox;
mod save_reads;
mod status;
mod takeover;
mod timeline;
mod trail;
mod tuning;

use std::path::PathBuf;
use std::time::Duration;

use anyhow::Result;
use host_core::Engine;
use host_core::game::{Call, Function};
use kit::Input;
use store::history::{HandEdit, SaveReads};
use store::snapshot::Snapshot;

pub use determinism::DETERMINISM_HINT;
pub use holder::{Candidate, Origin};
pub use live_game::{Offer, Purpose, draw_input};
pub use replay::{Replay, ReplayMode};
pub use sandbox::Sandbox;
pub use status::Status;
pub use timeline::Timeline;

use super::events::Event;
use super::runner::{Launcher, Responsive};
use super::timings::ReloadTime;
use super::tunables::Tunables;
use holder::GameHolder;
use live_game::LiveGame;
use past::Loop;
use trail::TrailRunner;

/// The game and its state.
pub struct Session {
    game: LiveGame,
    source: InputSource,
    trail: TrailRunner,
    /// How fast the game plays. 1.0 is normal.
    speed: f64,
    /// How many updates are left of the number that `--frames` asks for. `None` without that flag.
    updates_left: Option<u64>,
    /// See [`Options::pauses_for_losses`].
    pauses_for_losses: bool,
    /// Whether the game has paused for a loss that the author has yet to mend or accept.
    has_unaccepted_loss: bool,
    /// Whether the state comes from a recording. If so, what the game saves must not be stored.
    is_from_recording: bool,
    /// Whether the replay matched its recording. `None` until a replay has ended.
    replay_matched: Option<bool>,
    last_reload: Option<ReloadTime>,
}

/// Where each update's input comes from.
enum InputSource {
    Player,
    Loop(Loop),
    Replay(Box<Replay>),
}

/// How a session begins and ends.
pub struct Options {
    /// The state to go on from, in place of a fresh one.
    pub resumed: Option<Snapshot>,
    /// Whether the state in `resumed` comes from a recording.
    pub is_from_recording: bool,
    pub replay: Option<Replay>,
    pub first_frame: u64,
    /// How many libraries were loaded by earlier hosts, if this host has taken over a run from one.
    pub earlier_builds: u64,
    pub is_paused: bool,
    /// Whether the game pauses when an edit would lose values. That needs an author who is watching.
    pub pauses_for_losses: bool,
    pub speed: f64,
    /// The seed of every fresh start. With `None`, each gets its own.
    pub seed: Option<u64>,
    /// The session ends after this many updates.
    pub frames: Option<u64>,
    /// The most bytes that the history may take up.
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
        let timeline = match &options.replay {
            Some(replay) => Timeline::new(replay.first_frame(), replay.start(), options.history),
            None => Timeline::new(options.first_frame, options.resumed, options.history),
        };
        let holder = GameHolder::new(launcher, options.earlier_builds);
        let mut session = Self {
            game: LiveGame::new(holder, timeline, tunables, options.faults_folder),
            source: InputSource::Player,
            trail: TrailRunner::new(options.trail_seconds),
            speed: options.speed,
            updates_left: options.frames,
            pauses_for_losses: options.pauses_for_losses,
            has_unaccepted_loss: false,
            is_from_recording: options.is_from_recording,
            replay_matched: None,
            last_reload: None,
        };
        session.game.is_paused = options.is_paused;
        session.game.fixed_seed = options.seed;
        if let Some(replay) = options.replay {
            replay.prepare(&mut session.game, engine);
            session.is_from_recording = true;
            session.source = InputSource::Replay(Box::new(replay));
        }
        session.update_guards(engine);
        session
    }

    pub fn timeline(&self) -> &Timeline {
        &self.game.timeline
    }

    pub fn tunables(&self) -> &Tunables {
        &self.game.tunables
    }

    /// Describes the session as it is now. The caller says whether the host is `building`, since the
    /// session knows nothing of builds.
    pub fn status(&self, building: bool) -> Status {
        Status {
            frame: self.game.timeline.frame(),
            paused: self.game.is_paused,
            build: self.game.holder.builds(),
            fault: self.game.holder.fault().cloned(),
            building,
            speed: self.speed,
            looping: self.looped_frames().map(|it| [it.start, it.end]),
            trail: self.trail.seconds(),
            ghosts: self.trail.shown(),
            trail_growing: self.trail.is_growing(),
            reload: self.last_reload,
        }
    }

    /// What has happened since this was last asked.
    pub fn take_events(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.game.events)
    }

    /// How long each call into the game has taken since this was last asked.
    pub fn take_call_times(&mut self) -> Vec<(Function, Duration)> {
        std::mem::take(&mut self.game.call_times)
    }

    /// Whether a game is running and is not paused.
    pub fn is_playing(&self) -> bool {
        self.game.is_playing()
    }

    /// Fails with the reason if no game is running.
    pub fn require_running(&self) -> Result<()> {
        self.game.holder.require_running()
    }

    /// Whether the game has run as many updates as `--frames` asks for.
    pub fn has_run_all_frames(&self) -> bool {
        self.updates_left == Some(0) && self.game.holder.is_running()
    }

    /// Whether the replay matched its recording. `None` until a replay has ended.
    pub fn replay_matched(&self) -> Option<bool> {
        self.replay_matched
    }

    pub fn is_replaying(&self) -> bool {
        matches!(self.source, InputSource::Replay(_))
    }

    /// Whether the next update is one that has failed. It will use its old input again.
    pub fn has_update_to_retry(&self) -> bool {
        self.game.failed_update.is_some()
    }

    pub fn is_from_recording(&self) -> bool {
        self.is_from_recording
    }

    pub fn pause(&mut self) {
        self.game.set_paused(true);
    }

    /// Unpauses, and after a fault tries the same library again.
    pub fn resume(&mut self, engine: &mut Engine, window: &mut dyn Responsive) -> Result<()> {
        let had_fault = self.try_again(engine, window)?;
        if had_fault {
            self.require_running()?;
            // If the retry has revealed a loss, the author has yet to see it, so the game stays paused.
            if self.has_unaccepted_loss {
                return Ok(());
            }
        }
        self.game.set_paused(false);
        Ok(())
    }

    pub fn set_speed(&mut self, factor: f64) {
        self.speed = factor;
    }

    pub fn speed(&self) -> f64 {
        self.speed
    }

    /// Notices a fault that has happened between calls, and changes to an optimised library if the
    /// frames are heavy. Also pauses the sound while the game is not playing.
    pub fn check_on_game(&mut self, engine: &mut Engine, window: &mut dyn Responsive) {
        self.game.notice_failure(engine, window);
        self.game.follow_pace(engine, window);
        self.game.pause_sound_with_game(engine);
    }

    /// Runs one update. `input` is what the player has done, which a loop or a replay ignores.
    pub fn update(&mut self, input: Input, engine: &mut Engine, window: &mut dyn Responsive) {
        if self.has_run_all_frames() {
            return;
        }
        let rewound = self.go_round_loop(engine, window);
        if rewound.is_err() {
            // The loop could not go back to its first frame, so it has no update to run.
            return;
        }
        let Some(input) = self.next_input(input, engine) else {
            return;
        };
        // An update in a loop keeps the history's later frames. Any other update drops them, and so
        // turns a draft into the present.
        let keeps_future = self.looped_frames().is_some();
        // An update in the present uses the stored player saves, unless the state is from a recording.
        if !keeps_future && !self.is_from_recording {
            engine.saves.use_stand_ins(None);
        }
        let has_succeeded = self.game.update(input, keeps_future, engine, window);
        if has_succeeded {
            // To play on is to accept any loss.
            self.has_unaccepted_loss = false;
            self.updates_left = self.updates_left.map(|left| left - 1);
            self.check_replay(engine, window);
            self.game.follow_pace(engine, window);
        }
        self.update_guards(engine);
    }

    /// Calls the game's `draw`, if the last picture is out of date.
    pub fn draw(&mut self, engine: &mut Engine, window: &mut dyn Responsive) {
        let is_past = !self.is_for_player() || self.game.timeline.is_draft();
        let has_drawn = self.game.draw(is_past, engine, window);
        if !has_drawn {
            return;
        }
        // The picture has changed, so the trail must be made anew. A trail shows the next frames faintly
        // over the picture, while the game is paused in the past.
        let is_paused_in_past = self.game.is_paused && self.game.timeline.is_draft();
        if is_paused_in_past && self.game.holder.is_running() && self.trail.seconds() > 0.0 {
            self.trail.start(&self.game.timeline, engine);
        } else {
            self.trail.stop(engine);
        }
    }

    /// Changes a part of the state, or fails and changes nothing. This also works during a fault.
    pub fn edit(
        &mut self,
        edit: HandEdit,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        self.game.edit(edit, engine, window)
    }

    /// Goes on from a snapshot, or from a fresh state.
    pub fn replace_state(
        &mut self,
        snapshot: Option<Snapshot>,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        // This fails if no library has loaded yet.
        self.game.holder.library()?;
        self.stop_playing_back(engine);
        let is_reset = snapshot.is_none();
        // The game goes back to the stored player saves. But once its state has come from a recording,
        // only a reset ends the stand-ins. Loading a snapshot does not.
        if is_reset || !self.is_from_recording {
            engine.saves.use_stand_ins(None);
        }
        let replaced = self.game.replace_state(snapshot, engine, window);
        if replaced.is_ok() {
            self.has_unaccepted_loss = false;
            if is_reset {
                self.is_from_recording = false;
            }
        }
        self.update_guards(engine);
        replaced
    }

    /// Calls the game's `unload` for the last time. If the state is a draft, this first seeks to the
    /// newest frame, since a player save that is made in `unload` must not come from the past.
    pub fn end(&mut self, engine: &mut Engine, window: &mut dyn Responsive) {
        if self.game.timeline.is_draft()
            && self.game.holder.is_running()
            && let Ok(frames) = self.game.timeline.frames()
        {
            // If the seek fails, the game is no longer running, so `unload` is not called.
            let _ = self.seek(*frames.end(), engine, window);
        }
        self.unload(engine, window);
    }

    /// Whether the input comes from the player, and not from a loop or a replay.
    fn is_for_player(&self) -> bool {
        matches!(self.source, InputSource::Player)
    }

    /// Keeps a state from the past or from a recording out of the stored player saves. Also keeps a
    /// loop or a replay from quitting the host.
    fn update_guards(&self, engine: &mut Engine) {
        engine.ignores_quit = !self.is_for_player();
        if self.is_from_recording || self.game.timeline.is_draft() {
            // This adds no saves. It only makes sure that there is a set of stand-ins, so that what the
            // game saves is not stored.
            engine.saves.add_stand_ins(&SaveReads::new());
        } else {
            engine.saves.use_stand_ins(None);
        }
    }

    fn unload(&mut self, engine: &mut Engine, window: &mut dyn Responsive) {
        if self.has_unaccepted_loss {
            // The state may have lost values, so what `unload` saves must not be stored.
            engine.saves.add_stand_ins(&SaveReads::new());
        }
        self.game.call(Call::Unload, engine, window);
        self.update_guards(engine);
        self.trail.stop(engine);
    }
}
