//! The session changes a part of its state: `set`, `add` and `remove`.

use anyhow::{Error, Result, anyhow, ensure};
use host_core::game::Call;
use store::history::{Entry, Mark, Set};
use store::{Change, Edit, Path, State, Verb};

use super::{Outside, Session, serde_values};

impl Session {
    /// Edits a part of the state, or changes nothing. It also works during a fault.
    pub fn edit(
        &mut self,
        verb: Verb,
        path: &Path,
        json: &str,
        outside: &mut dyn Outside,
    ) -> Result<()> {
        let command = Box::new(Set {
            verb,
            path: path.to_string(),
            json: json.to_owned(),
        });
        match self.timeline.state()?.edit(verb, path, json)? {
            Edit::Plain { change, field } => {
                self.timeline
                    .apply(Entry::Edit(Some(command), change.clone()))?;
                self.call(Call::patch(change, field), outside);
            }
            Edit::Serde(readings) => {
                let (state, verdict) = self.try_readings(&readings, outside)?;
                // Even a value that stays the same may have come back in other bytes.
                let change = self.timeline.state()?.change_to(&state).unwrap_or_default();
                let command = verdict.is_ok().then_some(command);
                self.timeline.apply(Entry::Edit(command, change))?;
                verdict?;
            }
        }
        self.timeline.mark(Mark::Edit);
        self.drawn_with = None;
        Ok(())
    }

    /// See [`serde_values::set`]. After a fault, a library is started just for this.
    fn try_readings(
        &mut self,
        readings: &[Change],
        outside: &mut dyn Outside,
    ) -> Result<(State, Result<()>)> {
        let state = self.timeline.state()?;
        let result = if let Some(game) = self.slot.running() {
            serde_values::set(game, state, readings, outside)
        } else {
            let launched = self.slot.launcher().launch(self.slot.library()?);
            let game = &mut launched.map_err(Error::msg)?;
            ensure!(
                state.layout().matches(&game.layout),
                "the library that this state belongs to has been replaced"
            );
            serde_values::set(game, state, readings, outside)
        };
        result.map_err(|failure| {
            let error = anyhow!(
                "the game failed while reading the value: {}",
                failure.fault.message
            );
            self.fail(None, failure, outside);
            error
        })
    }
}
