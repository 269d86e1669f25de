//! `Live` for numbers, arrays and tuples.

use std::marker::PhantomData;
use std::mem::offset_of;

use crate::live::{Field, Kind, Live, Shape};

macro_rules! scalars {
    ($($name:ident)*) => {$(
        // SAFETY: the host knows each of these types by name, and gives the game only valid values. For
        // example, it never gives a `bool` that holds 2.
        unsafe impl Live for $name {
            const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(stringify!($name), Kind::Scalar);

            #[inline]
            fn fresh() -> Self {
                Self::default()
            }
        }
    )*};
}

scalars!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char);

// SAFETY: an array is its items, one after the other.
unsafe impl<T: Live, const N: usize> Live for [T; N] {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "array",
        Kind::Array {
            item: T::LIVE_SHAPE,
            len: N,
        },
    );

    #[inline]
    fn fresh() -> Self {
        std::array::from_fn(|_| T::fresh())
    }
}

// SAFETY: a `PhantomData` has no bytes, so the shape of `()` describes it.
unsafe impl<T: 'static> Live for PhantomData<T> {
    const LIVE_SHAPE: &'static Shape = <()>::LIVE_SHAPE;

    #[inline]
    fn fresh() -> Self {
        Self
    }
}

/// Implements `Live` for tuples. A tuple is given as a type parameter and an index for each field, so
/// `(A 0 B 1)` stands for `(A, B)`.
macro_rules! tuples {
    ($(($($item:ident $index:tt)*))*) => {$(
        // SAFETY: the compiler may reorder a tuple, but `offset_of!` reports what it chose.
        unsafe impl<$($item: Live),*> Live for ($($item,)*) {
            const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>("tuple", Kind::Struct {
                fields: &[$(Field::of::<$item>(stringify!($index), offset_of!(Self, $index))),*],
            });

            #[inline]
            #[allow(clippy::unused_unit)]
            fn fresh() -> Self {
                ($($item::fresh(),)*)
            }
        }
    )*};
}

tuples! {
    ()
    (A 0)
    (A 0 B 1)
    (A 0 B 1 C 2)
    (A 0 B 1 C 2 D 3)
    (A 0 B 1 C 2 D 3 E 4)
    (A 0 B 1 C 2 D 3 E 4 F 5)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10)
    (A 0 B 1 C 2 D 3 E 4 F 5 G 6 H 7 I 8 J 9 K 10 L 11)
}
