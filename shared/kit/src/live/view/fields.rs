//! [`Fields`] goes through the fields of a struct or a variant in memory. [`Opaque`] finds the fields of
//! a value whose layout the kit cannot see.

use super::Value;
use crate::live::raw::freeze;
use crate::live::shape::Visit;
use crate::live::{Field, Shape, Variant};

/// The fields of one value.
#[derive(Clone, Copy)]
pub struct Fields<'a> {
    fields: &'a [Field],
    addresses: Addresses<'a>,
}

#[derive(Clone, Copy)]
enum Addresses<'a> {
    /// Each field is at its offset from here.
    From(*const u8),
    /// The address of each field, in order.
    Listed(&'a [*const u8]),
}

impl<'a> Fields<'a> {
    /// The fields of a struct that has no Rust type, but is put together at run time. The whole state
    /// is such a struct: it is made of `GameState` and the live statics.
    ///
    /// # Safety
    ///
    /// Each field must have a valid value at its offset from `start`. The values must stay unchanged
    /// for `'a`.
    pub unsafe fn of_root(fields: &'a [Field], start: *mut u8) -> Self {
        // The values may be copied as plain bytes, padding and all. Reading padding is undefined
        // behaviour, unless `freeze` has first made the compiler treat it as written.
        freeze(start);
        // SAFETY: the caller's promise, and the memory has been through `freeze`.
        unsafe { Self::at_offsets(fields, start) }
    }

    /// # Safety
    ///
    /// What [`Value::new`] asks must hold for each field, at its offset from `start`.
    #[inline(always)]
    pub(super) unsafe fn at_offsets(fields: &'a [Field], start: *const u8) -> Self {
        Self {
            fields,
            addresses: Addresses::From(start),
        }
    }

    /// Each field, with its value.
    #[inline(always)]
    pub fn iter(self) -> impl Iterator<Item = (&'a Field, Value<'a>)> {
        self.fields.iter().enumerate().map(move |(index, field)| {
            let address = match self.addresses {
                Addresses::From(start) => start.wrapping_add(field.offset),
                Addresses::Listed(addresses) => addresses[index],
            };
            // SAFETY: whoever made `self` promised that this field's value is at `address`.
            (field, unsafe { Value::new(field.shape, address) })
        })
    }
}

/// A value whose layout only the compiler knows, such as an `Option`. Its shape has a function,
/// `visit`, that takes the value apart.
pub struct Opaque<'a> {
    value: Value<'a>,
    variants: &'static [Variant],
    visit: Visit,
}

impl<'a> Opaque<'a> {
    /// # Safety
    ///
    /// `variants` and `visit` must be from the value's shape.
    #[inline(always)]
    pub(super) unsafe fn new(value: Value<'a>, variants: &'static [Variant], visit: Visit) -> Self {
        Self {
            value,
            variants,
            visit,
        }
    }

    #[inline(always)]
    pub fn shape(&self) -> &'static Shape {
        self.value.shape
    }

    /// Calls `look` once, with the value's variant and fields. The fields are lent and not returned,
    /// since for some types, such as `Duration`, they are temporary values that `visit` works out.
    #[inline(always)]
    pub fn open(self, mut look: impl FnMut(&Variant, Fields)) {
        let variants = self.variants;
        let mut visitor = |position: usize, addresses: &[*const u8]| {
            let variant = &variants[position];
            let fields = Fields {
                fields: variant.fields,
                addresses: Addresses::Listed(addresses),
            };
            look(variant, fields);
        };
        // SAFETY: `visit` is for this value's type. It gives the address of each field's value,
        // which lasts until the visitor returns.
        unsafe { (self.visit)(self.value.address, &mut visitor) }
    }
}
