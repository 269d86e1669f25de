//! Walks over an image, following each slot to its block. It checks that the blocks fit in the image,
//! are not shared, and are not nested too deeply. `content.rs` checks what each kind of value holds.
//!
//! A *run* is a stretch of bytes that a change has touched. A *known* block is one that an earlier
//! check has found.

use std::ops::Range;

use image_format::{MAX_NESTING, SLOT_SIZE};

use super::scope::Scope;
use super::{Checked, invalid, too_deep};
use crate::delta::{Run, runs_in};
use crate::heap;
use crate::layout::{Kind, Type, TypeId};
use crate::{Layout, MAX_LEVELS, PathError};

const SHARED_BLOCK: &str = "two values share a block";

/// Checks the values in one image.
pub(super) struct ValueChecker<'a> {
    pub layout: &'a Layout,
    pub image: &'a [u8],
    heap_start: usize,
    /// The offset at which new blocks may start. Any byte before it may belong to a known block.
    unclaimed_from: usize,
    /// How many bytes from `unclaimed_from` on are still left for new blocks. Overlaps are only found
    /// at the end, so without this budget a bad image could have the same bytes checked over and over.
    unclaimed_size: usize,
    /// The blocks that this check has found so far.
    new_blocks: Vec<Block>,
    /// The depth of the value that is being checked.
    depth: Depth,
}

/// A block that has been checked. Its offsets count from the start of the image.
#[derive(Clone, Copy)]
pub(super) struct Block {
    start: u32,
    end: u32,
    /// The index of the `TypeId` of the value whose slot leads to this block.
    ty: u32,
    depth: Depth,
}

/// How deeply a value is nested.
#[derive(Clone, Copy, Default)]
struct Depth {
    /// How many blocks the value is inside.
    blocks: u16,
    /// How many other values it is inside, of any kind.
    levels: u16,
}

impl<'a> ValueChecker<'a> {
    pub fn new(
        layout: &'a Layout,
        image: &'a [u8],
        heap_start: usize,
        unclaimed_from: usize,
    ) -> Self {
        Self {
            layout,
            image,
            heap_start,
            unclaimed_from,
            unclaimed_size: image.len().saturating_sub(unclaimed_from),
            new_blocks: Vec::new(),
            depth: Depth::default(),
        }
    }

    /// Checks what the runs have touched, in the root and in each known block. Returns the new blocks,
    /// which were found by following the slots that changed.
    pub fn check_touched(
        mut self,
        mut known: &[Block],
        mut runs: &'a [Run],
    ) -> Result<Vec<Block>, PathError> {
        self.check_value(self.layout.root(), 0, Scope::Changed(runs))?;
        // `known` and `runs` are sorted by offset. Each turn checks the next block that a run may touch,
        // and drops the runs that cannot reach a later block.
        while let Some(run) = runs.first() {
            let blocks_before_run = known.partition_point(|block| block.end as usize <= run.start);
            let Some((block, later_blocks)) = known[blocks_before_run..].split_first() else {
                break;
            };
            known = later_blocks;

            let span = block.start as usize..block.end as usize;
            let touching = runs_in(runs, span.clone());
            if !touching.is_empty() {
                let ty = TypeId(block.ty as usize);
                self.depth = block.depth;
                self.descend(ty, span.clone(), Scope::Changed(touching))?;
            }
            let finished_runs = runs.partition_point(|run| run.end() <= span.end);
            runs = &runs[finished_runs..];
        }
        self.into_new_blocks()
    }

    /// Returns the blocks that this check has found, sorted by offset. Fails if two of them overlap.
    pub fn into_new_blocks(mut self) -> Result<Vec<Block>, PathError> {
        self.new_blocks.sort_by_key(|it| it.start);
        for [block, next] in self.new_blocks.array_windows() {
            if block.end > next.start {
                return invalid(SHARED_BLOCK);
            }
        }
        Ok(self.new_blocks)
    }

    /// Checks the value at an offset in the image.
    #[inline]
    pub fn check_value(&mut self, ty: TypeId, at: usize, scope: Scope<'a>) -> Checked {
        if self.layout.facts(ty).is_always_valid {
            return Ok(());
        }
        let span = self.layout.span(ty, at);
        let scope = scope.within(span.clone());
        if let Scope::Changed([]) = scope {
            // No run touches this value, so it is still valid.
            return Ok(());
        }
        if !self.layout[ty].on_heap {
            return self.descend(ty, span, scope);
        }
        // The value is a slot. A run may include unchanged bytes, so the slot may still be the same.
        if scope.is_unchanged(self.image, at, SLOT_SIZE) {
            return Ok(());
        }
        self.check_new_slot(ty, at)
    }

    /// Checks a slot that is new, and all of its block.
    fn check_new_slot(&mut self, ty: TypeId, at: usize) -> Checked {
        let described = &self.layout[ty];
        let in_heap = heap::span(&self.image[at..]);
        // A slot of all zeros stands for an empty container. A `Box` cannot be empty.
        let has_no_block = in_heap == (0..0);
        let needs_block = matches!(described.kind, Kind::Box(_));
        if has_no_block && !needs_block {
            return Ok(());
        }

        let start = self.heap_start + in_heap.start;
        let end = self.heap_start.saturating_add(in_heap.end);
        let block = start..end;
        if block.end > self.image.len() || block.len() < described.least_block() {
            return invalid("its block does not fit");
        }
        if block.start < self.unclaimed_from || block.len() > self.unclaimed_size {
            return invalid(SHARED_BLOCK);
        }
        // At the limit, one more block is still allowed if its items cannot lead to further blocks.
        if usize::from(self.depth.blocks) >= MAX_NESTING && self.items_have_heap(described) {
            return Err(too_deep());
        }

        self.unclaimed_size -= block.len();
        self.depth.blocks += 1;
        self.new_blocks.push(Block {
            start: block.start as u32,
            end: block.end as u32,
            ty: ty.index() as u32,
            depth: self.depth,
        });
        let checked = self.descend(ty, block, Scope::Everything);
        self.depth.blocks -= 1;
        checked
    }

    fn items_have_heap(&self, container: &Type) -> bool {
        match container.items() {
            Some(items) => self.layout.facts(items.item).has_heap,
            None => false,
        }
    }

    /// Goes one level deeper, to check a value's own bytes, or its block if it is on the heap.
    fn descend(&mut self, ty: TypeId, span: Range<usize>, scope: Scope<'a>) -> Checked {
        if usize::from(self.depth.levels) >= MAX_LEVELS {
            return Err(too_deep());
        }
        self.depth.levels += 1;
        let checked = self.check_content(ty, span, scope);
        self.depth.levels -= 1;
        checked
    }
}
