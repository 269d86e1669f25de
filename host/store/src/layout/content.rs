//! How many items a container has, and how large its block must be.
//!
//! Throughout, `content` is the value's block if its type is on the heap, and otherwise its own bytes.

use image_format::{COUNT_SIZE, LEN_OFFSET, POOL_SEARCH_FROM, read_count};

use super::{Kind, Type};

impl Type {
    /// Every item's index is below this limit. It is 0 for a type that is not a container.
    pub(crate) fn index_limit(&self, content: &[u8]) -> usize {
        match &self.kind {
            Kind::List(_) | Kind::Map(_) | Kind::Set(_) => read_count(content, LEN_OFFSET),
            // The first byte is 1 if there is an item, and 0 if there is none.
            Kind::Maybe(_) => content[0].into(),
            Kind::Array(_) | Kind::Box(_) | Kind::Pool(_) => self.capacity(content),
            _ => 0,
        }
    }

    /// Whether an index below [`Type::index_limit`] has an item. Only a pool has gaps.
    pub(crate) fn is_in_use(&self, content: &[u8], index: usize) -> bool {
        match &self.kind {
            // Each index has a number, its *generation*, which tells its item apart from earlier ones.
            // The generation is 0 if there is no item there.
            Kind::Pool(pool) => read_count(content, pool.generation_offset(index)) != 0,
            _ => true,
        }
    }

    /// How many items, or bytes of text, there is room for.
    pub(crate) fn capacity(&self, content: &[u8]) -> usize {
        match &self.kind {
            Kind::Box(_) => 1,
            _ if self.on_heap => {
                let room_for_items = content.len() - self.block_header();
                room_for_items / self.block_stride()
            }
            // The remaining types are not on the heap, so their capacity is fixed.
            Kind::Text { capacity } => *capacity,
            _ => self.items().map_or(0, |it| it.capacity),
        }
    }

    /// The size of a block with room for `capacity` items, or bytes of text.
    pub(crate) fn block_size(&self, capacity: usize) -> usize {
        let all_items = capacity.saturating_mul(self.block_stride());
        self.block_header().saturating_add(all_items)
    }

    /// How many bytes of a block come before its items.
    #[inline]
    fn block_header(&self) -> usize {
        match &self.kind {
            // A pool's header ends at the offset of its first generation.
            Kind::Pool(pool) => pool.generations,
            // A text or a serde value has no `items`. Its header is one count, which holds its length.
            _ => self.items().map_or(COUNT_SIZE, |it| it.start),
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

    /// How many of a block's bytes are in use. Returns 0 if the value could do without a block.
    pub(crate) fn used_size(&self, block: &[u8]) -> usize {
        match &self.kind {
            Kind::Box(_) => self.least_block(),
            Kind::Pool(_) => {
                // A pool that has been emptied still needs its block, to remember the last generation
                // that it gave out. The pool's length and that generation are the first bytes of the
                // block, up to the offset `POOL_SEARCH_FROM`.
                let was_never_used = block[..POOL_SEARCH_FROM] == [0; POOL_SEARCH_FROM];
                if was_never_used {
                    return 0;
                }
                let last_in_use =
                    (0..self.index_limit(block)).rfind(|&index| self.is_in_use(block, index));
                self.block_size(last_in_use.map_or(0, |last| last + 1))
            }
            _ => match read_count(block, LEN_OFFSET) {
                0 => 0,
                len => self.block_size(len),
            },
        }
    }
}
