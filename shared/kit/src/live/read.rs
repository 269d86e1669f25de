//! From an image to values. The host has checked the image, so nothing here does.

use std::alloc::{self, Layout};
use std::mem::MaybeUninit;

use super::image::{COUNT, POOL_HEADER, read_count};
use super::shape::{packed, read_unsigned};
use super::{Build, Field, Heap, Kind, Shape, Variant, raw};

/// Reads values out of one image.
pub struct Reader<'a> {
    image: &'a [u8],
    heap_start: usize,
    /// The slot of each serde value that did not decode, and so has its default, with the reason.
    pub refused: Vec<(usize, String)>,
    /// Some serde value has been given to its type to decode.
    pub has_met_serde: bool,
}

/// The fields or items that a value is built from, in order.
pub struct Parts<'a, 'b> {
    reader: &'a mut Reader<'b>,
    shapes: &'a mut dyn Iterator<Item = &'static Shape>,
    at: usize,
}

impl Parts<'_, '_> {
    /// The next part.
    ///
    /// # Safety
    ///
    /// There must be one, of type `T`.
    #[inline]
    pub unsafe fn take<T>(&mut self) -> T {
        let mut part = MaybeUninit::<T>::uninit();
        // SAFETY: the caller's promise.
        unsafe {
            self.fill(part.as_mut_ptr().cast(), 1);
            part.assume_init()
        }
    }

    /// Writes the next parts, which are of one type, side by side.
    ///
    /// # Safety
    ///
    /// There must be so many, and room for them.
    pub(super) unsafe fn fill(&mut self, out: *mut u8, count: usize) {
        let shape = self.shapes.next().expect("there is another part");
        // SAFETY: the caller's promise.
        unsafe { self.reader.row(shape, self.at, out, count) };
        self.at += count * shape.image_size;
    }
}

// SAFETY: each function here is given the place of a valid image of a shape, and room for a value of
// that shape. It passes on only the places of that value's parts.
#[allow(unsafe_op_in_unsafe_fn)]
impl<'a> Reader<'a> {
    pub fn new(image: &'a [u8], heap_start: usize) -> Self {
        Self {
            image,
            heap_start,
            refused: Vec::new(),
            has_met_serde: false,
        }
    }

    /// Writes the value whose image is at `at` to `out`, without dropping what was there.
    ///
    /// # Safety
    ///
    /// The image must be valid for the shape, and `out` have room for its value.
    pub unsafe fn read(&mut self, shape: &Shape, at: usize, out: *mut u8) {
        if shape.is_flat {
            return self.row(shape, at, out, 1);
        }
        let (tag_size, variants) = shape.kind.variants();
        let header = self.image[at..].as_ptr();
        match shape.kind {
            Kind::Struct { fields } => self.fields(fields, at, out),
            Kind::Enum { .. } => {
                let variant = Variant::find(variants, header, tag_size);
                self.copy(at, out, tag_size);
                self.fields(variant.fields, at + tag_size, out);
            }
            Kind::Opaque { build, .. } => {
                let position = read_unsigned(header, tag_size) as usize;
                let mut shapes = variants[position].fields.iter().map(|it| it.shape);
                self.build(build, position, &mut shapes, at + tag_size, out);
            }
            Kind::Pool {
                item,
                capacity,
                start,
                stride,
                item_offset,
            } => {
                self.copy(at, out, POOL_HEADER);
                self.slots(item, at, capacity, out.add(start), (stride, item_offset));
            }
            Kind::Heap(ref heap) => self.heap(heap, at, out),
            Kind::Serde { codec, fresh } => match self.bytes(at) {
                [] => fresh(out),
                bytes => {
                    self.has_met_serde = true;
                    if let Err(reason) = (codec.decode)(bytes, out) {
                        self.refused.push((at, reason));
                        fresh(out);
                    }
                }
            },
            ref kind => {
                let it = kind.sequence().expect("the rest are flat");
                // A map's index must be initialised before it is rebuilt.
                out.write_bytes(0, shape.size);
                self.copy(at, out, it.header);
                self.row(it.item, at + it.header, out.add(it.start), it.len(header));
                if let Kind::Map { reindex, .. } = kind {
                    reindex(out);
                }
            }
        }
    }

