//! `Live` for numbers, arrays, tuples and glam's types.

use std::marker::PhantomData;
use std::mem::offset_of;

use glam::*;

use super::{Field, Is, Kind, LiveValue, Shape};

macro_rules! scalars {
    ($($name:ident)*) => {$(
        // SAFETY: the host knows the valid values of each of these by name.
        unsafe impl LiveValue for $name {
            const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(stringify!($name), Kind::Scalar);
            type Plain = Is<true>;

            #[inline]
            fn starting_value() -> Self {
                Self::default()
            }
        }
    )*};
}

scalars!(u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize f32 f64 bool char);

// SAFETY: an array is its items, one after the other.
unsafe impl<T: LiveValue, const N: usize> LiveValue for [T; N] {
    const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(
        "array",
        Kind::Array {
            item: T::LIVE_SHAPE,
            len: N,
        },
    );
    type Plain = Is<true>;

    #[inline]
    fn starting_value() -> Self {
        std::array::from_fn(|_| T::starting_value())
    }
}

// SAFETY: it has no bytes.
unsafe impl<T: 'static> LiveValue for PhantomData<T> {
    const LIVE_SHAPE: &'static Shape = <()>::LIVE_SHAPE;
    type Plain = Is<true>;

    #[inline]
    fn starting_value() -> Self {
        Self
    }
}

macro_rules! tuples {
    ($(($($item:ident $index:tt)*))*) => {$(
        // SAFETY: the compiler may reorder a tuple, but `offset_of!` reports what it chose.
        unsafe impl<$($item: LiveValue),*> LiveValue for ($($item,)*) {
            const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>("tuple", Kind::Struct {
                fields: &[$(Field::of::<$item>(stringify!($index), offset_of!(Self, $index))),*],
            });
            type Plain = Is<true>;

            #[inline]
            #[allow(clippy::unused_unit)]
            fn starting_value() -> Self {
                ($($item::starting_value(),)*)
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

/// A field marked `= default` starts as in glam's `Default`, so rotations start as the identity.
macro_rules! glam_type {
    ($name:ident { $($field:ident: $ty:ty $(= $default:ident)?),* }) => {
        // SAFETY: glam's types are `repr(C)` or SIMD registers, with these fields in this order.
        unsafe impl LiveValue for $name {
            const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(stringify!($name), Kind::Struct {
                fields: &Field::in_a_row(0, [$(Field {
                    $(default: Some(|defaults| defaults.put(Self::$default().$field)),)?
                    ..Field::of::<$ty>(stringify!($field), 0)
                }),*]),
            });
            type Plain = Is<true>;

            #[inline]
            fn starting_value() -> Self {
                Self::default()
            }
        }
    };
}

macro_rules! vectors {
    ($($item:ty: $two:ident $three:ident $four:ident,)*) => {$(
        glam_type!($two { x: $item, y: $item });
        glam_type!($three { x: $item, y: $item, z: $item });
        glam_type!($four { x: $item, y: $item, z: $item, w: $item });
    )*};
}

vectors! {
    bool: BVec2 BVec3 BVec4,
    f32: Vec2 Vec3 Vec4,
    f64: DVec2 DVec3 DVec4,
    i8: I8Vec2 I8Vec3 I8Vec4,
    u8: U8Vec2 U8Vec3 U8Vec4,
    i16: I16Vec2 I16Vec3 I16Vec4,
    u16: U16Vec2 U16Vec3 U16Vec4,
    i32: IVec2 IVec3 IVec4,
    u32: UVec2 UVec3 UVec4,
    i64: I64Vec2 I64Vec3 I64Vec4,
    u64: U64Vec2 U64Vec3 U64Vec4,
    isize: ISizeVec2 ISizeVec3 ISizeVec4,
    usize: USizeVec2 USizeVec3 USizeVec4,
}

macro_rules! matrices {
    ($($name:ident: $column:ty [$($field:ident)*],)*) => {$(
        glam_type!($name { $($field: $column = default),* });
    )*};
}

matrices! {
    Quat: f32 [x y z w],
    DQuat: f64 [x y z w],
    Mat2: Vec2 [x_axis y_axis],
    DMat2: DVec2 [x_axis y_axis],
    Mat3: Vec3 [x_axis y_axis z_axis],
    Mat3A: Vec3A [x_axis y_axis z_axis],
    DMat3: DVec3 [x_axis y_axis z_axis],
    Mat4: Vec4 [x_axis y_axis z_axis w_axis],
    DMat4: DVec4 [x_axis y_axis z_axis w_axis],
}

glam_type! { Vec3A { x: f32, y: f32, z: f32 } }
glam_type! { Affine2 { matrix2: Mat2, translation: Vec2 } }
glam_type! { DAffine2 { matrix2: DMat2, translation: DVec2 } }
glam_type! { Affine3 { matrix3: Mat3, translation: Vec3 } }
glam_type! { Affine3A { matrix3: Mat3A, translation: Vec3A } }
glam_type! { DAffine3 { matrix3: DMat3, translation: DVec3 } }
