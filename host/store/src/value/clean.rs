//! Keeps a copy of a state's image with no padding or spare slots in it, at a cost that follows what
//! changed. Its blocks stay where they are, so that a small change stays small.
//!
//! Masking a raw change is not enough: when a list grows, bytes that did not change come to matter.

use std::collections::BTreeSet;
use std::ops::ControlFlow::Continue;
use std::ops::Range;

use super::pieces::{Piece, Source};
use crate::delta::{PAGE, Run, runs_in};
use crate::heap::{self, SLOT};
use crate::layout::{COUNT, Items, Kind, Pool, TypeId};
use crate::{Change, Delta, State};

/// Turns raw changes into clean ones.
pub struct Cleaner {
    before: Vec<u8>,
    after: Vec<u8>,
}

impl Cleaner {
    pub fn new(state: &State) -> Self {
        let mut cleaner = Self {
            before: Vec::new(),
            after: vec![0; state.size()],
        };
        Pass::new(&mut cleaner, state, &[]).rewrite(state.layout().root(), 0);
        cleaner.before = cleaner.after.clone();
        cleaner
    }

    /// The clean image.
    pub fn image(&self) -> &[u8] {
        &self.before
    }

    /// The change to the clean image, given that `raw` has just made the state.
    pub fn clean(&mut self, state: &State, raw: &Change) -> Change {
        let len = state.size();
        self.before.resize(len, 0);
        self.after.resize(len, 0);
        let runs = raw.delta.runs(len).expect("it has been applied");
        let mut pass = Pass::new(self, state, &runs);
        pass.follow(state.layout().root(), 0, &runs);
        let pages = pass.pages.into_iter();
        let pages = pages.map(|page| page * PAGE..len.min((page + 1) * PAGE));
        let delta = Delta::within(&self.before, &self.after, 0, pages);
        delta.apply(&mut self.before);
        Change {
            delta,
            new_size: raw.new_size,
        }
    }
}

/// Brings `after` up to date with one state.
struct Pass<'a> {
    before: &'a [u8],
    after: &'a mut [u8],
    source: Source<'a>,
    image: &'a [u8],
    all_runs: &'a [Run<'a>],
    /// Where `before` and `after` may differ.
    pages: BTreeSet<usize>,
}

impl<'a> Pass<'a> {
    fn new(cleaner: &'a mut Cleaner, state: &'a State, all_runs: &'a [Run]) -> Self {
        let (layout, image) = (state.layout(), state.image());
        Self {
            before: &cleaner.before,
            after: &mut cleaner.after,
            source: Source::of_image(layout, layout.root(), image).0,
            image,
            all_runs,
            pages: BTreeSet::new(),
        }
    }

    /// For a value that was there before the change too.
    fn follow(&mut self, ty: TypeId, at: usize, runs: &[Run]) {
        let layout = self.source.layout;
        let (span, facts) = (layout.span(ty, at), layout.facts(ty));
        let runs = runs_in(runs, span.clone());
        if facts.is_dense {
            for run in runs {
                self.copy(run.start.max(span.start)..run.end().min(span.end));
            }
        } else if layout[ty].on_heap && self.is_same(at, SLOT) {
            let block = self.block(at);
            if !block.is_empty() {
                self.follow_content(ty, block.clone(), runs_in(self.all_runs, block));
            }
        } else if layout[ty].on_heap {
            self.rewrite(ty, at);
        } else if facts.has_heap || !runs.is_empty() {
            self.follow_content(ty, span, runs);
        }
    }

    fn follow_content(&mut self, ty: TypeId, span: Range<usize>, runs: &[Run]) {
        let (described, at) = (&self.source.layout[ty], span.start);
        let fields = match (&described.kind, described.items()) {
            (Kind::Struct(fields), _) => fields,
            (Kind::Enum(kind), _) if self.is_same(at, kind.tag_size) => {
                let variant = kind.variant(&self.image[span]);
                &variant.expect("the state is valid").fields
            }
            (_, Some(items)) => return self.follow_items(ty, items, span, runs),
            _ if runs.is_empty() => return,
            _ => return self.rewrite_content(ty, span),
        };
        for field in fields {
            self.follow(field.ty, at + field.offset, runs);
        }
    }

