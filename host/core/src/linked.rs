//! A game that is part of this executable, as a shipped one is.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Error, Result, bail};
use kit::Input;
use kit::abi::Entries;
use store::{Layout, State};

use crate::Engine;
use crate::game::{self, Call, CallbackList, Instance, panics};

/// It has no history, and a fault ends it.
pub struct LinkedGame(Instance);

impl LinkedGame {
    /// Asks a game for the layout of its state.
    pub fn describe(entries: &Entries) -> Result<Layout> {
        let described = game::describe(entries).map_err(Error::msg)?;
        Ok(Layout::read(&described.json, &described.defaults)?)
    }

    /// Calls `start` and `load` on a fresh state of that layout.
    pub fn start(entries: Entries, layout: Layout, engine: &mut Engine) -> Result<Self> {
        let mut game = Self(Instance::new(entries));
        for call in [
            Call::adopt(&State::fresh(layout.into())),
            Call::Start,
            Call::Load,
        ] {
            game.call(&call, engine)?;
        }
        Ok(game)
    }

    /// One step.
    pub fn update(&mut self, input: &Input, engine: &mut Engine) -> Result<()> {
        self.call(&Call::update(bytemuck::bytes_of(input)), engine)
    }

    /// Replaces the engine's picture.
    pub fn draw(&mut self, engine: &mut Engine) -> Result<()> {
        self.call(&Call::draw(&engine.draw_input()), engine)
    }

    /// The last call.
    pub fn unload(mut self, engine: &mut Engine) -> Result<()> {
        self.call(&Call::Unload, engine)
    }

    fn call(&mut self, call: &Call, engine: &mut Engine) -> Result<()> {
        // A panic cannot unwind through the game's call, and would abort without a word.
        let (version, mut panicked) = (engine.answers_version(), None);
        let mut answer = |asked: &CallbackList| {
            let answer = panic::catch_unwind(AssertUnwindSafe(|| engine.answer(asked)));
            answer
                .map_err(|it| panicked = Some(panics::explain(&*it)))
                .ok()?
        };
        // SAFETY: the state began as the layout's own defaults, and only the game has written to it.
        let output = unsafe { self.0.call(call, version, &mut answer) };
        if let Some(fault) = panicked {
            bail!("the game's engine panicked: {fault}");
        }
        engine.carry_out(
            call.function(),
            output.map_err(Error::msg).context("the game panicked")?,
        );
        Ok(())
    }
}
