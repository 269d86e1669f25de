//! The values that `cx.old` returns. They come only from parts that this migration has removed or
//! retyped. So code in `load` that converts an old value does so once, and not at every later reload.

use std::sync::Arc;

use super::convertible::is_convertible;
use super::follow::follow;
use super::notes::{Effect, Note};
use super::{Kept, Owner, Rules, migrate_part, planner};
use crate::layout::TypeId;
use crate::{Layout, Path, State, Value};

/// The state from before a migration, for the game to read during the `load` that follows.
pub struct OldValues {
    /// The old states to read from: first the baseline, if there is one, and then the state from just
    /// before this edit. A part is read from the first source for which `has_changed` is true.
    sources: Vec<Arc<State>>,
    migrated: State,
    /// Where values were lost. A layout does not describe the inside of a serde value, so a loss is the
    /// only sign that such a value's type has changed.
    lost_paths: Vec<Path>,
    /// The paths that the game has read, with the names that the migrated state uses.
    read_paths: Vec<Path>,
}

impl OldValues {
    pub(super) fn new(sources: Vec<Arc<State>>, migrated: State, lost_paths: Vec<Path>) -> Self {
        Self {
            sources,
            migrated,
            lost_paths,
            read_paths: Vec::new(),
        }
    }

    /// The part that was at `path`, converted to the layout `wanted`. Returns `None` if there was no
    /// such part, if the migration has not removed or retyped it, or if it does not convert.
    pub fn read(&mut self, path: &Path, wanted: &Arc<Layout>) -> Option<State> {
        let has_changed_since = |source: &&Arc<State>| self.has_changed(source, path, wanted);
        let source = self.sources.iter().find(has_changed_since)?;
        let Some(Ok(migration)) = migrate_part(source, path, wanted) else {
            return None;
        };
        let new_path = follow(path, source.root(), self.migrated.root(), &[]);
        self.read_paths.push(new_path);
        Some(migration.state)
    }

    /// Whether the game has read the old values that a note is about, and so has dealt with them.
    pub fn has_read(&self, note: &Note) -> bool {
        self.read_paths.iter().any(|it| it.overlaps(&note.path))
    }

    /// Whether the part at `path` in `source` has been removed or retyped in the migrated state. A change
    /// to one of the part's fields counts only if the layout `wanted` has that field.
    fn has_changed(&self, source: &State, path: &Path, wanted: &Layout) -> bool {
        let Ok((old, _)) = source.root().find(path) else {
            return false;
        };
        let new_path = follow(path, source.root(), self.migrated.root(), &[]);
        let Ok((new, _)) = self.migrated.root().find(&new_path) else {
            // The part has been removed.
            return true;
        };
        // A part that has been renamed counts as gone from its old path.
        if new_path != *path && self.migrated.root().find(path).is_err() {
            return true;
        }
        let are_serde_values = old.encoded().is_some() && new.encoded().is_some();
        if are_serde_values {
            return self.lost_paths.iter().any(|it| it.overlaps(path));
        }
        let Some(changes) = alterations(old, new.layout, new.ty) else {
            // The old type does not convert to the new one at all.
            return true;
        };
        // To find the fields that `wanted` leaves out, see which ones a migration to `wanted` would
        // set aside. Changes in those fields do not count.
        let mut left_out = alterations(old, wanted, wanted.root()).unwrap_or_default();
        left_out.retain(|it| it.effect == Effect::SetAside);
        let is_left_out = |path: &Path| left_out.iter().any(|it| path.starts_with(&it.path));
        changes.iter().any(|change| !is_left_out(&change.path))
    }
}

/// A note for each part that would be removed or retyped if `old` were migrated to the type `ty`.
/// `None` if `old` does not convert to that type.
fn alterations(old: Value, layout: &Layout, ty: TypeId) -> Option<Vec<Note>> {
    let from = (old.layout, old.ty);
    let to = (layout, ty);
    if !is_convertible(from, to) {
        return None;
    }
    let nothing_kept = Kept::default();
    let plan = planner::plan(from, to, Rules::new(Owner::Player, &nothing_kept));
    Some(plan.notes.alterations().cloned().collect())
}
