//! Starting values. Each that is returned is an image of its own.

use super::{Enum, Field, Kind, Layout, TypeId, Variant};
use crate::heap::Heap;
use crate::value::pieces::Source;

impl Layout {
    /// A type's starting value.
    pub fn fresh(&self, ty: TypeId) -> Vec<u8> {
        self.image_of(ty, |root, heap| self.write_fresh(ty, root, heap))
    }

    /// A field's starting value.
    pub fn fresh_field(&self, field: &Field) -> Vec<u8> {
        match self.default(field) {
            Some(image) => image.to_vec(),
            None => self.fresh(field.ty),
        }
    }

    /// An enum set to one variant, with that variant's starting values.
    pub fn fresh_variant(&self, ty: TypeId, variant: &Variant) -> Vec<u8> {
        self.image_of(ty, |root, heap| {
            if let Kind::Enum(kind) = &self[ty].kind {
                self.write_variant(kind, variant, root, heap);
            }
        })
    }

    pub(crate) fn write_fresh(&self, ty: TypeId, zeroed: &mut [u8], heap: &mut Heap) {
        if self.facts(ty).starts_as_zero {
            return;
        }
        match &self[ty].kind {
            Kind::Struct(fields) => self.write_fields(fields, zeroed, heap),
            Kind::Enum(kind) => self.write_variant(kind, &kind.variants[0], zeroed, heap),
            Kind::Array(items) if items.capacity > 0 => {
                let item = self.fresh(items.item);
                for place in zeroed.chunks_exact_mut(items.stride) {
                    self.place(items.item, &item, place, heap);
                }
            }
            Kind::Box(items) => {
                let mut block = vec![0; items.stride];
                self.write_fresh(items.item, &mut block[..self[items.item].size], heap);
                heap.add(zeroed, &block);
            }
            _ => {}
        }
    }

    pub(crate) fn write_variant(
        &self,
        kind: &Enum,
        variant: &Variant,
        zeroed: &mut [u8],
        heap: &mut Heap,
    ) {
        zeroed[..kind.tag_size].copy_from_slice(&variant.tag.to_le_bytes()[..kind.tag_size]);
        self.write_fields(&variant.fields, zeroed, heap);
    }

    /// Makes an image of its own part of another.
    pub(crate) fn place(&self, ty: TypeId, image: &[u8], out: &mut [u8], heap: &mut Heap) {
        let (source, root) = Source::of_image(self, ty, image);
        out[..root.len()].copy_from_slice(root);
        if !source.heap.is_empty() {
            source.copy(ty, root, out, heap);
        }
    }

    pub(super) fn default(&self, field: &Field) -> Option<&[u8]> {
        Some(&self.defaults[field.default?..][..self[field.ty].size + field.default_heap])
    }

    fn write_fields(&self, fields: &[Field], zeroed: &mut [u8], heap: &mut Heap) {
        for field in fields {
            let place = &mut zeroed[self.span(field.ty, field.offset)];
            match self.default(field) {
                Some(default) => self.place(field.ty, default, place, heap),
                None => self.write_fresh(field.ty, place, heap),
            }
        }
    }

    fn image_of(&self, ty: TypeId, write: impl FnOnce(&mut [u8], &mut Heap)) -> Vec<u8> {
        let (mut root, mut heap) = (vec![0; self[ty].size], Heap::default());
        write(&mut root, &mut heap);
        heap.behind(root)
    }
}
