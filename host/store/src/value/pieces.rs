//! Copies and compares values, by walking over their *pieces*: the runs of bytes that mean something,
//! and the slots. A walk skips padding and *spare room*, which is capacity that a container is not using.
//! A *dense* type has no padding, spare room or slots, so its value is a single piece.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use image_format::{COUNT_SIZE, LEN_OFFSET, POOL_SEARCH_FROM, read_count};

use crate::Layout;
use crate::heap::{self, Heap};
use crate::layout::{Field, Items, Kind, MAYBE_HEADER, Type, TypeId};

/// A part of a value, at an offset in the bytes that are being walked.
pub(super) enum Piece {
    /// A range of bytes with no padding or spare room in it.
    Bytes(Range<usize>),
    /// The slot of a value on the heap.
    Slot { ty: TypeId, at: usize },
}

/// A function that is called for each piece, and can end the walk.
type Visit<'a> = &'a mut dyn FnMut(Piece) -> ControlFlow<()>;

/// Reads values that are already known to be valid. `layout` describes their types, and their slots
/// point into `heap`.
#[derive(Clone, Copy)]
pub(crate) struct ValueReader<'a> {
    pub layout: &'a Layout,
    pub heap: &'a [u8],
}

impl<'a> ValueReader<'a> {
    /// Splits a whole image into a reader for its heap, and the root value's own bytes.
    pub fn of_image(layout: &'a Layout, ty: TypeId, image: &'a [u8]) -> (Self, &'a [u8]) {
        let (root, heap) = image.split_at(layout[ty].size);
        (Self { layout, heap }, root)
    }

    /// Copies a value into an image of its own. The copy's blocks have no spare room, and all its
    /// meaningless bytes are zero.
    pub fn canonical(self, ty: TypeId, bytes: &[u8]) -> Vec<u8> {
        let mut root = vec![0; self.layout[ty].size];
        let mut heap = Heap::default();
        self.copy(ty, bytes, &mut root, &mut heap);
        heap.into_image(root)
    }

    /// Copies a value to `out`, and its blocks to `out_heap`. Padding and spare room are not copied.
    pub fn copy(self, ty: TypeId, bytes: &[u8], out: &mut [u8], out_heap: &mut Heap) {
        let mut copy_piece = |piece| self.copy_piece(piece, bytes, out, out_heap);
        // The result can be ignored: the walk ends early only if `out_heap` is overfull, and callers
        // see that in `out_heap.is_overfull`.
        let _ = self.visit_value(ty, bytes, 0, &mut copy_piece);
    }

    fn copy_piece(
        self,
        piece: Piece,
        bytes: &[u8],
        out: &mut [u8],
        out_heap: &mut Heap,
    ) -> ControlFlow<()> {
        match piece {
            Piece::Bytes(span) => out[span.clone()].copy_from_slice(&bytes[span]),
            Piece::Slot { ty, at } => {
                let block = self.used_block(ty, &bytes[at..]);
                self.copy_block(ty, block, &mut out[at..], out_heap)?;
            }
        }
        if out_heap.is_overfull {
            Break(())
        } else {
            Continue(())
        }
    }

    /// Adds a copy of a block to `out_heap`, and points `out_slot` to the copy.
    #[inline(always)]
    fn copy_block(
        self,
        ty: TypeId,
        block: &[u8],
        out_slot: &mut [u8],
        out_heap: &mut Heap,
    ) -> ControlFlow<()> {
        // A type with no items is a text or a serde value. Its block has no padding or slots, so the
        // block is copied whole.
        if block.is_empty() || self.layout[ty].items().is_none() {
            out_heap.add(out_slot, block);
            return Continue(());
        }
        let mut copy = vec![0; block.len()];
        let mut copy_piece = |piece| self.copy_piece(piece, block, &mut copy, out_heap);
        self.visit_content(ty, block, 0, &mut copy_piece)?;
        out_heap.add(out_slot, &copy);
        Continue(())
    }

    /// Whether two values of one type are the same. `self` reads `ours`, and `their_reader` reads
    /// `theirs`. Floats compare by their bits.
    pub fn equals(self, ty: TypeId, ours: &[u8], their_reader: Self, theirs: &[u8]) -> bool {
        // It is enough to walk our value, and compare each piece with their bytes at the same offset.
        // A tag or a length is visited first. So if their value has another variant or length, the walk
        // ends before it reaches any bytes that are laid out differently.
        let mut compare = |piece| self.compare_piece(piece, ours, theirs, their_reader.heap);
        self.visit_value(ty, ours, 0, &mut compare).is_continue()
    }

