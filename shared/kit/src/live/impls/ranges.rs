//! `Live` for `a..b` and `a..=b`. To the host, each is a struct with the fields `start` and `end`.

use std::mem::offset_of;
use std::ops::{Bound, Range, RangeBounds, RangeInclusive};

use super::address;
use crate::live::{Field, Form, Kind, Live, Shape, Variant};

// SAFETY: `start` and `end` are all of a `Range`'s fields, and `offset_of!` reports where they are.
unsafe impl<T: Live> Live for Range<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "Range",
        Kind::Struct {
            fields: &[
                Field::of::<T>("start", offset_of!(Self, start)),
                Field::of::<T>("end", offset_of!(Self, end)),
            ],
        },
    );

    #[inline]
    fn fresh() -> Self {
        T::fresh()..T::fresh()
    }
}

// This type's fields are private, so it is *opaque*: `visit` takes a value apart, and `build` makes one.
// SAFETY: `visit` gives two `T`s, and `build` takes them.
unsafe impl<T: Live> Live for RangeInclusive<T> {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "RangeInclusive",
        Kind::Opaque {
            form: Form::Struct,
            // An opaque struct is described as one variant, with no name and the discriminant 0. The
            // fields' offsets are not used, so they are 0 too.
            variants: &[Variant::new(
                "",
                0,
                &[Field::of::<T>("start", 0), Field::of::<T>("end", 0)],
            )],
            visit: |range, visitor| {
                // SAFETY: the kit passes a value of this type.
                let range = unsafe { &*range.cast::<Self>() };
                // The 0 is the position of the only variant.
                visitor(0, &ends_to_store(range));
            },
            build: |out, _, parts| {
                // SAFETY: the first part is a `T`.
                let start = unsafe { parts.take::<T>() };
                // SAFETY: the second part is a `T`.
                let end = unsafe { parts.take::<T>() };
                // SAFETY: the kit passes room for a value of this type.
                unsafe { out.cast::<Self>().write(start..=end) };
            },
        },
    );

    #[inline]
    fn fresh() -> Self {
        T::fresh()..=T::fresh()
    }
}

/// The addresses of the start and the end to put in the image. These are usually the range's own ends.
///
/// Once a loop has used up the range `3..=5`, its ends are `5..=5`, and only a private flag says that
/// it is empty. The image cannot hold that flag, so such a range is stored as `1..=0`, which is empty
/// anyway.
fn ends_to_store<T: Live>(range: &RangeInclusive<T>) -> [*const u8; 2] {
    // These are read as `T`s. Numbers are little-endian, so a smaller `T` also reads them as 1 and 0.
    static ONE: u128 = 1;
    static ZERO: u128 = 0;

    // `end_bound` gives the private flag away: it says `Excluded` only for a range that is used up.
    let is_used_up = matches!(range.end_bound(), Bound::Excluded(_));
    // `ONE` and `ZERO` can stand in only for a scalar, such as an integer or a `char`.
    let is_scalar = matches!(T::LIVE_SHAPE.kind, Kind::Scalar);
    if is_used_up && is_scalar {
        [address(&ONE), address(&ZERO)]
    } else {
        [address(range.start()), address(range.end())]
    }
}
