//! One game's life, across libraries and faults.
//!
//! The session holds the last good state. The game works on a copy and reports what it changed, so
//! after a fault there is nothing to roll back: the change is simply never made.

mod calls;
mod edit;
mod handover;

use std::sync::Arc;

use anyhow::{Context, Result, bail};
use shared::Input;
use store::State;
use store::migrate::Kept;

use super::events::Event;
use super::runner::{Call, Game, Launcher, Library};
use super::shell::Shell;
use super::tunables::Tunables;
use calls::Failure;

/// The game, its state, and the shell round them.
pub struct Session {
    pub shell: Shell,
    pub tunables: Tunables,
    launcher: Launcher,
    /// `None` until `start` has succeeded.
    state: Option<State>,
    kept: Kept,
    /// `None` before the first library, and after a fault.
    game: Option<Game>,
    /// The newest library, whether or not it has managed to take over.
    current: Option<Arc<Library>>,
    has_current_loaded: bool,
    previous: Option<Arc<Library>>,
    /// The input of an update that failed, so that the fix is tried on the very case that broke.
    failed_input: Option<Input>,
    is_picture_stale: bool,
    /// With `--frames`.
    updates_left: Option<u64>,
    was_rejected: bool,
    /// The answers that the picture was drawn with. A saved asset changes them.
    drawn_with: u64,
}

impl Session {
    /// A session that goes on from `state`, if there is one, and ends after `frames` updates.
    pub fn new(
        shell: Shell,
        launcher: Launcher,
        state: Option<State>,
        tunables: Tunables,
        frames: Option<u64>,
    ) -> Self {
        Self {
            shell,
            tunables,
            launcher,
            state,
            kept: Kept::default(),
            game: None,
            current: None,
            has_current_loaded: false,
            previous: None,
            failed_input: None,
            is_picture_stale: true,
            updates_left: frames,
            was_rejected: false,
            drawn_with: 0,
        }
    }

    /// The last good state.
    pub fn state(&self) -> Option<&State> {
        self.state.as_ref()
    }

    /// The same, for a command that cannot do without.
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
        self.shell.stage.platform.wants_to_quit || has_run_out || self.has_failed()
    }

    /// With `--frames` nobody is there to fix anything, so a game that cannot run is the end.
    pub fn has_failed(&self) -> bool {
        let status = &self.shell.status;
        let cannot_start = status.build == 0 && (self.was_rejected || self.shell.has_build_failed);
        self.updates_left.is_some() && (status.fault.is_some() || cannot_start)
    }

    pub fn set_paused(&mut self, paused: bool) {
        self.shell.status.paused = paused;
        self.tend_sound();
    }

    /// Runs the updates that the clock asks for, unless paused.
    pub fn play(&mut self, updates: u32) {
        if let Some(fault) = self.game.as_mut().and_then(Game::take_fault) {
            self.fail(Failure { fault, call: None });
        }
        for _ in 0..updates {
            if self.is_playing() {
                self.update();
            }
        }
    }

    /// Pauses, and runs some updates at once.
    pub fn step(&mut self, updates: u64) -> Result<()> {
        self.require_game()?;
        self.set_paused(true);
        for _ in 0..updates {
            if self.game.is_none() || self.is_over() || !self.shell.stay_responsive() {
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
            self.call(Call::Draw);
        }
    }

    /// Calls `unload`, and lets the library go.
    pub fn retire(&mut self) {
        self.call(Call::Unload);
        self.game = None;
    }

    fn update(&mut self) {
        if self.updates_left == Some(0) {
            return;
        }
        let input = self.failed_input.take();
        let input = input.unwrap_or_else(|| self.shell.stage.platform.take_input());
        if !self.call(Call::Update(Box::new(input))) {
            self.failed_input = Some(input);
            return;
        }
        self.shell.status.frame += 1;
        self.updates_left = self.updates_left.map(|left| left - 1);
        self.kept.forget_movable();
        self.is_picture_stale = true;
    }

    /// Calls the running game, if there is one. Returns whether the call succeeded.
    fn call(&mut self, call: Call) -> bool {
        let (Some(game), Some(state)) = (&mut self.game, &mut self.state) else {
            return false;
        };
        let result = calls::call(game, state, call, &mut self.shell);
        result.map_err(|failure| self.fail(failure)).is_ok()
    }

    fn fail(&mut self, Failure { fault, call }: Failure) {
        self.game = None;
        let frame = self.shell.status.frame;
        let event = Event::Fault { fault, call, frame };
        self.shell.emit(&event);
        self.shell.status.fault = Some(event);
        self.tend_sound();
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
