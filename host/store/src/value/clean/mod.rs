//! Keeps a *clean* copy of a state's image. The copy has zeros for padding and for *spare room*, which
//! is the capacity that a container is not using. Updating the copy takes time in proportion to what
//! changed. Each block stays where the game has it, so a small change to the game's image is a small
//! change to the copy.
//!
//! The game's own image is *raw*: its padding and spare room may hold anything. To clean a change to
//! the raw image, it is not enough to drop those bytes from the change. When a list grows, spare room
//! becomes an item. The raw spare room may by chance have held some of the item's bytes already, so the
//! raw change leaves them out. The clean image has zeros there, so it needs those bytes too.

mod container;

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::ops::Range;

use container::Container;

use image_format::{COUNT_SIZE, PAGE, SLOT_SIZE};

use super::pieces::{Piece, ValueReader};
use crate::delta::{Run, runs_in};
use crate::heap;
use crate::layout::{Field, Kind, TypeId};
use crate::{Change, Delta, State};

/// Turns raw changes into clean ones.
pub struct Cleaner {
    /// The clean image, without the change that is being cleaned.
    before: Vec<u8>,
    /// The clean image with the change. Between changes, the two are equal.
    after: Vec<u8>,
}

impl Cleaner {
    pub fn new(state: &State) -> Self {
        let mut cleaner = Self {
            before: Vec::new(),
            after: vec![0; state.size()],
        };
        let no_runs = &[];
        let mut pass = Pass::new(&mut cleaner, state, no_runs);
        pass.rewrite(state.layout().root(), 0);
        cleaner.before = cleaner.after.clone();
        cleaner
    }

    /// The clean image.
    pub fn image(&self) -> &[u8] {
        &self.before
    }

    /// Brings the clean image up to date, and returns the change that this makes to it. `state` is the
    /// state just after `raw` has been applied.
    pub fn clean(&mut self, state: &State, raw: &Change) -> Change {
        let size = state.size();
        self.before.resize(size, 0);
        self.after.resize(size, 0);
        let runs = raw.delta.runs(size).expect("it has been applied");
        let mut pass = Pass::new(self, state, &runs);
        pass.update(state.layout().root(), 0, &runs);

        let span_of_page = |page: usize| {
            let start = page * PAGE;
            let end = size.min(start + PAGE);
            start..end
        };
        let pages = pass.written_pages.into_iter().map(span_of_page);
        let delta = Delta::within(&self.before, &self.after, 0, pages);
        delta.apply(&mut self.before);
        Change {
            delta,
            new_size: raw.new_size,
        }
    }
}

/// Brings a [`Cleaner`]'s `after` up to date with one state. Throughout, `at` is an offset in the image,
/// and a *run* is a stretch of bytes that the raw change has altered.
struct Pass<'a> {
    before: &'a [u8],
    after: &'a mut [u8],
    reader: ValueReader<'a>,
    /// The state's own image, in which padding and spare room may hold anything.
    raw: &'a [u8],
    /// Every run of the raw change.
    all_runs: &'a [Run<'a>],
    /// The numbers of the pages in which `before` and `after` may differ.
    written_pages: BTreeSet<usize>,
}

impl<'a> Pass<'a> {
    fn new(cleaner: &'a mut Cleaner, state: &'a State, all_runs: &'a [Run]) -> Self {
        let layout = state.layout();
        let (reader, _) = ValueReader::of_image(layout, layout.root(), state.image());
        Self {
            before: &cleaner.before,
            after: &mut cleaner.after,
            reader,
            raw: state.image(),
            all_runs,
            written_pages: BTreeSet::new(),
        }
    }

    /// Copies the changed parts of a value that existed before the change and still does.
    fn update(&mut self, ty: TypeId, at: usize, runs: &[Run]) {
        let layout = self.reader.layout;
        let facts = layout.facts(ty);
        let span = layout.span(ty, at);
        let runs = runs_in(runs, span.clone());
        if facts.is_dense {
            // The value has no padding or spare room, so its changed bytes are clean already.
            for run in runs {
                let overlap = run.start.max(span.start)..run.end().min(span.end);
                self.copy(overlap);
            }
        } else if layout[ty].on_heap {
            self.update_slot(ty, at);
        } else if facts.has_heap || !runs.is_empty() {
            // A value with slots is visited even if its own bytes are unchanged, since its blocks may
            // have changed.
            self.update_content(ty, span, runs);
        }
    }

    /// Updates a value on the heap. A changed slot means a new block, which is written whole.
    #[inline]
    fn update_slot(&mut self, ty: TypeId, at: usize) {
        if !self.is_unchanged(at, SLOT_SIZE) {
            self.rewrite(ty, at);
            return;
        }
        let block = self.block_of_slot(at);
        if !block.is_empty() {
            let runs = runs_in(self.all_runs, block.clone());
            self.update_content(ty, block, runs);
        }
    }

