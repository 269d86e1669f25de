//! From values to their image.
//!
//! This code is compiled once, and follows the shapes' tables, so a game's types add little to
//! compile. It runs after every update, which is why its small functions are inlined. Throughout,
//! `to` is the offset in the image at which a value goes, and is called `slot` for a container.

#![forbid(unsafe_code)]

mod blocks;
mod containers;
mod order;
mod refusal;
mod rows;

use image_format::MAX_STATE_SIZE;

use super::image::{Image, Places};
use super::view::{Fields, Opaque, Serde, Value, View};
use super::{Shape, Variant};
use order::Orders;
use refusal::Problem;
pub use refusal::{Refusal, Written};

/// An image, with all that is needed to keep it up to date.
#[derive(Default)]
pub struct Writer {
    pub image: Image,
    /// The bytes of heap that the values written so far need.
    pub heap_used: usize,
    /// How many containers the value that is being written is inside.
    depth: usize,
    /// Set only to find out what has made the state too large. A container that takes at least this
    /// many bytes is then refused, and the refusal has the container's path.
    blamed_size: Option<usize>,
    orders: Orders,
    /// Each serde value is encoded into this, to save allocating.
    serde_buffer: Vec<u8>,
}

impl Writer {
    pub fn new(image: Image) -> Self {
        Self {
            image,
            ..Self::default()
        }
    }

    /// Writes a whole image with no abandoned blocks. `write_root` must write every part of the root.
    pub fn write_afresh(
        &mut self,
        root_size: usize,
        write_root: &mut dyn FnMut(&mut Self) -> Written,
    ) -> Written {
        *self = Self::new(Image::blank(root_size));
        match write_root(self) {
            Err(refusal) if refusal.ran_out_of_room() => {
                // What was being written when the room ran out may be small, and not the cause. So
                // a second try stops at any container that takes half of the limit.
                *self = Self::new(Image::blank(root_size));
                self.blamed_size = Some(MAX_STATE_SIZE / 2);
                write_root(self)
            }
            written => written,
        }
    }

    /// Brings the image of one value up to date.
    #[inline(always)]
    pub fn write(&mut self, value: Value, to: usize) -> Written {
        if value.shape().is_flat {
            self.image.put(to, value.memory());
            return Ok(());
        }
        self.write_parts(value, to)
    }

    /// Writes a value that is not flat.
    fn write_parts(&mut self, value: Value, to: usize) -> Written {
        let shape = value.shape();
        match value.view() {
            View::Scalar => unreachable!("a scalar is flat"),
            View::Struct(fields) => self.write_fields(fields, to),
            View::Enum(variant, fields) => self.write_variant(shape, variant, fields, to),
            View::Opaque(opaque) => self.write_opaque(opaque, to),
            View::Array(items) => {
                let places = Places {
                    first: to,
                    stride: items.shape().image_size,
                };
                let written = self.write_row(items, places);
                written.map_err(Refusal::in_items)
            }
            View::String(text) => self.write_bytes(text.as_bytes(), to),
            View::Container(container) => self.write_container(container, to),
            View::Serde(serde) => self.write_serde(&serde, to),
        }
    }

    #[inline(always)]
    fn write_fields(&mut self, fields: Fields, mut to: usize) -> Written {
        for (field, value) in fields.iter() {
            let written = self.write(value, to);
            written.map_err(|refusal| refusal.in_field(field.name, fields.iter().count()))?;
            to += field.shape.image_size;
        }
        Ok(())
    }

    #[inline(always)]
    fn write_opaque(&mut self, opaque: Opaque, to: usize) -> Written {
        let shape = opaque.shape();
        let mut written = Ok(());
        opaque.open(|variant, fields| {
            written = self.write_variant(shape, variant, fields, to);
        });
        written
    }

    #[inline(always)]
    fn write_variant(
        &mut self,
        shape: &Shape,
        variant: &Variant,
        fields: Fields,
        to: usize,
    ) -> Written {
        let tag_size = shape.kind.tag_size();
        let tag = variant.discriminant.to_le_bytes();
        let fields_start = to + tag_size;
        let is_other_variant = self.image.put(to, &tag[..tag_size]);
        // Another variant may have left slots here, which must not be mistaken for this one's.
        if is_other_variant {
            self.image.clear(fields_start..to + shape.image_size);
        }
        self.write_fields(fields, fields_start)
    }

    fn write_serde(&mut self, value: &Serde, slot: usize) -> Written {
        let mut buffer = std::mem::take(&mut self.serde_buffer);
        buffer.clear();
        if let Err(reason) = value.encode(&mut buffer) {
            return Err(Refusal::new(Problem::Serde(reason)));
        }
        self.write_bytes(&buffer, slot)?;
        self.serde_buffer = buffer;
        Ok(())
    }
}
