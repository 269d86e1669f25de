//! Changing the state or a tunable from outside the game. It also works while the game has a fault.

use anyhow::{Result, anyhow, bail};
use store::heap::Difference;
use store::history::{Entry, Mark, Set};
use store::{Blob, Change, Delta, Edit, Path, State};

use super::Session;
use super::calls::Failure;
use super::handover::differences;
use crate::dev::events::Event;
use crate::dev::runner::{Call, Game, Plain};

impl Session {
    /// Sets a part of the state to some JSON, or changes nothing.
    pub fn set(&mut self, path: &Path, json: &str) -> Result<()> {
        let change = match self.started_state()?.edit(path, json)? {
            Edit::Plain(delta) => self.set_plain(delta)?,
            Edit::Heap { index, readings } => self.set_heap(index, &readings)?,
        };
        let patch = Plain::Patch(change.plain.clone());
        let set = Set {
            path: path.to_string(),
            json: json.to_owned(),
        };
        self.note(Entry::Edit(Some(Box::new(set)), change));
        self.past.mark(Mark::Edit);
        self.call(Call::Adopt {
            plain: patch,
            heap: Vec::new(),
        });
        self.kept.forget_movable_in(path);
        self.is_picture_stale = true;
        Ok(())
    }

    /// Sets a tunable to some JSON.
    pub fn tune(&mut self, name: &str, json: &str) -> Result<()> {
        let value = self.tunables.set(name, json)?;
        self.retune(Event::Tuned {
            name: name.to_owned(),
            value,
        });
        Ok(())
    }

    /// Applies the literals that have been edited in the source.
    pub(super) fn take_literals(&mut self) {
        let Some(on_disk) = self.shell.literals.take() else {
            return;
        };
        let changed = self.tunables.follow(on_disk);
        if !changed.is_empty() {
            self.note_tunables();
            self.past.mark(Mark::Edit);
        }
        for (name, value) in changed {
            self.shell.emit(&Event::Tuned { name, value });
        }
    }

    /// Makes the tunables' values those of the next call, and of the history from now on.
    pub(super) fn note_tunables(&mut self) {
        if let Some(game) = &mut self.game {
            game.tunables = Some(self.tunables.settings());
        }
        self.past.note_tunables(self.tunables.values());
        self.is_picture_stale = true;
    }

    fn retune(&mut self, event: Event) {
        self.note_tunables();
        self.past.mark(Mark::Edit);
        self.shell.emit(&event);
    }

    fn set_plain(&mut self, delta: Delta) -> Result<Change> {
        let change = delta.into();
        self.state
            .as_mut()
            .expect("the edit was made from it")
            .apply(&change)?;
        Ok(change)
    }

    /// Only the game's code knows whether a value fits a serde static, so after a fault a library is
    /// started just to ask.
    fn set_heap(&mut self, index: usize, readings: &[Blob]) -> Result<Change> {
        let is_running = self.game.is_some();
        let mut game = self.game.take().map_or_else(|| self.launch_current(), Ok)?;
        let mut state = self.state.take().expect("the edit was made from it");
        let verdict = match state.layout().matches(&game.layout) {
            true => self.offer(&mut game, is_running, &mut state, index, readings),
            false => Ok(Err(anyhow!(
                "the library that this state belongs to has been replaced"
            ))),
        };
        (self.state, self.game) = (Some(state), is_running.then_some(game));
        verdict.unwrap_or_else(|failure| {
            let error = anyhow!(
                "the game failed while reading the value: {}",
                failure.fault.message
            );
            self.fail(failure);
            Err(error)
        })
    }

    /// The outer error is a fault, and the inner one a value that does not fit.
    fn offer(
        &mut self,
        game: &mut Game,
        has_state: bool,
        state: &mut State,
        index: usize,
        readings: &[Blob],
    ) -> Result<Result<Change>, Failure> {
        if !has_state {
            self.send_whole(game, state)?;
        }
        let name = state.layout().heap()[index].name.clone();
        let mut first_objection = None;
        for reading in readings {
            let returned = self.send_blob(game, index, reading)?;
            match judge(&name, reading, &returned.change, &returned.refused) {
                Ok(()) => return returned.apply_to(state).map(|it| Ok(it.change)),
                Err(objection) => drop(first_objection.get_or_insert(objection)),
            }
        }
        self.send_blob(game, index, &state.heap()[index])?;
        Ok(Err(first_objection.expect("there is at least one reading")))
    }
}

/// Serde skips fields that it does not know, so a misspelt one shows only by not coming back.
fn judge(name: &str, sent: &Blob, back: &Change, refused: &[(usize, String)]) -> Result<()> {
    if let Some((_, reason)) = refused.first() {
        bail!("`{name}` cannot hold that: {reason}");
    }
    for difference in back
        .heap
        .iter()
        .flat_map(|(_, back)| differences(name, sent, back))
    {
        match difference {
            Difference::Added(_) => {}
            Difference::Removed(path) => bail!("there is no `{path}`"),
            Difference::Overflowed(path) => bail!("`{path}` is out of range for `f32`"),
        }
    }
    Ok(())
}
