//! Giving a library a state: on a reload, a retry, a reset or a snapshot.
//!
//! It is all or nothing. The session's own state is replaced only once `load` has returned, so a
//! library that fails leaves the state from before its migration for the next one.

use std::borrow::Cow;

use anyhow::{Context, Result};
use serde_bytes::Bytes;
use store::heap::{Difference, Tree};
use store::migrate::{self, Kept, Migration, Noted};
use store::{Blob, Delta, Path, State};

use super::Session;
use super::calls::{self, Applied, Failure, Returned};
use crate::dev::events::Event;
use crate::dev::runner::{Call, Game, Plain};
use crate::dev::tunables::Tunables;

/// A state that a library has accepted, and the calls that made it.
struct Handover {
    migration: Migration,
    calls: Vec<Applied>,
    tunables: Tunables,
}

impl Session {
    /// Swaps in the next library, if one has been proved.
    pub fn take_library(&mut self) {
        while let Some(library) = self.shell.libraries.pop_front() {
            self.shell.is_starting = false;
            match library {
                _ if self.has_failed() => {}
                Ok(game) => self.switch_to(*game),
                Err(reason) => self.reject(&reason),
            }
        }
    }

    /// Goes back to the previous library.
    pub fn revert(&mut self) -> Result<()> {
        let previous = self
            .previous
            .as_ref()
            .context("there is no previous library")?;
        let game = self.launcher.launch(previous).map_err(anyhow::Error::msg)?;
        self.switch_to(game);
        self.require_game()
    }

    /// Unpauses, and after a fault tries the same library again.
    pub fn resume(&mut self) -> Result<()> {
        if self.shell.status.fault.is_some() {
            let game = self.launch_current()?;
            self.take_over(game);
            self.require_game()?;
        }
        self.set_paused(false);
        Ok(())
    }

    /// Goes on from a snapshot, or from a fresh state.
    pub fn replace_state(&mut self, snapshot: Option<&State>) -> Result<()> {
        let (mut game, is_new) = match self.game.take() {
            Some(game) => (game, false),
            None => (self.launch_current()?, true),
        };
        let handover = self.hand_over(&mut game, snapshot, &Kept::default(), is_new);
        if handover.is_ok() {
            self.failed_input = None;
        }
        self.commit(game, handover);
        self.require_game()
    }

    pub(super) fn launch_current(&self) -> Result<Game> {
        let current = self.current.as_ref().context("no library has loaded yet")?;
        self.launcher.launch(current).map_err(anyhow::Error::msg)
    }

    fn switch_to(&mut self, game: Game) {
        self.retire();
        let replaced = self.current.replace(game.library.clone());
        if std::mem::take(&mut self.has_current_loaded) {
            self.previous = replaced;
        }
        self.take_over(game);
    }

    fn reject(&mut self, why: &str) {
        self.was_rejected = true;
        let meanwhile = match (&self.game, self.shell.status.build) {
            (Some(_), build) => format!("build {build} is still running"),
            (None, _) => "waiting for the next".to_owned(),
        };
        let reason = format!("the new library was rejected ({meanwhile}): {why}");
        self.shell.emit(&Event::Rejected { reason });
    }

    fn take_over(&mut self, mut game: Game) {
        let (state, kept) = (self.state.take(), self.kept.clone());
        let handover = self.hand_over(&mut game, state.as_ref(), &kept, true);
        self.state = state;
        self.commit(game, handover);
    }

    fn hand_over(
        &mut self,
        game: &mut Game,
        old: Option<&State>,
        kept: &Kept,
        is_new: bool,
    ) -> Result<Handover, Failure> {
        let mut migration = match old {
            Some(old) => migrate::migrate(old, &game.layout, kept),
            None => Migration {
                state: State::fresh(game.layout.clone()),
                kept: Kept::default(),
                changes: Vec::new(),
            },
        };
        let tunables = self.tunables.with_library(&game.sites);
        game.tunables = Some(tunables.settings());
        self.adopt(game, &mut migration)?;

        let is_migrated = !migration.changes.is_empty();
        let start = old.is_none().then_some(Call::Start);
        let load = (is_new || is_migrated || old.is_none()).then_some(Call::Load);
        let mut calls = Vec::new();
        for call in start.into_iter().chain(load) {
            let old = old.filter(|_| is_migrated);
            let returned = calls::try_out(game, call, old, &mut self.shell)?;
            calls.push(returned.apply_to(&mut migration.state)?);
        }
        Ok(Handover {
            migration,
            calls,
            tunables,
        })
    }

