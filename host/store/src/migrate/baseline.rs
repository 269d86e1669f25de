//! The baseline is the state from before a series of code edits that had no update between them.
//!
//! After each of those edits, the migration starts from the baseline. So undoing a mistake brings back
//! all that the mistake lost.
//!
//! A *hand edit* changes the state and not the code: it is a `set`, `add` or `remove` command. Its result
//! is copied into the baseline if possible. Otherwise the command is repeated after each migration.

use std::sync::Arc;

use super::follow::follow;
use super::kept::Kept;
use super::notes::Note;
use crate::history::HandEdit;
use crate::layout::{Kind, Scalar};
use crate::{Edit, Layout, Path, State, Value, Verb};

/// A state, and what has happened to it since.
#[derive(Clone)]
pub(super) struct Baseline {
    pub state: Arc<State>,
    /// The values that earlier migrations had set aside, since `state` has no place for them.
    pub kept: Kept,
    /// The layouts that `state` has been migrated to, oldest first.
    pub layouts: Vec<Arc<Layout>>,
    /// The hand edits that each migration repeats. Most are those that could not be copied into `state`.
    pub edits: Vec<Repeated>,
    /// The losses and likely mistakes that the author has already been told of.
    pub risks: Vec<Note>,
}

/// A hand edit that each migration repeats. Its path uses the names of the newest layout.
#[derive(Clone, serde::Serialize, serde::Deserialize)]
pub(super) struct Repeated {
    pub edit: HandEdit,
    /// The type of the number that the edit set, if it set one. The edit is repeated only on a number of
    /// that type, since its JSON may mean something else for another type.
    pub scalar: Option<Scalar>,
    /// Whether the baseline's state has the edit's result too. If so, nothing is lost when the edit
    /// cannot be repeated.
    pub is_in_baseline: bool,
}

impl Baseline {
    /// Takes account of a hand edit. `now` is the live state after that edit.
    pub fn note_hand_edit(&mut self, edit: &HandEdit, now: &State) {
        let part = edit.changed_part();
        let baseline_part = self.path_in_baseline(&part, now);
        // An earlier edit of this part or of its parent need not be repeated if the baseline has its
        // result. Repeating it could even undo the new edit.
        self.edits
            .retain(|it| !it.is_in_baseline || !part.starts_with(&it.edit.path));
        // If a repeated edit has changed a parent of this part, the new edit may depend on that change.
        // The new edit must then be repeated too, so that the two stay in order.
        let must_repeat = self.edits.iter().any(|it| it.changes_parent_of(&part));
        if !must_repeat {
            let is_copied = self.copy_from_live(&part, &baseline_part, now).is_some();
            if is_copied {
                // The copy includes the result of any earlier edits inside the part.
                self.edits.retain(|it| !it.edit.path.starts_with(&part));
                self.guard_against_new_default(edit, now);
                return;
            }
        }
        // The edit has not been copied, so it joins the repeated edits. A slider sets one number over and
        // over, and only the last of those edits is kept.
        let is_superseded = |last: &mut Repeated| {
            last.scalar.is_some() && last.edit.verb == edit.verb && last.edit.path == edit.path
        };
        self.edits.pop_if(is_superseded);
        let scalar = scalar_at(&part, now);
        // A number that has another type in the baseline cannot be copied there. But the edit's JSON
        // may suit that type too, and then the number can be set from the JSON.
        let mut is_in_baseline = false;
        if !must_repeat && scalar.is_some() {
            is_in_baseline = self.set_number(&baseline_part, &edit.json);
        }
        self.edits.push(Repeated {
            edit: edit.clone(),
            scalar,
            is_in_baseline,
        });
    }

    /// A copied value may equal its old default, and a migration would then give it the new default. To
    /// undo that, a `set` of a simple value is repeated as well as copied. A larger value is only
    /// copied, since its JSON could mean something else in a later layout.
    fn guard_against_new_default(&mut self, edit: &HandEdit, now: &State) {
        let is_simple = now
            .root()
            .find(&edit.path)
            .is_ok_and(|(value, _)| is_simple(value));
        if edit.verb == Verb::Set && is_simple {
            self.edits.push(Repeated {
                edit: edit.clone(),
                scalar: scalar_at(&edit.path, now),
                is_in_baseline: true,
            });
        }
    }

