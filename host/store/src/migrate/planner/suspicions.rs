//! Spots edits that look like a rename or a move. Such a guess never decides where a value goes.
//! It only gives the author advice.

use std::collections::HashMap;

use crate::Path;
use crate::layout::{Field, Kind};
use crate::migrate::convertible::is_convertible;
use crate::migrate::notes::{NoteId, Notes};
use crate::migrate::plan::Typed;

/// A field that only one of the two layouts has.
#[derive(Clone)]
pub(super) struct UnmatchedField<'a> {
    pub path: Path,
    pub name: &'a str,
    pub ty: Typed<'a>,
    /// The field's index in its struct or variant.
    pub position: usize,
}

/// The fields that were added or removed, apart from those that look like a rename.
#[derive(Default)]
pub(super) struct Unmatched<'a> {
    added: Vec<UnmatchedField<'a>>,
    /// Each comes with the note that tells the author of its removal.
    removed: Vec<(UnmatchedField<'a>, NoteId)>,
}

impl<'a> Unmatched<'a> {
    /// Takes the fields that one struct or variant has gained and lost. If a pair of them looks like a
    /// rename, the removed field's note gets advice. The other fields are left for `advise_of_moves`.
    pub fn add(
        &mut self,
        mut added: Vec<UnmatchedField<'a>>,
        removed: Vec<(UnmatchedField<'a>, NoteId)>,
        notes: &mut Notes,
    ) {
        for (old, note) in removed {
            // The best guess at a rename is an added field in the same position, whose type can take the
            // old value. The next best is any added field of the same type.
            let in_its_place = |new: &UnmatchedField| {
                new.position == old.position && is_convertible(old.ty, new.ty)
            };
            let of_its_type = |new: &UnmatchedField| type_name(old.ty) == type_name(new.ty);
            let by_place = added.iter().position(in_its_place);
            let renamed_to = by_place.or_else(|| added.iter().position(of_its_type));
            match renamed_to {
                Some(index) => {
                    let new = added.remove(index);
                    notes.advise(note, advice_to_add_was(old.name, new.name));
                }
                None => self.removed.push((old, note)),
            }
        }
        self.added.extend(added);
    }

    /// Adds advice to the note of each removed field whose name has turned up in another struct.
    pub fn advise_of_moves(&self, notes: &mut Notes) {
        // Both maps give the path of an added field. If `player: Player` was added, then `added` has its
        // path under "player", and `inside_added` has that path under the name of each field of `Player`.
        let mut added = HashMap::new();
        let mut inside_added = HashMap::new();
        for new in &self.added {
            added.insert(new.name, &new.path);
            inside_added.extend(field_names(new.ty).map(|name| (name, &new.path)));
        }
        for (old, note) in &self.removed {
            // The removed field may have moved as a whole, or one of the fields inside it may have.
            let as_a_whole = added.get(old.name).or(inside_added.get(old.name));
            let in_part = || field_names(old.ty).find_map(|name| added.get(name));
            if let Some(new) = as_a_whole.or_else(in_part) {
                let advice = format!("if it has moved to `{new}`, copy it in `load` with `cx.old`");
                notes.advise(*note, advice);
            }
        }
    }
}

pub(super) fn advice_to_add_was(old: &str, new: &str) -> String {
    format!("if `{new}` is its new name, add `#[live(was = {old:?})]` to `{new}`")
}

fn type_name((layout, id): Typed) -> String {
    layout.type_name(id)
}

/// The names of a struct's fields. A tuple's `0`, `1` and so on are left out, since they would match
/// the fields of every other tuple.
fn field_names<'a>((layout, id): Typed<'a>) -> impl Iterator<Item = &'a str> {
    let fields: &[Field] = match &layout[id].kind {
        Kind::Struct(fields) => fields,
        _ => &[],
    };
    let names = fields.iter().map(|field| field.names.name.as_str());
    names.filter(|name| name.parse::<u32>().is_err())
}
