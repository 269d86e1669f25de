//! Implements `Live` for types from outside the kit, such as numbers, `Vec` and glam's vectors.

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
