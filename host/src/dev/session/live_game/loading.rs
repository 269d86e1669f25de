//! Giving a game a state: on a reload, a retry, a reset, a snapshot or a seek.
//!
//! It is all or nothing. The timeline's state is replaced only once `load` has returned, so a
//! library that fails changes nothing. Even the migrated state is thrown away, and the next
//! library starts from the old state.

use std::sync::Arc;

use host_core::Engine;
use host_core::game::Call;
use store::migrate::{Kept, Migration, Note, Reload};
use store::{Layout, State};

use super::serde_values;
use crate::dev::runner::{Failure, Responsive, Returned};
use crate::dev::session::holder::{Candidate, Origin};
use crate::dev::tunables::Tunables;

/// A state to give a game.
#[derive(Clone, Copy)]
pub struct Offer<'a> {
    pub state: &'a State,
    /// The values that earlier migrations have kept aside, for want of a place in the state.
    pub kept: &'a Kept,
    /// The layouts that `GameState` has had between the layout of `state` and the layout of the game.
    pub between: &'a [Arc<Layout>],
    pub seed: u64,
    pub purpose: Purpose,
}

/// What a state is given for.
#[derive(Clone, Copy, PartialEq)]
pub enum Purpose {
    /// The state is fresh, so the game's `start` is called.
    Start,
    /// The game goes on from the state, as after a reload or from a snapshot.
    PlayOn,
    /// The state is from the past, and stays exactly as it was unless it has to be migrated.
    Revisit,
}

/// The result of an offer that the game has accepted.
pub struct Accepted {
    pub migration: Migration,
    /// Warnings about the migration: lost values, and changes that look like mistakes. A value that
    /// `load` has read through `cx.old` does not count as lost.
    pub risks: Vec<Note>,
    /// What `start` and `load` have returned, if they were called.
    pub calls: Vec<Returned>,
    pub tunables: Tunables,
    pub seed: u64,
}

impl<'a> Offer<'a> {
    /// Offers a state with no other layouts between its own and the game's.
    pub fn new(state: &'a State, kept: &'a Kept, seed: u64, purpose: Purpose) -> Self {
        Self {
            state,
            kept,
            between: &[],
            seed,
            purpose,
        }
    }

    /// Makes the offer to a game: migrates the state, gives the game the result, and calls `start` and
    /// `load` where they are needed.
    pub fn make(
        self,
        Candidate { game, origin }: &mut Candidate,
        tunables: &Tunables,
        engine: &mut Engine,
        window: &mut dyn Responsive,
    ) -> Result<Accepted, Failure> {
        engine.seed = self.seed;
        let reload = Reload::new(self.state, self.kept, self.between, &game.layout);
        let mut reload = reload.map_err(Failure::of_load)?;
        let is_new_runner = *origin != Origin::Running;
        let tunables = if is_new_runner {
            tunables.with_library(&game.sites)
        } else {
            tunables.clone()
        };
        game.tunables = Some(tunables.settings());
        serde_values::send_state(game, &mut reload, engine, window)?;

        let mut due_calls = Vec::new();
        if self.purpose == Purpose::Start {
            due_calls.push(Call::Start);
        }
        if self.purpose == Purpose::Start || is_new_runner || reload.has_changes() {
            due_calls.push(Call::Load);
        }
        // A new runner needs `load` to fill its caches. But a past state that needed no migration
        // must stay as it was, so whatever `load` does to it is undone.
        let must_stay_as_it_was = self.purpose == Purpose::Revisit && !reload.has_changes();
        let must_undo_load = is_new_runner && must_stay_as_it_was;
        let before_load = must_undo_load.then(|| reload.state.clone());

        // During these calls, the game can read its values from before the migration, through `cx.old`.
        engine.set_old_values(reload.old_values());
        let make_call = |call| {
            let returned = game.call(call, engine, window)?;
            returned.apply_to(&mut reload.state)
        };
        // Collecting into a `Result` stops at the first call that fails.
        let calls: Result<_, _> = due_calls.into_iter().map(make_call).collect();
        // The old values are taken back from the engine even if a call has failed.
        let old_values = engine.set_old_values(None);
        let calls = calls?;

        // `load` may have overwritten values that the author has set by hand, so those are set again.
        // Whenever the host changes the state like this, the game must be sent the result.
        let mut must_send_again = reload.repeat_hand_edits();
        if let Some(state) = before_load {
            reload.state = state;
            must_send_again = true;
        }
        if must_send_again {
            let returned = game.call(Call::adopt(&reload.state), engine, window)?;
            returned.apply_to(&mut reload.state)?;
        }

        let mut risks = reload.risks();
        if let Some(old_values) = old_values {
            risks.retain(|it| !old_values.has_read(it));
        }
        Ok(Accepted {
            migration: reload.finish(),
            risks,
            calls,
            tunables,
            seed: self.seed,
        })
    }
}
