//! Writes a serde value as JSON. The value is held as MessagePack, whose type is called `Packed` here.

use rmpv::Value as Packed;
use serde::{Serialize, Serializer};

use super::{ByKey, Tree, by_key};

impl Tree {
    /// The value as JSON text, with each map's entries in the order in which they are stored.
    pub fn json_in_order(&self) -> String {
        json_in_order(&self.0)
    }

    /// The value and every part within it, each under the text that [`Tree::json_in_order`] has for it.
    pub(crate) fn parts_by_json(&self) -> ByKey<'_> {
        let mut parts = ByKey::new();
        let mut unvisited = vec![&self.0];
        while let Some(part) = unvisited.pop() {
            parts.insert(json_in_order(part), part);
            match part {
                Packed::Array(items) => unvisited.extend(items),
                Packed::Map(entries) => unvisited.extend(entries.iter().map(|(_, value)| value)),
                _ => {}
            }
        }
        parts
    }
}

fn json_in_order(value: &Packed) -> String {
    let json = AsJson::new(value, MapOrder::Stored);
    serde_json::to_string(&json).expect("every key is a string")
}

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        AsJson::new(&self.0, MapOrder::Sorted).serialize(out)
    }
}

/// A map's key as a string, since JSON allows no other kind of key. The number 7 becomes `"7"`.
pub fn key_text(key: &Packed) -> String {
    if let Some(text) = key.as_str() {
        return text.to_owned();
    }
    let json = AsJson::new(key, MapOrder::Sorted);
    serde_json::to_string(&json).unwrap_or_default()
}

/// Serialises MessagePack as the nearest thing that JSON has.
struct AsJson<'a> {
    value: &'a Packed,
    order: MapOrder,
}

#[derive(Clone, Copy)]
enum MapOrder {
    /// By key, so that a `HashMap` gives the same JSON after a reload.
    Sorted,
    /// As stored, for maps whose order is part of their value.
    Stored,
}

impl<'a> AsJson<'a> {
    fn new(value: &'a Packed, order: MapOrder) -> Self {
        Self { value, order }
    }
}

impl Serialize for AsJson<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let inner = |value| AsJson::new(value, self.order);
        match self.value {
            Packed::Nil => out.serialize_none(),
            Packed::Boolean(flag) => out.serialize_bool(*flag),
            Packed::Integer(number) => match number.as_u64() {
                Some(unsigned) => out.serialize_u64(unsigned),
                None => number.as_i64().serialize(out),
            },
            Packed::F32(number) if number.is_finite() => out.serialize_f32(*number),
            Packed::F64(number) if number.is_finite() => out.serialize_f64(*number),
            // JSON has no NaN or infinity, so these become the strings "NaN", "inf" and "-inf".
            Packed::F32(number) => out.collect_str(number),
            Packed::F64(number) => out.collect_str(number),
            Packed::String(text) => text.as_str().serialize(out),
            Packed::Binary(bytes) | Packed::Ext(_, bytes) => out.collect_seq(bytes),
            Packed::Array(items) => out.collect_seq(items.iter().map(inner)),
            Packed::Map(entries) => match self.order {
                MapOrder::Sorted => {
                    // `by_key` also turns each key into a string.
                    let sorted = by_key(entries).into_iter();
                    out.collect_map(sorted.map(|(key, value)| (key, inner(value))))
                }
                MapOrder::Stored => {
                    let stored = entries.iter();
                    out.collect_map(stored.map(|(key, value)| (key_text(key), inner(value))))
                }
            },
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A map that holds an array that holds a map. Neither map is sorted.
    fn unsorted_maps() -> Tree {
        let inner = Packed::Map(vec![(9.into(), true.into()), (1.into(), false.into())]);
        Tree(Packed::Map(vec![
            ("zoe".into(), Packed::Array(vec![inner])),
            ("ann".into(), Packed::Nil),
        ]))
    }

    #[test]
    fn json_in_order_keeps_the_order_of_every_map() {
        let json = unsorted_maps().json_in_order();
        assert_eq!(json, r#"{"zoe":[{"9":true,"1":false}],"ann":null}"#);
    }

    #[test]
    fn serialising_sorts_every_map() {
        let json = serde_json::to_string(&unsorted_maps()).unwrap();
        assert_eq!(json, r#"{"ann":null,"zoe":[{"1":false,"9":true}]}"#);
    }
}
