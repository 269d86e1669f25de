//! The bytes of an image, kept up to date in place so that little changes from frame to frame.
//!
//! The root's own bytes come first, and the heap after them. A `Vec`, a `Box` and their like each
//! have a *slot*: the offset of a *block* in the heap, and its size. Blocks are never used twice.
//! Once too many lie abandoned, the image is written afresh.

use std::ops::Range;

use super::MAX_STATE_SIZE;
use crate::abi::PAGE;

/// The bytes of a length or a generation.
pub const COUNT: usize = 4;
/// The bytes of a slot. One of all zeros has no block, and stands for an empty container.
pub const SLOT: usize = 2 * COUNT;
/// The bytes that come before a pool's first generation.
pub const POOL_HEADER: usize = 3 * COUNT;

/// Up to this many bytes are compared and copied with no call.
const SHORT: usize = 32;

/// Values of one type that are evenly spaced, in memory and in the image.
#[derive(Clone, Copy)]
pub struct Row {
    pub from: *const u8,
    pub step: usize,
    pub to: usize,
    pub stride: usize,
    pub count: usize,
}

impl Row {
    /// Where one of them is, in memory and in the image.
    #[inline]
    pub fn place(self, index: usize) -> (*const u8, usize) {
        (
            self.from.wrapping_add(index * self.step),
            self.to + index * self.stride,
        )
    }
}

/// The image would grow past [`MAX_STATE_SIZE`].
pub struct NoRoom;

/// An image that knows which of its pages have changed.
#[derive(Default)]
pub struct Image {
    bytes: Vec<u8>,
    heap_start: usize,
    /// For each page, 1 if it may have changed.
    touched: Vec<u8>,
}

impl Image {
    /// Takes these bytes as they are, with no page touched.
    pub fn new(bytes: Vec<u8>, heap_start: usize) -> Self {
        Self {
            touched: vec![0; bytes.len().div_ceil(PAGE)],
            bytes,
            heap_start,
        }
    }

    /// An image with an empty heap, of which every page counts as touched.
    pub fn blank(heap_start: usize) -> Self {
        let mut image = Self::new(vec![0; heap_start], heap_start);
        image.touched.fill(1);
        image
    }

    pub fn bytes(&self) -> &[u8] {
        &self.bytes
    }

    pub fn touched(&self) -> &[u8] {
        &self.touched
    }

    pub fn forget_touches(&mut self) {
        self.touched.fill(0);
    }

    pub fn heap_size(&self) -> usize {
        self.bytes.len() - self.heap_start
    }

    #[inline]
    pub fn count(&self, at: usize) -> usize {
        read_count(&self.bytes, at)
    }

    #[inline(always)]
    pub fn put_count(&mut self, at: usize, count: usize) {
        self.put(at, &(count as u32).to_le_bytes());
    }

    /// Writes some bytes, and returns whether they differ from those that were there.
    #[inline(always)]
    pub fn put(&mut self, at: usize, bytes: &[u8]) -> bool {
        if bytes.len() > SHORT {
            return self.put_long(at, bytes);
        }
        let is_changed = replace_any(&mut self.bytes[at..at + bytes.len()], bytes);
        if is_changed {
            self.touch(at..at + bytes.len());
        }
        is_changed
    }

    fn touch(&mut self, span: Range<usize>) {
        self.touched[span.start / PAGE..span.end.div_ceil(PAGE)].fill(1);
    }

    fn put_long(&mut self, mut at: usize, mut bytes: &[u8]) -> bool {
        let mut is_changed = false;
        while !bytes.is_empty() {
            let piece;
            (piece, bytes) = bytes.split_at(bytes.len().min(PAGE - at % PAGE));
            let place = &mut self.bytes[at..at + piece.len()];
            if place != piece {
                place.copy_from_slice(piece);
                (self.touched[at / PAGE], is_changed) = (1, true);
            }
            at += piece.len();
        }
        is_changed
    }

