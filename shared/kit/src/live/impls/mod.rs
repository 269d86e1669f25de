//! `Live` for the types that are not the kit's own.

mod glam_types;
mod primitives;
mod ranges;
mod std_types;
mod tables;

/// A value's address, as a pointer that does not say the value's type.
#[inline]
fn address<T>(value: &T) -> *const u8 {
    std::ptr::from_ref(value).cast()
}
