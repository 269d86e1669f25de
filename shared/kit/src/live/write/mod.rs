//! Writes values to their *image*: the same values as bytes with no pointers in them.
//!
//! This code is compiled once, and works for any type by following that type's [`Shape`]. So a game's
//! types add little code to compile. The writer runs after every update, which is why its small
//! functions are inlined.
//!
//! Throughout, `to` is the offset in the image at which a value goes. For a container the offset is
//! called `slot`, since only the container's *slot* goes there. The slot says where to find the items,
//! which are in a *block* of the image's heap.
//!
//! A value may be *refused*, for instance if it is too large. The error is then a [`Refusal`].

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
    /// How many bytes of heap are needed for the values that have been written so far.
    pub heap_used: usize,
    /// How many containers there are around the value that is being written.
    depth: usize,
    /// Usually `None`. While [`Writer::write_afresh`] looks for what has made the state too large, any
    /// container of at least this many bytes is refused, so that the refusal names that container.
    blamed_size: Option<usize>,
    /// The order of each large map's keys, which is kept to save sorting them again.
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

    /// Writes the whole image from scratch, so that the heap has no gaps. `write_root` must write every
    /// part of the outermost value. `root_size` is how many bytes that value takes before the heap.
    pub fn write_afresh(
        &mut self,
        root_size: usize,
        write_root: &mut dyn FnMut(&mut Self) -> Written,
    ) -> Written {
        *self = Self::new(Image::blank(root_size));
        match write_root(self) {
            Err(refusal) if refusal.ran_out_of_room() => {
                // The room may have run out at a small value that is not the cause. To name the real
                // cause in the message, try again, and stop at the first container that takes half of
                // the limit or more.
                *self = Self::new(Image::blank(root_size));
                self.blamed_size = Some(MAX_STATE_SIZE / 2);
                let written = write_root(self);
                self.blamed_size = None;
                written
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
                // A refusal's path gains the index of the item that was refused.
                written.map_err(Refusal::add_index_step)
            }
            View::String(text) => self.write_bytes(text.as_bytes(), to),
            View::Container(container) => self.write_container(container, to),
            View::Serde(serde) => self.write_serde(&serde, to),
        }
    }

    #[inline(always)]
    fn write_fields(&mut self, fields: Fields, mut to: usize) -> Written {
        for (field, value) in fields.iter() {
            if let Err(refusal) = self.write(value, to) {
                let field_count = fields.iter().count();
                return Err(refusal.in_field(field.name, field_count));
            }
            to += field.shape.image_size;
        }
        Ok(())
    }

    /// Writes a value whose layout only the compiler knows, such as an `Option`.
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
        let discriminant = variant.discriminant.to_le_bytes();
        let tag = &discriminant[..tag_size];
        let fields_start = to + tag_size;
        // `put` returns whether the bytes have changed. A new tag means a different variant.
        let is_other_variant = self.image.put(to, tag);
        // The earlier variant may have left its containers' slots here. Clear them, or this variant's
        // containers would take those bytes for their own slots.
        if is_other_variant {
            let end = to + shape.image_size;
            self.image.clear(fields_start..end);
        }
        self.write_fields(fields, fields_start)
    }

    fn write_serde(&mut self, value: &Serde, slot: usize) -> Written {
        // The buffer is taken out for a while, since `write_bytes` needs to borrow all of `self`.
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
