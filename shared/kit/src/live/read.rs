//! From an image to values. The host has checked the image, so nothing here checks it again.
//!
//! These names are used throughout:
//!
//! - `at` is the offset of a value in the image.
//! - `slot` is the offset of a container's *slot*. The slot says where the container's items are: in a
//!   *block* of the image's heap.
//! - `out` is the address that the value is written to. Whatever was there is not dropped.

use std::alloc::{self, Layout};

use image_format::{BLOCK_SIZE_OFFSET, COUNT_SIZE, POOL_HEADER_SIZE, read_count};

use super::variant::read_unsigned;
use super::{Build, Field, Heap, Kind, Parts, Shape, Variant};

/// Reads values out of one image.
pub struct Reader<'a> {
    image: &'a [u8],
    heap_start: usize,
    /// Each serde value that did not decode, and so was given its starting value.
    pub refused: Vec<RefusedSerde>,
    /// Whether the reader has tried to decode any serde value.
    pub has_met_serde: bool,
}

/// A serde value that did not decode.
pub struct RefusedSerde {
    /// Where its slot is in the image.
    pub slot: usize,
    pub reason: String,
}

/// The part of the image that a slot points to.
struct Block {
    start: usize,
    size: usize,
}

/// The items in the block of a list, a set, a map or a string.
struct Items {
    start: usize,
    len: usize,
}

impl<'a> Reader<'a> {
    pub fn new(image: &'a [u8], heap_start: usize) -> Self {
        Self {
            image,
            heap_start,
            refused: Vec::new(),
            has_met_serde: false,
        }
    }

    /// Reads one value.
    ///
    /// # Safety
    ///
    /// The image must have a valid value of the shape at `at`, and `out` must have room for one.
    pub unsafe fn read(&mut self, shape: &Shape, at: usize, out: *mut u8) {
        if shape.is_flat {
            // SAFETY: a flat value's image is its memory, and `out` has room for that.
            return unsafe { self.copy(at, out, shape.size) };
        }
        // The tag is empty unless the value is an enum or an `Option`.
        let tag = &self.image[at..at + shape.kind.tag_size()];
        let after_tag = at + tag.len();
        match shape.kind {
            Kind::Scalar => unreachable!("a scalar is flat"),
            // SAFETY: these are the fields of the value that the caller promised.
            Kind::Struct { fields } => unsafe { self.read_fields(fields, at, out) },
            Kind::Enum { variants, .. } => {
                // SAFETY: an enum of this kind starts with its tag, in memory as in the image.
                unsafe { self.copy(at, out, tag.len()) };
                let variant = Variant::find(variants, tag);
                // SAFETY: the tag says that this variant's fields follow it.
                unsafe { self.read_fields(variant.fields, after_tag, out) };
            }
            Kind::Opaque {
                variants, build, ..
            } => {
                // Only the compiler knows this type's layout, so its `build` function must put the value
                // together. The tag is the variant's position. A struct's empty tag reads as 0.
                let position = read_unsigned(tag) as usize;
                let mut shapes = variants[position].fields.iter().map(|field| field.shape);
                // SAFETY: the tag says that this variant's fields follow it.
                unsafe { self.build(build, position, &mut shapes, after_tag, out) };
            }
            // SAFETY: an array is its items side by side, in memory as in the image.
            Kind::Array { item, len } => unsafe { self.read_row(item, at, out, len) },
            // SAFETY: `container` describes the value that the caller promised.
            Kind::Heap(ref container) => unsafe { self.read_container(container, at, out) },
            Kind::Serde { codec, fresh } => {
                let bytes = self.bytes(at);
                // The host leaves a serde value empty to ask for its starting value.
                if !bytes.is_empty() {
                    self.has_met_serde = true;
                    // SAFETY: the codec is for the type that `out` has room for.
                    let decoded = unsafe { (codec.decode)(bytes, out) };
                    match decoded {
                        Ok(()) => return,
                        Err(reason) => self.refused.push(RefusedSerde { slot: at, reason }),
                    }
                }
                // There was nothing to decode, or decoding failed, so use the starting value.
                // SAFETY: `fresh` writes the type that `out` has room for.
                unsafe { fresh(out) };
            }
        }
    }

    /// Reads `count` values that are side by side, in the image and in memory.
    ///
    /// # Safety
    ///
    /// What [`Reader::read`] asks must hold for each of them.
    pub(super) unsafe fn read_row(&mut self, item: &Shape, at: usize, out: *mut u8, count: usize) {
        if item.is_flat {
            // SAFETY: flat values' images are their memory, and `out` has room for them all.
            return unsafe { self.copy(at, out, count * item.size) };
        }
        for index in 0..count {
            let item_at = at + index * item.image_size;
            // SAFETY: the caller's promise, for the item at this index.
            unsafe { self.read(item, item_at, out.add(index * item.size)) };
        }
    }

    /// # Safety
    ///
    /// The image must have valid values of the fields from `at` on, with no gaps. Each field must
    /// have room at its offset from `out`.
    unsafe fn read_fields(&mut self, fields: &[Field], mut at: usize, out: *mut u8) {
        for field in fields {
            // SAFETY: the caller's promise, for this field.
            unsafe { self.read(field.shape, at, out.add(field.offset)) };
            at += field.shape.image_size;
        }
    }

