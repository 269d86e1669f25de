//! A second game with a state of its own, in a runner where it can do no harm. Its actions are not
//! carried out, and what it prints is dropped.

use anyhow::Result;
use host_core::Engine;
use host_core::game::Call;
use store::State;

use super::live_game::LiveGame;
use crate::dev::runner::{Failure, Game, Responsive, Returned};

/// A game that runs frames apart from the live one, for a trail, a check of determinism or a playtest.
pub struct Sandbox {
    pub game: Game,
    state: State,
}

impl Sandbox {
    /// Starts the live game's library in a new runner, and gives it `state` and the tunables' values.
    pub fn start(
        live: &LiveGame,
        state: State,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Self> {
        let library = live.holder.library()?;
        let mut game = live.holder.launcher().launch_sandbox(library)?;
        game.tunables = Some(live.tunables.settings());
        Ok(Self::load(game, state, engine, window)?)
    }

    /// Makes a sandbox of a game that has only just been launched. The game gets `state` and a `load`.
    pub fn load(
        mut game: Game,
        state: State,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Self, Failure> {
        // The game needs `load` to fill its caches. The state is then sent a second time, to undo
        // whatever `load` did to it.
        game.call(Call::adopt(&state), engine, window)?;
        game.call(Call::Load, engine, window)?;
        let mut sandbox = Self { game, state };
        sandbox.send_state(engine, window)?;
        Ok(sandbox)
    }

    /// Makes a sandbox of a game that has already been given this state.
    pub fn holding(game: Game, state: State) -> Self {
        Self { game, state }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn set_state(
        &mut self,
        state: State,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<(), Failure> {
        self.state = state;
        self.send_state(engine, window)
    }

    /// Calls the game, and applies the resulting change to the sandbox's copy of the state.
    pub fn call(
        &mut self,
        call: Call,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Returned, Failure> {
        let returned = self.game.call(call, engine, window)?;
        returned.apply_to(&mut self.state)
    }

    fn send_state(
        &mut self,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<(), Failure> {
        let returned = self.game.call(Call::adopt(&self.state), engine, window)?;
        returned.apply_to(&mut self.state)?;
        Ok(())
    }
}
