//! Looks inside *serde values*: the parts of the state that are stored through serde, as MessagePack.
//! A layout does not describe what is inside such a value. So the host reads the MessagePack itself,
//! which includes the fields' names.

mod difference;
mod json;
mod pack;

use std::collections::BTreeMap;
use std::mem;

use rmpv::Value as Packed;
use serde_json::Value as Json;

pub use difference::Difference;
pub use json::key_text;
pub(crate) use pack::NumberGuess;
use pack::{pack, pack_key};

use crate::path::Segment;
use crate::value::parse::not_json;
use crate::{Path, PathError};

/// A decoded serde value, or a part of one. It serialises as the JSON that the `get` command prints.
#[derive(Clone, Debug)]
pub struct Tree(pub Packed);

impl Tree {
    /// Decodes a value. Empty bytes mean "this value's default". Only the game knows the default,
    /// so empty bytes are decoded as null.
    pub fn decode(mut bytes: &[u8]) -> Result<Self, PathError> {
        if bytes.is_empty() {
            return Ok(Self(Packed::Nil));
        }
        match rmpv::decode::read_value(&mut bytes) {
            Ok(value) => Ok(Self(value)),
            Err(error) => Err(PathError::new(format!("it cannot be shown: {error}"))),
        }
    }

    /// The part that `path` leads to.
    pub fn into_part(mut self, path: &Path) -> Result<Self, PathError> {
        let Path(segments) = path;
        let part = self.find(segments)?;
        Ok(Self(mem::replace(part, Packed::Nil)))
    }

    /// Replaces the part at `path` with some JSON, and returns the whole value as MessagePack. `guess`
    /// says whether a string such as `"NaN"` means a number, where the old value does not settle that.
    pub(crate) fn edited(
        mut self,
        path: &[Segment],
        json: &str,
        guess: NumberGuess,
    ) -> Result<Vec<u8>, PathError> {
        let json: Json = serde_json::from_str(json).map_err(not_json)?;
        let part = self.find(path)?;
        // Where the JSON is ambiguous, the old value shows what kind of value belongs here.
        let example = Some(&*part);
        *part = pack(&json, example, guess);
        Ok(encode(&self.0))
    }

    fn find(&mut self, path: &[Segment]) -> Result<&mut Packed, PathError> {
        let mut value = &mut self.0;
        for (steps_taken, segment) in path.iter().enumerate() {
            let Some(next) = child(value, segment) else {
                let error = PathError::new(format!("there is no `{}`", segment.text()));
                return Err(error.within(&path[..steps_taken]));
            };
            value = next;
        }
        Ok(value)
    }
}

pub(crate) fn encode(value: &Packed) -> Vec<u8> {
    let mut bytes = Vec::new();
    rmpv::encode::write_value(&mut bytes, value).expect("writing to memory works");
    bytes
}

/// The item of an array, or the value in a map, that one step of a path names.
fn child<'a>(parent: &'a mut Packed, segment: &Segment) -> Option<&'a mut Packed> {
    match parent {
        Packed::Array(items) => {
            let index: usize = segment.text().parse().ok()?;
            items.get_mut(index)
        }
        Packed::Map(entries) => {
            let wanted = pack_key(&segment.json())?;
            let (_, value) = entries.iter_mut().find(|(key, _)| *key == wanted)?;
            Some(value)
        }
        _ => None,
    }
}

/// Some values, each under a text such as its key in a map. They are sorted by those texts.
pub(crate) type ByKey<'a> = BTreeMap<String, &'a Packed>;

fn by_key(entries: &[(Packed, Packed)]) -> ByKey<'_> {
    entries
        .iter()
        .map(|(key, value)| (key_text(key), value))
        .collect()
}