    fn follow_items(&mut self, ty: TypeId, items: &Items, span: Range<usize>, runs: &[Run]) {
        let (layout, start) = (self.source.layout, span.start);
        let (old, new, described) = (&self.before[span.clone()], &self.image[span], &layout[ty]);
        let (old_slots, slots) = (described.slots(old), described.slots(new));
        let (header, pool) = match &described.kind {
            Kind::Array(_) | Kind::Box(_) => (0, None),
            Kind::Pool(pool) => (Pool::SEARCH_FROM, Some(pool)),
            Kind::Maybe(_) => (1, None),
            _ => (COUNT, None),
        };
        if !runs.is_empty() {
            self.copy(start..start + header);
        }

        let first = start + pool.map_or(items.start, |it| it.generations.min(items.start));
        let index_at = |offset: usize| offset.saturating_sub(first) / items.stride.max(1);
        // An item's blocks may have changed where the item itself has not.
        let has_heap = layout.facts(items.item).has_heap;
        let (in_both, mut next) = (slots.min(old_slots), 0);
        let touched = runs.iter().filter(|_| !has_heap).flat_map(|run| {
            let end = in_both.min(index_at(run.end() - 1) + 1);
            index_at(run.start).max(std::mem::replace(&mut next, end))..end
        });
        let all_from = if has_heap { 0 } else { in_both };
        for index in touched.chain(all_from..slots.max(old_slots)) {
            if let Some(at) = pool.map(|it| start + it.generation(index)) {
                self.copy(at..at + COUNT);
            }
            let was_there = index < old_slots && described.is_in_use(old, index);
            let at = start + items.offset(index);
            match (was_there, index < slots && described.is_in_use(new, index)) {
                (true, true) => self.follow(items.item, at, runs),
                (false, true) => self.rewrite(items.item, at),
                (true, false) => self.place(layout.span(items.item, at)).fill(0),
                (false, false) => {}
            }
        }
    }

    /// For a value that is new in its place.
    fn rewrite(&mut self, ty: TypeId, at: usize) {
        if !self.source.layout[ty].on_heap {
            return self.rewrite_content(ty, self.source.layout.span(ty, at));
        }
        self.copy(at..at + SLOT);
        self.rewrite_content(ty, self.block(at));
    }

    fn rewrite_content(&mut self, ty: TypeId, span: Range<usize>) {
        if span.is_empty() {
            return;
        }
        self.place(span.clone()).fill(0);
        let (source, image) = (self.source, self.image);
        let _ = source.content(ty, &image[..span.end], span.start, &mut |piece| {
            match piece {
                Piece::Bytes(span) => self.after[span.clone()].copy_from_slice(&image[span]),
                Piece::Slot(ty, at) => self.rewrite(ty, at),
            }
            Continue(())
        });
    }

    fn block(&self, slot: usize) -> Range<usize> {
        let (span, heap_start) = (heap::span(&self.image[slot..]), self.source.layout.size());
        heap_start + span.start..heap_start + span.end
    }

    fn is_same(&self, at: usize, len: usize) -> bool {
        self.before[at..][..len] == self.image[at..][..len]
    }

    fn copy(&mut self, span: Range<usize>) {
        let bytes = &self.image[span.clone()];
        if self.after[span.clone()] != *bytes {
            self.place(span).copy_from_slice(bytes);
        }
    }

    fn place(&mut self, span: Range<usize>) -> &mut [u8] {
        self.pages
            .extend(span.start / PAGE..span.end.div_ceil(PAGE));
        &mut self.after[span]
    }
}
