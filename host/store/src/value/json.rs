//! Writes a [`Value`] as JSON, in the form that the `get` command prints.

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
        match &self.type_info().kind {
            Kind::Scalar(scalar) => serialize_scalar(*scalar, self.bytes(), out),
            Kind::Text { .. } => self.text().serialize(out),
            Kind::Struct(_) | Kind::Enum(_) => match self.variant() {
                Some(variant) if variant.fields.is_empty() => variant.names.name.serialize(out),
                // A variant with fields is an object with one key, as in `{"Playing":{…}}`.
                Some(variant) => out.collect_map([(&variant.names.name, FieldsOf(*self))]),
                // Only a struct has no variant.
                None => FieldsOf(*self).serialize(out),
            },
            Kind::Serde {} => {
                let encoded = self.encoded().unwrap_or_default();
                match Tree::decode(encoded) {
                    Ok(tree) => tree.serialize(out),
                    // The error's message stands in for this value, so that the rest still prints.
                    Err(error) => out.collect_str(&error),
                }
            }
            // An `Option` is written as its item, or as null. A `Value` is never a `Box`, which is listed
            // only to complete the match.
            Kind::Maybe(_) | Kind::Box(_) => self.item(0).serialize(out),
            // A pool may have gaps, so it is an object with the items' indices as its keys.
            Kind::Pool(_) => out.collect_map(self.items()),
            Kind::Array(_) | Kind::List(_) | Kind::Map(_) | Kind::Set(_) => {
                out.collect_seq(self.items().map(|(_, item)| item))
            }
        }
    }
}

fn serialize_scalar<S: Serializer>(kind: Scalar, bytes: &[u8], out: S) -> Result<S::Ok, S::Error> {
    match kind.read(bytes) {
        Number::Unsigned(number) if kind == Scalar::Bool => out.serialize_bool(number == 1),
        Number::Unsigned(code) if kind == Scalar::Char => {
            out.serialize_char(char::from_u32(code as u32).unwrap_or_default())
        }
        Number::Unsigned(number) => out.serialize_u128(number),
        Number::Signed(number) => out.serialize_i128(number),
        // JSON has no NaN or infinity, so these become the strings "NaN", "inf" and "-inf".
        Number::Float(number) if !number.is_finite() => out.collect_str(&number),
        Number::Float(number) if kind == Scalar::F32 => out.serialize_f32(number as f32),
        Number::Float(number) => out.serialize_f64(number),
    }
}

/// Serialises a value's fields as serde does. Named fields are an object, and unnamed ones are an
/// array. A single unnamed field is written alone.
struct FieldsOf<'a>(Value<'a>);

impl Serialize for FieldsOf<'_> {
    fn serialize<S: Serializer>(&self, out: S) -> Result<S::Ok, S::Error> {
        let Self(owner) = self;
        let fields = owner.fields();
        if let Some((first, first_value)) = fields.clone().next()
            && first.is_tuple_field_0()
        {
            if fields.len() == 1 {
                return first_value.serialize(out);
            }
            return out.collect_seq(fields.map(|(_, value)| value));
        }
        out.collect_map(fields.map(|(field, value)| (&field.names.name, value)))
    }
}
