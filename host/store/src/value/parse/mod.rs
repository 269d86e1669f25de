//! Turns JSON into values. Fields that the JSON leaves out stay as they are, and new items and
//! variants start from their defaults. A struct may also be given as an array, and a map as an
//! object, as serde allows.

mod containers;
mod entries;
mod expect;
mod fields;
mod scalar;

use std::collections::BTreeMap;

use image_format::{COUNT_SIZE, LEN_OFFSET, MAX_STATE_SIZE, MIB, read_count};
use serde_json::value::RawValue;

use expect::expect;
pub use expect::{not_json, read_json};

use super::valid;
use crate::heap::Heap;
use crate::layout::{Kind, TypeId, write_count};
use crate::path::Segment;
use crate::tree::{self, ByKey, NumberGuess, Tree};
use crate::{Layout, MAX_LEVELS, PathError};

/// The outcome of writing JSON into a value.
pub(crate) type WriteResult = Result<(), PathError>;

/// A JSON object whose values have not been read yet.
type Object<'a> = BTreeMap<String, &'a RawValue>;

/// Where JSON has come from.
#[derive(Clone, Copy, PartialEq)]
enum Origin {
    /// Typed in by a person, or sent by a script.
    Command,
    /// A stored serde value, which may have fields that the type lacks.
    Serde,
}

/// The image of a type's starting value, changed as the JSON says.
pub fn fresh(layout: &Layout, ty: TypeId, json: &str) -> Result<Vec<u8>, PathError> {
    let mut parser = Parser::new(layout, &[]);
    let root = parser.fresh_root(ty, json)?;
    parser.into_image(ty, root)
}

/// A serde value that has been read as an ordinary type.
pub struct FromSerde {
    pub image: Vec<u8>,
    /// Whether the value had fields that the type lacks. Those are left out.
    pub has_lost_fields: bool,
}

/// Like [`fresh`], but the changes come from a stored serde value.
pub fn fresh_from_serde(layout: &Layout, ty: TypeId, tree: &Tree) -> Result<FromSerde, PathError> {
    let mut parser = Parser::new(layout, &[]);
    parser.origin = Origin::Serde;
    if layout.has_serde(ty) {
        parser.original_parts = tree.parts_by_json();
    }
    let root = parser.fresh_root(ty, &tree.json_in_order())?;
    Ok(FromSerde {
        has_lost_fields: parser.has_lost_fields,
        image: parser.into_image(ty, root)?,
    })
}

/// Writes JSON into valid values, in place. A `Vec` or the like gets a new block, and its old block is
/// left as it is. After an error, the value may be half written, so its bytes must not be used.
pub(crate) struct Parser<'a> {
    layout: &'a Layout,
    /// Where the new blocks go.
    pub heap: Heap<'a>,
    /// Whether a string such as `"1"` or `"NaN"` means a number, when it is written into a serde value.
    pub guess: NumberGuess,
    /// Whether the parser has changed a serde value, so that `guess` may have mattered.
    pub has_met_serde: bool,
    origin: Origin,
    /// Each part of the serde value that the JSON was made from, by that part's JSON. A part that goes
    /// into a serde field is copied from here, since JSON does not tell the key `7` from the key `"7"`.
    original_parts: ByKey<'a>,
    /// Whether the JSON of a serde value has had a field that the type lacks.
    has_lost_fields: bool,
    /// How deeply the value that is being set is nested.
    levels: usize,
}

impl<'a> Parser<'a> {
    /// A parser for values whose slots lead into `heap`.
    pub fn new(layout: &'a Layout, heap: &'a [u8]) -> Self {
        Self {
            layout,
            heap: Heap::extending(heap),
            guess: NumberGuess::default(),
            has_met_serde: false,
            origin: Origin::Command,
            original_parts: ByKey::new(),
            has_lost_fields: false,
            levels: 0,
        }
    }

    /// Returns the own bytes of a starting value that is changed as the JSON says.
    fn fresh_root(&mut self, ty: TypeId, json: &str) -> Result<Vec<u8>, PathError> {
        let mut root = vec![0; self.layout[ty].size];
        self.layout.write_fresh(ty, &mut root, &mut self.heap);
        let json = read_json(json)?;
        self.set(ty, json, &mut root)?;
        Ok(root)
    }