    /// # Safety
    ///
    /// As for [`Reader::read`], for the type that `container` describes.
    unsafe fn read_container(&mut self, container: &Heap, slot: usize, out: *mut u8) {
        match *container {
            Heap::String => {
                // SAFETY: a valid string's block has UTF-8.
                let text = unsafe { str::from_utf8_unchecked(self.bytes(slot)) };
                // SAFETY: only a `String` is of this kind.
                unsafe { out.cast::<String>().write(text.to_owned()) };
            }
            Heap::Box { item } => {
                let content = allocate_box(item());
                // SAFETY: a box's block is its item, and `content` has room for that.
                unsafe { self.read(item(), self.block(slot).start, content) };
                // SAFETY: a `Box` is one pointer, to memory that was allocated in this way.
                unsafe { out.cast::<*mut u8>().write(content) };
            }
            Heap::List { item, build, .. } => {
                let items = self.items(slot);
                // A list's `build` takes all its items in one go, so their shape is given only once.
                let mut shapes = std::iter::once(item());
                // SAFETY: the block has this many items.
                unsafe { self.build(build, items.len, &mut shapes, items.start, out) };
            }
            Heap::Table {
                key, value, build, ..
            } => {
                let entries = self.items(slot);
                // The parts are a key and a value by turns, or in a set only keys.
                let value_shape = value.map(|shape| shape());
                let one_entry = std::iter::once(key()).chain(value_shape);
                let mut shapes = one_entry.cycle();
                // SAFETY: the block has this many keys, each followed by its value unless it is a set.
                unsafe { self.build(build, entries.len, &mut shapes, entries.start, out) };
            }
            Heap::Pool {
                item,
                slot_size,
                item_offset,
                allocate,
                ..
            } => {
                let item = item();
                let block = self.block(slot);
                // The block has a header, and then the *pool slots*, which are unrelated to `slot`. Each
                // pool slot has a generation (its item's serial number, or 0 if it is free) and an item.
                let stride = COUNT_SIZE + item.image_size;
                // An empty pool may have no block at all, and then `block.size` is 0.
                let slot_count = block.size.saturating_sub(POOL_HEADER_SIZE) / stride;
                // SAFETY: `allocate` writes the type that `out` has room for.
                let slots = unsafe { allocate(out, slot_count) };
                if block.size > 0 {
                    // SAFETY: a pool starts with its header, in memory as in its block.
                    unsafe { self.copy(block.start, out, POOL_HEADER_SIZE) };
                }
                for index in 0..slot_count {
                    let at = block.start + POOL_HEADER_SIZE + index * stride;
                    let slot_out = slots.wrapping_add(index * slot_size);
                    // SAFETY: the pool has a slot here, which starts with its generation.
                    unsafe { self.copy(at, slot_out, COUNT_SIZE) };
                    let generation = read_count(self.image, at);
                    if generation != 0 {
                        // SAFETY: the generation is not 0, so an item follows. The slot has room for it.
                        unsafe { self.read(item, at + COUNT_SIZE, slot_out.add(item_offset)) };
                    }
                }
            }
        }
    }

    /// Calls a type's `build` function. `number` is the variant's position for an opaque type, and the
    /// number of items for a container.
    ///
    /// # Safety
    ///
    /// The image must have valid values of the shapes from `at` on, and they must be the parts that
    /// `build` takes for that number. `out` must have room for the value that `build` writes.
    unsafe fn build(
        &mut self,
        build: Build,
        number: usize,
        shapes: &mut dyn Iterator<Item = &'static Shape>,
        at: usize,
        out: *mut u8,
    ) {
        let mut parts = Parts {
            reader: self,
            shapes,
            at,
        };
        // SAFETY: the caller's promise.
        unsafe { build(out, number, &mut parts) };
    }

    /// # Safety
    ///
    /// `out` must have room for `len` bytes.
    unsafe fn copy(&self, at: usize, out: *mut u8, len: usize) {
        let bytes = &self.image[at..at + len];
        // SAFETY: the caller promised room at `out`, which cannot overlap the borrowed image.
        unsafe { out.copy_from_nonoverlapping(bytes.as_ptr(), len) };
    }

    fn block(&self, slot: usize) -> Block {
        // A slot has two numbers: the block's offset in the heap, and then the block's size.
        Block {
            start: self.heap_start + read_count(self.image, slot),
            size: read_count(self.image, slot + BLOCK_SIZE_OFFSET),
        }
    }

    fn items(&self, slot: usize) -> Items {
        let block = self.block(slot);
        if block.size == 0 {
            return Items { start: 0, len: 0 };
        }
        // The block starts with the number of items.
        Items {
            start: block.start + COUNT_SIZE,
            len: read_count(self.image, block.start),
        }
    }

    /// The bytes of a string or a serde value.
    fn bytes(&self, slot: usize) -> &'a [u8] {
        let items = self.items(slot);
        &self.image[items.start..items.start + items.len]
    }
}

/// Allocates memory for a `Box`'s item, in the way that the documentation of `Box` requires.
fn allocate_box(item: &Shape) -> *mut u8 {
    if item.size == 0 {
        // An item of size zero needs no memory, only an address that is aligned and not null.
        return std::ptr::without_provenance_mut(item.align);
    }
    let layout = Layout::from_size_align(item.size, item.align).expect("a type has this layout");
    // SAFETY: the size is not zero.
    let memory = unsafe { alloc::alloc(layout) };
    if memory.is_null() {
        alloc::handle_alloc_error(layout);
    }
    memory
}
