//! Reads a map that is given as a JSON object, which is how serde writes maps.

use std::collections::HashMap;
use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::{RawValue, to_raw_value};

use super::Origin;
use super::expect::{expect, read_json};
use crate::layout::{Items, Kind, Scalar, TypeId};
use crate::{Layout, PathError};

/// Turns `{"ann":1}` into `[["ann",1]]`. If the map's keys are not texts, each key is read as JSON, so
/// `{"7":1}` becomes `[[7,1]]`.
pub(super) fn entries_of_object(
    layout: &Layout,
    entries: &Items,
    json: &RawValue,
    origin: Origin,
) -> Result<Box<RawValue>, PathError> {
    let keys_are_text = has_text_keys(layout, entries);
    let OrderedObject(mut given) = expect(json, "an object")?;
    // Most maps are stored in the order of their keys, but a person may type the entries in any order.
    // So sort them by their keys' text. Entries from a serde value are in the map's order already.
    if origin == Origin::Command {
        given.sort_by(|(first, _), (second, _)| first.cmp(second));
    }
    let mut pairs = Vec::new();
    for (name, value) in given {
        // A name that is not valid JSON, such as that of an enum's variant, stays a text.
        let key = if !keys_are_text && let Ok(key) = read_json(&name) {
            key.to_owned()
        } else {
            to_raw_value(&name).expect("a text is JSON")
        };
        pairs.push((key, value));
    }
    Ok(to_raw_value(&pairs).expect("its parts are JSON"))
}

fn has_text_keys(layout: &Layout, entries: &Items) -> bool {
    // An entry's first field is its key.
    let Some(key) = layout[entries.item].fields().next() else {
        return false;
    };
    is_text(layout, key.ty)
}

/// Whether JSON writes this type as a text. A wrapper such as `struct Name(String)` is written in the
/// same way as its one field.
fn is_text(layout: &Layout, ty: TypeId) -> bool {
    match &layout[ty].kind {
        Kind::Text { .. } | Kind::Scalar(Scalar::Char) => true,
        Kind::Struct(fields) => match &fields[..] {
            [only] if only.is_tuple_field_0() => is_text(layout, only.ty),
            _ => false,
        },
        _ => false,
    }
}

/// A JSON object's entries, in the order in which they are written. A map must not have a key
/// twice, so a key that is repeated keeps its first place and takes its last value.
struct OrderedObject<'a>(Vec<(String, &'a RawValue)>);

impl<'de> Deserialize<'de> for OrderedObject<'de> {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        json.deserialize_map(OrderedObjectVisitor)
    }
}

struct OrderedObjectVisitor;

impl<'de> Visitor<'de> for OrderedObjectVisitor {
    type Value = OrderedObject<'de>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<Self::Value, A::Error> {
        let mut entries = Vec::new();
        let mut positions = HashMap::new();
        while let Some((key, value)) = object.next_entry::<String, &RawValue>()? {
            if let Some(&position) = positions.get(&key) {
                entries[position] = (key, value);
            } else {
                positions.insert(key.clone(), entries.len());
                entries.push((key, value));
            }
        }
        Ok(OrderedObject(entries))
    }
}

#[cfg(test)]
mod tests {
    use crate::tree::Tree;
    use crate::value::parse::fresh_from_serde;
    use crate::{Layout, Value};

    /// A map on the heap, from `String` to `u8`.
    const MAP_LAYOUT: &str = r#"{"types": [
        {"name": "String", "size": 8, "on_heap": true, "kind": {"text": {"capacity": 0}}},
        {"name": "u8", "size": 1, "kind": {"scalar": "u8"}},
        {"name": "Entry", "size": 9, "kind": {"struct": [
            {"name": "key", "was": [], "type": 0, "offset": 0},
            {"name": "value", "was": [], "type": 1, "offset": 8}
        ]}},
        {"name": "IndexMap", "size": 8, "on_heap": true, "kind": {
            "map": {"item": 2, "capacity": 0, "start": 4, "stride": 9}
        }}
    ]}"#;

    /// The entries of the map that a serde map becomes, each as `key=value`.
    fn entries_from(stored: [(&str, u8); 3]) -> Vec<String> {
        let layout = Layout::read(MAP_LAYOUT, &[]).unwrap();
        let packed = stored.map(|(key, value)| (key.into(), value.into()));
        let tree = Tree(rmpv::Value::Map(packed.into()));
        let image = fresh_from_serde(&layout, layout.root(), &tree)
            .unwrap()
            .image;
        let map = Value::new(&layout, layout.root(), &image);
        let mut entries = Vec::new();
        for (_, entry) in map.items() {
            let (key, value) = entry.entry().unwrap();
            entries.push(format!("{}={}", key.text().unwrap(), value.json()));
        }
        entries
    }

    #[test]
    fn a_map_keeps_the_order_of_its_object() {
        let entries = entries_from([("zoe", 1), ("ann", 2), ("max", 3)]);
        assert_eq!(entries, ["zoe=1", "ann=2", "max=3"]);
    }

    #[test]
    fn a_repeated_key_gives_one_entry_with_the_last_value() {
        let entries = entries_from([("zoe", 1), ("ann", 2), ("zoe", 3)]);
        assert_eq!(entries, ["zoe=3", "ann=2"]);
    }
}