    /// Whether a repeated edit is at `path`, inside the part at `path`, or at a parent of that part.
    /// Indices and keys in the paths are ignored.
    pub fn is_edited(&self, path: &Path) -> bool {
        self.edits.iter().any(|it| it.edit.path.overlaps(path))
    }

    /// Translates a path in the live state into the path of the same part in the baseline's state.
    fn path_in_baseline(&self, part: &Path, now: &State) -> Path {
        follow(part, now.root(), self.state.root(), &self.layouts)
    }

    /// Copies a part of the live state into the baseline's state. Returns `None` if that fails, as when
    /// the baseline lacks the part or has it with another type.
    fn copy_from_live(&mut self, part: &Path, baseline_part: &Path, now: &State) -> Option<()> {
        let (value, _) = now.root().find(part).ok()?;
        Arc::make_mut(&mut self.state).put(baseline_part, value)?;
        self.kept.forget_movable_in(baseline_part);
        Some(())
    }

    /// Sets a number in the baseline's state. Returns false if there is no number at that path, or if
    /// the JSON does not suit the number's type.
    fn set_number(&mut self, baseline_part: &Path, json: &str) -> bool {
        if scalar_at(baseline_part, &self.state).is_none() {
            return false;
        }
        let state = Arc::make_mut(&mut self.state);
        apply_edit(state, Verb::Set, baseline_part, json).is_some()
    }
}

/// Repeats hand edits in `state`. If an edit cannot be applied, the part that it changed is copied from
/// `stepped` instead. `stepped` has the layout of `state`, but was migrated from the live state and not
/// from the baseline, so it already holds the results of the edits.
pub(super) fn repeat<'a>(
    edits: impl IntoIterator<Item = &'a Repeated>,
    state: &mut State,
    stepped: &State,
) {
    let mut parts_to_copy = Vec::new();
    let mut have_items_moved = false;
    for repeated in edits {
        if repeated.edit.verb != Verb::Set {
            have_items_moved = true;
        }
        let is_applied = repeated.apply(state).is_some();
        // An edit that is in the baseline has reached `state` by migration, so it needs no copy.
        if !is_applied && !repeated.is_in_baseline {
            parts_to_copy.push(repeated.edit.changed_part());
        }
    }
    for part in parts_to_copy {
        if have_items_moved {
            // After an `add` or a `remove`, an index may mean another item than it did at the time
            // of the edit. So the whole container is copied.
            copy_part(&part.before_items(), stepped, state);
        } else {
            copy_part(&part, stepped, state);
        }
    }
}

impl Repeated {
    /// Makes the edit in `state`. Returns `None` if it cannot be made there.
    fn apply(&self, state: &mut State) -> Option<()> {
        let HandEdit { verb, path, json } = &self.edit;
        if self.scalar.is_some() && self.scalar != scalar_at(path, state) {
            return None;
        }
        apply_edit(state, *verb, path, json)
    }

    /// Whether this edit has changed something that contains `part`.
    fn changes_parent_of(&self, part: &Path) -> bool {
        let changed = self.edit.changed_part();
        part.starts_with(&changed) && *part != changed
    }
}

fn apply_edit(state: &mut State, verb: Verb, path: &Path, json: &str) -> Option<()> {
    match state.edit(verb, path, json).ok()? {
        Edit::Plain { change, .. } => state.apply(&change).ok(),
        // Only the game can decode a serde value, so such an edit cannot be made here.
        Edit::Serde(_) => None,
    }
}

/// Copies the part at `path` from one state to the other. If `to` has no place for the part, the part's
/// parent is copied instead. If `from` lacks the part, nothing happens.
fn copy_part(path: &Path, from: &State, to: &mut State) {
    let Ok((value, _)) = from.root().find(path) else {
        return;
    };
    let is_copied = to.put(path, value).is_some();
    if !is_copied && let Some(parent) = path.parent() {
        copy_part(&parent, from, to);
    }
}

/// Whether a value is a single one, or a group of single ones such as a `Vec2`. Either may be in an
/// `Option`.
fn is_simple(value: Value) -> bool {
    let is_single = |part: Value| part.fields().len() == 0 && part.item(0).is_none();
    let value = value.unwrapped();
    value.item(0).is_none() && value.fields().all(|(_, field)| is_single(field))
}

fn scalar_at(path: &Path, state: &State) -> Option<Scalar> {
    let (value, _) = state.root().find(path).ok()?;
    match value.type_info().kind {
        Kind::Scalar(scalar) => Some(scalar),
        _ => None,
    }
}
