//! Finds the first part in which two states differ. Their layouts may differ too; then only what
//! both have is compared.

use std::collections::HashMap;

use serde_json::Value as Json;

use crate::layout::{Kind, Names, Variant};
use crate::migrate::matching::sources;
use crate::{Path, State, Value};

/// One part with two values, each as JSON.
#[derive(Clone, Debug, PartialEq, serde::Serialize)]
pub struct Mismatch {
    /// In the names of the second state.
    pub path: String,
    /// In the first state.
    pub expected: String,
    /// In the second.
    pub found: String,
}

/// The first difference, if there is one.
pub fn first_mismatch(expected: &State, found: &State) -> Option<Mismatch> {
    in_value(expected.root(), found.root(), &Path::default())
}

fn in_value(old: Value, new: Value, at: &Path) -> Option<Mismatch> {
    let is_same_type = old.layout.facts(old.ty).identity == new.layout.facts(new.ty).identity;
    if is_same_type && old.equals(new) {
        return None;
    }
    let here = || Some(mismatch(at, old.json(), new.json()));
    let inside = match (&old.described().kind, &new.described().kind) {
        (Kind::Scalar(was), Kind::Scalar(is)) if was.is_number() && is.is_number() => {
            let mut converted = vec![0; is.size()];
            is.write(was.read(old.bytes()), &mut converted);
            (converted != new.bytes()).then(here)?
        }
        (Kind::Text { .. }, Kind::Text { .. }) => (old.text() != new.text()).then(here)?,
        (Kind::Struct(_), Kind::Struct(_)) => in_fields(old, new, at),
        (Kind::Enum(was), Kind::Enum(is)) => {
            let (before, now) = (old.variant()?, new.variant()?);
            let source = is
                .variants
                .iter()
                .zip(sources(names(&was.variants), names(&is.variants)))
                .find(|it| it.0.tag == now.tag)?
                .1;
            match source.is_some_and(|index| was.variants[index].tag == before.tag) {
                true => in_fields(old, new, &at.field(&now.names.name)),
                false => here(),
            }
        }
        (Kind::Maybe(_), Kind::Maybe(_)) if old.slots() != new.slots() => here(),
        (_, Kind::Maybe(_)) if new.slots() == 1 => in_value(
            old.item(0).filter(|_| is_maybe(old)).unwrap_or(old),
            new.item(0)?,
            at,
        ),
        (Kind::Serde {}, Kind::Serde {}) => {
            let [old, new] = [old, new].map(|it| serde_json::to_value(it).ok());
            in_json(old.as_ref(), new.as_ref(), at)
        }
        (Kind::Map(_), Kind::Map(_)) | (Kind::Set(_), Kind::Set(_))
            if old.described().on_heap || new.described().on_heap =>
        {
            return by_key(old, new, at);
        }
        (Kind::Array(_) | Kind::List(_), Kind::Array(_) | Kind::List(_))
        | (Kind::Map(_), Kind::Map(_))
        | (Kind::Pool(_), Kind::Pool(_)) => in_items(old, new, at),
        _ => None,
    };
    // Equal serde values need not have equal bytes.
    let is_sure = is_same_type && !new.layout.facts(new.ty).has_serde;
    inside.or_else(|| is_sure.then(here)?)
}

fn is_maybe(value: Value) -> bool {
    matches!(value.described().kind, Kind::Maybe(_))
}

fn names(variants: &[Variant]) -> impl Iterator<Item = &Names> {
    variants.iter().map(|it| &it.names)
}

fn in_fields(old: Value, new: Value, at: &Path) -> Option<Mismatch> {
    let sources = sources(
        old.fields().map(|it| &it.0.names),
        new.fields().map(|it| &it.0.names),
    );
    new.fields()
        .zip(sources)
        .find_map(|((field, value), source)| {
            in_value(
                old.fields().nth(source?)?.1,
                value,
                &at.field(&field.names.name),
            )
        })
}

fn in_items(old: Value, new: Value, at: &Path) -> Option<Mismatch> {
    // An array that has been resized is a change of layout, not of value.
    let slots = match new.described().kind {
        Kind::Array(_) => old.slots().min(new.slots()),
        _ => old.slots().max(new.slots()),
    };
    (0..slots).find_map(|index| match (old.item(index), new.item(index)) {
        (Some(old), Some(item)) => match (&new.described().kind, old.entry(), item.entry()) {
            (Kind::Map(_), Some(old), Some((key, value))) => {
                in_value(old.0, key, at).or_else(|| in_value(old.1, value, &at.item(key.json())))
            }
            _ => in_value(old, item, &at.item(index)),
        },
        (None, None) => None,
        (old, new) => {
            let [old, new] = [old, new].map(|it| it.map_or(ABSENT.to_owned(), Value::json));
            Some(mismatch(&at.item(index), old, new))
        }
    })
}

/// The order of a `HashMap` or a `BTreeMap` is no part of its value.
fn by_key(old: Value, new: Value, at: &Path) -> Option<Mismatch> {
    let [old, mut new] = [old, new].map(|map| {
        let entries = (0..map.slots()).filter_map(move |index| map.keyed_item(index));
        entries.map(|(key, value)| (key.json(), value))
    });
    let mut unmatched: HashMap<_, _> = old.clone().collect();
    let changed = new.find_map(|(key, value)| match unmatched.remove(&key) {
        Some(old) => in_value(old, value, &at.item(key)),
        None => Some(mismatch(&at.item(key), ABSENT.to_owned(), value.json())),
    });
    changed.or_else(|| {
        let (key, value) = old.into_iter().find(|it| unmatched.contains_key(&it.0))?;
        Some(mismatch(&at.item(key), value.json(), ABSENT.to_owned()))
    })
}

fn in_json(old: Option<&Json>, new: Option<&Json>, at: &Path) -> Option<Mismatch> {
    match (old, new) {
        _ if old == new => None,
        (Some(Json::Array(old)), Some(Json::Array(new))) => (0..old.len().max(new.len()))
            .find_map(|index| in_json(old.get(index), new.get(index), &at.item(index))),
        (Some(Json::Object(old)), Some(Json::Object(new))) => (old.keys().chain(new.keys()))
            .find_map(|name| in_json(old.get(name), new.get(name), &at.field(name))),
        _ => {
            let [old, new] = [old, new].map(|it| it.map_or(ABSENT.to_owned(), Json::to_string));
            Some(mismatch(at, old, new))
        }
    }
}

const ABSENT: &str = "nothing";

fn mismatch(at: &Path, expected: String, found: String) -> Mismatch {
    let (expected, found) = (format!("{expected:.200}"), format!("{found:.200}"));
    Mismatch {
        path: at.to_string(),
        expected,
        found,
    }
}
