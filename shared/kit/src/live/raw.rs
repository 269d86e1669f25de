//! Crossing between typed values and their images.

use std::mem::MaybeUninit;

use super::image::{COUNT, Image};
use super::read::Reader;
use super::shape::read_unsigned;
use super::write::Writer;
use super::{Field, Kind, LiveValue, Shape, Variant};

/// Makes every byte behind `memory` readable. A typed write leaves padding, inactive variants and
/// spare slots uninitialised, and reading those is undefined. Rust has no official way to fix their
/// values, but the compiler must assume that this block wrote them.
#[inline]
pub fn freeze(memory: *mut u8) {
    // Stable Rust has no `asm!` there, but this is made of the same thing.
    #[cfg(target_arch = "wasm32")]
    std::hint::black_box(memory);
    #[cfg(not(target_arch = "wasm32"))]
    // SAFETY: the block is empty.
    unsafe {
        std::arch::asm!("/* {0} */", in(reg) memory, options(nostack, preserves_flags))
    };
}

/// Appends a value's image. Panics if it is past one of the state's limits.
#[track_caller]
pub fn append<T: LiveValue>(bytes: &mut Vec<u8>, value: &T) {
    match image_of(value, T::live_shape().name) {
        Ok(image) => bytes.extend_from_slice(image.bytes()),
        Err(problem) => panic!("{problem}"),
    }
}

/// A value's image, or why it has none, in words that call it `name`.
pub(crate) fn image_of<T: LiveValue>(value: &T, name: &str) -> Result<Image, String> {
    // SAFETY: the shape is the value's.
    unsafe { image_at(T::live_shape(), (&raw const *value).cast(), name) }
}

unsafe fn image_at(shape: &Shape, value: *const u8, name: &str) -> Result<Image, String> {
    let mut writer = Writer::default();
    // SAFETY: the only caller passes a value of this shape.
    let mut write = |writer: &mut Writer| unsafe { writer.write(shape, value, 0) };
    match writer.write_afresh(shape.image_size, &mut write) {
        Ok(()) => Ok(writer.image),
        Err(refusal) => Err(refusal.explain(name)),
    }
}

/// Makes a value of an image that the host wrote for `T`'s shape.
///
/// # Safety
///
/// Unless their number is plainly wrong for a `T`, the bytes must be a valid image of one.
pub unsafe fn read<T: LiveValue>(bytes: &[u8]) -> Option<T> {
    // SAFETY: the caller's promise.
    unsafe { decode(bytes) }.map(|it| it.value)
}

/// A value that has been made of an image.
pub(crate) struct Decoded<T> {
    pub value: T,
    /// A serde value is in there.
    pub has_serde: bool,
    /// The slot of each serde value that did not decode, and so has its default, with the reason.
    pub refused: Vec<(usize, String)>,
}

/// As [`read`], with what became of the serde values.
pub(crate) unsafe fn decode<T: LiveValue>(bytes: &[u8]) -> Option<Decoded<T>> {
    let shape = T::live_shape();
    if bytes.len() < shape.image_size || (shape.is_flat && bytes.len() > shape.size) {
        return None;
    }
    let mut value = MaybeUninit::<T>::uninit();
    let mut reader = Reader::new(bytes, shape.image_size);
    // SAFETY: the caller vouches for the bytes.
    unsafe {
        reader.read(shape, 0, value.as_mut_ptr().cast());
        Some(Decoded {
            value: value.assume_init(),
            has_serde: reader.has_met_serde,
            refused: reader.refused,
        })
    }
}

/// Rebuilds the index of every `Map` in a flat value. The host cannot, as only the game has the
/// keys' `Hash`.
///
/// # Safety
///
/// `at` must point to a valid, unborrowed value of that shape.
pub unsafe fn reindex_maps(shape: &Shape, at: *mut u8) {
    // SAFETY: the caller's promise.
    unsafe { reindex_row(shape, at, 1) }
}

/// The same for `count` neighbours.
pub(super) unsafe fn reindex_row(shape: &Shape, first: *mut u8, count: usize) {
    if !has_map(shape) {
        return;
    }
    // SAFETY: each offset is the shape's own, and only items that exist are visited.
    unsafe {
        for at in (0..count).map(|index| first.add(index * shape.size)) {
            let fields = match shape.kind {
                Kind::Struct { fields } => fields,
                Kind::Enum { tag_size, variants } => Variant::find(variants, at, tag_size).fields,
                _ => &[],
            };
            for field in fields {
                reindex_maps(field.shape, at.add(field.offset));
            }
            if let Some(it) = shape.kind.sequence() {
                reindex_row(it.item, at.add(it.start), it.len(at));
            }
            match shape.kind {
                Kind::Map { reindex, .. } => reindex(at),
                Kind::Pool {
                    item,
                    capacity,
                    start,
                    stride,
                    item_offset,
                } => {
                    let slots = (0..capacity).map(|slot| at.add(start + slot * stride));
                    for slot in slots.filter(|&slot| read_unsigned(slot, COUNT) != 0) {
                        reindex_maps(item, slot.add(item_offset));
                    }
                }
                _ => {}
            }
        }
    }
}

fn has_map(shape: &Shape) -> bool {
    let in_fields = |fields: &[Field]| fields.iter().any(|field| has_map(field.shape));
    match shape.kind {
        Kind::Map { .. } => true,
        Kind::Struct { fields } => in_fields(fields),
        Kind::Enum { variants, .. } => variants.iter().any(|it| in_fields(it.fields)),
        Kind::Pool { item, .. } => has_map(item),
        ref kind => kind.sequence().is_some_and(|it| has_map(it.item)),
    }
}
