//! The controls that players have chosen for themselves.

use shared::collections::{IndexMap, IndexSet};
use shared::prelude::*;

use super::{Actions, Control, Defaults};

/// What all the players have rebound, to keep in a player save.
///
/// The defaults are not in it. So an action that a later version of the game adds has its own
/// defaults, and so has one whose saved key no longer exists.
#[derive(Clone, Debug, PartialEq, Live)]
pub struct Bindings<A: Actions> {
    /// For each player. A map and a set drop an entry whose variant is gone, where a list would put
    /// another variant in its place.
    chosen: Vec<IndexMap<A, IndexSet<Control>>>,
}

impl<A: Actions> Bindings<A> {
    /// The controls that an action has now.
    pub fn controls(&self, player: usize, action: A) -> Vec<Control> {
        let mut all = self.all(player).into_iter();
        let entry = all.find(|(other, _)| *other == action);
        entry.map(|(_, controls)| controls).unwrap_or_default()
    }

    /// Gives an action a control, in place of those that it has of the same kind: keys and mouse
    /// buttons, a pad's buttons and triggers, or sticks.
    ///
    /// If another action would then share the control, that one gives it up. If it has no other of
    /// that kind, the two actions swap.
    pub fn bind(&mut self, player: usize, action: A, control: impl Into<Control>) {
        let control = control.into();
        let is_same_kind = |other: &Control| other.group() == control.group();
        let replaced = self.controls(player, action).into_iter().find(is_same_kind);
        // Players share the keyboard, but each has a gamepad of their own.
        let sharing = (0..A::PLAYERS).filter(|&it| it == player || !control.is_on_gamepad());
        for other_player in sharing {
            for (other_action, mut controls) in self.all(other_player) {
                if !controls.contains(&control) {
                    continue;
                }
                controls.retain(|it| is_same_kind(it) && *it != control);
                if controls.is_empty() {
                    controls.extend(replaced);
                }
                self.choose(other_player, other_action, &controls);
            }
        }
        self.choose(player, action, &[control]);
    }

    /// Goes back to the defaults, for every player.
    pub fn reset(&mut self) {
        self.chosen.clear();
    }

    /// Each of a player's actions, with the controls that it has now.
    pub(crate) fn all(&self, player: usize) -> Defaults<A> {
        let mut all = A::defaults(player);
        let Some(chosen) = self.chosen.get(player) else {
            return all;
        };
        for (&action, own) in chosen {
            match all.iter_mut().find(|(other, _)| *other == action) {
                Some((_, controls)) => replace_groups(controls, Vec::from_iter(own.clone())),
                None => all.push((action, Vec::from_iter(own.clone()))),
            }
        }
        all
    }

    fn choose(&mut self, player: usize, action: A, controls: &[Control]) {
        if self.chosen.len() <= player {
            self.chosen.resize_with(player + 1, IndexMap::new);
        }
        let own = self.chosen[player].entry(action).or_default();
        let mut list = Vec::from_iter(own.drain(..));
        replace_groups(&mut list, controls.to_vec());
        own.extend(list);
    }
}

impl<A: Actions> Default for Bindings<A> {
    fn default() -> Self {
        Self::fresh()
    }
}

/// Puts `new` first in a list of controls, in place of all that are in the same groups.
fn replace_groups(controls: &mut Vec<Control>, new: Vec<Control>) {
    controls.retain(|old| new.iter().all(|it| it.group() != old.group()));
    controls.splice(0..0, new);
}