    /// Sends the state. Only the library can tell whether a serde static still decodes, so this is
    /// also where those are migrated, set aside and brought back.
    fn adopt(&mut self, game: &mut Game, migration: &mut Migration) -> Result<(), Failure> {
        let Migration {
            state,
            kept,
            changes,
        } = migration;
        let sent = state.heap().to_vec();
        let returned = self.send_whole(game, state)?;
        let refused = returned.refused.clone();
        returned.apply_to(state)?;

        for (index, names) in state.layout().clone().heap().iter().enumerate() {
            let (name, mut source) = (&names.name, sent[index].clone());
            let mut refusal = refused.iter().find(|it| it.0 == index).map(|it| &it.1);
            if let Some(waiting) = kept.blob(name).cloned() {
                let returned = self.send_blob(game, index, &waiting)?;
                if returned.refused.is_empty() {
                    returned.apply_to(state)?;
                    kept.take_blob(names);
                    changes.push(Noted::new(
                        name,
                        "decodes again, and has the value that was kept aside",
                    ));
                    (source, refusal) = (waiting, None);
                } else {
                    self.send_blob(game, index, &state.heap()[index])?
                        .apply_to(state)?;
                }
            }
            match refusal {
                Some(reason) => {
                    changes.push(Noted::new(name, explain_refusal(reason)));
                    kept.keep_blob(name, source);
                }
                None => {
                    changes.extend(differences(name, &source, &state.heap()[index]).map(describe))
                }
            }
        }
        Ok(())
    }

    pub(super) fn send_whole(
        &mut self,
        game: &mut Game,
        state: &State,
    ) -> Result<Returned, Failure> {
        let plain = Plain::Whole(borrow(state.root().bytes()));
        let heap = state.heap().iter().map(|it| Some(borrow(it))).collect();
        calls::try_out(game, Call::Adopt { plain, heap }, None, &mut self.shell)
    }

    pub(super) fn send_blob(
        &mut self,
        game: &mut Game,
        index: usize,
        blob: &Blob,
    ) -> Result<Returned, Failure> {
        let plain = Plain::Patch(Delta::default());
        let heap = (0..=index)
            .map(|at| (at == index).then(|| borrow(blob)))
            .collect();
        calls::try_out(game, Call::Adopt { plain, heap }, None, &mut self.shell)
    }

    fn commit(&mut self, game: Game, handover: Result<Handover, Failure>) {
        let Handover {
            migration,
            calls,
            tunables,
        } = match handover {
            Ok(handover) => handover,
            Err(failure) => return self.fail(failure),
        };
        (self.state, self.kept, self.game) = (Some(migration.state), migration.kept, Some(game));
        self.is_picture_stale = true;
        self.shell.status.fault = None;
        self.tunables = tunables;
        self.tend_sound();
        for (recorded, layer) in calls {
            self.shell.stage.carry_out(recorded, layer);
        }
        if !migration.changes.is_empty() {
            self.shell.emit(&Event::Migrated {
                changes: migration.changes,
            });
        }
        if !std::mem::replace(&mut self.has_current_loaded, true) {
            self.shell.status.build += 1;
            self.shell.emit(&Event::Loaded {
                build: self.shell.status.build,
            });
        }
    }
}

/// How a serde static's fields differ after the game has decoded and encoded it.
pub(super) fn differences(
    name: &str,
    sent: &Blob,
    back: &Blob,
) -> impl Iterator<Item = Difference> + use<> {
    let decoded = (sent != back).then(|| Tree::decode(sent).ok().zip(Tree::decode(back).ok()));
    let at = Path::default().field(name);
    decoded
        .flatten()
        .into_iter()
        .flat_map(move |(sent, back)| sent.differences(&back, &at))
}

fn describe(difference: Difference) -> Noted {
    match difference {
        Difference::Added(path) => Noted::new(path, "added"),
        Difference::Removed(path) => Noted::new(path, "removed or renamed"),
        Difference::Overflowed(path) => Noted::new(path, "too large for `f32`, so infinite"),
    }
}

fn explain_refusal(reason: &str) -> String {
    let advice = if reason.contains("missing field") {
        "add `#[serde(default)]` to that field, or `#[serde(alias = \"old_name\")]` if it was renamed"
    } else if reason.contains("unknown variant") {
        "add `#[serde(alias = \"old_name\")]` to the variant that replaces it"
    } else {
        "change the type back, or rename the field and add `#[serde(default)]` to it"
    };
    format!(
        "no longer decodes ({reason}), so it has its default and the old value is kept aside; to get that back, {advice}"
    )
}

fn borrow(bytes: &[u8]) -> Cow<'_, Bytes> {
    Cow::Borrowed(Bytes::new(bytes))
}
