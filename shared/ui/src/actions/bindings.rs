//! The controls that players have chosen for themselves.
//!
//! An *action* is something that a player can do, such as jumping. A *control* is a key, a button or a
//! stick that does it. Controls come in three *groups*, which are rebound separately: see
//! [`Bindings::bind`].

use kit::collections::{IndexMap, IndexSet};
use kit::prelude::*;

use super::control::Group;
use super::{Actions, Control};

/// What all the players have rebound, to keep in a player save.
///
/// It holds only the players' changes. So an action that a later version of the game adds gets its
/// default controls. So does an action whose saved key no longer exists.
#[derive(Clone, Debug, PartialEq, Live)]
pub struct Bindings<A: Actions> {
    /// One map for each player.
    ///
    /// An old save may name an action or a key that no longer exists. On loading, a map or a set drops
    /// that entry, whereas a list would put another action or key in its place. That is why the actions
    /// are in maps, and [`Choice`] uses sets.
    chosen: Vec<IndexMap<A, Choice>>,
}

/// How one action's controls differ from its defaults.
#[derive(Clone, Debug, Default, PartialEq, Live)]
struct Choice {
    /// The controls that the player has chosen. They replace all the defaults of the same [`Group`].
    controls: IndexSet<Control>,
    /// The groups in which this action has no control left, since other actions took its controls.
    emptied: IndexSet<Group>,
}

impl<A: Actions> Bindings<A> {
    /// The controls that an action has now.
    pub fn controls(&self, player: usize, action: A) -> Vec<Control> {
        let mut all = self.all(player).into_iter();
        let entry = all.find(|(other, _)| *other == action);
        entry.map(|(_, controls)| controls).unwrap_or_default()
    }

    /// Gives an action a control, which replaces the action's other controls in the same group. There are
    /// three groups: keys and mouse buttons; a pad's buttons and triggers; and sticks.
    ///
    /// Any other action that has the control loses it. If that leaves the other action with nothing in
    /// the group, the two swap: the other action gets the first control that `action` had in the group,
    /// if any. If the two already shared `control`, the swap may hand it back, and both keep it.
    pub fn bind(&mut self, player: usize, action: A, control: impl Into<Control>) {
        let control = control.into();
        let group = control.group();
        let is_in_group = |other: &Control| other.group() == group;
        let first_replaced = self.controls(player, action).into_iter().find(is_in_group);
        // Take the control from every action that has it. Players share the keyboard, so a key is also
        // taken from the other players. A gamepad's control is not, since each has a pad of their own.
        let shares_device = |&other: &usize| other == player || !control.is_on_gamepad();
        for other_player in (0..A::PLAYERS).filter(shares_device) {
            for (other_action, mut controls) in self.all(other_player) {
                if !controls.contains(&control) {
                    continue;
                }
                // The other action keeps the rest of its controls in this group. If none are left, the
                // two actions swap controls.
                controls.retain(|it| is_in_group(it) && *it != control);
                if controls.is_empty() {
                    controls.extend(first_replaced);
                }
                self.choose(other_player, other_action, group, &controls);
            }
        }
        self.choose(player, action, group, &[control]);
    }

    /// Goes back to the defaults, for every player.
    pub fn reset(&mut self) {
        self.chosen.clear();
    }

    /// Each of a player's actions, with the controls that it has now.
    pub(crate) fn all(&self, player: usize) -> Vec<(A, Vec<Control>)> {
        let mut all = A::defaults(player);
        let Some(chosen) = self.chosen.get(player) else {
            return all;
        };
        for (&action, choice) in chosen {
            match all.iter_mut().find(|(other, _)| *other == action) {
                Some((_, controls)) => choice.apply_to(controls),
                // The defaults do not list this action, so it has only the chosen controls.
                None => all.push((action, Vec::from_iter(choice.controls.clone()))),
            }
        }
        all
    }

    /// Sets all of an action's controls in one group.
    fn choose(&mut self, player: usize, action: A, group: Group, controls: &[Control]) {
        if self.chosen.len() <= player {
            self.chosen.resize_with(player + 1, IndexMap::new);
        }
        let choice = self.chosen[player].entry(action).or_default();
        let in_other_groups = choice.controls.iter().filter(|it| it.group() != group);
        choice.controls = controls.iter().chain(in_other_groups).copied().collect();
        if controls.is_empty() {
            choice.emptied.insert(group);
        } else {
            choice.emptied.shift_remove(&group);
        }
    }
}

impl Choice {
    /// Puts the chosen controls first, in place of the defaults that they replace.
    fn apply_to(&self, defaults: &mut Vec<Control>) {
        let is_chosen = |group| self.controls.iter().any(|it| it.group() == group);
        defaults.retain(|it| !is_chosen(it.group()) && !self.emptied.contains(&it.group()));
        defaults.splice(0..0, self.controls.iter().copied());
    }
}

impl<A: Actions> Default for Bindings<A> {
    fn default() -> Self {
        Self::fresh()
    }
}
