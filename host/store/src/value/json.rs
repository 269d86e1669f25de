//! Values as JSON.

use serde::{Serialize, Serializer};

use super::Value;
use crate::layout::{Kind, Number, Scalar};
use crate::tree::Tree;

impl Value<'_> {
    /// The value as JSON text.
    pub fn json(self) -> String {
        serde_json::to_string(&self).expect("every key is a string or an index")
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        match &self.described().kind {
            Kind::Scalar(scalar) => match (scalar, scalar.read(self.bytes())) {
                (Scalar::Bool, _) => out.serialize_bool(self.bytes()[0] == 1),
                (Scalar::Char, Number::Unsigned(code)) => {
                    out.serialize_char(char::from_u32(code as u32).unwrap_or_default())
                }
                (_, Number::Unsigned(number)) => out.serialize_u128(number),
                (_, Number::Signed(number)) => out.serialize_i128(number),
                // JSON has no such numbers, so they are the strings "NaN", "inf" and "-inf".
                (_, Number::Float(number)) if !number.is_finite() => out.collect_str(&number),
                (Scalar::F32, Number::Float(number)) => out.serialize_f32(number as f32),
                (_, Number::Float(number)) => out.serialize_f64(number),
            },
            Kind::Text { .. } => self.text().serialize(out),
            Kind::Struct(_) | Kind::Enum(_) => match self.variant() {
                Some(variant) if variant.fields.is_empty() => variant.names.name.serialize(out),
                Some(variant) => out.collect_map([(&variant.names.name, Fields(*self))]),
                None => Fields(*self).serialize(out),
            },
            Kind::Serde {} => match Tree::decode(self.encoded().unwrap_or_default()) {
                Ok(tree) => tree.serialize(out),
                Err(error) => out.collect_str(&error),
            },
            Kind::Maybe(_) | Kind::Box(_) => self.item(0).serialize(out),
            Kind::Pool(_) => out.collect_map(self.items()),
            Kind::Array(_) | Kind::List(_) | Kind::Map(_) | Kind::Set(_) => {
                out.collect_seq(self.items().map(|(_, item)| item))
            }
        }
    }
}

/// As in serde: named fields are an object, unnamed ones an array, and a single unnamed one itself.
struct Fields<'a>(Value<'a>);

impl Serialize for Fields<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let fields = self.0.fields();
        match fields.clone().next().filter(|(it, _)| it.names.name == "0") {
            Some((_, only)) if fields.len() == 1 => only.serialize(out),
            Some(_) => out.collect_seq(fields.map(|(_, value)| value)),
            None => out.collect_map(fields.map(|(it, value)| (&it.names.name, value))),
        }
    }
}
