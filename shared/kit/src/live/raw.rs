//! Crossing between typed values and their bytes.

use std::mem::MaybeUninit;

use super::{Field, Kind, Live, Shape};

/// Makes every byte behind `memory` readable. A typed write leaves padding, inactive variants and
/// spare slots uninitialised, and reading those is undefined. Rust has no official way to fix their
/// values, but the compiler must assume that this block wrote them.
#[inline]
pub fn freeze(memory: *mut u8) {
    // SAFETY: the block is empty.
    unsafe { std::arch::asm!("/* {0} */", in(reg) memory, options(nostack, preserves_flags)) };
}

/// Appends a value's bytes.
pub fn append<T: Live>(bytes: &mut Vec<u8>, value: &T) {
    let start = bytes.len();
    bytes.resize(start + size_of::<T>(), 0);
    let place = bytes[start..].as_mut_ptr();
    // SAFETY: `place` has room for a `T`, and is frozen before it is read as bytes again.
    unsafe { place.copy_from_nonoverlapping((&raw const *value).cast(), size_of::<T>()) };
    freeze(place);
}

/// Makes a value of bytes that the host wrote for `T`'s shape.
///
/// # Safety
///
/// If there are as many bytes as a `T` has, they must be a valid `T`.
pub unsafe fn read<T: Live>(bytes: &[u8]) -> Option<T> {
    if bytes.len() != size_of::<T>() {
        return None;
    }
    let mut value = MaybeUninit::<T>::uninit();
    let place = value.as_mut_ptr().cast::<u8>();
    // SAFETY: the sizes match, and the caller vouches for the bytes.
    unsafe {
        place.copy_from_nonoverlapping(bytes.as_ptr(), bytes.len());
        reindex_maps(T::SHAPE, place);
        Some(value.assume_init())
    }
}

/// Rebuilds the index of every `Map` in a value. The host cannot, as only the game has the keys'
/// `Hash`, so this follows each write by the host.
///
/// # Safety
///
/// `at` must point to a valid, unborrowed value of that shape.
pub unsafe fn reindex_maps(shape: &Shape, at: *mut u8) {
    if !has_map(shape) {
        return;
    }
    // SAFETY: each offset is the shape's own, and only items that exist are visited.
    unsafe {
        let length = |at: *mut u8| at.cast::<u32>().read_unaligned() as usize;
        let fields = |fields: &[Field]| {
            for field in fields {
                reindex_maps(field.shape, at.add(field.offset));
            }
        };
        let items = |item: &Shape, start: usize, count: usize| {
            for index in 0..count {
                reindex_maps(item, at.add(start + index * item.size));
            }
        };
        match shape.kind {
            Kind::Scalar | Kind::Text { .. } => {}
            Kind::Struct { fields: all } => fields(all),
            Kind::Enum { tag_size, variants } => {
                let mut tag = [0; 8];
                at.copy_to_nonoverlapping(tag.as_mut_ptr(), tag_size);
                let tag = u64::from_le_bytes(tag);
                if let Some(variant) = variants.iter().find(|it| it.tag(tag_size) == tag) {
                    fields(variant.fields);
                }
            }
            Kind::Array { item, len } => items(item, 0, len),
            Kind::List { item, start, .. } => items(item, start, length(at)),
            Kind::Maybe { item, start } => items(item, start, usize::from(at.read())),
            Kind::Map {
                entry,
                start,
                reindex,
                ..
            } => {
                items(entry, start, length(at));
                reindex(at);
            }
            Kind::Pool {
                item,
                capacity,
                start,
                stride,
                item_offset,
            } => {
                let slots = (0..capacity).map(|slot| at.add(start + slot * stride));
                for slot in slots.filter(|&slot| length(slot) != 0) {
                    reindex_maps(item, slot.add(item_offset));
                }
            }
        }
    }
}

fn has_map(shape: &Shape) -> bool {
    let in_fields = |fields: &[Field]| fields.iter().any(|field| has_map(field.shape));
    match shape.kind {
        Kind::Map { .. } => true,
        Kind::Scalar | Kind::Text { .. } => false,
        Kind::Struct { fields } => in_fields(fields),
        Kind::Enum { variants, .. } => variants.iter().any(|it| in_fields(it.fields)),
        Kind::Array { item, .. }
        | Kind::List { item, .. }
        | Kind::Maybe { item, .. }
        | Kind::Pool { item, .. } => has_map(item),
    }
}
