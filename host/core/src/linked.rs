//! A game that is part of this executable, as a shipped one is.

use std::panic::{self, AssertUnwindSafe};

use anyhow::{Context, Error, Result, bail};
use kit::Input;
use kit::abi::Entries;
use store::{Layout, State};

use crate::Engine;
use crate::game::{self, Call, CallbackList, Instance, panics};
use crate::report::ReportLog;

/// A running game, which ends at its first fault. It has no history to rewind, only a [`ReportLog`]
/// from which a player's panic can be replayed.
pub struct LinkedGame {
    instance: Instance,
    log: ReportLog,
}

impl LinkedGame {
    /// Asks a game for the layout of its state.
    pub fn describe(entries: &Entries) -> Result<Layout> {
        let described = game::describe(entries).map_err(Error::msg)?;
        Ok(Layout::read(&described.json, &described.defaults)?)
    }

    /// Calls `start` and `load` on a fresh state. `layout` comes from [`LinkedGame::describe`].
    pub fn start(
        entries: Entries,
        layout: Layout,
        log: ReportLog,
        engine: &mut Engine,
    ) -> Result<Self> {
        let instance = Instance::new(entries);
        let fresh = State::fresh(layout.into());
        log.start(fresh.layout().clone(), engine.seed);
        let mut game = Self { instance, log };
        for call in [Call::adopt(&fresh), Call::Start, Call::Load] {
            game.call(&call, engine)?;
        }
        Ok(game)
    }

    /// Runs one update.
    pub fn update(&mut self, input: &Input, engine: &mut Engine) -> Result<()> {
        if self.log.is_checkpoint_due()
            && let Some(image) = self.instance.checkpoint()
        {
            self.log.add_checkpoint(image);
        }
        self.call(&Call::update(bytemuck::bytes_of(input)), engine)
    }

    /// Calls the game's `draw`, whose drawings replace the engine's picture.
    pub fn draw(&mut self, engine: &mut Engine) -> Result<()> {
        self.call(&Call::draw(&engine.draw_input()), engine)
    }

    /// Calls the game's `unload`, which is its last call.
    pub fn unload(mut self, engine: &mut Engine) -> Result<()> {
        self.call(&Call::Unload, engine)
    }

    fn call(&mut self, call: &Call, engine: &mut Engine) -> Result<()> {
        let circumstances = engine.circumstances();
        let mut engine_panic = None;
        let mut answerer = |asked: &CallbackList| {
            // A panic in the engine must be caught here. It cannot unwind through the game's call, so
            // it would abort the process with no message.
            let answer = panic::catch_unwind(AssertUnwindSafe(|| engine.answer(asked)));
            let saves_read = engine.saves.take_reads();
            self.log.note_saves(&saves_read);
            match answer {
                Ok(answer) => answer,
                Err(payload) => {
                    engine_panic = Some(panics::explain(&*payload));
                    None
                }
            }
        };
        self.log.begin_call(call);
        // SAFETY: the first call is the `adopt` in `start`. It sets a whole state, which is valid
        // because it holds the layout's own defaults. No other state is ever set, and the engine
        // answers as each question promises.
        let output = unsafe { self.instance.call(call, circumstances, &mut answerer) };
        if let Some(fault) = engine_panic {
            bail!("the game's engine panicked: {fault}");
        }
        let output = output.map_err(Error::msg).context("the game panicked")?;
        engine.carry_out(call.function(), output);
        // Drop the notes that are made when an older player save is migrated, since they are meant for
        // the author. A player is told of lost values when the save is overwritten.
        engine.saves.take_migrations();
        self.log.end_call();
        Ok(())
    }
}
