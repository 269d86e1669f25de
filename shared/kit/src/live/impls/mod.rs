//! `Live` for the types that are not the kit's own.

mod glam_types;
mod primitives;
mod ranges;
mod std_types;
mod tables;

/// Where a value is, with its type forgotten.
#[inline]
fn address<T>(value: &T) -> *const u8 {
    std::ptr::from_ref(value).cast()
}
