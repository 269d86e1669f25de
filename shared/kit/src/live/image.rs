//! The bytes of an image, kept up to date in place so that little changes from frame to frame.
//!
//! A container has a *slot* in the image: the offset and the size of the *block* that holds its items.
//! The blocks are in the *heap*, which is the image's last part.
//!
//! A block stays where it is until it is too small. Then it moves to the end of the heap, and its
//! old place is never used again. Once too much of the heap lies unused, `RootImage` starts a new
//! image.

use std::ops::Range;

use image_format::{BLOCK_SIZE_OFFSET, MAX_STATE_SIZE, PAGE, read_count};

use super::overwrite::{SHORT, overwrite, overwrite_by_ends};
use super::view::Row;

/// An image that knows which of its pages have been *touched*, meaning that they may have changed. A
/// page is [`PAGE`] bytes.
#[derive(Default)]
pub struct Image {
    bytes: Vec<u8>,
    heap_start: usize,
    /// For each page, 1 if it may have changed, and otherwise 0.
    touched: Vec<u8>,
}

/// Evenly spaced offsets in an image, where the values of a [`Row`] go.
#[derive(Clone, Copy)]
pub struct Places {
    pub first: usize,
    /// The distance in bytes from one place to the next.
    pub stride: usize,
}

impl Places {
    #[inline(always)]
    pub fn at(self, index: usize) -> usize {
        self.first + index * self.stride
    }

    /// The same places, without the first `count`.
    #[inline(always)]
    pub fn skip(self, count: usize) -> Self {
        Self {
            first: self.at(count),
            ..self
        }
    }
}

/// The image would grow past [`MAX_STATE_SIZE`].
pub struct NoRoom;

impl Image {
    /// Takes these bytes as they are, with no page touched.
    pub fn new(bytes: Vec<u8>, heap_start: usize) -> Self {
        Self {
            touched: vec![0; bytes.len().div_ceil(PAGE)],
            bytes,
            heap_start,
        }
    }