    /// Joins a value's own bytes and the heap into a checked image.
    fn into_image(self, ty: TypeId, root: Vec<u8>) -> Result<Vec<u8>, PathError> {
        let image = self.heap.into_image(root);
        valid::check_all(self.layout, ty, &image)?;
        Ok(image)
    }

    /// Changes a value as the JSON says. `bytes` is the value's own bytes, or its slot if it has one.
    pub fn set(&mut self, ty: TypeId, json: &RawValue, bytes: &mut [u8]) -> WriteResult {
        self.check_not_overfull()?;
        if self.levels >= MAX_LEVELS {
            return Err(valid::too_deep());
        }
        self.levels += 1;
        let written = match &self.layout[ty].kind {
            Kind::Scalar(kind) => scalar::write(*kind, json, bytes),
            Kind::Struct(fields) => self.set_fields(fields, json, bytes),
            Kind::Enum(kind) => self.set_variant(kind, json, bytes),
            Kind::Text { capacity } => self.set_text(ty, *capacity, json, bytes),
            // The empty path leads to the whole serde value.
            Kind::Serde {} => self.set_in_serde(&[], json, bytes),
            _ => self.set_container(ty, json, bytes),
        };
        self.levels -= 1;
        written?;
        self.check_not_overfull()
    }

    /// Sets one part of the serde value whose slot is `slot`. `part` is a path inside that value.
    pub fn set_in_serde(
        &mut self,
        part: &[Segment],
        json: &RawValue,
        slot: &mut [u8],
    ) -> WriteResult {
        // The block holds a length, and then that many bytes of MessagePack.
        let block = self.heap.block(slot);
        let len = read_count(block, LEN_OFFSET);
        let old = &block[COUNT_SIZE..][..len];
        // An empty value stands for the default, and is shown as `null`. So that same `null` leaves it be.
        let is_whole = part.is_empty();
        if self.origin == Origin::Command && is_whole && old.is_empty() && json.get() == "null" {
            self.has_met_serde = true;
            return Ok(());
        }
        let encoded = match self.original_parts.get(json.get()) {
            Some(original) => tree::encode(original),
            None => Tree::decode(old)?.edited(part, json.get(), self.guess)?,
        };
        self.heap.add_with_length(slot, &encoded);
        self.has_met_serde = true;
        self.check_not_overfull()
    }

    fn set_text(
        &mut self,
        ty: TypeId,
        capacity: usize,
        json: &RawValue,
        bytes: &mut [u8],
    ) -> WriteResult {
        let text: String = expect(json, "a string")?;
        check_capacity(text.len(), capacity, "bytes")?;
        if self.layout[ty].on_heap {
            self.heap.add_with_length(bytes, text.as_bytes());
        } else {
            // A text of a fixed capacity has its length and its content in its own bytes.
            bytes[COUNT_SIZE..][..text.len()].copy_from_slice(text.as_bytes());
            write_count(bytes, LEN_OFFSET, text.len());
        }
        Ok(())
    }

    /// Fails if the heap has refused a block that would have taken the state past its size limit.
    fn check_not_overfull(&mut self) -> WriteResult {
        // An overfull heap has no room even for an empty block.
        self.check_room_for(0)
    }

    fn check_room_for(&mut self, block_size: usize) -> WriteResult {
        if self.heap.check_room(block_size) {
            return Ok(());
        }
        Err(PathError::new(format!(
            "that would take the state past its limit of {} MiB",
            MAX_STATE_SIZE / MIB
        )))
    }
}

/// Fails if `len` is more than `capacity`. `unit` is the error's word for what they count,
/// such as "bytes".
fn check_capacity(len: usize, capacity: usize, unit: &str) -> WriteResult {
    if len > capacity {
        return Err(PathError::new(format!(
            "that needs {len} {unit}, and there is room for {capacity}"
        )));
    }
    Ok(())
}
