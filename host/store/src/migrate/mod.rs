//! Carries a state from one layout to another, by name, and says what became of each part.
//!
//! The two layouts are compared once, in `planner`, which gives a short list of steps. `run` then
//! carries those out on a state that starts from the new defaults. So a list of a million items
//! costs a million short copies, not a million comparisons of names.
//!
//! A value that has no place in the new layout is *set aside* in [`Kept`], since a later layout may have
//! a place for it again.

mod baseline;
mod convertible;
mod follow;
mod kept;
pub(crate) mod matching;
mod notes;
mod old_values;
mod plan;
mod planner;
mod reload;
mod run;
mod serde_notes;
mod set_aside;
mod stored;

use std::sync::Arc;

pub use kept::Kept;
pub use notes::{Effect, Note};
pub use old_values::OldValues;
pub use reload::Reload;
pub use serde_notes::{Refusals, serde_differences, serde_notes};
pub(crate) use stored::StoredKept;

use crate::tree::Tree;
use crate::value::parse;
use crate::{Layout, PathError, State, StateError, Value};
use convertible::is_convertible;

/// Whose values are migrated.
#[derive(Clone, Copy, PartialEq)]
pub enum Owner {
    /// The live state. If a field's default changes, and the field still holds the old default, it
    /// takes the new one.
    Author,
    /// A player's progress, such as a player save. It keeps its value even if the default changes.
    Player,
}

/// What a migration goes by, besides the two layouts.
#[derive(Clone, Copy)]
pub struct Rules<'a> {
    /// Whose values they are.
    pub owner: Owner,
    /// What earlier migrations have set aside.
    pub kept: &'a Kept,
    /// The layouts between the old one and the new, oldest first. They are used only to follow renames.
    pub between: &'a [Arc<Layout>],
}

impl<'a> Rules<'a> {
    /// The rules for a migration from one layout to the next, with none in between.
    pub fn new(owner: Owner, kept: &'a Kept) -> Self {
        Self {
            owner,
            kept,
            between: &[],
        }
    }
}

/// The result of [`migrate`].
pub struct Migration {
    /// The state in its new layout.
    pub state: State,
    /// All that is now kept aside, from this migration and earlier ones.
    pub kept: Kept,
    /// Every change and every loss. There are none if the two layouts describe the same types.
    pub changes: Vec<Note>,
}

/// Why nothing can be migrated.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum MigrationError {
    #[error("changed from `{from}` to `{to}`, which does not convert")]
    Inconvertible { from: String, to: String },
    #[error("could not be read from its serde value: {0}")]
    Serde(#[from] PathError),
    #[error("after the migration, {0}")]
    Unfit(#[from] StateError),
}

/// Carries a state into another layout. The arguments are left as they are, so a migration that
/// the game then fails to load can simply be dropped.
///
/// Serde values are only carried over here; decoding them is up to the game.
pub fn migrate(
    old: &State,
    layout: &Arc<Layout>,
    rules: Rules,
) -> Result<Migration, MigrationError> {
    // Migrating rebuilds the heap, which moves its blocks. So a state with a heap is left as it is if
    // its layout has not changed.
    let is_same = |other: &Arc<Layout>| old.layout().matches(other);
    if layout.has_heap() && is_same(layout) && rules.between.iter().all(is_same) {
        return Ok(unmigrated(old, layout, rules.kept));
    }
    let migration = migrate_value(old.layout(), old.root(), layout, rules)?;
    // If the layout has changed and then changed back, and the migration has nothing to report, a state
    // with a heap is also left as it is.
    if layout.has_heap() && is_same(layout) && migration.changes.is_empty() {
        return Ok(unmigrated(old, layout, rules.kept));
    }
    Ok(migration)
}

/// Migrates one part of a state into a state of its own, whose layout is `layout`. It follows the rules
/// for a player's values. Returns `None` if there is no such part.
pub fn migrate_part(
    state: &State,
    path: &crate::Path,
    layout: &Arc<Layout>,
) -> Option<Result<Migration, MigrationError>> {
    let (value, path_in_serde) = state.root().find(path).ok()?;
    let Some(encoded) = value.encoded() else {
        // The usual case: the part is an ordinary value, which the old layout describes.
        let nothing_kept = Kept::default();
        let rules = Rules::new(Owner::Player, &nothing_kept);
        return Some(migrate_value(state.layout(), value, layout, rules));
    };
    // The part is a serde value, or is inside one. Decode that value, and follow the rest of the path.
    let tree = Tree::decode(encoded).ok()?;
    let part = tree.into_part(&path_in_serde).ok()?;
    Some(from_serde(&part, layout))
}

/// A migration that copies the image as it is. No block moves, so the history sees no change.
fn unmigrated(old: &State, layout: &Arc<Layout>, kept: &Kept) -> Migration {
    Migration {
        state: State::trusted(layout.clone(), old.image().to_vec()),
        kept: kept.without_baseline(),
        changes: Vec::new(),
    }
}

fn from_serde(tree: &Tree, layout: &Arc<Layout>) -> Result<Migration, MigrationError> {
    let image = parse::fresh_from_serde(layout, layout.root(), tree)?.image;
    Ok(Migration {
        state: State::trusted(layout.clone(), image),
        kept: Kept::default(),
        changes: Vec::new(),
    })
}

/// `old_layout` is the same layout as `old.layout`, but in an `Arc`, so that [`Kept`] can hold on to it.
fn migrate_value(
    old_layout: &Arc<Layout>,
    old: Value,
    layout: &Arc<Layout>,
    rules: Rules,
) -> Result<Migration, MigrationError> {
    let from = (old.layout, old.ty);
    let to = (&**layout, layout.root());
    if !is_convertible(from, to) {
        return Err(MigrationError::Inconvertible {
            from: old.layout.type_name(old.ty),
            to: layout.type_name(layout.root()),
        });
    }
    let plan = planner::plan(from, to, rules);
    let (image, findings) = run::run(&plan, old, to).ok_or(StateError::TooLarge)?;
    // The steps write only valid values, but a state with a heap may end up too large or too deep.
    let state = if layout.has_heap() {
        State::checked(layout.clone(), image)?
    } else {
        State::trusted(layout.clone(), image)
    };
    Ok(Migration {
        state,
        changes: plan.notes.report(&findings.counts),
        kept: set_aside::kept_after(rules.kept, &plan, findings, old_layout),
    })
}
