//! The part of an image that comes after the root's own bytes.
//!
//! A value that is `on_heap` has only a *slot* in its parent: the offset of a *block* in the heap,
//! and the block's size. The block is laid out as the fixed container of the same kind is, with room
//! for as many items as fit. A slot of all zeros has no block, and stands for an empty container.

use std::ops::Range;

use crate::MAX_SIZE;
use crate::layout::{COUNT, read_count, write_count};

/// The bytes of a slot.
pub(crate) const SLOT: usize = 2 * COUNT;

/// What an empty container reads as: enough zeros for any header.
const EMPTY: &[u8] = &[0; 3 * COUNT];

/// Where in the heap the slot at the start of `slot` has its block.
pub(crate) fn span(slot: &[u8]) -> Range<usize> {
    let start = read_count(slot, 0);
    start..start.saturating_add(read_count(slot, COUNT))
}

/// The block of a valid slot.
pub(crate) fn block<'a>(heap: &'a [u8], slot: &[u8]) -> &'a [u8] {
    match span(slot) {
        span if span.is_empty() => EMPTY,
        span => &heap[span],
    }
}

/// A heap that is being made, perhaps as more blocks for one that exists.
#[derive(Default)]
pub(crate) struct Heap<'a> {
    old: &'a [u8],
    pub added: Vec<u8>,
    /// A block was left out for the limit's sake, so the image is of no use.
    pub is_overfull: bool,
}

impl<'a> Heap<'a> {
    pub fn after(old: &'a [u8]) -> Self {
        Self {
            old,
            ..Self::default()
        }
    }

    /// Whether a block of this size would keep to the limit.
    pub fn has_room(&mut self, size: usize) -> bool {
        self.is_overfull |= size > MAX_SIZE.saturating_sub(self.len());
        !self.is_overfull
    }

    /// Adds a block, and points a slot to it.
    pub fn add(&mut self, slot: &mut [u8], block: &[u8]) {
        slot[..SLOT].fill(0);
        if !block.is_empty() && self.has_room(block.len()) {
            write_count(slot, 0, self.len());
            write_count(slot, COUNT, block.len());
            self.added.extend_from_slice(block);
        }
    }

    /// Adds the block of a text or a serde value.
    pub fn add_bytes(&mut self, slot: &mut [u8], bytes: &[u8]) {
        self.add(slot, &[]);
        if !bytes.is_empty() && self.has_room(COUNT + bytes.len()) {
            self.add(slot, &(bytes.len() as u32).to_le_bytes());
            write_count(slot, COUNT, COUNT + bytes.len());
            self.added.extend_from_slice(bytes);
        }
    }

    /// The block of a valid slot, whether it is old or new.
    pub fn block(&self, slot: &[u8]) -> &[u8] {
        match span(slot) {
            span if span.is_empty() || span.start < self.old.len() => block(self.old, slot),
            span => &self.added[span.start - self.old.len()..][..span.len()],
        }
    }

    /// The image that has these bytes for its root.
    pub fn behind(self, mut root: Vec<u8>) -> Vec<u8> {
        root.extend_from_slice(&self.added);
        root
    }

    fn len(&self) -> usize {
        self.old.len() + self.added.len()
    }
}
