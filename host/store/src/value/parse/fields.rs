//! Sets a struct's fields, or an enum's variant, from JSON. In each method, `bytes` is the struct's or
//! the enum's own part of the image, and is changed in place.

use serde_json::value::RawValue;

use super::expect::{expect, expect_array_of};
use super::{Object, Origin, Parser, WriteResult};
use crate::PathError;
use crate::layout::{Enum, Field, Names};

impl Parser<'_> {
    pub(super) fn set_fields(
        &mut self,
        fields: &[Field],
        json: &RawValue,
        bytes: &mut [u8],
    ) -> WriteResult {
        // Serde writes a unit struct as `null` in JSON, and as an empty array in MessagePack.
        if fields.is_empty() && matches!(json.get(), "null" | "[]") {
            return Ok(());
        }
        // For a single unnamed field, as in `Score(u32)`, the JSON is the field's value itself, with no
        // array or object round it.
        if let [only] = fields
            && only.is_tuple_field_0()
        {
            return self.set_field(only, json, bytes);
        }
        for (name, json) in given_fields(fields, json)? {
            let Some(field) = self.find_named(fields, |it| &it.names, &name) else {
                // A stored serde value may have fields that the type no longer has.
                if self.origin == Origin::Serde {
                    self.has_lost_fields = true;
                    continue;
                }
                let known = fields.iter().map(|it| &it.names);
                return Err(unknown_name("field", &name, known));
            };
            let written = self.set_field(field, json, bytes);
            written.map_err(|error| error.in_field(&name))?;
        }
        Ok(())
    }

    /// Finds the field or the variant that the JSON calls `name`. A stored serde value may use a name from
    /// before a rename, which `#[live(was = "…")]` gives.
    fn find_named<'m, M>(
        &self,
        members: &'m [M],
        names_of: fn(&M) -> &Names,
        name: &String,
    ) -> Option<&'m M> {
        let current = members.iter().find(|it| names_of(it).name == *name);
        if current.is_some() || self.origin != Origin::Serde {
            return current;
        }
        members.iter().find(|it| names_of(it).was.contains(name))
    }

    fn set_field(&mut self, field: &Field, json: &RawValue, bytes: &mut [u8]) -> WriteResult {
        let place = &mut bytes[self.layout.span(field.ty, field.offset)];
        self.set(field.ty, json, place)
    }

    pub(super) fn set_variant(
        &mut self,
        kind: &Enum,
        json: &RawValue,
        bytes: &mut [u8],
    ) -> WriteResult {
        let GivenVariant { name, fields } = given_variant(json)?;
        let Some(variant) = self.find_named(&kind.variants, |it| &it.names, &name) else {
            let known = kind.variants.iter().map(|it| &it.names);
            return Err(unknown_name("variant", &name, known));
        };
        let is_current = kind.variant(bytes).is_some_and(|it| it.tag == variant.tag);
        // The fields get their starting values if the variant changes, or if the JSON gives only the
        // variant's name.
        if !is_current || fields.is_none() {
            bytes.fill(0);
            let heap = &mut self.heap;
            self.layout.write_variant(kind, variant, bytes, heap);
        }
        if let Some(json) = fields {
            let written = self.set_fields(&variant.fields, json, bytes);
            written.map_err(|error| error.in_field(&name))?;
        }
        Ok(())
    }
}

/// Splits `json` into the JSON for each field, by name. `json` may be an object, or an array of all the
/// fields in order. Unnamed fields must come as an array.
fn given_fields<'a>(fields: &[Field], json: &'a RawValue) -> Result<Object<'a>, PathError> {
    let expects_array = match fields.first() {
        Some(first) => first.is_tuple_field_0() || json.get().starts_with('['),
        None => false,
    };
    if !expects_array {
        return expect(json, "an object");
    }
    let names = fields.iter().map(|it| it.names.name.clone());
    let values = expect_array_of(fields.len(), json)?;
    Ok(names.zip(values).collect())
}

/// A variant from the JSON. There it is either a name alone, or an object of the form `{name: fields}`.
struct GivenVariant<'a> {
    name: String,
    fields: Option<&'a RawValue>,
}

fn given_variant(json: &RawValue) -> Result<GivenVariant<'_>, PathError> {
    let wanted = r#"a variant, such as "Title" or {"Playing":{…}}"#;
    if let Ok(object) = expect::<Object>(json, wanted)
        && object.len() == 1
        && let Some((name, fields)) = object.into_iter().next()
    {
        let fields = Some(fields);
        return Ok(GivenVariant { name, fields });
    }
    let name = expect(json, wanted)?;
    Ok(GivenVariant { name, fields: None })
}

/// The error for a name that is not among the `known` names. `what` is "field" or "variant".
fn unknown_name<'a>(what: &str, name: &str, known: impl Iterator<Item = &'a Names>) -> PathError {
    let known: Vec<_> = known.map(|it| it.name.as_str()).collect();
    if known.is_empty() {
        return PathError::new(format!("there is no {what} `{name}`; there are no {what}s"));
    }
    let known = known.join(", ");
    PathError::new(format!(
        "there is no {what} `{name}`; the {what}s are {known}"
    ))
}

#[cfg(test)]
mod tests {
    use crate::tree::Tree;
    use crate::value::parse::fresh_from_serde;
    use crate::{Layout, Value};

    /// An enum whose variant `Hero` was `Player`, and whose field `health` was `hp`.
    const RENAMED: &str = r#"{"types": [
        {"name": "u8", "size": 1, "kind": {"scalar": "u8"}},
        {"name": "Thing", "size": 2, "kind": {"enum": {"tag_size": 1, "variants": [
            {"name": "Hero", "was": ["Player"], "tag": 0, "fields": [
                {"name": "health", "was": ["hp"], "type": 0, "offset": 1}
            ]}
        ]}}}
    ]}"#;

    #[test]
    fn a_serde_value_follows_renames() {
        let layout = Layout::read(RENAMED, &[]).unwrap();
        let stored = rmp_serde::to_vec(&serde_json::json!({"Player": {"hp": 7}})).unwrap();
        let tree = Tree::decode(&stored).unwrap();
        let image = fresh_from_serde(&layout, layout.root(), &tree)
            .unwrap()
            .image;
        let value = Value::new(&layout, layout.root(), &image);
        assert_eq!(value.json(), r#"{"Hero":{"health":7}}"#);
    }

    #[test]
    fn a_unit_struct_is_read_as_message_pack_has_it() {
        #[derive(serde::Serialize)]
        struct Marker;
        let tree = Tree::decode(&rmp_serde::to_vec(&Marker).unwrap()).unwrap();
        let unit = r#"{"types": [{"name": "Marker", "size": 0, "kind": {"struct": []}}]}"#;
        let layout = Layout::read(unit, &[]).unwrap();
        assert!(fresh_from_serde(&layout, layout.root(), &tree).is_ok());
    }
}
