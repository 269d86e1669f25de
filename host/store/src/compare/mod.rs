//! Finds the first part in which two states differ. Their layouts may differ too. In that case,
//! only the parts that both states have are compared. A part that only the first state has is listed
//! in [`Comparison::uncompared`].

mod entries;

use std::collections::BTreeSet;

use serde_json::Value as Json;

use crate::layout::{Enum, Kind, Scalar};
use crate::migrate::matching::{self, names_of, variant_targets};
use crate::{Path, State, Value};
use entries::{Unpaired, entries};

/// What a mismatch shows for a part that one of the states does not have.
const ABSENT: &str = "nothing";

/// The most characters of a value that a mismatch shows.
const MAX_SHOWN: usize = 200;

/// What comparing two states has found.
#[derive(Default)]
pub struct Comparison {
    /// The first difference.
    pub mismatch: Option<Mismatch>,
    /// The paths of the first state's parts that have no counterpart in the second state. The
    /// comparison stops at the first difference, so later parts may not be listed.
    pub uncompared: BTreeSet<String>,
}

/// A part whose value differs between the two states. Both values are given as JSON.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Mismatch {
    /// Where the part is, by the names that the second state has.
    pub path: String,
    /// Its value in the first state.
    pub expected: String,
    /// Its value in the second state.
    pub found: String,
}

/// Compares two states, up to the first difference.
pub fn compare(expected: &State, found: &State) -> Comparison {
    let mut comparison = Comparison::default();
    comparison.mismatch = comparison.value(expected.root(), found.root(), &Path::default());
    comparison
}

// In these methods, `old` is a part of the first state and `new` is the same part of the second. Each
// returns the first mismatch in that part.
impl Comparison {
    fn value(&mut self, old: Value, new: Value, at: &Path) -> Option<Mismatch> {
        let facts = new.layout.facts(new.ty);
        let is_same_type = old.layout.facts(old.ty).identity == facts.identity;
        if is_same_type && old.equals(new) {
            return None;
        }
        let mismatch = self.by_kind(old, new, at);
        // Values of the same type get here only if their bytes differ. That proves that the values
        // differ, except with serde, where equal values need not have equal bytes.
        let is_known_to_differ = is_same_type && !facts.has_serde;
        if is_known_to_differ && mismatch.is_none() {
            // No part shows the difference, so the whole value is the mismatch.
            return Some(Mismatch::of(at, Some(old), Some(new)));
        }
        mismatch
    }

    fn by_kind(&mut self, old: Value, new: Value, at: &Path) -> Option<Mismatch> {
        let mismatch_if = |differs: bool| differs.then(|| Mismatch::of(at, Some(old), Some(new)));
        match (&old.type_info().kind, &new.type_info().kind) {
            // One or both are an `Option`. `Some(5)` counts as equal to a plain `5`.
            (Kind::Maybe(_), _) | (_, Kind::Maybe(_)) => match (content(old), content(new)) {
                (Some(old), Some(new)) => self.value(old, new, at),
                (None, None) => None,
                _ => Some(Mismatch::of(at, Some(old), Some(new))),
            },
            (&Kind::Scalar(was), &Kind::Scalar(now)) if was.is_number() && now.is_number() => {
                mismatch_if(converted(old.bytes(), was, now) != new.bytes())
            }
            (Kind::Scalar(was), Kind::Scalar(now)) if was == now => {
                mismatch_if(old.bytes() != new.bytes())
            }
            (Kind::Text { .. }, Kind::Text { .. }) => mismatch_if(old.text() != new.text()),
            (Kind::Struct(_), Kind::Struct(_)) => self.fields(old, new, at),
            (Kind::Enum(was), Kind::Enum(now)) if is_same_variant(old, was, new, now) => {
                let variant = new.variant()?;
                self.fields(old, new, &at.field(&variant.names.name))
            }
            (Kind::Enum(_), Kind::Enum(_)) => Some(Mismatch::of(at, Some(old), Some(new))),
            (Kind::Serde {}, Kind::Serde {}) => {
                let old = serde_json::to_value(old).ok();
                let new = serde_json::to_value(new).ok();
                in_json(old.as_ref(), new.as_ref(), at)
            }
            (Kind::Map(_), Kind::Map(_))
            | (Kind::Set(_), Kind::Set(_) | Kind::List(_) | Kind::Array(_))
            | (Kind::List(_) | Kind::Array(_), Kind::Set(_)) => self.by_key(old, new, at),
            (Kind::Array(_) | Kind::List(_), Kind::Array(_) | Kind::List(_))
            | (Kind::Pool(_), Kind::Pool(_)) => self.by_index(old, new, at),
            _ => {
                self.skip(at);
                None
            }
        }
    }

