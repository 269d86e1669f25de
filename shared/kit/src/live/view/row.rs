//! A [`Row`] gives access to many values of one type at once, such as all the items of a `Vec`. One
//! [`Shape`], which is the kit's description of a type, serves for all of them.

use std::marker::PhantomData;
use std::slice;

use super::{List, Opaque, Value};
use crate::live::{Field, Heap, Kind, Shape, Slice};

/// Values of one shape that are evenly spaced in memory: the items of a slice, or one field of each
/// of those items.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    shape: &'static Shape,
    first: *const u8,
    /// The distance in bytes from one value to the next.
    stride: usize,
    len: usize,
    /// Keeps the values borrowed, which a raw address alone would not.
    borrow: PhantomData<&'a ()>,
}

impl<'a> Row<'a> {
    /// A row of the items of a slice.
    ///
    /// # Safety
    ///
    /// What [`Value::new`] asks must hold for each of the items.
    #[inline(always)]
    pub(super) unsafe fn side_by_side(shape: &'static Shape, items: Slice) -> Self {
        Self {
            shape,
            first: items.first,
            stride: shape.size,
            len: items.len,
            borrow: PhantomData,
        }
    }

    #[inline(always)]
    pub fn shape(self) -> &'static Shape {
        self.shape
    }

    #[inline(always)]
    pub fn len(self) -> usize {
        self.len
    }

    /// A part of the row, which begins at the index `start` and has at most `max_len` values.
    #[inline(always)]
    pub fn batch(self, start: usize, max_len: usize) -> Self {
        let values_left = self.len.saturating_sub(start);
        Self {
            first: self.address(start),
            len: max_len.min(values_left),
            ..self
        }
    }

    /// Splits a row of structs into *columns*, one for each field. A column is itself a `Row`, of that
    /// field in every struct. If the values are not structs, there are no columns.
    #[inline(always)]
    pub fn columns(self) -> impl Iterator<Item = (&'static Field, Self)> {
        let fields = match self.shape.kind {
            Kind::Struct { fields } => fields,
            _ => &[],
        };
        fields.iter().map(move |field| {
            let column = Self {
                shape: field.shape,
                first: self.first.wrapping_add(field.offset),
                ..self
            };
            (field, column)
        })
    }

    #[inline(always)]
    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        // SAFETY: each of the row's addresses has a value of its shape.
        let value = move |address| unsafe { Value::new(self.shape, address) };
        self.addresses().map(value)
    }

    /// Its values, if they are opaque: of a type whose layout only the compiler knows.
    #[inline(always)]
    pub fn opaques(self) -> Option<impl Iterator<Item = Opaque<'a>>> {
        let Kind::Opaque {
            variants, visit, ..
        } = self.shape.kind
        else {
            return None;
        };
        // SAFETY: `variants` and `visit` are from the shape of each value.
        let opaque = move |value| unsafe { Opaque::new(value, variants, visit) };
        Some(self.values().map(opaque))
    }

    /// Its values, if they are `String`s.
    #[inline(always)]
    pub fn strings(self) -> Option<impl Iterator<Item = &'a String>> {
        let Kind::Heap(Heap::String) = self.shape.kind else {
            return None;
        };
        // SAFETY: only a `String` is of this kind.
        let string = |address: *const u8| unsafe { &*address.cast::<String>() };
        Some(self.addresses().map(string))
    }

    /// Its values, if they are lists of flat items, which can be copied as plain bytes.
    #[inline(always)]
    pub fn flat_lists(self) -> Option<impl Iterator<Item = List<'a>>> {
        let Kind::Heap(Heap::List { item, slices, .. }) = self.shape.kind else {
            return None;
        };
        let item_shape = item();
        if !item_shape.is_flat {
            return None;
        }
        // SAFETY: `item_shape` and `slices` are from the shape of the value at each address.
        let list = move |address| unsafe { List::new(item_shape, slices(address)) };
        Some(self.addresses().map(list))
    }

    /// The bytes of each value.
    #[inline(always)]
    pub fn memories(self) -> impl Iterator<Item = &'a [u8]> {
        let size = self.shape.size;
        // SAFETY: each value has this size, and `raw::freeze` has made its padding readable.
        let memory = move |address| unsafe { slice::from_raw_parts(address, size) };
        self.addresses().map(memory)
    }

    /// The bytes of all its values, if there are no gaps between them.
    #[inline(always)]
    pub fn unbroken_memory(self) -> Option<&'a [u8]> {
        if self.stride != self.shape.size {
            return None;
        }
        // SAFETY: the values fill these bytes, and `raw::freeze` has made their padding readable.
        Some(unsafe { slice::from_raw_parts(self.first, self.len * self.stride) })
    }

    #[inline(always)]
    fn addresses(self) -> impl Iterator<Item = *const u8> {
        (0..self.len).map(move |index| self.address(index))
    }

    #[inline(always)]
    fn address(self, index: usize) -> *const u8 {
        self.first.wrapping_add(index * self.stride)
    }
}