    /// Updates a value's own bytes, or its block if it is on the heap.
    fn update_content(&mut self, ty: TypeId, span: Range<usize>, runs: &[Run]) {
        let described = &self.reader.layout[ty];
        let at = span.start;
        match &described.kind {
            Kind::Struct(fields) => self.update_fields(fields, at, runs),
            Kind::Enum(kind) if self.is_unchanged(at, kind.tag_size) => {
                let variant = kind.variant(&self.raw[span]).expect("the state is valid");
                self.update_fields(&variant.fields, at, runs);
            }
            _ => {
                if let Some(items) = described.items() {
                    let container = Container::new(described, items, span, self.before, self.raw);
                    self.update_container(&container, runs);
                } else if !runs.is_empty() {
                    // This is a text, a serde value, or an enum that has changed its variant.
                    self.rewrite_content(ty, span);
                }
            }
        }
    }

    #[inline]
    fn update_fields(&mut self, fields: &[Field], at: usize, runs: &[Run]) {
        for field in fields {
            self.update(field.ty, at + field.offset, runs);
        }
    }

    fn update_container(&mut self, container: &Container, runs: &[Run]) {
        if !runs.is_empty() {
            self.copy(container.header());
        }
        // The indices `0..in_both` exist both before and after the change. The indices
        // `in_both..in_either` have been added or removed.
        let in_both = container.old_index_limit.min(container.new_index_limit);
        let in_either = container.old_index_limit.max(container.new_index_limit);
        if self.reader.layout.facts(container.items.item).has_heap {
            // Every item is updated, since its blocks can change without its own bytes changing.
            self.update_items(container, 0..in_either, runs);
            return;
        }
        // Several runs may touch one item, which needs updating only once.
        let mut updated_to = 0;
        for run in runs {
            let touched = container.indices_touched_by(run);
            let start = touched.start.max(updated_to);
            let end = touched.end.min(in_both);
            self.update_items(container, start..end, runs);
            updated_to = end;
        }
        let added_or_removed = in_both..in_either;
        self.update_items(container, added_or_removed, runs);
    }

    #[inline(always)]
    fn update_items(&mut self, container: &Container, indices: Range<usize>, runs: &[Run]) {
        let ty = container.items.item;
        for index in indices {
            if let Kind::Pool(pool) = &container.described.kind {
                let generation_at = container.at + pool.generation_offset(index);
                self.copy(generation_at..generation_at + COUNT_SIZE);
            }
            let at = container.at + container.items.offset(index);
            match (container.had_item(index), container.has_item(index)) {
                (true, true) => self.update(ty, at, runs),
                (false, true) => self.rewrite(ty, at),
                (true, false) => self.clear(self.reader.layout.span(ty, at)),
                (false, false) => {}
            }
        }
    }

    /// Writes the whole of a value, and its blocks. This is for a value that was not at `at` before.
    fn rewrite(&mut self, ty: TypeId, at: usize) {
        let layout = self.reader.layout;
        if layout[ty].on_heap {
            self.copy(at..at + SLOT_SIZE);
            self.rewrite_content(ty, self.block_of_slot(at));
        } else {
            self.rewrite_content(ty, layout.span(ty, at));
        }
    }

    /// Rewrites a value's own bytes, or its block if it is on the heap.
    fn rewrite_content(&mut self, ty: TypeId, span: Range<usize>) {
        if span.is_empty() {
            return;
        }
        self.clear(span.clone());
        let reader = self.reader;
        let raw = self.raw;
        let mut write_piece = |piece| {
            match piece {
                Piece::Bytes(span) => self.after[span.clone()].copy_from_slice(&raw[span]),
                Piece::Slot { ty, at } => self.rewrite(ty, at),
            }
            Continue(())
        };
        // `visit_content` works out a pool's capacity from how many bytes it is given. So the slice
        // must end where the content ends.
        let up_to_end = &raw[..span.end];
        // `write_piece` never ends the walk early, so the result is of no interest.
        let _ = reader.visit_content(ty, up_to_end, span.start, &mut write_piece);
    }

    /// Follows the slot at `at`, and returns where its block is in the image.
    fn block_of_slot(&self, at: usize) -> Range<usize> {
        let in_heap = heap::span(&self.raw[at..]);
        let heap_start = self.reader.layout.size();
        let start = heap_start + in_heap.start;
        let end = heap_start + in_heap.end;
        start..end
    }

    /// Whether these bytes are the same as before the change. They must not include padding or spare
    /// room, since this compares the clean image with the raw one.
    fn is_unchanged(&self, at: usize, len: usize) -> bool {
        self.before[at..][..len] == self.raw[at..][..len]
    }

    /// Copies bytes from the raw image to the clean one.
    fn copy(&mut self, span: Range<usize>) {
        let bytes = &self.raw[span.clone()];
        if self.after[span.clone()] != *bytes {
            self.mark_written(span.clone());
            self.after[span].copy_from_slice(bytes);
        }
    }

    /// Fills a span of the clean image with zeros.
    fn clear(&mut self, span: Range<usize>) {
        self.mark_written(span.clone());
        self.after[span].fill(0);
    }

    fn mark_written(&mut self, span: Range<usize>) {
        let pages = span.start / PAGE..span.end.div_ceil(PAGE);
        self.written_pages.extend(pages);
    }
}
