//! Finds room in the heap for a container's items, and writes the blocks that can be copied as plain
//! bytes: those of strings, serde values and lists of flat items.
//!
//! A *block* is the room in the heap that one container has. The container's *slot* says where its
//! block is. Throughout, `slot` is the offset of that slot in the image.

use image_format::COUNT_SIZE;

use super::refusal::Problem;
use super::{Refusal, Writer, Written};
use crate::live::image::{NoRoom, Places};
use crate::live::view::List;

/// The room for the items of a list, a set, a map or a string.
pub(super) struct ItemRoom {
    pub places: Places,
    /// How many items the block had before.
    pub old_len: usize,
}

impl Writer {
    /// Writes the block of a string or a serde value.
    #[inline(always)]
    pub(super) fn write_bytes(&mut self, bytes: &[u8], slot: usize) -> Written {
        let stride = size_of::<u8>();
        let places = self.reserve_flat_items(slot, bytes.len(), stride)?;
        self.image.put(places.first, bytes);
        Ok(())
    }

    /// Writes the block of a list whose items are flat.
    #[inline(always)]
    pub(super) fn write_flat_list(&mut self, list: List, slot: usize) -> Written {
        // In a block, even an item of size zero takes one byte.
        let stride = list.item_shape().size.max(1);
        // A `VecDeque` may have its items in two pieces. For a `Vec`, `back` is empty.
        let (front, back) = list.memory();
        let places = self.reserve_flat_items(slot, list.len(), stride)?;
        self.image.put(places.first, front);
        if !back.is_empty() {
            self.image.put(places.first + front.len(), back);
        }
        Ok(())
    }

    /// Like [`Writer::reserve_items`], for items that have no blocks of their own. With such items, the
    /// container's whole size is known already, so it is checked before anything is written.
    #[inline(always)]
    fn reserve_flat_items(&mut self, slot: usize, len: usize, stride: usize) -> Written<Places> {
        let size = len.saturating_mul(stride);
        if self.is_to_blame(size) {
            return Err(Refusal::new(Problem::TakesHalfTheLimit));
        }
        let room = self.reserve_items(slot, len, stride)?;
        Ok(room.places)
    }

    /// Makes room for `len` items that are `stride` bytes apart, and writes their count.
    #[inline(always)]
    pub(super) fn reserve_items(
        &mut self,
        slot: usize,
        len: usize,
        stride: usize,
    ) -> Written<ItemRoom> {
        // A container that has always been empty needs no block.
        if len == 0 && self.image.block_size(slot) == 0 {
            return Ok(ItemRoom {
                places: Places { first: 0, stride },
                old_len: 0,
            });
        }
        // The block has the number of items, and then the items.
        let size = len.saturating_mul(stride).saturating_add(COUNT_SIZE);
        let block = self.reserve_block(slot, size)?;
        let old_len = self.image.count(block);
        self.image.put_count(block, len);
        let first = block + COUNT_SIZE;
        Ok(ItemRoom {
            places: Places { first, stride },
            old_len,
        })
    }

    /// Makes sure that the slot has a block of at least `size` bytes. Returns where the block starts.
    #[inline(always)]
    pub(super) fn reserve_block(&mut self, slot: usize, size: usize) -> Written<usize> {
        self.heap_used = self.heap_used.saturating_add(size);
        let block = self.image.reserve(slot, size);
        block.map_err(|NoRoom| Refusal::new(Problem::NoRoom))
    }

    /// Clears the places of the items that a container has gained. Earlier items may have left their
    /// slots in those places, and a leftover slot must not be mistaken for a new item's.
    pub(super) fn clear_new_items(&mut self, room: &ItemRoom, len: usize) {
        if len > room.old_len {
            let start = room.places.at(room.old_len);
            let end = room.places.at(len);
            self.image.clear(start..end);
        }
    }

    /// Whether a container of this size is the one that has made the state too large. This can be true
    /// only during the second try of [`Writer::write_afresh`], which looks for that container.
    #[inline(always)]
    pub(super) fn is_to_blame(&self, size: usize) -> bool {
        self.blamed_size.is_some_and(|blamed| size >= blamed)
    }
}