    fn fields(&mut self, old: Value, new: Value, at: &Path) -> Option<Mismatch> {
        let old_names = names_of(old.fields().map(|(field, _)| field));
        let new_names = names_of(new.fields().map(|(field, _)| field));
        // For each new field, the position of the old field to compare it with.
        let sources = matching::sources(&old_names, &new_names);
        for (position, names) in old_names.iter().enumerate() {
            if !sources.contains(&Some(position)) {
                self.skip(&at.field(&names.name));
            }
        }
        let old_values: Vec<_> = old.fields().map(|(_, value)| value).collect();
        for ((field, value), source) in new.fields().zip(sources) {
            let Some(source) = source else { continue };
            let mismatch = self.value(old_values[source], value, &at.field(&field.names.name));
            if mismatch.is_some() {
                return mismatch;
            }
        }
        None
    }

    fn by_index(&mut self, old: Value, new: Value, at: &Path) -> Option<Mismatch> {
        let limit = match new.type_info().kind {
            // Resizing an array changes its layout, not its value. So only the indices that both
            // sides have are compared.
            Kind::Array(_) => old.index_limit().min(new.index_limit()),
            _ => old.index_limit().max(new.index_limit()),
        };
        if limit < old.index_limit() {
            self.skip(at);
        }
        (0..limit).find_map(|index| match (old.item(index), new.item(index)) {
            (Some(old), Some(new)) => self.value(old, new, &at.item(index)),
            (None, None) => None,
            (old, new) => Some(Mismatch::of(&at.item(index), old, new)),
        })
    }

    /// Pairs entries by key, since two kinds of map may keep the same entries in different orders.
    fn by_key(&mut self, old: Value, new: Value, at: &Path) -> Option<Mismatch> {
        let new_entries: Vec<_> = entries(new).collect();
        let mut old_entries = Unpaired::new(old, &new_entries);
        for entry in new_entries {
            let at = at.item(&entry.key_json);
            let mismatch = match old_entries.take_partner_of(&entry) {
                Some(partner) => self.value(partner.value, entry.value, &at),
                None => Some(Mismatch::of(&at, None, Some(entry.value))),
            };
            if mismatch.is_some() {
                return mismatch;
            }
        }
        let only_in_old = old_entries.left_over()?;
        let at = at.item(only_in_old.key_json);
        Some(Mismatch::of(&at, Some(only_in_old.value), None))
    }

    /// Lists a part as one that could not be compared.
    fn skip(&mut self, path: &Path) {
        self.uncompared.insert(path.for_all_items().to_string());
    }
}

impl Mismatch {
    fn of(at: &Path, expected: Option<Value>, found: Option<Value>) -> Self {
        Self::new(at, expected.map(Value::json), found.map(Value::json))
    }

    fn new(at: &Path, expected: Option<String>, found: Option<String>) -> Self {
        let shown =
            |json: Option<String>| format!("{:.MAX_SHOWN$}", json.as_deref().unwrap_or(ABSENT));
        Self {
            path: at.to_string(),
            expected: shown(expected),
            found: shown(found),
        }
    }
}

/// Looks inside an `Option`, and gives `None` if it is empty. Any other value is returned as it is.
fn content(value: Value) -> Option<Value> {
    match value.type_info().kind {
        Kind::Maybe(_) => value.item(0),
        _ => Some(value),
    }
}

/// A number's bytes in another type, as a migration would convert it.
fn converted(bytes: &[u8], from: Scalar, to: Scalar) -> Vec<u8> {
    let mut converted = vec![0; to.size()];
    to.write(from.read(bytes), &mut converted);
    converted
}

/// Whether a migration would turn `old`'s variant into the one that `new` has.
fn is_same_variant(old: Value, was: &Enum, new: Value, now: &Enum) -> bool {
    let targets = variant_targets(&names_of(&was.variants), &names_of(&now.variants));
    let position = |value: Value, kind: &Enum| {
        let tag = value.variant()?.tag;
        kind.variants.iter().position(|it| it.tag == tag)
    };
    let migrated_position = position(old, was).and_then(|it| targets[it]);
    migrated_position == position(new, now)
}

/// The first difference between two JSON values.
fn in_json(old: Option<&Json>, new: Option<&Json>, at: &Path) -> Option<Mismatch> {
    match (old, new) {
        _ if old == new => None,
        (Some(Json::Array(old)), Some(Json::Array(new))) => {
            let mut indices = 0..old.len().max(new.len());
            indices.find_map(|index| in_json(old.get(index), new.get(index), &at.item(index)))
        }
        (Some(Json::Object(old)), Some(Json::Object(new))) => {
            let mut names = old.keys().chain(new.keys());
            names.find_map(|name| in_json(old.get(name), new.get(name), &at.field(name)))
        }
        _ => {
            let expected = old.map(Json::to_string);
            let found = new.map(Json::to_string);
            Some(Mismatch::new(at, expected, found))
        }
    }
}
