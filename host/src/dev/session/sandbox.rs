//! A second game with a state of its own, in a runner where it can do no harm. Nothing that it asks
//! for is carried out, and what it prints is dropped.

use anyhow::Result;
use host_core::game::{Call, CallOutput};
use store::State;

use super::slot::GameSlot;
use crate::dev::runner::{Game, Waiter};
use crate::dev::tunables::Tunables;

/// For trails, and to check determinism.
pub struct Sandbox {
    pub game: Game,
    state: State,
}

impl Sandbox {
    /// Starts the slot's library anew, with a state and the tunables' values.
    pub fn start(
        slot: &GameSlot,
        state: State,
        tunables: &Tunables,
        waiter: &mut dyn Waiter,
    ) -> Result<Self> {
        let mut game = slot.launcher().launch_sandbox(slot.library()?)?;
        game.tunables = Some(tunables.settings());
        // It needs `load` for its caches, but not for the state.
        for call in [Call::adopt(&state), Call::Load] {
            game.call(call, waiter)?;
        }
        let mut sandbox = Self { game, state };
        sandbox.send_state(waiter)?;
        Ok(sandbox)
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn set_state(&mut self, state: State, waiter: &mut dyn Waiter) -> Result<()> {
        self.state = state;
        self.send_state(waiter)
    }

    fn send_state(&mut self, waiter: &mut dyn Waiter) -> Result<()> {
        let returned = self.game.call(Call::adopt(&self.state), waiter)?;
        returned.apply_to(&mut self.state)?;
        Ok(())
    }

    pub fn call(&mut self, call: Call, waiter: &mut dyn Waiter) -> Result<CallOutput> {
        let returned = self.game.call(call, waiter)?;
        Ok(returned.apply_to(&mut self.state)?.output)
    }
}
