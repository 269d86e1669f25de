//! Carries a state from one layout to another, by name, and says what became of each part.
//!
//! The two layouts are compared once, in `planner`, which gives a short list of steps. `run` then
//! carries those out on a state that starts from the new defaults. So a list of a million items
//! costs a million short copies, not a million comparisons of names.

mod convertible;
mod kept;
pub(crate) mod matching;
mod notes;
mod plan;
mod planner;
mod run;
mod set_aside;
mod stored;
mod strided;

use std::sync::Arc;

pub use kept::Kept;
pub use notes::Noted;
pub(crate) use stored::StoredKept;

use crate::value::parse;
use crate::value::pieces::Source;
use crate::{Layout, Path, State, StateError, Value};

/// The result of [`migrate`].
pub struct Migration {
    /// The state in its new layout.
    pub state: State,
    /// All that is now kept aside, from this migration and earlier ones.
    pub kept: Kept,
    /// Empty if the layouts mean the same.
    pub changes: Vec<Noted>,
    /// Why the result would be past a limit. The state is then a fresh one, and of no use.
    pub refusal: Option<String>,
}

/// The same state in another layout. Neither `old` nor `kept` changes, so a migration that the
/// game then fails to load can simply be dropped.
///
/// Serde values are only carried over here; decoding them is up to the game.
pub fn migrate(old: &State, layout: &Arc<Layout>, kept: &Kept) -> Migration {
    if layout.has_heap() && old.layout().matches(layout) {
        // Its blocks stay where they are, so the history sees no change.
        return Migration {
            kept: kept.clone(),
            ..State::trusted(layout.clone(), old.image().to_vec()).into()
        };
    }
    let from = (&**old.layout(), old.layout().root());
    let plan = planner::plan(from, layout, kept);
    let (source, root) = Source::of_image(from.0, from.1, old.image());
    let (image, findings) = run::run(&plan, (root, source.heap), (layout, layout.root()));
    let changes = plan.notes.report(&findings.counts);
    let kept = set_aside::kept_after(kept, &plan, findings, old.layout());
    let state = match image {
        None => Err(StateError::TooLarge),
        Some(image) if layout.has_heap() => State::checked(layout.clone(), image),
        Some(image) => Ok(State::trusted(layout.clone(), image)),
    };
    Migration {
        refusal: state
            .as_ref()
            .err()
            .map(|it| format!("after the migration, {it}")),
        state: state.unwrap_or_else(|_| State::fresh(layout.clone())),
        kept,
        changes,
    }
}

impl From<State> for Migration {
    /// A state that needs none.
    fn from(state: State) -> Self {
        Self {
            state,
            kept: Kept::default(),
            changes: Vec::new(),
            refusal: None,
        }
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
                refusal: before.refusal.or(next.refusal),
                ..next
            }
        })
}

/// The image of one part of a state as another type, if there is such a part and it converts.
pub fn convert(state: &State, path: &Path, wanted: &Layout) -> Option<Vec<u8>> {
    let (value, _) = state.root().locate(&path.0).ok()?;
    let (from, to) = ((value.layout, value.ty), (wanted, wanted.root()));
    if value.encoded().is_some() {
        return parse::fresh_from_serde(wanted, wanted.root(), &state.get(path).ok()?).ok();
    }
    if !convertible::is_convertible(from, to) {
        return None;
    }
    let nothing_kept = Kept::default();
    let plan = planner::plan(from, wanted, &nothing_kept);
    let image = run::run(&plan, (value.bytes(), value.source().heap), to).0?;
    Value::checked(wanted, wanted.root(), &image)
        .is_ok()
        .then_some(image)
}