    /// Writes a row of flat values, each `size` bytes long.
    ///
    /// # Safety
    ///
    /// The row's memory must be readable.
    pub unsafe fn put_row(&mut self, row: Row, size: usize) {
        // SAFETY: the caller's promise.
        let bytes = |at, len| unsafe { std::slice::from_raw_parts(row.from.add(at), len) };
        if row.step == size && row.stride == size {
            self.put(row.to, bytes(0, row.count * size));
            return;
        }
        if row.count == 0 || size == 0 {
            return;
        }
        let span = row.to..row.to + (row.count - 1) * row.stride + size;
        let places = self.bytes[span.clone()].chunks_mut(row.stride).enumerate();
        let pairs = places.map(|(index, it)| (&mut it[..size], bytes(index * row.step, size)));
        let is_changed = match size {
            4..8 => pairs.fold(false, |any, (it, new)| any | replace::<4>(it, new)),
            8..16 => pairs.fold(false, |any, (it, new)| any | replace::<8>(it, new)),
            _ => pairs.fold(false, |any, (it, new)| any | replace_any(it, new)),
        };
        if is_changed {
            self.touch(span);
        }
    }

    /// Bytes that were spare must be cleared before use, or they could pass for slots.
    pub fn clear(&mut self, at: usize, len: usize) {
        let place = &mut self.bytes[at..at + len];
        if place.iter().any(|&byte| byte != 0) {
            place.fill(0);
            self.touch(at..at + len);
        }
    }

    /// The size of a slot's block.
    #[inline]
    pub fn block_size(&self, slot: usize) -> usize {
        self.count(slot + COUNT)
    }

    /// Where a slot's block starts, once it has at least `needed` bytes. It keeps its content.
    #[inline(always)]
    pub fn block(&mut self, slot: usize, needed: usize) -> Result<usize, NoRoom> {
        match needed <= self.block_size(slot) {
            true => Ok(self.heap_start + self.count(slot)),
            false => self.grow(slot, needed),
        }
    }

    #[cold]
    fn grow(&mut self, slot: usize, needed: usize) -> Result<usize, NoRoom> {
        let old_start = self.heap_start + self.count(slot);
        let old = old_start..old_start + self.block_size(slot);
        let is_last = !old.is_empty() && old.end == self.bytes.len();
        let start = if is_last { old.start } else { self.bytes.len() };
        let room = MAX_STATE_SIZE.saturating_sub(start);
        if needed > room {
            return Err(NoRoom);
        }
        // Most blocks never grow, but one that has is likely to again.
        let spare = if old.is_empty() { 0 } else { needed / 2 };
        let size = room.min(needed + spare);
        if !is_last {
            self.bytes.extend_from_within(old);
        }
        self.bytes.resize(start + size, 0);
        self.touched.resize(self.bytes.len().div_ceil(PAGE), 1);
        self.touched[start / PAGE..].fill(1);
        self.put_count(slot, start - self.heap_start);
        self.put_count(slot + COUNT, size);
        Ok(start)
    }
}

/// Copies some bytes, and returns whether that changed any.
#[inline(always)]
fn replace_any(place: &mut [u8], bytes: &[u8]) -> bool {
    match bytes.len() {
        0 => false,
        1 => replace::<1>(place, bytes),
        2..4 => replace::<2>(place, bytes),
        4..8 => replace::<4>(place, bytes),
        8..16 => replace::<8>(place, bytes),
        16..=SHORT => replace::<16>(place, bytes),
        _ => (place != bytes, place.copy_from_slice(bytes)).0,
    }
}

/// The same for `N` to twice `N` bytes, by their two ends. A fixed length needs no call.
#[inline(always)]
fn replace<const N: usize>(place: &mut [u8], bytes: &[u8]) -> bool {
    let last = bytes.len() - N;
    let is_changed = place[..N] != bytes[..N] || place[last..][..N] != bytes[last..][..N];
    if is_changed {
        place[..N].copy_from_slice(&bytes[..N]);
        place[last..][..N].copy_from_slice(&bytes[last..][..N]);
    }
    is_changed
}

#[inline(always)]
pub fn read_count(bytes: &[u8], at: usize) -> usize {
    u32::from_le_bytes(*bytes[at..].first_chunk().expect("the image is valid")) as usize
}
