//! Keeps the image of a state that is not flat, such as one with a `Vec` in it. Such a state's memory
//! cannot serve as its image, so the image is written separately and kept from one frame to the next.
//!
//! The image has the state's fields, and then a *heap* with a *block* for each container's items. A
//! block that has to move leaves a gap, so the heap wastes more and more until the image is written
//! afresh.

use crate::live::Field;
use crate::live::field::total_image_size;
use crate::live::image::Image;
use crate::live::view::Fields;
use crate::live::write::{Writer, Written};

/// The image is written afresh once its heap is this many times as large as the blocks in use.
const MAX_HEAP_TO_USED_RATIO: usize = 3;

/// The heap may exceed the limit above by this many bytes, so a small image is seldom written afresh.
const HARMLESS_WASTE: usize = 64 * 1024;

/// An image that is updated field by field.
pub struct RootImage {
    writer: Writer,
    /// How many bytes come before the heap.
    root_size: usize,
    /// For each field, the bytes of heap that it needed when it was last written.
    heap_used: Vec<usize>,
}

impl RootImage {
    /// The image has no bytes until the first `start_from` or `update`.
    pub fn new(fields: &[Field]) -> Self {
        Self {
            writer: Writer::default(),
            root_size: total_image_size(fields),
            heap_used: vec![0; fields.len()],
        }
    }

    pub fn bytes(&self) -> &[u8] {
        self.writer.image.bytes()
    }

    /// Returns one byte for each page of the image. A page's byte is 0 if the page has been left alone
    /// since the last `forget_touches`.
    pub fn touched_pages(&self) -> &[u8] {
        self.writer.image.touched()
    }

    pub fn forget_touches(&mut self) {
        self.writer.image.forget_touches();
    }

    /// Starts from a copy of the host's image, so that each block stays where the host has it.
    pub fn start_from(&mut self, image: &[u8]) {
        self.writer = Writer::new(Image::new(image.to_vec(), self.root_size));
    }

    /// Updates each field whose entry in `chosen` is true. If the heap then wastes too much, or has run
    /// out of room, this writes the whole image afresh.
    pub fn update(&mut self, values: Fields, chosen: &[bool]) -> Written {
        // A shipped game has no image before its first checkpoint.
        if self.bytes().is_empty() {
            self.writer = Writer::new(Image::blank(self.root_size));
        }
        let written = write_fields(&mut self.writer, values, chosen, &mut self.heap_used);
        let needs_new_image = match &written {
            Ok(()) => self.is_wasteful(),
            Err(refusal) => refusal.ran_out_of_room(),
        };
        if !needs_new_image {
            return written;
        }
        let all = vec![true; chosen.len()];
        self.writer.write_afresh(self.root_size, &mut |writer| {
            write_fields(writer, values, &all, &mut self.heap_used)
        })
    }

    fn is_wasteful(&self) -> bool {
        let used: usize = self.heap_used.iter().sum();
        self.writer.image.heap_size() > MAX_HEAP_TO_USED_RATIO * used + HARMLESS_WASTE
    }
}

/// Writes each chosen field, and notes in `heap_used` how much of the heap that field needs. Stops at the
/// first field that cannot be written, and returns the reason, which is called a *refusal*.
fn write_fields(
    writer: &mut Writer,
    values: Fields,
    chosen: &[bool],
    heap_used: &mut [usize],
) -> Written {
    let mut offset = 0;
    for (index, (field, value)) in values.iter().enumerate() {
        if chosen[index] {
            // The writer adds up the heap that it uses. Starting from 0 gives this field's share.
            writer.heap_used = 0;
            if let Err(refusal) = writer.write(value, offset) {
                // `in_field` adds the field's name to the path in the error message. It needs the count
                // because it leaves out the `.0` of a struct that has no other field.
                let field_count = values.iter().count();
                return Err(refusal.in_field(field.name, field_count));
            }
            heap_used[index] = writer.heap_used;
        }
        offset += field.shape.image_size;
    }
    Ok(())
}
