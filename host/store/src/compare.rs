//! Finds the first part in which two states differ. Their layouts may differ too; then only what
//! both have is compared.

use serde_json::Value as Json;

use crate::heap::Tree;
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
    let in_heap = || {
        let names = found.layout().heap();
        let sources = sources(expected.layout().heap().iter(), names.iter());
        names
            .iter()
            .zip(found.heap())
            .zip(sources)
            .find_map(|((names, new), source)| {
                let old = Some(&expected.heap()[source?]).filter(|old| *old != new)?;
                let json = |blob| serde_json::to_value(Tree::decode(blob).ok()?).ok();
                in_json(
                    json(old).as_ref(),
                    json(new).as_ref(),
                    &Path::default().field(&names.name),
                )
            })
    };
    in_value(expected.root(), found.root(), &Path::default()).or_else(in_heap)
}

fn in_value(old: Value, new: Value, at: &Path) -> Option<Mismatch> {
    let is_same_type = old.layout.facts(old.ty).identity == new.layout.facts(new.ty).identity;
    if is_same_type && old.equals(new.bytes()) {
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
        (Kind::Array(_) | Kind::List(_), Kind::Array(_) | Kind::List(_))
        | (Kind::Map(_), Kind::Map(_))
        | (Kind::Pool(_), Kind::Pool(_)) => in_items(old, new, at),
        _ => None,
    };
    inside.or_else(|| is_same_type.then(here)?)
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
