//! The session's methods that set tunables, follow edits to their literals, and save them to the source.
//!
//! A tunable's *literal* is the value that is written in its `tune!`.

use anyhow::Result;
use host_core::Engine;
use host_core::game::Call;
use kit::Input;
use store::history::Mark;

use super::Session;
use super::sandbox::Sandbox;
use crate::dev::events::Event;
use crate::dev::runner::Responsive;
use crate::dev::tunables::source::Literals;
use crate::dev::tunables::{IntegerTypes, TunedValue};

impl Session {
    /// Sets a tunable to a value that is given as JSON.
    pub fn tune(&mut self, name: &str, json: &str) -> Result<()> {
        let value = self.game.tunables.set(name, json)?;
        self.apply_tuned(vec![(name.to_owned(), value)]);
        Ok(())
    }

    /// Updates each tunable whose literal has changed in the source on disk.
    pub fn follow_literals(&mut self, on_disk: Literals) {
        let changed = self.game.tunables.follow(on_disk);
        self.apply_tuned(changed);
    }

    /// Writes unsaved tunables into the source, and returns their names. `only` limits this to the
    /// tunable of that name.
    ///
    /// An integer that does not fit its type would not compile, so each integer's type is found first.
    pub fn save_tunables(
        &mut self,
        only: Option<&str>,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Vec<String>> {
        let mut types = match self.game.holder.running() {
            Some(game) => game.integer_types.clone(),
            None => IntegerTypes::new(),
        };
        if self.game.tunables.lacks_a_type(&types) {
            // If the sandbox fails, `save` below reports the type that is missing.
            let more_types = self.types_in_next_frame(engine, window);
            types.extend(more_types.unwrap_or_default());
        }
        let saved = self.game.tunables.save(only, &types)?;
        // Saving may have changed a value, since it clamps each integer to fit its type.
        self.game.send_tunables();
        Ok(saved)
    }

    /// Runs one frame in a sandbox, to learn the types of the integer tunables. The live game reports
    /// a tunable's type only after reading that tunable, and a paused game may not have read it.
    fn types_in_next_frame(
        &self,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<IntegerTypes> {
        let state = self.game.timeline.state()?.clone();
        let mut sandbox = Sandbox::start(&self.game, state, engine, window)?;
        let input = Input::default();
        sandbox.call(Call::update(bytemuck::bytes_of(&input)), engine, window)?;
        sandbox.call(Call::draw(&engine.draw_input()), engine, window)?;
        Ok(sandbox.game.integer_types.clone())
    }

    /// Gives the game the changed values, marks the history, and reports each change as an event.
    fn apply_tuned(&mut self, changed: Vec<(String, TunedValue)>) {
        if !changed.is_empty() {
            self.game.send_tunables();
            self.game.timeline.mark(Mark::Edit);
        }
        for (name, value) in changed {
            self.game.events.push(Event::Tuned { name, value });
        }
    }
}
