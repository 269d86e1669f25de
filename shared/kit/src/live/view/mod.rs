//! Looking into a value whose type is known only by its *shape*: the type's layout, as data.
//!
//! The types here hold raw addresses, and guarantee that each points to a valid value for the lifetime
//! `'a`. So the code that writes an image can use these types with no `unsafe` of its own.

mod containers;
mod fields;
mod row;

use std::marker::PhantomData;
use std::slice;

pub use containers::{Container, Contents, List, Pool, Table};
pub use fields::{Fields, Opaque};
pub use row::Row;

use super::raw::freeze;
use super::{Heap, Kind, Live, Shape, Slice, Variant};
use crate::statics::Codec;

/// A shared reference to a value of some shape.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    shape: &'static Shape,
    address: *const u8,
    /// Keeps the value borrowed, which a raw address alone would not.
    borrow: PhantomData<&'a ()>,
}

/// What is in a value.
pub enum View<'a> {
    Scalar,
    Struct(Fields<'a>),
    Enum(&'static Variant, Fields<'a>),
    /// A value whose layout only the compiler knows, such as an enum with no `repr`.
    Opaque(Opaque<'a>),
    Array(Row<'a>),
    String(&'a str),
    Container(Container<'a>),
    Serde(Serde<'a>),
}

impl<'a> Value<'a> {
    pub fn of<T: Live>(value: &'a T) -> Self {
        let address = std::ptr::from_ref(value).cast::<u8>();
        // This makes the value's padding readable.
        freeze(address.cast_mut());
        // SAFETY: the shape is that of `T`, and the value is borrowed and has been frozen.
        unsafe { Self::new(T::live_shape(), address) }
    }

    /// # Safety
    ///
    /// A valid value of the shape must be at the address, and stay unchanged for `'a`. The value must
    /// also be *frozen*, so that its padding is readable. That means that [`freeze`] has been called on
    /// it, or on a value that contains it.
    #[inline(always)]
    unsafe fn new(shape: &'static Shape, address: *const u8) -> Self {
        Self {
            shape,
            address,
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub fn shape(self) -> &'static Shape {
        self.shape
    }

    /// Its bytes in memory, padding and all.
    #[inline(always)]
    pub fn memory(self) -> &'a [u8] {
        // SAFETY: the value has this size, and is frozen, so its padding can be read too.
        unsafe { slice::from_raw_parts(self.address, self.shape.size) }
    }

    #[inline(always)]
    pub fn view(self) -> View<'a> {
        let address = self.address;
        match self.shape.kind {
            Kind::Scalar => View::Scalar,
            // SAFETY: a struct has each of its fields at that field's offset.
            Kind::Struct { fields } => View::Struct(unsafe { Fields::at_offsets(fields, address) }),
            Kind::Enum { tag_size, variants } => {
                let variant = Variant::find(variants, &self.memory()[..tag_size]);
                // SAFETY: the tag says that the value has this variant's fields.
                let fields = unsafe { Fields::at_offsets(variant.fields, address) };
                View::Enum(variant, fields)
            }
            Kind::Opaque {
                variants, visit, ..
            } => {
                // SAFETY: `variants` and `visit` are from the value's own shape.
                View::Opaque(unsafe { Opaque::new(self, variants, visit) })
            }
            Kind::Array { item, len } => {
                let items = Slice {
                    first: address,
                    len,
                };
                // SAFETY: an array is its items, side by side.
                View::Array(unsafe { Row::side_by_side(item, items) })
            }
            // SAFETY: only a `String` is of this kind.
            Kind::Heap(Heap::String) => View::String(unsafe { &*address.cast::<String>() }),
            // SAFETY: `heap` is from the value's own shape.
            Kind::Heap(ref heap) => View::Container(unsafe { Container::new(self, heap) }),
            Kind::Serde { codec, .. } => View::Serde(Serde { value: self, codec }),
        }
    }
}

/// A value that only serde can look into, and the codec from its shape.
pub struct Serde<'a> {
    value: Value<'a>,
    codec: Codec,
}

impl Serde<'_> {
    /// Appends the value's encoding to `out`. An error says why the value cannot be encoded.
    pub fn encode(&self, out: &mut Vec<u8>) -> Result<(), String> {
        // SAFETY: the codec is for this value's type.
        unsafe { (self.codec.encode)(self.value.address, out) }
    }
}