    /// An image of zeros with an empty heap. Every page counts as touched.
    pub fn blank(heap_start: usize) -> Self {
        let mut image = Self::new(vec![0; heap_start], heap_start);
        image.touched.fill(1);
        image
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn touched(&self) -> &[u8] {
        &self.touched
    }

    pub fn forget_touches(&mut self) {
        self.touched.fill(0);
    }

    pub fn heap_size(&self) -> usize {
        self.bytes.len() - self.heap_start
    }

    /// Reads a *count*: a `u32` that holds a length, an offset or a size.
    #[inline]
    pub fn count(&self, at: usize) -> usize {
        read_count(&self.bytes, at)
    }

    #[inline(always)]
    pub fn put_count(&mut self, at: usize, count: usize) {
        self.put(at, &(count as u32).to_le_bytes());
    }

    /// Writes some bytes, and returns whether they differ from those that were there.
    #[inline(always)]
    pub fn put(&mut self, at: usize, bytes: &[u8]) -> bool {
        if bytes.len() > SHORT {
            return self.put_page_by_page(at, bytes);
        }
        let span = at..at + bytes.len();
        let is_changed = overwrite(&mut self.bytes[span.clone()], bytes);
        if is_changed {
            self.touch(span);
        }
        is_changed
    }

    /// Like [`Image::put`], for many bytes. It marks only the pages that differ as touched, so the host
    /// need not look through the others.
    fn put_page_by_page(&mut self, mut at: usize, mut bytes: &[u8]) -> bool {
        let mut is_changed = false;
        while !bytes.is_empty() {
            let rest_of_page = PAGE - at % PAGE;
            let piece_len = bytes.len().min(rest_of_page);
            let (piece, rest) = bytes.split_at(piece_len);
            let place = &mut self.bytes[at..at + piece.len()];
            if place != piece {
                place.copy_from_slice(piece);
                self.touched[at / PAGE] = 1;
                is_changed = true;
            }
            at += piece.len();
            bytes = rest;
        }
        is_changed
    }

    /// Copies each value of a row to its place. Each value's memory must be able to serve as its image.
    pub fn put_row(&mut self, row: Row, places: Places) {
        let size = row.shape().size;
        // If the values have no gaps between them, in the image or in memory, one copy does it all.
        if places.stride == size
            && let Some(all) = row.unbroken_memory()
        {
            self.put(places.first, all);
            return;
        }
        if row.len() == 0 || size == 0 {
            return;
        }
        let last = places.at(row.len() - 1);
        let span = places.first..last + size;
        let area = &mut self.bytes[span.clone()];
        // All three arms do the same job, but `overwrite` tests the size again for each value. The
        // commonest sizes skip that test, by calling the function that `overwrite` would choose.
        let is_changed = match size {
            4..8 => overwrite_each(area, places.stride, row, overwrite_by_ends::<4>),
            8..16 => overwrite_each(area, places.stride, row, overwrite_by_ends::<8>),
            _ => overwrite_each(area, places.stride, row, overwrite),
        };
        if is_changed {
            self.touch(span);
        }
    }

    /// Zeroes some bytes. Unused bytes must be cleared before a value is written there, or what is left
    /// in them could be mistaken for a slot that already has a block.
    pub fn clear(&mut self, span: Range<usize>) {
        let place = &mut self.bytes[span.clone()];
        if place.iter().any(|&byte| byte != 0) {
            place.fill(0);
            self.touch(span);
        }
    }

    /// The size of a slot's block.
    #[inline]
    pub fn block_size(&self, slot: usize) -> usize {
        // `BLOCK_SIZE_OFFSET` is an offset: it says where in a slot the block's size is stored.
        self.count(slot + BLOCK_SIZE_OFFSET)
    }

    /// Makes sure that a slot's block has at least `needed` bytes, and returns the block's offset in the
    /// image. The block keeps its content.
    #[inline(always)]
    pub fn reserve(&mut self, slot: usize, needed: usize) -> Result<usize, NoRoom> {
        if needed <= self.block_size(slot) {
            Ok(self.block_start(slot))
        } else {
            self.grow(slot, needed)
        }
    }

    /// Makes a slot's block larger, moving it to the end of the heap if need be. Returns its start.
    #[cold]
    fn grow(&mut self, slot: usize, needed: usize) -> Result<usize, NoRoom> {
        let old_start = self.block_start(slot);
        let old = old_start..old_start + self.block_size(slot);
        // The last block can grow where it is.
        let is_last = !old.is_empty() && old.end == self.bytes.len();
        let start = if is_last { old.start } else { self.bytes.len() };
        let room = MAX_STATE_SIZE.saturating_sub(start);
        if needed > room {
            return Err(NoRoom);
        }
        // Most blocks never grow, so a new block gets no spare room. A block that has had to grow gets
        // some, since it is likely to grow again.
        let spare = if old.is_empty() { 0 } else { needed / 2 };
        let size = room.min(needed + spare);
        if !is_last {
            // This copies the block's content to its new place.
            self.bytes.extend_from_within(old);
        }
        self.bytes.resize(start + size, 0);
        // Every page from the block's start to the image's new end counts as changed.
        let page_count = self.bytes.len().div_ceil(PAGE);
        self.touched.resize(page_count, 1);
        self.touched[start / PAGE..].fill(1);
        let offset_in_heap = start - self.heap_start;
        self.put_count(slot, offset_in_heap);
        self.put_count(slot + BLOCK_SIZE_OFFSET, size);
        Ok(start)
    }

    #[inline(always)]
    fn block_start(&self, slot: usize) -> usize {
        self.heap_start + self.count(slot)
    }

    fn touch(&mut self, span: Range<usize>) {
        let pages = span.start / PAGE..span.end.div_ceil(PAGE);
        self.touched[pages].fill(1);
    }
}

/// Copies a row's values into an area, `stride` apart. Returns whether that changed anything.
#[inline(always)]
fn overwrite_each(
    area: &mut [u8],
    stride: usize,
    row: Row,
    overwrite_one: impl Fn(&mut [u8], &[u8]) -> bool,
) -> bool {
    let mut is_changed = false;
    for (place, bytes) in area.chunks_mut(stride).zip(row.memories()) {
        let is_this_changed = overwrite_one(&mut place[..bytes.len()], bytes);
        if is_this_changed {
            is_changed = true;
        }
    }
    is_changed
}
