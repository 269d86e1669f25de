//! Reading bytes through a layout, which never looks at padding, spare slots or inactive variants.

pub(crate) mod clean;
mod find;
mod json;
pub(crate) mod parse;
pub(crate) mod valid;

use std::collections::HashSet;
use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use crate::layout::{COUNT, Field, Items, Kind, Pool, Type, TypeId, Variant, read_count};
use crate::{Layout, PathError};

/// A valid value of some type. It serialises as the JSON that `get` gives.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// Where its type is described.
    pub layout: &'a Layout,
    /// Its type.
    pub ty: TypeId,
    /// Where it is in the value that it was reached from.
    pub offset: usize,
    bytes: &'a [u8],
}

impl<'a> Value<'a> {
    /// For bytes that are known to be valid.
    pub(crate) fn new(layout: &'a Layout, ty: TypeId, bytes: &'a [u8]) -> Self {
        Self {
            layout,
            ty,
            offset: 0,
            bytes: &bytes[..layout[ty].size],
        }
    }

    /// Checks that the bytes are a valid value.
    pub fn checked(layout: &'a Layout, ty: TypeId, bytes: &'a [u8]) -> Result<Self, PathError> {
        if bytes.len() != layout[ty].size {
            return Err(PathError::new(
                "the state is not the size that its layout says",
            ));
        }
        valid::check_all(layout, ty, bytes)?;
        Ok(Self::new(layout, ty, bytes))
    }

    /// Its raw bytes, padding and all.
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    /// The description of its type.
    pub fn described(self) -> &'a Type {
        &self.layout[self.ty]
    }

    /// An enum's variant.
    pub fn variant(self) -> Option<&'a Variant> {
        match &self.described().kind {
            Kind::Enum(kind) => kind.variant(self.bytes),
            _ => None,
        }
    }

    /// A text's content.
    pub fn text(self) -> Option<&'a str> {
        match self.described().kind {
            Kind::Text { .. } => str::from_utf8(&self.bytes[COUNT..][..self.count()]).ok(),
            _ => None,
        }
    }

    /// The fields of a struct, or of an enum's variant.
    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'a Field, Self)> + Clone {
        let fields = match (&self.described().kind, self.variant()) {
            (Kind::Struct(fields), _) | (_, Some(Variant { fields, .. })) => fields.as_slice(),
            _ => &[],
        };
        fields
            .iter()
            .map(move |it| (it, self.child(it.ty, it.offset)))
    }

    /// The items that a container has now, each with its index or slot.
    pub fn items(self) -> impl Iterator<Item = (usize, Self)> + Clone {
        (0..self.slots()).filter_map(move |index| Some((index, self.item(index)?)))
    }

    /// How many items a container has now.
    pub fn population(self) -> usize {
        match self.described().kind {
            Kind::Pool(_) => self.count(),
            _ => self.slots(),
        }
    }

    /// One more than the highest index that may have an item.
    pub fn slots(self) -> usize {
        self.container().map_or(0, |(_, slots)| slots)
    }

    /// The item at an index or slot.
    pub fn item(self, index: usize) -> Option<Self> {
        let (items, _) = self.container().filter(|&(_, slots)| index < slots)?;
        match &self.described().kind {
            Kind::Pool(pool) if read_count(self.bytes, pool.generation(index)) == 0 => None,
            _ => Some(self.child(items.item, items.offset(index))),
        }
    }

    /// A map entry's key and value.
    pub fn entry(self) -> Option<(Self, Self)> {
        let mut fields = self.fields();
        Some((fields.next()?.1, fields.next()?.1))
    }

    /// Its bytes, with all that mean nothing set to zero. This is what files hold.
    pub fn canonical(self) -> Vec<u8> {
        let mut clean = vec![0; self.bytes.len()];
        let _ = self.each_span(&mut |span| {
            let span = span.start - self.offset..span.end - self.offset;
            clean[span.clone()].copy_from_slice(&self.bytes[span]);
            Continue::<()>(())
        });
        clean
    }

    /// Whether `other`, a value of the same type, is the same. Floats compare by their bits.
    pub fn equals(self, other: &[u8]) -> bool {
        // Tags and lengths come before what they govern, so both have the same spans until they differ.
        let compared = self.each_span(&mut |span| {
            let span = span.start - self.offset..span.end - self.offset;
            match self.bytes[span.clone()] == other[span] {
                true => Continue(()),
                false => Break(()),
            }
        });
        compared.is_continue()
    }

    /// The indices of a map's entries whose key an earlier entry has too.
    pub(crate) fn repeated_keys(self) -> Vec<usize> {
        let mut seen = HashSet::new();
        let keys = self
            .items()
            .filter_map(|(at, it)| Some((at, it.entry()?.0)));
        let repeated = keys.filter(|(_, key)| !seen.insert(key.canonical()));
        repeated.map(|(index, _)| index).collect()
    }

    /// Visits each stretch of bytes that means something.
    fn each_span<B>(
        self,
        visit: &mut impl FnMut(Range<usize>) -> ControlFlow<B>,
    ) -> ControlFlow<B> {
        let mut span =
            |start: usize, len: usize| visit(self.offset + start..self.offset + start + len);
        if self.layout.facts(self.ty).is_dense {
            return span(0, self.bytes.len());
        }
        match &self.described().kind {
            Kind::Scalar(_) | Kind::Struct(_) | Kind::Array(_) => {}
            Kind::Enum(kind) => span(0, kind.tag_size)?,
            Kind::Text { .. } => span(0, COUNT + self.count())?,
            Kind::Maybe(_) => span(0, 1)?,
            Kind::List(items) | Kind::Map(items) => {
                span(0, COUNT)?;
                if self.layout.facts(items.item).is_dense {
                    return span(items.start, self.count() * items.stride);
                }
            }
            Kind::Pool(pool) => {
                span(0, Pool::SEARCH_FROM)?;
                (0..pool.slots.capacity).try_for_each(|slot| span(pool.generation(slot), COUNT))?;
            }
        }
        self.fields().try_for_each(|(_, it)| it.each_span(visit))?;
        self.items().try_for_each(|(_, it)| it.each_span(visit))
    }

    fn container(self) -> Option<(&'a Items, usize)> {
        match &self.described().kind {
            Kind::Array(items) | Kind::Pool(Pool { slots: items, .. }) => {
                Some((items, items.capacity))
            }
            Kind::List(items) | Kind::Map(items) => Some((items, self.count())),
            Kind::Maybe(items) => Some((items, self.bytes[0].into())),
            _ => None,
        }
    }

    fn count(self) -> usize {
        read_count(self.bytes, 0)
    }

    fn child(self, ty: TypeId, offset: usize) -> Self {
        Self {
            ty,
            offset: self.offset + offset,
            bytes: &self.bytes[self.layout.span(ty, offset)],
            ..self
        }
    }
}
