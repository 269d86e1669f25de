//! Writes the notes that tell the author what has become of the serde values in a state.
//!
//! Only the game can decode those values. So this module compares two states: `given`, which was sent to
//! the game, and `decoded`, which came back. A *refusal* is a value that the game could not decode.

use std::collections::{HashMap, HashSet};
use std::hash::Hash;

use super::notes::{Effect, Note};
use crate::tree::{Difference, Tree};
use crate::{Path, State};

/// Serde's error message for each value that did not decode. The key is the offset of the value's slot
/// in the image.
pub type Refusals = HashMap<usize, String>;

/// A note for each value that did not decode, and for each of the [`serde_differences`].
/// `fate` has the words for what becomes of a value that did not decode, such as "is kept aside".
pub fn serde_notes(given: &State, decoded: &State, refusals: &Refusals, fate: &str) -> Vec<Note> {
    let mut refused = Vec::new();
    for value in given.serde_values() {
        if let Some(reason) = refusals.get(&value.slot) {
            refused.push((value.path.for_all_items(), reason));
        }
    }
    let mut notes = Vec::new();
    for (path, reason) in without_repeats(refused) {
        notes.push(describe_refusal(path, reason, fate));
    }

    let differences = serde_differences(given, decoded, refusals);
    let mut grown_structs = HashSet::new();
    for difference in &differences {
        if let Difference::Added(path) = difference
            && let Some(parent) = path.parent()
        {
            grown_structs.insert(parent);
        }
    }
    notes.extend(differences.iter().map(|it| describe(it, &grown_structs)));
    notes
}

/// The fields of serde values that were added, were dropped or became infinite when the game decoded
/// the values and encoded them again.
pub fn serde_differences(given: &State, decoded: &State, refusals: &Refusals) -> Vec<Difference> {
    let decoded_values = decoded.serde_values().into_iter();
    let after_by_path: HashMap<_, _> = decoded_values.map(|it| (it.path, it.encoded)).collect();
    let mut differences = Vec::new();
    for value in given.serde_values() {
        let before = value.encoded;
        let Some(&after) = after_by_path.get(&value.path) else {
            continue;
        };
        if after == before || refusals.contains_key(&value.slot) {
            continue;
        }
        if let (Ok(old), Ok(new)) = (Tree::decode(before), Tree::decode(after)) {
            differences.extend(old.differences(&new, &value.path.for_all_items()));
        }
    }
    without_repeats(differences)
}

/// Removes duplicates, and keeps the order. `Path::for_all_items` gives every item of a container the
/// same path, such as `bats[].hp`, so the items then share one note.
fn without_repeats<T: Clone + Eq + Hash>(all: Vec<T>) -> Vec<T> {
    let mut seen = HashSet::new();
    let mut unique = Vec::new();
    for element in all {
        let is_new = seen.insert(element.clone());
        if is_new {
            unique.push(element);
        }
    }
    unique
}

/// The note for one difference. `grown_structs` has the path of each struct that has gained a field.
fn describe(difference: &Difference, grown_structs: &HashSet<Path>) -> Note {
    match difference {
        Difference::Added(path) => Note::new(path.clone(), "added", Effect::Harmless),
        Difference::Overflowed(path) => {
            let change = "too large for `f32`, so infinite";
            Note::new(path.clone(), change, Effect::Lost)
        }
        Difference::Removed(path) => {
            let mut note = Note::new(path.clone(), "removed or renamed", Effect::SetAside);
            // A field that was added to the same struct may be this one under a new name.
            if path.parent().is_some_and(|it| grown_structs.contains(&it)) {
                let advice = "if it was renamed, give it `#[serde(alias = \"old_name\")]`";
                note.advice = Some(advice.to_owned());
            }
            note
        }
    }
}

/// The note for a value that did not decode. `reason` is serde's error message.
fn describe_refusal(path: Path, reason: &str, fate: &str) -> Note {
    let remedy = if reason.contains("missing field") {
        "add `#[serde(default)]` to that field, or `#[serde(alias = \"old_name\")]` if it was renamed"
    } else if reason.contains("unknown variant") {
        "add `#[serde(alias = \"old_name\")]` to the variant that replaces it"
    } else {
        "change the type back, or rename the field and add `#[serde(default)]` to it"
    };
    let change = format!(
        "no longer decodes ({reason}), so it has its default and the old value {fate}; \
         to get that back, {remedy}"
    );
    Note {
        path,
        change,
        effect: Effect::Lost,
        advice: Some("make that change, and save the file".to_owned()),
    }
}
