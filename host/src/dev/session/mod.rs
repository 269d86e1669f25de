//! One game's life, across libraries and faults.
//!
//! The session holds the last good state. The game works on a copy and reports what it changed, so
//! after a fault there is nothing to roll back: the change is simply never made.

mod calls;
mod determinism;
mod edit;
mod handover;
mod past;
mod record;
mod replay;
mod rewind;
mod understudy;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result, bail};
use store::State;
use store::history::{Entry, Mark, Step};
use store::migrate::Kept;

pub use past::Past;
pub use replay::Replay;

use super::autosave::Progress;
use super::events::Event;
use super::runner::{Call, Game, Launcher, Library};
use super::shell::Shell;
use super::tunables::Tunables;
use calls::{Applied, Failure};
use rewind::Loop;

/// The game, its state, and the shell round them.
pub struct Session {
    pub shell: Shell,
    pub tunables: Tunables,
    pub past: Past,
    pub launcher: Launcher,
    /// `None` until `start` has succeeded.
    state: Option<State>,
    kept: Kept,
    /// `None` before the first library, and after a fault.
    game: Option<Game>,
    /// A second runner of the same library, for trails.
    understudy: Option<Game>,
    /// The newest library, whether or not it has managed to take over.
    current: Option<Arc<Library>>,
    has_current_loaded: bool,
    previous: Option<Arc<Library>>,
    player: Player,
    /// An update that failed, so that the fix is tried on the very case that broke.
    failed_step: Option<Step>,
    /// The part of an update that slow motion has yet to run.
    owed: f64,
    is_picture_stale: bool,
    /// The answers that the picture was drawn with. A saved asset changes them.
    drawn_with: u64,
    /// With `--frames`.
    updates_left: Option<u64>,
    is_unattended: bool,
    was_rejected: bool,
    /// Whether a replay that has ended matched.
    verdict: Option<bool>,
    faults: PathBuf,
}

/// Where the input comes from.
enum Player {
    Person,
    Loop(Loop),
    Replay(Box<Replay>),
}

/// How a session begins and ends.
pub struct Plan {
    /// The state to go on from, in place of a fresh one.
    pub resumed: Option<(State, Kept)>,
    pub replay: Option<Replay>,
    /// It ends after this many updates.
    pub frames: Option<u64>,
    /// Nobody is there to fix anything, so it ends at a fault, and when the replay does.
    pub is_unattended: bool,
    /// The most bytes of history.
    pub history: usize,
    /// Where each fault's recording goes.
    pub faults: PathBuf,
}

impl Session {
    pub fn new(shell: Shell, launcher: Launcher, tunables: Tunables, plan: Plan) -> Self {
        let (state, kept) = plan.resumed.unzip();
        let mut session = Self {
            shell,
            tunables,
            past: Past::new(plan.history),
            launcher,
            state,
            kept: kept.unwrap_or_default(),
            game: None,
            understudy: None,
            current: None,
            has_current_loaded: false,
            previous: None,
            player: Player::Person,
            failed_step: None,
            owed: 0.0,
            is_picture_stale: true,
            drawn_with: 0,
            updates_left: plan.frames,
            is_unattended: plan.is_unattended,
            was_rejected: false,
            verdict: None,
            faults: plan.faults,
        };
        if let Some(replay) = plan.replay {
            session.cue(replay);
        }
        session
    }

    /// The last good state.
    pub fn state(&self) -> Option<&State> {
        self.state.as_ref()
    }

