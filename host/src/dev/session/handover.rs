//! Giving a library a state: on a reload, a retry, a reset or a snapshot.
//!
//! It is all or nothing. The session's own state is replaced only once `load` has returned, so a
//! library that fails leaves the state from before its migration for the next one.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Context, Result};

use store::heap::{Difference, Tree};
use store::history::Mark;
use store::migrate::{self, Kept, Migration, Noted};
use store::{Blob, Layout, Path, State};

use super::Session;
use super::calls::{self, Applied, Failure, Returned};
use crate::dev::events::Event;
use crate::dev::runner::{Call, Game};
use crate::dev::timings::Reload;
use crate::dev::tunables::Tunables;

/// A state that a library has accepted, and the calls that made it.
struct Handover {
    migration: Migration,
    calls: Vec<Applied>,
    tunables: Tunables,
}

impl Session {
    /// Takes in what has been saved: literals, and the next library if one has loaded. After a
    /// fault, any save may be the fix. Returns whether there is a new library.
    pub fn take_saves(&mut self) -> bool {
        self.take_literals();
        let build = self.shell.status.build;
        let may_be_fixed = std::mem::take(&mut self.shell.has_possible_fix);
        if may_be_fixed {
            self.past.note_saved(self.shell.status.frame);
        }
        if may_be_fixed
            && !self.has_failed()
            && !self.shell.libraries.iter().any(Result::is_ok)
            && let Err(error) = self.try_again()
        {
            self.shell.complain(&error);
        }
        while let Some(library) = self.shell.libraries.pop_front() {
            self.shell.is_starting = false;
            match library {
                _ if self.has_failed() => {}
                Ok(game) => {
                    let (loading, began) = (game.time_to_load, Instant::now());
                    self.switch_to(*game);
                    self.shell.status.reload = Some(Reload::new(loading, began.elapsed()));
                }
                Err(reason) => self.reject(&reason),
            }
        }
        self.shell.status.build > build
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
            self.try_again()?;
            self.require_game()?;
        }
        self.set_paused(false);
        Ok(())
    }

    /// After a fault, starts the same library anew.
    fn try_again(&mut self) -> Result<()> {
        if self.shell.status.fault.is_some() {
            let game = self.launch_current()?;
            self.take_over(game);
        }
        Ok(())
    }

    /// Goes on from a snapshot, or from a fresh state.
    pub fn replace_state(&mut self, snapshot: Option<&State>, kept: &Kept) -> Result<()> {
        let (mut game, is_new) = self.take_or_launch()?;
        self.stop_playing_back();
        let migration = migrated(snapshot, &game, kept);
        let handover = self.hand_over(&mut game, migration, snapshot, is_new);
        if handover.is_ok() {
            self.failed_step = None;
            self.past.mark(Mark::Edit);
        }
        self.commit(game, handover);
        self.require_game()
    }

    /// Goes on from a state of the past, exactly: `load` has its say only if there is a migration,
    /// which goes by way of the layouts in `between`.
    pub(super) fn restore(
        &mut self,
        past: &State,
        between: &[Arc<Layout>],
        kept: &Kept,
    ) -> Result<()> {
        let (mut game, is_new) = self.take_or_launch()?;
        let mut hand_over = |is_new| {
            let migration = migrate::migrate_along(past, between, &game.layout, kept);
            self.hand_over(&mut game, migration, Some(past), is_new)
        };
        let handover = hand_over(is_new).and_then(|mut first| {
            // A new runner needed `load` for its caches, but not for the state.
            if std::mem::take(&mut first.migration.changes).is_empty() && is_new {
                first.migration = hand_over(false)?.migration;
            }
            Ok(first)
        });
        self.commit(game, handover);
        self.require_game()
    }

    /// The running game, or after a fault a new one, and whether it is new.
    fn take_or_launch(&mut self) -> Result<(Game, bool)> {
        match self.game.take() {
            Some(game) => Ok((game, false)),
            None => Ok((self.launch_current()?, true)),
        }
    }

    pub(super) fn launch_current(&self) -> Result<Game> {
        let current = self.current.as_ref().context("no library has loaded yet")?;
        self.launcher.launch(current).map_err(anyhow::Error::msg)
    }

    pub(super) fn launch_apart(&self) -> Result<Game> {
        let current = self.current.as_ref().context("no library has loaded yet")?;
        self.launcher
            .launch_apart(current)
            .map_err(anyhow::Error::msg)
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
        let state = self.state.take();
        let migration = migrated(state.as_ref(), &game, &self.kept);
        let handover = self.hand_over(&mut game, migration, state.as_ref(), true);
        self.state = state;
        self.past.note_reload(self.shell.status.frame);
        self.commit(game, handover);
        self.begin_replay();
    }

    fn hand_over(
        &mut self,
        game: &mut Game,
        mut migration: Migration,
        old: Option<&State>,
        is_new: bool,
    ) -> Result<Handover, Failure> {
        let tunables = match is_new {
            true => self.tunables.with_library(&game.sites),
            false => self.tunables.clone(),
        };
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
        calls::try_out(game, calls::adopt_whole(state), None, &mut self.shell)
    }

    pub(super) fn send_blob(
        &mut self,
        game: &mut Game,
        index: usize,
        blob: &Blob,
    ) -> Result<Returned, Failure> {
        calls::try_out(game, calls::adopt_blob(index, blob), None, &mut self.shell)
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
        self.past.note_swap(
            self.shell.status.frame,
            self.state.as_ref(),
            &migration.state,
        );
        (self.state, self.kept, self.game) = (Some(migration.state), migration.kept, Some(game));
        self.is_picture_stale = true;
        self.shell.status.fault = None;
        self.tunables = tunables;
        self.note_tunables();
        self.tend_sound();
        for Applied {
            recorded, layer, ..
        } in calls
        {
            self.shell.stage.carry_out(recorded, layer);
        }
        if !migration.changes.is_empty() {
            self.shell.emit(&Event::Migrated {
                changes: migration.changes,
            });
        }
        if !std::mem::replace(&mut self.has_current_loaded, true) {
            if self.shell.status.build > 0 {
                self.past.mark(Mark::Reload);
            }
            self.shell.status.build += 1;
            self.shell.emit(&Event::Loaded {
                build: self.shell.status.build,
            });
        }
    }
}

/// A state in a game's layout, or with none a fresh one.
fn migrated(old: Option<&State>, game: &Game, kept: &Kept) -> Migration {
    match old {
        Some(old) => migrate::migrate(old, &game.layout, kept),
        None => Migration {
            state: State::fresh(game.layout.clone()),
            kept: Kept::default(),
            changes: Vec::new(),
        },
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
