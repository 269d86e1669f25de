//! Checks that a value's bytes are valid for its type: a `bool` is 0 or 1, a text is UTF-8, and so on.
//!
//! Throughout, `at` is an offset in the image. A [`Scope`] says what needs checking: the whole value, or
//! only the parts that a change has touched.

use std::ops::Range;

use image_format::{COUNT_SIZE, read_count};

use super::checker::ValueChecker;
use super::scope::{Row, Scope};
use super::{Checked, invalid};
use crate::PathError;
use crate::layout::{Enum, Field, Items, Kind, Pool, Scalar, TypeId};
use crate::layout::{MAYBE_HEADER, read_unsigned};

impl<'a> ValueChecker<'a> {
    /// Checks the content at `span`. That is the value's own bytes, or its block if it is on the heap.
    #[inline]
    pub fn check_content(&mut self, ty: TypeId, span: Range<usize>, scope: Scope<'a>) -> Checked {
        let described = &self.layout[ty];
        let at = span.start;
        let content = &self.image[span];
        let capacity = || described.capacity(content);
        match &described.kind {
            Kind::Scalar(Scalar::Char) => check_char(content),
            // This is a `bool`. Numbers never get here, since any bytes are a valid number.
            Kind::Scalar(_) => check_bool(content),
            Kind::Struct(fields) => self.check_fields(fields, at, scope),
            Kind::Enum(kind) => self.check_enum(kind, &described.name, at, scope),
            // Only the game can decode a serde value, so just its length is checked.
            Kind::Serde {} => {
                self.checked_len(at, COUNT_SIZE, capacity())?;
                Ok(())
            }
            Kind::Text { .. } => {
                let len = self.checked_len(at, COUNT_SIZE, capacity())?;
                check_utf8(&content[COUNT_SIZE..][..len])
            }
            Kind::Box(items) => self.check_value(items.item, at, scope),
            Kind::Array(items) => self.check_items(items, at, 0..items.capacity, scope),
            Kind::List(items) | Kind::Map(items) | Kind::Set(items) => {
                self.check_list(items, at, COUNT_SIZE, capacity(), scope)
            }
            // A `Maybe` is stored like a list with room for one item.
            Kind::Maybe(items) => self.check_list(items, at, MAYBE_HEADER, 1, scope),
            Kind::Pool(pool) => self.check_pool(pool, at, capacity(), scope),
        }
    }

    #[inline(always)]
    fn check_fields(&mut self, fields: &[Field], at: usize, scope: Scope<'a>) -> Checked {
        for field in fields {
            let checked = self.check_value(field.ty, at + field.offset, scope);
            checked.map_err(|error| error.in_field(&field.names.name))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn check_enum(&mut self, kind: &Enum, name: &str, at: usize, scope: Scope<'a>) -> Checked {
        let bytes = &self.image[at..];
        let Some(variant) = kind.variant(bytes) else {
            let tag = read_unsigned(bytes, kind.tag_size);
            return invalid(format!("{tag} is not the tag of a variant of `{name}`"));
        };
        // If the variant has changed, even the bytes that did not change mean something new.
        let scope = if scope.is_unchanged(self.image, at, kind.tag_size) {
            scope
        } else {
            Scope::Everything
        };
        let checked = self.check_fields(&variant.fields, at, scope);
        checked.map_err(|error| error.in_field(&variant.names.name))
    }

    /// Checks a container that starts with its length, which takes `len_size` bytes.
    fn check_list(
        &mut self,
        items: &Items,
        at: usize,
        len_size: usize,
        capacity: usize,
        scope: Scope<'a>,
    ) -> Checked {
        let len = self.checked_len(at, len_size, capacity)?;
        if len == 0 || self.layout.facts(items.item).is_always_valid {
            return Ok(());
        }
        // If the old length is not known, every item counts as new.
        let old_len = scope.old_number(self.image, at, len_size).unwrap_or(0);
        let first_new = len.min(old_len as usize);
        self.check_items(items, at, 0..first_new, scope)?;
        // New items are checked in full. They were spare room before, so even their unchanged bytes
        // have never been checked.
        self.check_items(items, at, first_new..len, Scope::Everything)
    }

    fn check_items(
        &mut self,
        items: &Items,
        at: usize,
        indices: Range<usize>,
        scope: Scope<'a>,
    ) -> Checked {
        let facts = self.layout.facts(items.item);
        if facts.is_always_valid {
            return Ok(());
        }
        let row = Row {
            start: at + items.start,
            stride: items.stride,
            checked_bytes: facts.checked_bytes,
        };
        row.check_each(indices, scope, |index, scope| {
            self.check_value(items.item, at + items.offset(index), scope)
        })
    }

    /// Checks a pool's items, and that its stored length equals the number of items in use.
    fn check_pool(&mut self, pool: &Pool, at: usize, capacity: usize, scope: Scope<'a>) -> Checked {
        let len = self.checked_len(at, COUNT_SIZE, capacity)?;
        let items = &pool.items;
        // A pool is a row of pairs, each with a number called a generation and then an item. A
        // generation of 0 means that the item is not in use.
        let row = Row {
            start: at + pool.generations,
            stride: items.stride,
            // This is a mask with every bit set, so that no change to a generation is passed over.
            checked_bytes: u128::MAX,
        };

        // Only the items in scope are visited, so the pool's items cannot simply be counted. Instead,
        // count how many of the visited ones were in use before the change, and how many are now. The
        // pool's length must have changed by the difference.
        let mut used_before = 0;
        let mut used_now = 0;
        row.check_each(0..capacity, scope, |index, scope| {
            let generation_at = at + pool.generation_offset(index);
            let old_generation = scope.old_number(self.image, generation_at, COUNT_SIZE);
            let was_in_use = old_generation.unwrap_or(0) != 0;
            let is_in_use = read_count(self.image, generation_at) != 0;
            used_before += usize::from(was_in_use);
            if !is_in_use {
                return Ok(());
            }
            used_now += 1;
            // An item that was not in use has never been checked, so it is checked in full.
            let scope = if was_in_use { scope } else { Scope::Everything };
            self.check_value(items.item, at + items.offset(index), scope)
        })?;

        let old_len = scope.old_number(self.image, at, COUNT_SIZE).unwrap_or(0);
        let count = old_len as usize + used_now - used_before;
        if len != count {
            return invalid(format!(
                "the pool's length is {len}, but it has {count} items"
            ));
        }
        Ok(())
    }

    /// Reads a length of `len_size` bytes, and checks that it is no more than `capacity`.
    fn checked_len(&self, at: usize, len_size: usize, capacity: usize) -> Result<usize, PathError> {
        let len = read_unsigned(&self.image[at..], len_size) as usize;
        if len > capacity {
            return invalid(format!(
                "its length is {len}, but it has room for {capacity}"
            ));
        }
        Ok(len)
    }
}

#[inline]
fn check_char(bytes: &[u8]) -> Checked {
    // A `char` is stored as a `u32`, just as a count is.
    let code = read_count(bytes, 0) as u32;
    match char::from_u32(code) {
        Some(_) => Ok(()),
        None => invalid(format!("{code:#x} is not a `char`")),
    }
}

#[inline]
fn check_bool(bytes: &[u8]) -> Checked {
    match bytes[0] {
        0 | 1 => Ok(()),
        other => invalid(format!("{other} is not a `bool`")),
    }
}

#[inline]
fn check_utf8(bytes: &[u8]) -> Checked {
    match str::from_utf8(bytes) {
        Ok(_) => Ok(()),
        Err(_) => invalid("the text is not UTF-8"),
    }
}
