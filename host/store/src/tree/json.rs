//! A serde value as JSON.

use rmpv::Value as Packed;
use serde::{Serialize, Serializer};

use super::{Tree, by_key};

impl Serialize for Tree {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        AsJson(&self.0).serialize(out)
    }
}

/// A key as JSON has it: a string, whatever it was.
pub fn key_text(key: &Packed) -> String {
    match key.as_str() {
        Some(text) => text.to_owned(),
        None => serde_json::to_string(&AsJson(key)).unwrap_or_default(),
    }
}

/// Serialises MessagePack as the nearest thing that JSON has.
struct AsJson<'a>(&'a Packed);

impl Serialize for AsJson<'_> {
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
            // JSON has no such numbers, so they are the strings "NaN", "inf" and "-inf".
            Packed::F32(number) => out.collect_str(number),
            Packed::F64(number) => out.collect_str(number),
            Packed::String(text) => text.as_str().serialize(out),
            Packed::Binary(bytes) | Packed::Ext(_, bytes) => out.collect_seq(bytes),
            Packed::Array(items) => out.collect_seq(items.iter().map(AsJson)),
            // Sorted, so that a `HashMap` reads the same after a reload.
            Packed::Map(entries) => {
                let sorted = by_key(entries).into_iter();
                out.collect_map(sorted.map(|(key, value)| (key, AsJson(value))))
            }
        }
    }
}
