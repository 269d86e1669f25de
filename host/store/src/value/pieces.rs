//! Copying and comparing values, by way of the bytes in them that mean something.

use std::ops::ControlFlow::{self, Break, Continue};
use std::ops::Range;

use crate::Layout;
use crate::heap::{self, Heap};
use crate::layout::{COUNT, Field, Kind, Pool, TypeId, read_count};

/// A part of a value, at an offset in the bytes that are being walked.
pub(super) enum Piece {
    Bytes(Range<usize>),
    Slot(TypeId, usize),
}

type Visit<'a> = &'a mut dyn FnMut(Piece) -> ControlFlow<()>;

/// Valid values: the layout of their types, and the heap that their slots lead into.
#[derive(Clone, Copy)]
pub(crate) struct Source<'a> {
    pub layout: &'a Layout,
    pub heap: &'a [u8],
}

impl<'a> Source<'a> {
    /// The source of a whole image, and the bytes of its root.
    pub fn of_image(layout: &'a Layout, ty: TypeId, image: &'a [u8]) -> (Self, &'a [u8]) {
        let (root, heap) = image.split_at(layout[ty].size);
        (Self { layout, heap }, root)
    }

    /// A value as an image of its own, with no spare room and all that means nothing set to zero.
    pub fn canonical(self, ty: TypeId, bytes: &[u8]) -> Vec<u8> {
        let (mut root, mut heap) = (vec![0; self.layout[ty].size], Heap::default());
        self.copy(ty, bytes, &mut root, &mut heap);
        heap.behind(root)
    }

    /// Copies what means something of a value to `out`, and its blocks to another heap.
    pub fn copy(self, ty: TypeId, bytes: &[u8], out: &mut [u8], heap: &mut Heap) {
        let _ = self.pieces(ty, bytes, 0, &mut |it| {
            self.copy_piece(it, bytes, out, heap)
        });
    }

    fn copy_piece(
        self,
        piece: Piece,
        bytes: &[u8],
        out: &mut [u8],
        heap: &mut Heap,
    ) -> ControlFlow<()> {
        match piece {
            Piece::Bytes(span) => out[span.clone()].copy_from_slice(&bytes[span]),
            Piece::Slot(ty, at) => match (self.used(ty, &bytes[at..]), self.layout[ty].items()) {
                (block, Some(_)) if !block.is_empty() => {
                    let mut copy = vec![0; block.len()];
                    self.content(ty, block, 0, &mut |it| {
                        self.copy_piece(it, block, &mut copy, heap)
                    })?;
                    heap.add(&mut out[at..], &copy);
                }
                (block, _) => heap.add(&mut out[at..], block),
            },
        }
        match heap.is_overfull {
            true => Break(()),
            false => Continue(()),
        }
    }

    /// Whether two values of one type are the same. Floats compare by their bits.
    pub fn equals(self, ty: TypeId, bytes: &[u8], other: (Source, &[u8])) -> bool {
        // Tags and lengths come before what they govern, so both have the same pieces until they differ.
        let compared = self.pieces(ty, bytes, 0, &mut |it| self.compare(it, bytes, other));
        compared.is_continue()
    }

    fn compare(self, piece: Piece, ours: &[u8], other: (Source, &[u8])) -> ControlFlow<()> {
        match piece {
            Piece::Bytes(span) if ours[span.clone()] == other.1[span.clone()] => Continue(()),
            Piece::Bytes(_) => Break(()),
            Piece::Slot(ty, at) => {
                let source = Source {
                    heap: other.0.heap,
                    ..self
                };
                match (self.used(ty, &ours[at..]), source.used(ty, &other.1[at..])) {
                    (ours, theirs) if ours.len() != theirs.len() => Break(()),
                    ([], _) => Continue(()),
                    (ours, theirs) => self.content(ty, ours, 0, &mut |it| {
                        self.compare(it, ours, (source, theirs))
                    }),
                }
            }
        }
    }

    /// As much of a slot's block as is in use.
    fn used(self, ty: TypeId, slot: &[u8]) -> &'a [u8] {
        let block = heap::block(self.heap, slot);
        &block[..self.layout[ty].used_size(block)]
    }

    /// Visits the pieces of the value at `at`, without following its slots.
    pub(super) fn pieces(
        self,
        ty: TypeId,
        bytes: &[u8],
        at: usize,
        visit: Visit,
    ) -> ControlFlow<()> {
        match &self.layout[ty] {
            described if described.on_heap => visit(Piece::Slot(ty, at)),
            _ if self.layout.facts(ty).is_dense => visit(Piece::Bytes(self.layout.span(ty, at))),
            _ => self.content(ty, bytes, at, visit),
        }
    }

    /// The same, but for a value on the heap `bytes` are its block.
    pub(super) fn content(
        self,
        ty: TypeId,
        bytes: &[u8],
        at: usize,
        visit: Visit,
    ) -> ControlFlow<()> {
        let (described, own) = (&self.layout[ty], &bytes[at..]);
        let mut span = |start: usize, len: usize| visit(Piece::Bytes(at + start..at + start + len));
        let mut fields: &[Field] = &[];
        match &described.kind {
            Kind::Array(_) | Kind::Box(_) => {}
            Kind::Scalar(_) => span(0, described.size)?,
            Kind::Struct(all) => fields = all,
            Kind::Enum(kind) => {
                span(0, kind.tag_size)?;
                fields = &kind.variant(own).expect("the value is valid").fields;
            }
            Kind::Text { .. } | Kind::Serde {} => span(0, COUNT + read_count(own, 0))?,
            Kind::Maybe(_) => span(0, 1)?,
            Kind::List(items) | Kind::Map(items) | Kind::Set(items) => {
                span(0, COUNT)?;
                if self.layout.facts(items.item).is_dense {
                    return span(
                        items.start,
                        read_count(own, 0) * self.layout[items.item].size,
                    );
                }
            }
            Kind::Pool(pool) => {
                span(0, Pool::SEARCH_FROM)?;
                (0..described.slots(own))
                    .try_for_each(|slot| span(pool.generation(slot), COUNT))?;
            }
        }
        for field in fields {
            self.pieces(field.ty, bytes, at + field.offset, visit)?;
        }
        let Some(items) = described.items() else {
            return Continue(());
        };
        let mut present = (0..described.slots(own)).filter(|&slot| described.is_in_use(own, slot));
        present.try_for_each(|slot| self.pieces(items.item, bytes, at + items.offset(slot), visit))
    }
}