    /// What to autosave, once there is a state.
    pub fn progress(&self) -> Option<Progress<'_>> {
        Some(Progress {
            state: self.state()?,
            kept: &self.kept,
            tunables: &self.tunables,
        })
    }

    /// The last good state, for a command that cannot do without.
    pub fn started_state(&self) -> Result<&State> {
        self.state()
            .context("there is no state yet, since no library has started")
    }

    /// Whether the clock's updates will run.
    pub fn is_playing(&self) -> bool {
        self.game.is_some() && !self.shell.status.paused
    }

    /// Whether the host should quit.
    pub fn is_over(&self) -> bool {
        let has_run_out = self.updates_left == Some(0) && self.game.is_some();
        let has_replayed = self.is_unattended && self.verdict.is_some();
        self.shell.stage.platform.wants_to_quit || has_run_out || has_replayed || self.has_failed()
    }

    /// Whether the exit code should say that something is wrong.
    pub fn has_failed(&self) -> bool {
        let status = &self.shell.status;
        let cannot_start = status.build == 0 && (self.was_rejected || self.shell.has_build_failed);
        self.is_unattended
            && (status.fault.is_some() || cannot_start || self.verdict == Some(false))
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.shell.status.paused = paused;
        self.is_picture_stale |= self.past.is_rewound();
        self.tend_sound();
    }

    /// Runs the updates that are due after some ticks of the clock, unless paused.
    pub fn play(&mut self, ticks: u32) {
        if let Some(fault) = self.game.as_mut().and_then(Game::take_fault) {
            self.fail(Failure { fault, call: None });
        }
        self.owed += f64::from(ticks) * self.shell.status.speed;
        while self.owed >= 1.0 {
            self.owed -= 1.0;
            if self.is_playing() {
                self.update();
            }
        }
    }

    /// Pauses, and runs some updates at once.
    pub fn step(&mut self, updates: u64) -> Result<()> {
        self.require_game()?;
        self.set_paused(true);
        let verdict = self.verdict;
        for _ in 0..updates {
            let has_stopped = self.game.is_none() || self.verdict != verdict || self.is_over();
            if has_stopped || !self.shell.stay_responsive() {
                break;
            }
            self.update();
        }
        self.draw();
        self.require_game()
    }

    /// Has the game draw, if its last picture is out of date.
    pub fn draw(&mut self) {
        let version = self.shell.stage.answers_version();
        self.is_picture_stale |= std::mem::replace(&mut self.drawn_with, version) != version;
        if self.game.is_some() && std::mem::take(&mut self.is_picture_stale) {
            let began = Instant::now();
            self.call(Call::Draw);
            self.shell.timings.now.draw += began.elapsed();
            self.draw_trail();
        }
    }

    /// Calls `unload`, and lets the library go.
    pub fn retire(&mut self) {
        self.call(Call::Unload);
        (self.game, self.understudy) = (None, None);
    }

    fn update(&mut self) {
        if self.updates_left == Some(0) {
            return;
        }
        let Some(mut step) = self.failed_step.take().or_else(|| self.next_step()) else {
            return;
        };
        let began = Instant::now();
        let applied = self.try_update(&step);
        self.shell.timings.now.update += began.elapsed();
        // Only now is it known which saves the update has read.
        step.conditions = self.past.conditions(&mut self.shell.stage.saves);
        match applied {
            Ok(Applied {
                change,
                recorded,
                layer,
            }) => {
                self.shell.status.frame += 1;
                self.note(Entry::Update(step, change));
                self.shell.stage.carry_out(recorded, layer);
                self.updates_left = self.updates_left.map(|left| left - 1);
                self.kept.forget_movable();
                self.is_picture_stale = true;
                self.check_replay();
            }
            Err(failure) => {
                self.failed_step = Some(step);
                self.fail(failure);
            }
        }
    }

    fn next_step(&mut self) -> Option<Step> {
        let input = self.shell.stage.take_input();
        match self.player {
            Player::Person => Some(Step {
                input: bytemuck::bytes_of(&input).into(),
                ..Step::default()
            }),
            Player::Loop(_) => self.next_step_of_loop(),
            Player::Replay(_) => self.next_step_of_replay(),
        }
    }

    fn try_update(&mut self, step: &Step) -> Result<Applied, Failure> {
        let (game, state) = self
            .game
            .as_mut()
            .zip(self.state.as_mut())
            .expect("the game is running");
        let returned = calls::try_out(game, calls::update(step), None, &mut self.shell)?;
        if !matches!(self.player, Player::Loop(_)) {
            self.past.go_on_from(self.shell.status.frame, state);
        }
        returned.apply_to(state)
    }

    /// Calls the running game, if there is one. Nothing takes effect unless all of it goes well.
    fn call(&mut self, call: Call) {
        let (Some(game), Some(state)) = (&mut self.game, &mut self.state) else {
            return;
        };
        match calls::try_out(game, call, None, &mut self.shell).and_then(|it| it.apply_to(state)) {
            Ok(Applied {
                change,
                recorded,
                layer,
            }) => {
                if change.size() > 0 {
                    self.note(Entry::Edit(None, change));
                }
                self.shell.stage.carry_out(recorded, layer);
            }
            Err(failure) => self.fail(failure),
        }
    }

    /// Adds what has just happened to the state to the history.
    fn note(&mut self, entry: Entry) {
        if let Some(state) = &self.state {
            self.past.note(entry, state);
        }
    }

    fn fail(&mut self, Failure { fault, call }: Failure) {
        self.game = None;
        self.tend_sound();
        self.past.mark(Mark::Fault);
        let (frame, recording) = (self.shell.status.frame, self.record_fault());
        let event = Event::Fault {
            fault,
            call,
            frame,
            recording,
        };
        self.shell.emit(&event);
        self.shell.status.fault = Some(event);
    }

    /// Sound stands still whenever the game does.
    fn tend_sound(&mut self) {
        self.shell.stage.audio.mixer().is_paused = !self.is_playing();
    }

    fn require_game(&self) -> Result<()> {
        match (&self.game, &self.shell.status.fault) {
            (Some(_), _) => Ok(()),
            (None, Some(Event::Fault { fault, .. })) => {
                bail!("the game is stopped by a fault: {}", fault.message)
            }
            (None, _) => bail!("no library has loaded yet"),
        }
    }
}
