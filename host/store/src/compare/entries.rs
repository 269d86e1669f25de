//! Pairs the entries of an old map or set with those of a new one.

use std::collections::{HashMap, HashSet, VecDeque};

use super::Comparison;
use crate::{Path, Value};

/// One entry of a map. In a set, a list or an array, each item is both the key and the value.
pub struct Entry<'a> {
    pub key_json: String,
    key: Value<'a>,
    pub value: Value<'a>,
}

pub fn entries(container: Value<'_>) -> impl Iterator<Item = Entry<'_>> {
    container.items().map(move |(index, item)| {
        let (key, value) = container.keyed_item(index).unwrap_or((item, item));
        Entry {
            key_json: key.json(),
            key,
            value,
        }
    })
}

/// The entries of the old container that have not been paired yet.
pub struct Unpaired<'a> {
    /// The entries whose key has exactly the same JSON as a key of the new container. They are looked up
    /// by that JSON.
    spelt_alike: HashMap<String, Entry<'a>>,
    /// The other entries. Each of these is either missing from the new container, or has a key with a
    /// renamed field or variant.
    others: VecDeque<Entry<'a>>,
}

impl<'a> Unpaired<'a> {
    pub fn new(old: Value<'a>, new: &[Entry]) -> Self {
        let new_keys: HashSet<_> = new.iter().map(|it| &it.key_json).collect();
        let mut spelt_alike = HashMap::new();
        let mut others = VecDeque::new();
        for entry in entries(old) {
            if new_keys.contains(&entry.key_json) {
                spelt_alike.insert(entry.key_json.clone(), entry);
            } else {
                others.push_back(entry);
            }
        }
        Self {
            spelt_alike,
            others,
        }
    }

    /// Removes and returns the old entry that has the same key as `new`.
    pub fn take_partner_of(&mut self, new: &Entry) -> Option<Entry<'a>> {
        if let Some(partner) = self.spelt_alike.remove(&new.key_json) {
            return Some(partner);
        }
        let has_same_key = |old: &Entry| is_same_key(old.key, new.key);
        let position = self.others.iter().position(has_same_key)?;
        // The entries before the partner go to the back. A rename mostly keeps the order of the keys, so
        // the next search will most likely succeed at once.
        self.others.rotate_left(position);
        self.others.pop_front()
    }

    /// Returns an old entry that the new container lacks, if there is one. Call this after
    /// `take_partner_of` has been called for every new entry.
    pub fn left_over(mut self) -> Option<Entry<'a>> {
        self.others.pop_front()
    }
}

/// Whether two keys are equal, once renames are allowed for.
fn is_same_key(old: Value, new: Value) -> bool {
    let mut comparison = Comparison::default();
    let mismatch = comparison.value(old, new, &Path::default());
    let were_all_parts_compared = comparison.uncompared.is_empty();
    mismatch.is_none() && were_all_parts_compared
}
