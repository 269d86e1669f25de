//! How many items a container has, and how large its block must be.
//!
//! Throughout, `content` is a value's own bytes, or its block if it is on the heap.

use image_format::{COUNT, LEN, POOL_SEARCH_FROM, read_count};

use super::{Kind, Type};

impl Type {
    /// One more than the highest index that may have an item.
    pub(crate) fn index_limit(&self, content: &[u8]) -> usize {
        match &self.kind {
            Kind::List(_) | Kind::Map(_) | Kind::Set(_) => read_count(content, LEN),
            Kind::Maybe(_) => content[0].into(),
            Kind::Array(_) | Kind::Box(_) | Kind::Pool(_) => self.capacity(content),
            _ => 0,
        }
    }

    /// Whether an index below [`Type::slots`] has an item. Only a pool has gaps.
    pub(crate) fn is_in_use(&self, content: &[u8], slot: usize) -> bool {
        match &self.kind {
            Kind::Pool(pool) => read_count(content, pool.generation_offset(slot)) != 0,
            _ => true,
        }
    }

    /// How many items, or bytes of text, there is room for.
    pub(crate) fn capacity(&self, content: &[u8]) -> usize {
        match &self.kind {
            Kind::Box(_) => 1,
            _ if self.on_heap => (content.len() - self.block_header()) / self.block_stride(),
            Kind::Text { capacity } => *capacity,
            _ => self.items().map_or(0, |it| it.capacity),
        }
    }

    /// The size of a block with room for so many items, or bytes of text.
    pub(crate) fn block_size(&self, slots: usize) -> usize {
        let all_slots = slots.saturating_mul(self.block_stride());
        self.block_header().saturating_add(all_slots)
    }

    /// The bytes of a block that come before its items.
    #[inline]
    fn block_header(&self) -> usize {
        match &self.kind {
            Kind::Pool(pool) => pool.generations,
            _ => self.items().map_or(COUNT, |it| it.start),
        }
    }

    /// The bytes that each item adds to a block. The items of a text or a serde value are bytes.
    #[inline]
    fn block_stride(&self) -> usize {
        self.items().map_or(1, |it| it.stride)
    }

    /// The size of the smallest valid block.
    pub(crate) fn least_block(&self) -> usize {
        match self.kind {
            Kind::Box(_) => self.block_size(1),
            _ => self.block_size(0),
        }
    }

    /// How much of a block is in use. That is 0 if having no block would mean the same.
    pub(crate) fn used_size(&self, block: &[u8]) -> usize {
        match &self.kind {
            Kind::Box(_) => self.least_block(),
            Kind::Pool(_) => {
                // A pool that has been emptied still needs its block, for the last generation.
                let was_never_used = block[..POOL_SEARCH_FROM] == [0; POOL_SEARCH_FROM];
                if was_never_used {
                    return 0;
                }
                let last_in_use =
                    (0..self.index_limit(block)).rfind(|&slot| self.is_in_use(block, slot));
                self.block_size(last_in_use.map_or(0, |last| last + 1))
            }
            _ => match read_count(block, LEN) {
                0 => 0,
                len => self.block_size(len),
            },
        }
    }
}
