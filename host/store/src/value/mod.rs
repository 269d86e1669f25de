//! Reads an image through a layout. Some bytes mean nothing, and are never looked at: padding, inactive
//! variants, and *spare room*, which is the capacity that a container is not using.

pub(crate) mod clean;
mod find;
mod json;
pub(crate) mod parse;
pub(crate) mod pieces;
pub(crate) mod valid;

use pieces::ValueReader;

use image_format::{COUNT_SIZE, LEN_OFFSET, POOL_LEN, read_count};

use crate::layout::{Field, Kind, Type, TypeId, Variant};
use crate::{Layout, PathError, heap};

/// A valid value of some type. It serialises as the JSON that the `get` command prints. A `Value`
/// is never a `Box`: where the image has a `Box`, you get the value inside it.
#[derive(Clone, Copy)]
pub struct Value<'a> {
    /// Where its type is described.
    pub layout: &'a Layout,
    /// Its type.
    pub ty: TypeId,
    /// The offset of its own bytes in the image. If it has a block, as a `Vec` does, those bytes are only
    /// the slot that leads to the block.
    pub offset: usize,
    image: &'a [u8],
    /// Where the heap starts in the image, which is just after the root value's own bytes.
    heap_start: usize,
}

/// A value's block if its type uses one, or else its own bytes.
struct Content<'a> {
    /// Where the bytes start in the image.
    start: usize,
    bytes: &'a [u8],
}

impl<'a> Value<'a> {
    /// The root value of an image that is known to be valid.
    pub(crate) fn new(layout: &'a Layout, ty: TypeId, image: &'a [u8]) -> Self {
        let root = Self {
            layout,
            ty,
            offset: 0,
            image,
            heap_start: layout[ty].size,
        };
        root.unboxed()
    }

    /// The root value of an image. Fails if the bytes are not a valid image.
    pub fn checked(layout: &'a Layout, ty: TypeId, image: &'a [u8]) -> Result<Self, PathError> {
        valid::check_all(layout, ty, image)?;
        Ok(Self::new(layout, ty, image))
    }

    /// Its own raw bytes, padding and all.
    pub fn bytes(self) -> &'a [u8] {
        &self.image[self.layout.span(self.ty, self.offset)]
    }

    /// The description of its type.
    pub fn type_info(self) -> &'a Type {
        &self.layout[self.ty]
    }

    /// An enum's variant.
    pub fn variant(self) -> Option<&'a Variant> {
        match &self.type_info().kind {
            Kind::Enum(kind) => kind.variant(self.bytes()),
            _ => None,
        }
    }

    /// The content of a text, such as a `String`.
    pub fn text(self) -> Option<&'a str> {
        match self.type_info().kind {
            Kind::Text { .. } => str::from_utf8(self.counted_bytes()).ok(),
            _ => None,
        }
    }

    /// A serde value's MessagePack. Empty bytes stand for the default, which only the game knows.
    pub fn encoded(self) -> Option<&'a [u8]> {
        match self.type_info().kind {
            Kind::Serde {} => Some(self.counted_bytes()),
            _ => None,
        }
    }

    /// The fields of a struct, or of an enum's variant.
    pub fn fields(self) -> impl ExactSizeIterator<Item = (&'a Field, Self)> + Clone {
        let fields: &[Field] = if let Kind::Struct(fields) = &self.type_info().kind {
            fields
        } else if let Some(variant) = self.variant() {
            &variant.fields
        } else {
            &[]
        };
        fields.iter().map(move |field| {
            let value = self.value_at(field.ty, self.offset + field.offset);
            (field, value)
        })
    }

    /// The items that a container has now, each with its index.
    pub fn items(self) -> impl Iterator<Item = (usize, Self)> + Clone {
        (0..self.index_limit()).filter_map(move |index| {
            let item = self.item(index)?;
            Some((index, item))
        })
    }

    /// How many items a container has now.
    pub fn item_count(self) -> usize {
        match self.type_info().kind {
            // A pool may have gaps among its indices, so it stores its number of items.
            Kind::Pool(_) => read_count(self.content().bytes, POOL_LEN),
            _ => self.index_limit(),
        }
    }

    /// One more than the highest index that may have an item.
    pub fn index_limit(self) -> usize {
        self.type_info().index_limit(self.content().bytes)
    }

    /// The item at an index.
    pub fn item(self, index: usize) -> Option<Self> {
        let described = self.type_info();
        let items = described.items()?;
        let Content { start, bytes } = self.content();
        if index >= described.index_limit(bytes) || !described.is_in_use(bytes, index) {
            return None;
        }
        Some(self.value_at(items.item, start + items.offset(index)))
    }

    /// A map entry's key and value.
    pub fn entry(self) -> Option<(Self, Self)> {
        let mut fields = self.fields();
        let (_, key) = fields.next()?;
        let (_, value) = fields.next()?;
        Some((key, value))
    }

    /// The key and the value at an index of a map. For a set, the item is returned as both.
    pub fn keyed_item(self, index: usize) -> Option<(Self, Self)> {
        match self.type_info().kind {
            Kind::Map(_) => self.item(index).and_then(Self::entry),
            Kind::Set(_) => self.item(index).map(|item| (item, item)),
            _ => None,
        }
    }

    /// An image of this value alone, as files hold it. Meaningless bytes are left out or zeroed.
    pub fn canonical(self) -> Vec<u8> {
        self.reader().canonical(self.ty, self.bytes())
    }

    /// Whether two values are equal. Both must have the same type. Floats compare by their bits.
    pub fn equals(self, other: Value) -> bool {
        self.reader()
            .equals(self.ty, self.bytes(), other.reader(), other.bytes())
    }

    pub(crate) fn reader(self) -> ValueReader<'a> {
        ValueReader {
            layout: self.layout,
            heap: &self.image[self.heap_start..],
        }
    }

    fn content(self) -> Content<'a> {
        let bytes = self.bytes();
        if self.type_info().on_heap {
            Content {
                start: self.heap_start + heap::span(bytes).start,
                bytes: heap::block(self.reader().heap, bytes),
            }
        } else {
            Content {
                start: self.offset,
                bytes,
            }
        }
    }

    /// A text's UTF-8 or a serde value's MessagePack, without the length that is stored in front.
    fn counted_bytes(self) -> &'a [u8] {
        let content = self.content().bytes;
        let len = read_count(content, LEN_OFFSET);
        &content[COUNT_SIZE..][..len]
    }

    /// Another value in the same image.
    fn value_at(self, ty: TypeId, offset: usize) -> Self {
        Self { ty, offset, ..self }.unboxed()
    }

    /// What this value holds if it is a `Box`, or else the value itself.
    fn unboxed(self) -> Self {
        match self.type_info().kind {
            Kind::Box(items) => self.value_at(items.item, self.content().start),
            _ => self,
        }
    }
}
