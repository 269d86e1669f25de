//! JSON into values. Fields that the JSON leaves out stay as they are, and new items and variants
//! start from their defaults. Serde's own spellings of structs and maps are understood too.

mod containers;
mod scalar;

use std::collections::BTreeMap;

use serde::Deserialize;
use serde_json::value::RawValue;

use super::valid;
use crate::heap::Heap;
use crate::layout::{COUNT, Enum, Field, Kind, TypeId, read_count, write_count};
use crate::path::Segment;
use crate::tree::{AsNumbers, Tree};
use crate::{Layout, MAX_LEVELS, MAX_SIZE, PathError};

pub(crate) type Written = Result<(), PathError>;
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// The image of a type's starting value, changed as the JSON says.
pub fn fresh(layout: &Layout, ty: TypeId, json: &str) -> Result<Vec<u8>, PathError> {
    Parser::new(layout, &[]).fresh_image(ty, json)
}

/// The same for JSON from a serde value, which may have fields that the type lacks.
pub fn fresh_from_serde(layout: &Layout, ty: TypeId, json: &str) -> Result<Vec<u8>, PathError> {
    let mut parser = Parser::new(layout, &[]);
    parser.skips_unknown_fields = true;
    parser.fresh_image(ty, json)
}

pub fn read_json(json: &str) -> Result<&RawValue, PathError> {
    serde_json::from_str(json).map_err(not_json)
}

pub fn not_json(error: serde_json::Error) -> PathError {
    PathError::new(format!(
        "the value is not JSON ({error}); text needs double quotes"
    ))
}

/// Changes valid values in place, and gives new blocks to those on the heap. After an error, the
/// bytes are of no use.
pub(crate) struct Parser<'a> {
    layout: &'a Layout,
    pub heap: Heap<'a>,
    /// How to read what is ambiguous in a serde value.
    pub guess: AsNumbers,
    pub has_met_serde: bool,
    skips_unknown_fields: bool,
    levels: usize,
}

impl<'a> Parser<'a> {
    /// For values whose slots lead into `heap`.
    pub fn new(layout: &'a Layout, heap: &'a [u8]) -> Self {
        Self {
            layout,
            heap: Heap::after(heap),
            guess: AsNumbers::default(),
            has_met_serde: false,
            skips_unknown_fields: false,
            levels: 0,
        }
    }

    fn fresh_image(mut self, ty: TypeId, json: &str) -> Result<Vec<u8>, PathError> {
        let mut root = vec![0; self.layout[ty].size];
        self.layout.write_fresh(ty, &mut root, &mut self.heap);
        self.value(ty, read_json(json)?, &mut root)?;
        let image = self.heap.behind(root);
        valid::check_all(self.layout, ty, &image).map(|()| image)
    }

    pub fn value(&mut self, ty: TypeId, json: &RawValue, bytes: &mut [u8]) -> Written {
        self.check_room(0)?;
        if self.levels >= MAX_LEVELS {
            return Err(valid::too_deep());
        }
        self.levels += 1;
        let written = match &self.layout[ty].kind {
            Kind::Scalar(kind) => scalar::write(*kind, json, bytes),
            Kind::Struct(fields) => self.fields(fields, json, bytes),
            Kind::Enum(kind) => self.variant(kind, json, bytes),
            Kind::Text { capacity } => self.text(ty, *capacity, json, bytes),
            Kind::Serde {} => self.serde(&[], json, bytes),
            _ => self.container(ty, json, bytes),
        };
        self.levels -= 1;
        written.and_then(|()| self.check_room(0))
    }

    /// Sets a part of the serde value that has this slot.
    pub fn serde(&mut self, part: &[Segment], json: &RawValue, slot: &mut [u8]) -> Written {
        let block = self.heap.block(slot);
        let tree = Tree::decode(&block[COUNT..][..read_count(block, 0)])?;
        let encoded = tree.edited(part, json.get(), self.guess)?;
        self.heap.add_bytes(slot, &encoded);
        self.has_met_serde = true;
        self.check_room(0)
    }

