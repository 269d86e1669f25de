//! Reads and builds an image's *heap*, which comes after the root value's own bytes. A `Vec`, a `String`
//! or the like keeps its content there, in a *block*. The container's own bytes are only a *slot*, which
//! has the block's offset and size. `image_format` describes blocks and slots.

use std::ops::Range;

use image_format::{
    BLOCK_SIZE_OFFSET, COUNT_SIZE, MAX_STATE_SIZE, POOL_HEADER_SIZE, SLOT_SIZE, read_count,
};

use crate::layout::write_count;

/// An empty container has no block, so these zeros are read instead. There are enough of them for the
/// largest header that a block can start with, which is a pool's.
const EMPTY: &[u8] = &[0; POOL_HEADER_SIZE];

/// Where in the heap a slot's block is. Any bytes in `slot` after the slot itself are ignored.
pub(crate) fn span(slot: &[u8]) -> Range<usize> {
    // A slot is two `u32`s: the block's offset at 0, and its size at the offset `BLOCK_SIZE_OFFSET`.
    let start = read_count(slot, 0);
    let size = read_count(slot, BLOCK_SIZE_OFFSET);
    start..start.saturating_add(size)
}

/// The block of a valid slot.
pub(crate) fn block<'a>(heap: &'a [u8], slot: &[u8]) -> &'a [u8] {
    let span = span(slot);
    if span.is_empty() { EMPTY } else { &heap[span] }
}

/// A heap that is being built, either from nothing or by adding blocks to an existing heap.
#[derive(Default)]
pub(crate) struct Heap<'a> {
    /// The existing heap, if any. It is only read.
    old: &'a [u8],
    /// The new blocks, which come after `old`.
    pub added: Vec<u8>,
    /// Whether a block was left out to keep within [`MAX_STATE_SIZE`]. If so, the image is useless.
    pub is_overfull: bool,
}

impl<'a> Heap<'a> {
    /// A heap whose new blocks come after those of `old`.
    pub fn extending(old: &'a [u8]) -> Self {
        Self {
            old,
            ..Self::default()
        }
    }

    /// Whether the heap can take a block of this size and stay within [`MAX_STATE_SIZE`]. If not, this
    /// sets `is_overfull`, and every later call returns false too.
    pub fn check_room(&mut self, size: usize) -> bool {
        let room = MAX_STATE_SIZE.saturating_sub(self.len());
        if size > room {
            self.is_overfull = true;
        }
        !self.is_overfull
    }

    /// Adds a block, and points `slot` to it. If the block is empty or does not fit, the slot is set to
    /// all zeros, which means that it has no block.
    pub fn add(&mut self, slot: &mut [u8], block: &[u8]) {
        slot[..SLOT_SIZE].fill(0);
        if block.is_empty() || !self.check_room(block.len()) {
            return;
        }
        self.point_to_next_block(slot, block.len());
        self.added.extend_from_slice(block);
    }

    /// Like [`Heap::add`], for a text or a serde value. Its block is a length and then the bytes.
    pub fn add_with_length(&mut self, slot: &mut [u8], bytes: &[u8]) {
        slot[..SLOT_SIZE].fill(0);
        let block_size = COUNT_SIZE + bytes.len();
        if bytes.is_empty() || !self.check_room(block_size) {
            return;
        }
        self.point_to_next_block(slot, block_size);
        let len = bytes.len() as u32;
        self.added.extend_from_slice(&len.to_le_bytes());
        self.added.extend_from_slice(bytes);
    }

    #[inline]
    fn point_to_next_block(&self, slot: &mut [u8], block_size: usize) {
        write_count(slot, 0, self.len());
        write_count(slot, BLOCK_SIZE_OFFSET, block_size);
    }

    /// The block of a valid slot. The block may be in `old` or in `added`.
    pub fn block(&self, slot: &[u8]) -> &[u8] {
        let span = span(slot);
        if span.is_empty() || span.start < self.old.len() {
            return block(self.old, slot);
        }
        let start = span.start - self.old.len();
        &self.added[start..start + span.len()]
    }

    /// Completes an image by adding the new blocks to its end. `image` must already hold the root
    /// value's own bytes, followed by `old`.
    pub fn into_image(self, mut image: Vec<u8>) -> Vec<u8> {
        image.extend_from_slice(&self.added);
        image
    }

    fn len(&self) -> usize {
        self.old.len() + self.added.len()
    }
}
