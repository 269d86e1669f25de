//! Compares a container, such as a list or a pool, before and after a change to the state's image.

use std::ops::Range;

use image_format::{COUNT_SIZE, POOL_SEARCH_FROM};

use crate::delta::Run;
use crate::layout::{Items, Kind, MAYBE_HEADER, Type};

/// A container that is in the same place in the old image and in the new.
pub(super) struct Container<'a> {
    /// The container's type.
    pub described: &'a Type,
    pub items: &'a Items,
    /// Where the container's content starts in the image.
    pub at: usize,
    /// One more than the highest index that may have had an item before the change.
    pub old_index_limit: usize,
    /// One more than the highest index that may have an item after the change.
    pub new_index_limit: usize,
    old_content: &'a [u8],
    new_content: &'a [u8],
}

impl<'a> Container<'a> {
    /// `span` is where the container's content is in both images. For a container on the heap, that is
    /// its block.
    pub fn new(
        described: &'a Type,
        items: &'a Items,
        span: Range<usize>,
        old_image: &'a [u8],
        new_image: &'a [u8],
    ) -> Self {
        let old_content = &old_image[span.clone()];
        let new_content = &new_image[span.clone()];
        Self {
            described,
            items,
            at: span.start,
            old_index_limit: described.index_limit(old_content),
            new_index_limit: described.index_limit(new_content),
            old_content,
            new_content,
        }
    }

    /// Where the container's header is in the image. The header comes before the items, and holds such
    /// things as their count.
    pub fn header(&self) -> Range<usize> {
        let size = match self.described.kind {
            Kind::Array(_) | Kind::Box(_) => 0,
            // At this offset is a hint of where to search for a free index. The hint is not part of
            // the pool's value, so only the bytes before it count.
            Kind::Pool(_) => POOL_SEARCH_FROM,
            Kind::Maybe(_) => MAYBE_HEADER,
            _ => COUNT_SIZE,
        };
        self.at..self.at + size
    }

    /// The indices of the items that a run of changed bytes overlaps. The range may go past the last
    /// item.
    #[inline]
    pub fn indices_touched_by(&self, run: &Run) -> Range<usize> {
        // In a pool, each item comes after its generation number, which counts as part of the item.
        let items_at = match &self.described.kind {
            Kind::Pool(pool) => self.at + pool.generations,
            _ => self.at + self.items.start,
        };
        // Items of size zero can have a stride of 0, so this avoids a division by zero.
        let stride = self.items.stride.max(1);
        let index_at = |offset: usize| offset.saturating_sub(items_at) / stride;
        let first = index_at(run.start);
        let last = index_at(run.end() - 1);
        first..last + 1
    }

    #[inline(always)]
    pub fn had_item(&self, index: usize) -> bool {
        index < self.old_index_limit && self.described.is_in_use(self.old_content, index)
    }

    #[inline(always)]
    pub fn has_item(&self, index: usize) -> bool {
        index < self.new_index_limit && self.described.is_in_use(self.new_content, index)
    }
}
