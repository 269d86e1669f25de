//! Looking into serde values. The host has no types for these, only MessagePack with named fields.

use rmpv::Value as Packed;
use serde::{Serialize, Serializer};
use serde_json::Value as Json;

use crate::path::Segment;
use crate::value::parse::not_json;
use crate::{Path, PathError};

/// A decoded serde value, or a part of one. It serialises as the JSON that `get` gives.
#[derive(Clone, Debug)]
pub struct Tree(pub Packed);

/// One way in which two serde values differ. Items of an array are listed once, as `[]`.
#[derive(Debug, PartialEq)]
pub enum Difference {
    /// Only the second has this field.
    Added(Path),
    /// Only the first has this field.
    Removed(Path),
    /// A finite number in the first is infinite in the second.
    Overflowed(Path),
}

impl Tree {
    /// Decodes a value. No bytes, which stand for a default that is not yet known, are null.
    pub fn decode(mut bytes: &[u8]) -> Result<Self, PathError> {
        if bytes.is_empty() {
            return Ok(Self(Packed::Nil));
        }
        let value = rmpv::decode::read_value(&mut bytes).map(Self);
        value.map_err(|error| PathError::new(format!("it cannot be shown: {error}")))
    }

    /// The part that `path` leads to.
    pub fn into_part(mut self, path: &Path) -> Result<Self, PathError> {
        let part = find(&mut self.0, &path.0)?;
        Ok(Self(std::mem::replace(part, Packed::Nil)))
    }

    /// The value with one part replaced, encoded.
    pub(crate) fn edited(
        mut self,
        path: &[Segment],
        json: &str,
        guess: AsNumbers,
    ) -> Result<Vec<u8>, PathError> {
        let json: Json = serde_json::from_str(json).map_err(not_json)?;
        let part = find(&mut self.0, path)?;
        *part = pack(&json, Some(part), guess);
        let mut bytes = Vec::new();
        rmpv::encode::write_value(&mut bytes, &self.0).expect("writing to memory works");
        Ok(bytes)
    }

    /// The fields that one of the two lacks, whatever the order of their maps.
    pub fn differences(&self, after: &Self, at: &Path) -> Vec<Difference> {
        let mut found = Vec::new();
        compare(&self.0, &after.0, at, &mut found);
        found
    }
}

fn find<'a>(root: &'a mut Packed, path: &[Segment]) -> Result<&'a mut Packed, PathError> {
    let mut steps = path.iter().enumerate();
    steps.try_fold(root, |value, (done, segment)| {
        let (name, key) = (segment.text(), segment.json());
        let next = match value {
            Packed::Array(items) => name.parse().ok().and_then(|at: usize| items.get_mut(at)),
            Packed::Map(pairs) => {
                let key =
                    serde_json::from_str(&key).map(|key| pack(&key, None, AsNumbers::default()));
                let mut pairs = pairs.iter_mut();
                let pair = pairs.find(|it| key.as_ref().is_ok_and(|key| *key == it.0));
                pair.map(|(_, value)| value)
            }
            _ => None,
        };
        next.ok_or_else(|| PathError::new(format!("there is no `{name}`")).within(&path[..done]))
    })
}

/// JSON cannot say whether the key `"1"` or the text `"NaN"` is meant as a number. The old value
/// usually tells; this is what to take for one where it does not.
#[derive(Clone, Copy, Default)]
pub(crate) struct AsNumbers {
    keys: bool,
    values: bool,
}

impl AsNumbers {
    pub fn all() -> [Self; 4] {
        let choices = [(false, false), (true, false), (false, true), (true, true)];
        choices.map(|(keys, values)| Self { keys, values })
    }
}

