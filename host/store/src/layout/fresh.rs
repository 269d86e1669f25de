//! Makes *fresh* values, which are the values that types and fields start with. Each is returned as a
//! whole image: the value's own bytes, called the *root*, and then its heap.

use super::{Enum, Field, Kind, Layout, TypeId, Variant};
use crate::heap::Heap;
use crate::value::pieces::ValueReader;

impl Layout {
    /// A type's starting value.
    pub fn fresh(&self, ty: TypeId) -> Vec<u8> {
        self.make_image(ty, |root, heap| self.write_fresh(ty, root, heap))
    }

    /// A field's starting value: its default if it has one, or else its type's starting value.
    pub fn fresh_field(&self, field: &Field) -> Vec<u8> {
        match self.default_image(field) {
            Some(image) => image.to_vec(),
            None => self.fresh(field.ty),
        }
    }

    /// An enum set to one variant, with that variant's starting values.
    pub fn fresh_variant(&self, ty: TypeId, variant: &Variant) -> Vec<u8> {
        self.make_image(ty, |root, heap| {
            if let Kind::Enum(kind) = &self[ty].kind {
                self.write_variant(kind, variant, root, heap);
            }
        })
    }

    /// Writes a type's starting value. Its own bytes go to `zeroed`, which must hold only zeros
    /// beforehand, and its blocks go to `heap`.
    pub(crate) fn write_fresh(&self, ty: TypeId, zeroed: &mut [u8], heap: &mut Heap) {
        if self.facts(ty).starts_as_zero {
            return;
        }
        match &self[ty].kind {
            Kind::Struct(fields) => self.write_fields(fields, zeroed, heap),
            // An enum starts as its first variant.
            Kind::Enum(kind) => self.write_variant(kind, &kind.variants[0], zeroed, heap),
            Kind::Array(items) if items.capacity > 0 => {
                let item = self.fresh(items.item);
                for place in zeroed.chunks_exact_mut(items.stride) {
                    self.copy_image_into(items.item, &item, place, heap);
                }
            }
            Kind::Box(items) => {
                let mut block = vec![0; items.stride];
                let item = &mut block[..self[items.item].size];
                self.write_fresh(items.item, item, heap);
                // A box's own bytes are only a slot. This makes the slot point to the new block.
                heap.add(zeroed, &block);
            }
            // Every other kind starts as zeros.
            _ => {}
        }
    }

    /// As [`Self::write_fresh`], but writes this variant's tag and its fields' starting values.
    pub(crate) fn write_variant(
        &self,
        kind: &Enum,
        variant: &Variant,
        zeroed: &mut [u8],
        heap: &mut Heap,
    ) {
        let tag = variant.tag.to_le_bytes();
        zeroed[..kind.tag_size].copy_from_slice(&tag[..kind.tag_size]);
        self.write_fields(&variant.fields, zeroed, heap);
    }

    /// Copies one value's image into an image that is being built. The value's own bytes go to `out`,
    /// and its blocks to `heap`.
    pub(crate) fn copy_image_into(
        &self,
        ty: TypeId,
        image: &[u8],
        out: &mut [u8],
        heap: &mut Heap,
    ) {
        let (reader, root) = ValueReader::of_image(self, ty, image);
        out[..root.len()].copy_from_slice(root);
        // If there are blocks, this adds them to `heap` and points the slots in `out` to them.
        if !reader.heap.is_empty() {
            reader.copy(ty, root, out, heap);
        }
    }

    /// The image of a field's default, if it has one.
    fn default_image(&self, field: &Field) -> Option<&[u8]> {
        let start = field.default?;
        let len = self[field.ty].size + field.default_heap;
        Some(&self.defaults[start..start + len])
    }

    fn write_fields(&self, fields: &[Field], zeroed: &mut [u8], heap: &mut Heap) {
        for field in fields {
            let place = &mut zeroed[self.span(field.ty, field.offset)];
            match self.default_image(field) {
                Some(default) => self.copy_image_into(field.ty, default, place, heap),
                None => self.write_fresh(field.ty, place, heap),
            }
        }
    }

    fn make_image(&self, ty: TypeId, write: impl FnOnce(&mut [u8], &mut Heap)) -> Vec<u8> {
        let mut root = vec![0; self[ty].size];
        let mut heap = Heap::default();
        write(&mut root, &mut heap);
        heap.into_image(root)
    }
}