    unsafe fn row(&mut self, item: &Shape, at: usize, out: *mut u8, count: usize) {
        if item.is_flat {
            self.copy(at, out, count * item.size);
            return raw::reindex_row(item, out, count);
        }
        for index in 0..count {
            let at = at + index * item.image_size;
            self.read(item, at, out.add(index * item.size));
        }
    }

    unsafe fn fields(&mut self, fields: &[Field], at: usize, out: *mut u8) {
        for (field, at) in packed(fields, at) {
            self.read(field.shape, at, out.add(field.offset));
        }
    }

    unsafe fn slots(
        &mut self,
        item: &Shape,
        pool: usize,
        count: usize,
        out: *mut u8,
        (step, item_offset): (usize, usize),
    ) {
        for index in 0..count {
            let at = pool + POOL_HEADER + index * (COUNT + item.image_size);
            self.copy(at, out.add(index * step), COUNT);
            if read_count(self.image, at) != 0 {
                self.read(item, at + COUNT, out.add(index * step + item_offset));
            }
        }
    }

    unsafe fn heap(&mut self, heap: &Heap, slot: usize, out: *mut u8) {
        let (block, size) = self.block(slot);
        let len = || self.len(slot);
        match *heap {
            Heap::String => {
                let text = String::from_utf8_unchecked(self.bytes(slot).to_vec());
                out.cast::<String>().write(text);
            }
            Heap::Box { item } => {
                let content = allocate(item());
                self.read(item(), block, content);
                out.cast::<*mut u8>().write(content);
            }
            Heap::List { item, build, .. } => {
                let mut shapes = std::iter::once(item());
                self.build(
                    build,
                    len(),
                    &mut shapes,
                    (block + COUNT).min(block + size),
                    out,
                );
            }
            Heap::Table {
                key, value, build, ..
            } => {
                let mut shapes = [key].into_iter().chain(value).map(|it| it()).cycle();
                self.build(build, len(), &mut shapes, block + COUNT, out);
            }
            Heap::Pool {
                item,
                stride,
                item_offset,
                allocate,
                ..
            } => {
                let count = size.saturating_sub(POOL_HEADER) / (COUNT + item().image_size);
                let slots = allocate(out, count);
                self.copy(block, out, size.min(POOL_HEADER));
                self.slots(item(), block, count, slots, (stride, item_offset));
            }
        }
    }

    unsafe fn build(
        &mut self,
        build: Build,
        number: usize,
        shapes: &mut dyn Iterator<Item = &'static Shape>,
        at: usize,
        out: *mut u8,
    ) {
        let reader = self;
        build(out, number, &mut Parts { reader, shapes, at });
    }

    unsafe fn copy(&self, at: usize, out: *mut u8, len: usize) {
        out.copy_from_nonoverlapping(self.image[at..at + len].as_ptr(), len);
    }

    /// Where a slot's block starts, and its size.
    fn block(&self, slot: usize) -> (usize, usize) {
        let start = self.heap_start + read_count(self.image, slot);
        (start, read_count(self.image, slot + COUNT))
    }

    fn len(&self, slot: usize) -> usize {
        match self.block(slot) {
            (_, 0) => 0,
            (block, _) => read_count(self.image, block),
        }
    }

    fn bytes(&self, slot: usize) -> &'a [u8] {
        match self.len(slot) {
            0 => &[],
            len => &self.image[self.block(slot).0 + COUNT..][..len],
        }
    }
}

/// Memory for a `Box`'s content, as `Box` documents that it wants it.
fn allocate(content: &Shape) -> *mut u8 {
    let layout = Layout::from_size_align(content.size, content.align).expect("it is a type's");
    if content.size == 0 {
        return std::ptr::without_provenance_mut(content.align);
    }
    // SAFETY: the size is not zero.
    let memory = unsafe { alloc::alloc(layout) };
    if memory.is_null() {
        alloc::handle_alloc_error(layout);
    }
    memory
}