/// JSON as MessagePack, with `like` as an example of what belongs there.
fn pack(json: &Json, like: Option<&Packed>, guess: AsNumbers) -> Packed {
    let like = like.filter(|it| !it.is_nil());
    let is_text = |like: Option<&Packed>, as_number: bool| like.map_or(!as_number, Packed::is_str);
    match json {
        Json::Null => Packed::Nil,
        Json::Bool(flag) => (*flag).into(),
        Json::Number(number) => match (number.as_u64(), number.as_i64()) {
            (Some(natural), _) => natural.into(),
            (_, Some(negative)) => negative.into(),
            _ => number.as_f64().unwrap_or_default().into(),
        },
        Json::String(text) => match text.as_str() {
            "NaN" | "inf" | "-inf" if !is_text(like, guess.values) => {
                text.parse::<f64>().unwrap_or(0.0).into()
            }
            text => text.into(),
        },
        Json::Array(items) => {
            let examples = like.and_then(Packed::as_array).map_or(&[][..], |it| it);
            let like = |index| examples.get(index).or(examples.first());
            let items = items.iter().enumerate();
            items.map(|(at, it)| pack(it, like(at), guess)).collect()
        }
        Json::Object(fields) => {
            let examples = like.and_then(Packed::as_map).map_or(&[][..], |it| it);
            let by_key = index(examples);
            let pairs = fields.iter().map(|(name, value)| {
                let key = match serde_json::from_str(name) {
                    Ok(key) if !is_text(examples.first().map(|it| &it.0), guess.keys) => {
                        pack(&key, None, AsNumbers::default())
                    }
                    _ => name.as_str().into(),
                };
                (key, pack(value, by_key.get(name).copied(), guess))
            });
            Packed::Map(pairs.collect())
        }
    }
}

fn compare(before: &Packed, after: &Packed, at: &Path, found: &mut Vec<Difference>) {
    let mut note = |difference| {
        if !found.contains(&difference) {
            found.push(difference);
        }
    };
    match (before, after) {
        _ if before == after => {}
        (Packed::Array(before), Packed::Array(after)) => {
            let at = at.item("");
            for (before, after) in before.iter().zip(after) {
                compare(before, after, &at, found);
            }
        }
        (Packed::Map(before), Packed::Map(after)) => {
            let (before, after) = (index(before), index(after));
            for name in before.keys().filter(|it| !after.contains_key(*it)) {
                note(Difference::Removed(at.field(name)));
            }
            for name in after.keys().filter(|it| !before.contains_key(*it)) {
                note(Difference::Added(at.field(name)));
            }
            // A map with many keys is a collection rather than a struct, so its items share a path.
            let is_collection = before.len() > 32;
            for (name, old) in &before {
                let at = if is_collection {
                    at.item("")
                } else {
                    at.field(name)
                };
                after.get(name).inspect(|new| compare(old, new, &at, found));
            }
        }
        (Packed::F64(before), Packed::F32(after)) if before.is_finite() && after.is_infinite() => {
            note(Difference::Overflowed(at.clone()));
        }
        _ => {}
    }
}

fn index(pairs: &[(Packed, Packed)]) -> std::collections::BTreeMap<String, &Packed> {
    pairs
        .iter()
        .map(|(key, value)| (key_text(key), value))
        .collect()
}

/// A key as JSON has it: a string, whatever it was.
pub fn key_text(key: &Packed) -> String {
    match key.as_str() {
        Some(text) => text.to_owned(),
        None => serde_json::to_string(&Shown(key)).unwrap_or_default(),
    }
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        Shown(&self.0).serialize(out)
    }
}

struct Shown<'a>(&'a Packed);

impl Serialize for Shown<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match self.0 {
            Packed::Nil => out.serialize_none(),
            Packed::Boolean(flag) => out.serialize_bool(*flag),
            Packed::Integer(number) => match number.as_u64() {
                Some(natural) => out.serialize_u64(natural),
                None => number.as_i64().serialize(out),
            },
            Packed::F32(number) if number.is_finite() => out.serialize_f32(*number),
            Packed::F64(number) if number.is_finite() => out.serialize_f64(*number),
            Packed::F32(number) => out.collect_str(number),
            Packed::F64(number) => out.collect_str(number),
            Packed::String(text) => text.as_str().serialize(out),
            Packed::Binary(bytes) | Packed::Ext(_, bytes) => out.collect_seq(bytes),
            Packed::Array(items) => out.collect_seq(items.iter().map(Shown)),
            // Sorted, so that a `HashMap` reads the same after a reload.
            Packed::Map(pairs) => {
                out.collect_map(index(pairs).into_iter().map(|it| (it.0, Shown(it.1))))
            }
        }
    }
}
