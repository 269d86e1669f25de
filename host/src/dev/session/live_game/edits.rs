//! Changing a part of the state by hand: `set`, `add` and `remove`.

use anyhow::{Error, Result, anyhow, ensure};
use host_core::Engine;
use host_core::game::Call;
use store::history::{Entry, HandEdit, Mark};
use store::{Change, Edit};

use super::LiveGame;
use super::serde_values::{self, Tried};
use crate::dev::runner::Responsive;

impl LiveGame {
    /// Makes the edit, or fails and changes nothing. This also works during a fault.
    pub fn edit(
        &mut self,
        edit: HandEdit,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<()> {
        let state = self.timeline.state()?;
        match state.edit(edit.verb, &edit.path, &edit.json)? {
            // The game is sure to accept a plain edit, so it goes into the history first.
            Edit::Plain { change, field } => {
                let entry = Entry::Edit(Some(Box::new(edit)), change.clone());
                self.timeline.apply(entry)?;
                self.call(Call::patch(change, field), engine, window);
            }
            // The edit writes a value that the host holds only as serde's bytes. Each "reading" is one
            // way to understand the edit's JSON, and only the game can tell which is valid.
            Edit::Serde(readings) => {
                let Tried { state, objection } = self.try_readings(&readings, engine, window)?;
                let before = self.timeline.state()?;
                let change = before.change_to(&state).unwrap_or_default();
                if let Some(objection) = objection {
                    // The game has refused the edit and got its old value back. It may have encoded that
                    // value as different bytes, so the change is still recorded, but not as a hand edit.
                    self.timeline.apply(Entry::Edit(None, change))?;
                    return Err(objection);
                }
                let entry = Entry::Edit(Some(Box::new(edit)), change);
                self.timeline.apply(entry)?;
            }
        }
        self.timeline.mark(Mark::Edit);
        self.outdate_picture();
        Ok(())
    }

    /// Tries each reading on the game until it accepts one; see [`serde_values::try_readings`]. After a
    /// fault no game is running, so the library is started in a new runner just for this.
    fn try_readings(
        &mut self,
        readings: &[Change],
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Tried> {
        let state = self.timeline.state()?;
        let result = if let Some(game) = self.holder.running() {
            serde_values::try_readings(game, state, readings, engine, window)
        } else {
            let library = self.holder.library()?;
            let mut game = self.holder.launcher().launch(library).map_err(Error::msg)?;
            ensure!(
                state.layout().matches(&game.layout),
                "the library that this state belongs to has been replaced"
            );
            serde_values::try_readings(&mut game, state, readings, engine, window)
        };
        match result {
            Ok(tried) => Ok(tried),
            Err(failure) => {
                let message = &failure.fault.message;
                let error = anyhow!("the game failed while reading the value: {message}");
                // `None` records the fault against the current library, rather than a new one.
                self.fail(None, failure, engine, window);
                Err(error)
            }
        }
    }
}
