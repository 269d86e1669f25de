//! Puts a `HashMap`'s keys in an order that is the same on every run, so that equal maps have
//! equal images. Keys need not be `Ord`, so each is spelt out as bytes, and those are compared.

use std::collections::BTreeMap;
use std::slice;

use super::image::COUNT;
use super::shape::{Pair, read_unsigned};
use super::{Heap, Kind, MAX_NESTING, Shape, Variant};

/// A smaller map is sorted about as quickly as its last order is looked up.
const WORTH_REMEMBERING: usize = 16;

/// The last order of each large map, by its slot. Most frames change no keys.
#[derive(Default)]
pub struct Orders(BTreeMap<usize, Order>);

#[derive(Default)]
struct Order {
    /// The keys as the map gave them, one after the other.
    spelt: Vec<u8>,
    sorted: Vec<usize>,
}

impl Orders {
    /// `None` if a key is nested too deeply.
    ///
    /// # Safety
    ///
    /// Each pair must start with the address of a valid value of the shape `key`.
    pub unsafe fn sort(&mut self, slot: usize, key: &Shape, pairs: &mut Vec<Pair>) -> Option<()> {
        let (mut spelt, mut ends) = (Vec::new(), vec![0]);
        for pair in pairs.iter() {
            // SAFETY: the caller's promise.
            unsafe { spell(key, pair[0], &mut spelt, 0) }?;
            ends.push(spelt.len());
        }
        let order = match pairs.len() {
            0..WORTH_REMEMBERING => &mut Order::default(),
            _ => self.0.entry(slot).or_default(),
        };
        if order.spelt != spelt || order.sorted.len() != pairs.len() {
            order.sorted = (0..pairs.len()).collect();
            let spelling = |&index: &usize| &spelt[ends[index]..ends[index + 1]];
            order.sorted.sort_unstable_by_key(spelling);
            order.spelt = spelt;
        }
        *pairs = order.sorted.iter().map(|&index| pairs[index]).collect();
        Some(())
    }
}

/// Spells a value so that numbers and texts sort as people expect, and padding plays no part.
#[allow(unsafe_op_in_unsafe_fn)]
unsafe fn spell(shape: &Shape, at: *const u8, out: &mut Vec<u8>, depth: usize) -> Option<()> {
    // SAFETY: `at` is a valid value of the shape, and each address below is of a part that exists.
    let all = |out: &mut Vec<u8>, item: &Shape, first: *const u8, count: usize, depth| {
        (0..count).try_for_each(|index| {
            out.push(1);
            spell(item, first.add(index * item.size), out, depth)
        })
    };
    let deeper = Some(depth + 1).filter(|_| depth < MAX_NESTING);
    match shape.kind {
        Kind::Scalar => {
            let start = out.len();
            out.extend(slice::from_raw_parts(at, shape.size).iter().rev());
            out[start] ^= if shape.name.starts_with('i') { 0x80 } else { 0 };
            return Some(());
        }
        Kind::Struct { fields } => {
            let mut fields = fields.iter();
            return fields.try_for_each(|it| spell(it.shape, at.add(it.offset), out, depth));
        }
        Kind::Enum { tag_size, variants } => {
            out.extend(read_unsigned(at, tag_size).to_be_bytes());
            for field in Variant::find(variants, at, tag_size).fields {
                spell(field.shape, at.add(field.offset), out, depth)?;
            }
        }
        Kind::Opaque {
            variants, visit, ..
        } => {
            let mut spelt = Some(());
            visit(at, &mut |position, addresses| {
                out.extend(position.to_be_bytes());
                let mut fields = variants[position].fields.iter().zip(addresses);
                spelt = fields.try_for_each(|(field, &at)| spell(field.shape, at, out, depth));
            });
            spelt?;
        }
        Kind::Text { .. } | Kind::Heap(Heap::String) => {
            // No byte of UTF-8 is 255, so this leaves 0 free to mark the end.
            out.extend(text(shape, at)?.iter().map(|byte| byte + 1));
        }
        Kind::Heap(Heap::Box { item }) => {
            spell(item(), at.cast::<*const u8>().read(), out, deeper?)?;
        }
        Kind::Heap(Heap::List { item, slices, .. }) => {
            for (first, count) in slices(at) {
                all(out, item(), first, count, deeper?)?;
            }
        }
        Kind::Heap(Heap::Table {
            key, value, pairs, ..
        }) => {
            let mut listed = Vec::new();
            pairs(at, &mut listed);
            for pair in listed {
                all(out, key(), pair[0], 1, deeper?)?;
                value.map_or(Some(()), |it| spell(it(), pair[1], out, depth + 1))?;
            }
        }
        // A value that cannot be encoded is refused when it is written.
        Kind::Serde { codec, .. } => drop((codec.encode)(at, out)),
        // That leaves pools, which are not `Hash`.
        ref kind => {
            if let Some(it) = kind.sequence() {
                all(out, it.item, at.add(it.start), it.len(at), depth)?;
            }
        }
    }
    out.push(0);
    Some(())
}

/// A key as a path has it, if it is a text or a whole number.
///
/// # Safety
///
/// `at` must point to a valid value of that shape.
pub unsafe fn shown(key: &Shape, at: *const u8) -> String {
    let is_whole = matches!(key.kind, Kind::Scalar) && key.name.starts_with(['i', 'u']);
    // SAFETY: the caller's promise.
    match unsafe { text(key, at) } {
        Some(text) => format!("{:?}", String::from_utf8_lossy(text)),
        None if is_whole && key.size <= 8 => {
            // SAFETY: as above.
            let (number, spare) = (unsafe { read_unsigned(at, key.size) }, 64 - 8 * key.size);
            match key.name.starts_with('i') {
                true => ((number << spare).cast_signed() >> spare).to_string(),
                false => number.to_string(),
            }
        }
        None => "…".to_owned(),
    }
}

unsafe fn text<'a>(shape: &Shape, at: *const u8) -> Option<&'a [u8]> {
    // SAFETY: both callers pass a valid value of the shape.
    unsafe {
        match shape.kind {
            Kind::Heap(Heap::String) => Some((*at.cast::<String>()).as_bytes()),
            Kind::Text { .. } => {
                let len = read_unsigned(at, COUNT) as usize;
                Some(slice::from_raw_parts(at.add(COUNT), len))
            }
            _ => None,
        }
    }
}
