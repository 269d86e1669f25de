//! Giving a game a state: on a reload, a retry, a reset, a snapshot or a seek.
//!
//! It is all or nothing. The timeline's state is replaced only once `load` has returned, so a
//! library that fails leaves the state from before its migration for the next one.

use host_core::game::Call;
use store::State;
use store::migrate::{self, Kept, Migration, Noted};

use super::outside::Outside;
use super::serde_values;
use super::slot::{Candidate, Origin};
use crate::dev::runner::{Failure, Game, Returned};
use crate::dev::tunables::Tunables;

/// A state that a game has accepted, and the calls that made it.
pub struct Handover {
    pub migration: Migration,
    /// The serde values that no longer decode.
    pub refusals: Vec<Noted>,
    pub calls: Vec<Returned>,
    pub tunables: Tunables,
}

/// A state in a game's layout, or with none a fresh one.
pub fn migrated(old: Option<&State>, game: &Game, kept: &Kept) -> Migration {
    match old {
        Some(old) => migrate::migrate(old, &game.layout, kept),
        None => State::fresh(game.layout.clone()).into(),
    }
}

/// Gives a game what `old` has been migrated to, and calls `start` and `load` as far as they are due.
pub fn hand_over(
    Candidate { game, origin }: &mut Candidate,
    old: Option<&State>,
    mut migration: Migration,
    tunables: &Tunables,
    outside: &mut dyn Outside,
) -> Result<Handover, Failure> {
    if let Some(reason) = &migration.refusal {
        return Err(Failure::of_load(reason));
    }
    let is_new = *origin != Origin::Running;
    let tunables = if is_new {
        tunables.with_library(&game.sites)
    } else {
        tunables.clone()
    };
    game.tunables = Some(tunables.settings());
    let refusals = serde_values::adopt(game, &mut migration, outside)?;

    let is_migrated = !migration.changes.is_empty();
    let start = old.is_none().then_some(Call::Start);
    let load = (is_new || is_migrated || old.is_none()).then_some(Call::Load);
    let old = old.filter(|_| is_migrated).cloned();
    outside.engine().set_old_state(old);
    let run = |call| game.call(call, outside)?.apply_to(&mut migration.state);
    let calls: Result<_, _> = start.into_iter().chain(load).map(run).collect();
    outside.engine().set_old_state(None);
    Ok(Handover {
        migration,
        refusals,
        calls: calls?,
        tunables,
    })
}

/// The same for a state of the past, which stays exactly as it was unless it had to be migrated.
pub fn restore(
    candidate: &mut Candidate,
    past: &State,
    migration: Migration,
    tunables: &Tunables,
    outside: &mut dyn Outside,
) -> Result<Handover, Failure> {
    let exact = (candidate.origin != Origin::Running).then(|| migration.state.clone());
    let mut handover = hand_over(candidate, Some(past), migration, tunables, outside)?;
    // A new runner needed `load` for its caches, but not for the state.
    let is_migrated = !std::mem::take(&mut handover.migration.changes).is_empty();
    if let Some(mut exact) = exact.filter(|_| !is_migrated) {
        let returned = candidate.game.call(Call::adopt(&exact), outside)?;
        returned.apply_to(&mut exact)?;
        handover.migration.state = exact;
    }
    Ok(handover)
}
