//! `Live` for glam's vectors, matrices and rotations.

use glam::*;

use crate::live::{Field, Kind, Live, Shape};

/// Implements `Live` for a type, given its fields. A field that is marked `= default` takes its
/// starting value from glam's `Default`. So a rotation starts as the identity, and not as zeros.
macro_rules! glam_type {
    ($name:ident { $($field:ident: $ty:ty $(= $default:ident)?),* }) => {
        // SAFETY: glam's types are `repr(C)` or SIMD registers, with these fields in this order.
        unsafe impl Live for $name {
            const LIVE_SHAPE: &'static Shape = &Shape::of::<Self>(stringify!($name), Kind::Struct {
                // Each field is given the offset 0 here, and `laid_out_as_in_c` fills in the real one.
                fields: &Field::laid_out_as_in_c(0, [$(Field {
                    // The call is always `Self::default()`. Writing it with `$default` makes this
                    // line appear only for a field that is marked.
                    $(default: Some(|defaults| defaults.put(Self::$default().$field)),)?
                    ..Field::of::<$ty>(stringify!($field), 0)
                }),*]),
            });

            #[inline]
            fn fresh() -> Self {
                Self::default()
            }
        }
    };
}

/// Implements `Live` for vectors. Each line has a component's type, and then the vector types with two,
/// three and four such components.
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

/// Implements `Live` for rotations and matrices. Each line has a type, the type that all its fields
/// have, and the fields' names.
macro_rules! transforms {
    ($($name:ident: $field_type:ty [$($field:ident)*],)*) => {$(
        glam_type!($name { $($field: $field_type = default),* });
    )*};
}

transforms! {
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

// These need no `= default`, since a matrix starts as the identity already.
glam_type! { Affine2 { matrix2: Mat2, translation: Vec2 } }
glam_type! { DAffine2 { matrix2: DMat2, translation: DVec2 } }
glam_type! { Affine3 { matrix3: Mat3, translation: Vec3 } }
glam_type! { Affine3A { matrix3: Mat3A, translation: Vec3A } }
glam_type! { DAffine3 { matrix3: DMat3, translation: DVec3 } }
