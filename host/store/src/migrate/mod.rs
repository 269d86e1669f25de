//! Carries a state from one layout to another, by name, and says what became of each part.
//!
//! The two layouts are compared once, in `planner`, which gives a short list of steps. `run` then
//! carries those out on a state that starts from the new defaults. So a list of a million items
//! costs a million short copies, not a million comparisons of names.

mod kept;
pub(crate) mod matching;
mod notes;
mod plan;
mod planner;
mod run;
mod set_aside;
mod stored;

use std::sync::Arc;

pub use kept::Kept;
pub use notes::Noted;
pub(crate) use stored::StoredKept;

use crate::value::parse;
use crate::{Blob, Layout, Path, State, Value};

/// The result of [`migrate`].
pub struct Migration {
    /// The state in its new layout.
    pub state: State,
    /// All that is now kept aside, from this migration and earlier ones.
    pub kept: Kept,
    /// Empty if the layouts mean the same.
    pub changes: Vec<Noted>,
}

/// The same state in another layout. Neither `old` nor `kept` changes, so a migration that the
/// game then fails to load can simply be dropped.
///
/// Serde statics are only matched by name here; decoding them is up to the game.
pub fn migrate(old: &State, layout: &Arc<Layout>, kept: &Kept) -> Migration {
    let plan = planner::plan(old.root(), layout, kept);
    let mut plain = layout.fresh(layout.root());
    let findings = run::run(&plan, old.root().bytes(), &mut plain);
    let mut changes = plan.notes.report(&findings.counts);
    let mut kept = set_aside::kept_after(kept, &plan, findings, old.layout());

    let (before, after) = (old.layout().heap(), layout.heap());
    let sources = matching::sources(before.iter(), after.iter());
    let mut heap = Vec::new();
    for (names, source) in after.iter().zip(&sources) {
        let name = &names.name;
        let (blob, change) = match *source {
            Some(index) if before[index].name == *name => (old.heap()[index].clone(), None),
            Some(index) => {
                let was = &before[index].name;
                kept.rename_blob(was, name);
                (old.heap()[index].clone(), Some(notes::renamed(was)))
            }
            None => match kept.take_blob(names) {
                Some(blob) => (blob, Some(notes::RETURNED.to_owned())),
                None => (Blob::default(), Some(notes::ADDED.to_owned())),
            },
        };
        changes.extend(change.map(|change| Noted::new(name, change)));
        heap.push(blob);
    }
    for index in (0..before.len()).filter(|index| !sources.contains(&Some(*index))) {
        kept.keep_blob(&before[index].name, old.heap()[index].clone());
        changes.push(Noted::new(&before[index].name, notes::REMOVED));
    }
    Migration {
        state: State::trusted(layout.clone(), plain, heap),
        kept,
        changes,
    }
}

/// The same by way of the layouts that came in between, each of which knows its own renames.
pub fn migrate_along(
    old: &State,
    between: &[Arc<Layout>],
    layout: &Arc<Layout>,
    kept: &Kept,
) -> Migration {
    let Some((first, rest)) = between
        .split_first()
        .filter(|_| !old.layout().matches(layout))
    else {
        return migrate(old, layout, kept);
    };
    rest.iter()
        .chain([layout])
        .fold(migrate(old, first, kept), |mut before, layout| {
            let mut next = migrate(&before.state, layout, &before.kept);
            before.changes.append(&mut next.changes);
            Migration {
                changes: before.changes,
                ..next
            }
        })
}

/// One part of a state as a value of another type, if there is such a part and it converts.
pub fn convert(state: &State, path: &Path, wanted: &Layout) -> Option<Vec<u8>> {
    if state.heap_index(path).is_some() {
        return parse::fresh(wanted, wanted.root(), &state.get(path).ok()?).ok();
    }
    let value: Value = state.root().find(path).ok()?;
    if !planner::is_convertible((value.layout, value.ty), (wanted, wanted.root())) {
        return None;
    }
    let nothing_kept = Kept::default();
    let mut bytes = wanted.fresh(wanted.root());
    run::run(
        &planner::plan(value, wanted, &nothing_kept),
        value.bytes(),
        &mut bytes,
    );
    Some(bytes)
}