    /// Ends the walk if a piece is not the same in both values.
    fn compare_piece(
        self,
        piece: Piece,
        ours: &[u8],
        theirs: &[u8],
        their_heap: &[u8],
    ) -> ControlFlow<()> {
        match piece {
            Piece::Bytes(span) if ours[span.clone()] == theirs[span.clone()] => Continue(()),
            Piece::Bytes(_) => Break(()),
            Piece::Slot { ty, at } => {
                let their_reader = ValueReader {
                    layout: self.layout,
                    heap: their_heap,
                };
                let our_block = self.used_block(ty, &ours[at..]);
                let their_block = their_reader.used_block(ty, &theirs[at..]);
                if our_block.len() != their_block.len() {
                    return Break(());
                }
                if our_block.is_empty() {
                    return Continue(());
                }
                let mut compare =
                    |piece| self.compare_piece(piece, our_block, their_block, their_heap);
                self.visit_content(ty, our_block, 0, &mut compare)
            }
        }
    }

    /// As much of a slot's block as is in use.
    fn used_block(self, ty: TypeId, slot: &[u8]) -> &'a [u8] {
        let block = heap::block(self.heap, slot);
        &block[..self.layout[ty].used_size(block)]
    }

    /// Visits the pieces of the value at `at`, without following its slots.
    #[inline(always)]
    fn visit_value(self, ty: TypeId, bytes: &[u8], at: usize, visit: Visit) -> ControlFlow<()> {
        if self.layout[ty].on_heap {
            visit(Piece::Slot { ty, at })
        } else if self.layout.facts(ty).is_dense {
            visit(Piece::Bytes(self.layout.span(ty, at)))
        } else {
            self.visit_content(ty, bytes, at, visit)
        }
    }

    /// Visits the pieces of a value's content, which starts at `at` in `bytes`. The content is the
    /// value's own bytes, or its block if it is on the heap.
    pub(super) fn visit_content(
        self,
        ty: TypeId,
        bytes: &[u8],
        at: usize,
        visit: Visit,
    ) -> ControlFlow<()> {
        let described = &self.layout[ty];
        let content = &bytes[at..];
        let piece = |start: usize, len: usize| Piece::Bytes(at + start..at + start + len);
        match &described.kind {
            Kind::Scalar(_) => visit(piece(0, described.size)),
            Kind::Text { .. } | Kind::Serde {} => {
                let len = read_count(content, LEN_OFFSET);
                visit(piece(0, COUNT_SIZE + len))
            }
            Kind::Struct(fields) => self.visit_fields(fields, bytes, at, visit),
            Kind::Enum(kind) => {
                visit(piece(0, kind.tag_size))?;
                let variant = kind.variant(content).expect("the value is valid");
                self.visit_fields(&variant.fields, bytes, at, visit)
            }
            Kind::Array(items) | Kind::Box(items) => {
                self.visit_items(described, items, bytes, at, visit)
            }
            Kind::Maybe(items) => {
                visit(piece(0, MAYBE_HEADER))?;
                self.visit_items(described, items, bytes, at, visit)
            }
            Kind::List(items) | Kind::Map(items) | Kind::Set(items) => {
                visit(piece(0, COUNT_SIZE))?;
                if self.layout.facts(items.item).is_dense {
                    // Dense items have no padding, so together they make a single piece.
                    let total_size = read_count(content, LEN_OFFSET) * self.layout[items.item].size;
                    return visit(piece(items.start, total_size));
                }
                self.visit_items(described, items, bytes, at, visit)
            }
            Kind::Pool(pool) => {
                // The header ends with a hint of where to search for a free index. The hint is not
                // part of the pool's value, so this piece stops just before the hint.
                visit(piece(0, POOL_SEARCH_FROM))?;
                for index in 0..described.index_limit(content) {
                    visit(piece(pool.generation_offset(index), COUNT_SIZE))?;
                }
                self.visit_items(described, &pool.items, bytes, at, visit)
            }
        }
    }

    #[inline(always)]
    fn visit_fields(
        self,
        fields: &[Field],
        bytes: &[u8],
        at: usize,
        visit: Visit,
    ) -> ControlFlow<()> {
        for field in fields {
            self.visit_value(field.ty, bytes, at + field.offset, visit)?;
        }
        Continue(())
    }

    /// Visits the pieces of each item that the container at `at` has now.
    fn visit_items(
        self,
        container: &Type,
        items: &Items,
        bytes: &[u8],
        at: usize,
        visit: Visit,
    ) -> ControlFlow<()> {
        let content = &bytes[at..];
        for index in 0..container.index_limit(content) {
            if container.is_in_use(content, index) {
                self.visit_value(items.item, bytes, at + items.offset(index), visit)?;
            }
        }
        Continue(())
    }
}
