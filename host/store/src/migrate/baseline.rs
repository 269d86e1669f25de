//! The baseline is the state from before a run of edits that had no update between them.
//!
//! Each of those edits migrates from here, so that undoing a mistake brings back all that it lost.

use std::sync::Arc;

use super::follow::follow;
use super::kept::Kept;
use super::notes::Note;
use crate::history::HandEdit;
use crate::layout::{Kind, Scalar};
use crate::{Edit, Layout, Path, State, Verb};

/// A state, and what has happened to it since.
#[derive(Clone)]
pub(super) struct Baseline {
    pub state: Arc<State>,
    /// What was kept aside from `state`.
    pub kept: Kept,
    /// The layouts that `state` has been migrated to, oldest first.
    pub layouts: Vec<Arc<Layout>>,
    /// The changes by hand that `state` has no place for. Each migration makes them again.
    pub edits: Vec<Repeated>,
    /// The losses and doubts that the author has been told of.
    pub risks: Vec<Note>,
}

/// A change by hand, in the names of the newest layout.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct Repeated {
    pub edit: HandEdit,
    /// The type of the number that the edit set. In another type, the JSON may mean something else.
    pub scalar: Option<Scalar>,
    /// The baseline has the number too, in its own type.
    pub is_in_baseline: bool,
}

impl Baseline {
    /// Takes in a change by hand, which has made the live state `now`.
    pub fn note_hand_edit(&mut self, edit: &HandEdit, now: &State) {
        let part = edit.changed_part();
        let own_part = self.own_path(&part, now);
        // If a repeated edit has changed something round this part, the new edit may depend on it.
        // The new edit must then be repeated too, so that the two stay in order.
        let must_wait = self.edits.iter().any(|it| it.is_round(&part));
        if !must_wait && self.take_part(&part, &own_part, now).is_some() {
            self.edits.retain(|it| !it.edit.path.starts_with(&part));
            return;
        }
        // A slider sets one path over and over, so only the last of those edits is kept.
        let is_superseded = |last: &mut Repeated| {
            last.scalar.is_some() && last.edit.verb == edit.verb && last.edit.path == edit.path
        };
        self.edits.pop_if(is_superseded);
        let scalar = scalar_at(&part, now);
        let is_in_baseline = !must_wait && scalar.is_some() && self.set(&own_part, &edit.json);
        self.edits.push(Repeated {
            edit: edit.clone(),
            scalar,
            is_in_baseline,
        });
    }

    /// Whether a repeated edit is at this path, or at one of its parts or parents.
    pub fn is_edited(&self, path: &Path) -> bool {
        self.edits.iter().any(|it| it.edit.path.overlaps(path))
    }

    /// What the baseline calls a part of the live state.
    fn own_path(&self, part: &Path, now: &State) -> Path {
        follow(part, now.root(), self.state.root(), &self.layouts)
    }

    /// Copies a part of the live state, if the baseline has the same part with the same type.
    fn take_part(&mut self, part: &Path, own_part: &Path, now: &State) -> Option<()> {
        let (value, _) = now.root().find(part).ok()?;
        Arc::make_mut(&mut self.state).put(own_part, value)?;
        self.kept.forget_movable_in(own_part);
        Some(())
    }

    /// Sets a number, and returns whether the baseline has a place that it fits in.
    fn set(&mut self, own_part: &Path, json: &str) -> bool {
        let is_number = scalar_at(own_part, &self.state).is_some();
        is_number && edit(Arc::make_mut(&mut self.state), Verb::Set, own_part, json).is_some()
    }
}

/// Makes changes by hand again, in `state`. Where one no longer fits, its part is copied from
/// `stepped`, which is the live state migrated to the same layout.
pub(super) fn repeat<'a>(
    edits: impl IntoIterator<Item = &'a Repeated>,
    state: &mut State,
    stepped: &State,
) {
    let mut misfits = Vec::new();
    let mut have_items_moved = false;
    for repeated in edits {
        have_items_moved |= repeated.edit.verb != Verb::Set;
        if repeated.apply(state).is_none() && !repeated.is_in_baseline {
            misfits.push(repeated.edit.changed_part());
        }
    }
    for part in misfits {
        if have_items_moved {
            copy_part(&part.before_items(), stepped, state);
        } else {
            copy_part(&part, stepped, state);
        }
    }
}

impl Repeated {
    fn apply(&self, state: &mut State) -> Option<()> {
        let HandEdit { verb, path, json } = &self.edit;
        if self.scalar.is_some() && self.scalar != scalar_at(path, state) {
            return None;
        }
        edit(state, *verb, path, json)
    }

    /// Whether this edit has changed something that contains `part`.
    fn is_round(&self, part: &Path) -> bool {
        let changed = self.edit.changed_part();
        part.starts_with(&changed) && *part != changed
    }
}

fn edit(state: &mut State, verb: Verb, path: &Path, json: &str) -> Option<()> {
    match state.edit(verb, path, json).ok()? {
        Edit::Plain { change, .. } => state.apply(&change).ok(),
        // Only the game can decode a serde value, so such an edit cannot be made here.
        Edit::Serde(_) => None,
    }
}

/// Copies a part that `from` has. If `to` has no place for the part, the part's parent is copied.
fn copy_part(path: &Path, from: &State, to: &mut State) {
    let Ok((value, _)) = from.root().find(path) else {
        return;
    };
    if to.put(path, value).is_none()
        && let Some(parent) = path.parent()
    {
        copy_part(&parent, from, to);
    }
}

fn scalar_at(path: &Path, state: &State) -> Option<Scalar> {
    let (value, _) = state.root().find(path).ok()?;
    match value.described().kind {
        Kind::Scalar(scalar) => Some(scalar),
        _ => None,
    }
}
