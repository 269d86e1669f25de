//! Puts a `HashMap`'s keys in an order that is the same in every run, so that equal maps have equal
//! images. Keys need not be `Ord`, so each key is *spelt*: turned into a string of bytes, which is its
//! *spelling*. The keys are then sorted by their spellings.

use std::collections::BTreeMap;

use image_format::MAX_NESTING;

use crate::live::variant::read_unsigned;
use crate::live::view::{Contents, Fields, Row, Table, Value, View};

/// A map's order is remembered if it has at least this many entries. Sorting a smaller map is about
/// as quick as looking up its last order.
const WORTH_REMEMBERING: usize = 16;

/// In a spelling, this comes before each item of a container.
const NEXT_ITEM: u8 = 1;

/// This ends a spelling whose length can vary. It is the lowest byte, so "ab" sorts before "abc".
const END: u8 = 0;

/// The sign of a signed integer, within its most significant byte.
const SIGN_BIT: u8 = 0x80;

/// The last order of each large map. Most frames change no keys, and so need no sorting.
#[derive(Default)]
pub struct Orders {
    /// Each order is kept under the offset of its map's slot in the image.
    by_slot: BTreeMap<usize, Order>,
}

#[derive(Default)]
struct Order {
    /// The keys' spellings, one after the other, in the order in which the map listed them.
    spellings: Vec<u8>,
    /// For each key, from the least to the greatest, the index at which the map listed it.
    sorted: Vec<usize>,
}

/// A key is nested more deeply than the state may be.
pub struct TooDeep;

impl Orders {
    /// Sorts the entries of a map or a set. `slot` is where the map or the set is in the image. It is used
    /// only to look up the order that the entries had last time.
    pub fn sort(&mut self, table: &mut Table, slot: usize) -> Result<(), TooDeep> {
        let mut spellings = Vec::new();
        // For each key, the range of `spellings` that has its spelling.
        let mut spans = Vec::with_capacity(table.len());
        for (key, _) in table.entries() {
            let start = spellings.len();
            let depth = 0;
            spell(key, &mut spellings, depth)?;
            spans.push(start..spellings.len());
        }
        // A small map gets a blank order, which is sorted below and then thrown away.
        let order = if table.len() < WORTH_REMEMBERING {
            &mut Order::default()
        } else {
            self.by_slot.entry(slot).or_default()
        };
        let is_up_to_date = order.spellings == spellings && order.sorted.len() == table.len();
        if !is_up_to_date {
            let spelling = |&index: &usize| &spellings[spans[index].clone()];
            order.sorted = (0..table.len()).collect();
            order.sorted.sort_unstable_by_key(spelling);
            order.spellings = spellings;
        }
        table.reorder(&order.sorted);
        Ok(())
    }
}

/// Adds a value's spelling to `out`. Numbers and texts sort as people expect, and padding plays no part.
/// `depth` is how many containers there are around the value, within its key.
fn spell(value: Value, out: &mut Vec<u8>, depth: usize) -> Result<(), TooDeep> {
    match value.view() {
        // A scalar has a fixed length, and a struct is only its fields. So neither needs an `END`.
        View::Scalar => {
            spell_scalar(value, out);
            return Ok(());
        }
        View::Struct(fields) => return spell_fields(fields, out, depth),
        View::Enum(_, fields) => {
            let tag = &value.memory()[..value.shape().kind.tag_size()];
            // With the most significant byte first, tags sort as numbers do.
            out.extend(read_unsigned(tag).to_be_bytes());
            spell_fields(fields, out, depth)?;
        }
        // Only the compiler knows this type's layout, so there is no tag to read. The variant's position
        // is spelt instead.
        View::Opaque(opaque) => {
            let mut spelt = Ok(());
            opaque.open(|variant, fields| {
                let position = variant.discriminant as usize;
                out.extend(position.to_be_bytes());
                spelt = spell_fields(fields, out, depth);
            });
            spelt?;
        }
        View::Array(items) => spell_items(items, out, depth)?,
        // Adding 1 puts every byte above `END`. It cannot overflow, since no byte of UTF-8 is 255.
        View::String(text) => out.extend(text.bytes().map(|byte| byte + 1)),
        View::Container(_) if depth >= MAX_NESTING => return Err(TooDeep),
        View::Container(container) => spell_contents(container.contents(), out, depth + 1)?,
        View::Serde(serde) => {
            // A value that cannot be encoded is refused later, when it is written.
            let _ = serde.encode(out);
        }
    }
    out.push(END);
    Ok(())
}

fn spell_scalar(scalar: Value, out: &mut Vec<u8>) {
    let start = out.len();
    // The most significant byte goes first.
    out.extend(scalar.memory().iter().rev());
    // Among scalars, only the signed integers have names that start with `i`.
    let is_signed = scalar.shape().name.starts_with('i');
    if is_signed {
        // With the sign bit flipped, negative numbers come first.
        out[start] ^= SIGN_BIT;
    }
}

fn spell_fields(fields: Fields, out: &mut Vec<u8>, depth: usize) -> Result<(), TooDeep> {
    for (_, value) in fields.iter() {
        spell(value, out, depth)?;
    }
    Ok(())
}

fn spell_items(items: Row, out: &mut Vec<u8>, depth: usize) -> Result<(), TooDeep> {
    for item in items.values() {
        out.push(NEXT_ITEM);
        spell(item, out, depth)?;
    }
    Ok(())
}

fn spell_contents(contents: Contents, out: &mut Vec<u8>, depth: usize) -> Result<(), TooDeep> {
    match contents {
        Contents::Box(item) => spell(item, out, depth)?,
        Contents::List(list) => {
            // A `VecDeque` may have its items in two pieces.
            spell_items(list.front, out, depth)?;
            spell_items(list.back, out, depth)?;
        }
        Contents::Table(table) => {
            for (key, value) in table.entries() {
                out.push(NEXT_ITEM);
                spell(key, out, depth)?;
                spell(value, out, depth)?;
            }
        }
        // A pool is not `Hash`, so it plays no part in telling keys apart.
        Contents::Pool(_) => {}
    }
    Ok(())
}