    fn text(&mut self, ty: TypeId, capacity: usize, json: &RawValue, bytes: &mut [u8]) -> Written {
        let text: String = expect(json, "a string")?;
        fits(text.len(), capacity, "bytes")?;
        if self.layout[ty].on_heap {
            self.heap.add_bytes(bytes, text.as_bytes());
        } else {
            bytes[COUNT..][..text.len()].copy_from_slice(text.as_bytes());
            write_count(bytes, 0, text.len());
        }
        Ok(())
    }

    fn fields(&mut self, fields: &[Field], json: &RawValue, bytes: &mut [u8]) -> Written {
        let names = fields.iter().map(|it| &it.names.name);
        let given: Object = match fields {
            [] if json.get() == "null" => return Ok(()),
            [only] if only.names.name == "0" => return self.field(only, json, bytes),
            [first, ..] if first.names.name == "0" || json.get().starts_with('[') => names
                .clone()
                .cloned()
                .zip(exactly(fields.len(), json)?)
                .collect(),
            _ => expect(json, "an object")?,
        };
        for (name, json) in given {
            let field = match position(names.clone(), &name, "field") {
                Err(_) if self.skips_unknown_fields => continue,
                position => &fields[position?],
            };
            let written = self.field(field, json, bytes);
            written.map_err(|error| error.in_field(&name))?;
        }
        Ok(())
    }

    fn field(&mut self, field: &Field, json: &RawValue, bytes: &mut [u8]) -> Written {
        let place = &mut bytes[self.layout.span(field.ty, field.offset)];
        self.value(field.ty, json, place)
    }

    fn variant(&mut self, kind: &Enum, json: &RawValue, bytes: &mut [u8]) -> Written {
        let wanted = r#"a variant, such as "Title" or {"Playing":{…}}"#;
        let object = expect::<Object>(json, wanted)
            .ok()
            .filter(|it| it.len() == 1);
        let (name, data) = match object.and_then(|mut it| it.pop_first()) {
            Some((name, data)) => (name, Some(data)),
            None => (expect(json, wanted)?, None),
        };
        let names = kind.variants.iter().map(|it| &it.names.name);
        let variant = &kind.variants[position(names, &name, "variant")?];
        if data.is_none() || kind.variant(bytes).is_none_or(|now| now.tag != variant.tag) {
            bytes.fill(0);
            self.layout
                .write_variant(kind, variant, bytes, &mut self.heap);
        }
        let written = data.map_or(Ok(()), |json| self.fields(&variant.fields, json, bytes));
        written.map_err(|error| error.in_field(&name))
    }

    fn check_room(&mut self, size: usize) -> Written {
        match self.heap.has_room(size) {
            true => Ok(()),
            false => Err(PathError::new(format!(
                "that would take the state past its limit of {} MiB",
                MAX_SIZE >> 20
            ))),
        }
    }
}

fn exactly(len: usize, json: &RawValue) -> Result<Vec<&RawValue>, PathError> {
    let wanted = format!("an array of {len}");
    let given: Vec<_> = expect(json, &wanted)?;
    (given.len() == len)
        .then_some(given)
        .ok_or_else(|| unexpected(json, &wanted))
}

fn fits(len: usize, capacity: usize, unit: &str) -> Written {
    match len <= capacity {
        true => Ok(()),
        false => Err(PathError::new(format!(
            "that needs {len} {unit}, and there is room for {capacity}"
        ))),
    }
}

fn position<'a>(
    names: impl Iterator<Item = &'a String> + Clone,
    name: &str,
    what: &str,
) -> Result<usize, PathError> {
    names.clone().position(|it| it == name).ok_or_else(|| {
        let names = names.map(String::as_str).collect::<Vec<_>>().join(", ");
        PathError::new(format!(
            "there is no {what} `{name}`; the {what}s are {names}"
        ))
    })
}

fn expect<'a, T: Deserialize<'a>>(json: &'a RawValue, wanted: &str) -> Result<T, PathError> {
    serde_json::from_str(json.get()).map_err(|_| unexpected(json, wanted))
}

fn unexpected(json: &RawValue, wanted: &str) -> PathError {
    PathError::new(format!("expected {wanted}, not {}", brief(json.get())))
}

fn brief(json: &str) -> String {
    match json.split_at(json.floor_char_boundary(48)) {
        (all, "") => all.to_owned(),
        (start, _) => format!("{start}…"),
    }
}
