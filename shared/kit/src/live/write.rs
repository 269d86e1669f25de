//! From values to their image.
//!
//! This is compiled once, and follows the shapes' tables. To make up for that, it takes each field
//! for a batch of neighbours before the next.

use std::slice;

use super::image::{COUNT, Image, NoRoom, POOL_HEADER, Row};
use super::order::Orders;
use super::refusal::{Problem, Written, blame, refuse};
use super::shape::{Pair, Sequence, packed, read_unsigned};
use super::{Field, Heap, Kind, MAX_NESTING, MAX_STATE_SIZE, Shape, Slice, Variant, raw};

/// Few enough items to stay in the processor's nearest cache.
const BATCH: usize = 128;

/// An image, and what keeping it up to date needs.
#[derive(Default)]
pub struct Writer {
    pub image: Image,
    /// The bytes of heap that the values written so far need.
    pub used: usize,
    depth: usize,
    /// A container that takes this many bytes is refused, to find out its path.
    blame_from: Option<usize>,
    orders: Orders,
    encoded: Vec<u8>,
}

impl From<Image> for Writer {
    fn from(image: Image) -> Self {
        Self {
            image,
            ..Self::default()
        }
    }
}

impl Writer {
    /// Writes a whole image with no abandoned blocks. `write` must write every part of the root.
    pub fn write_afresh(
        &mut self,
        root_size: usize,
        write: &mut dyn FnMut(&mut Self) -> Written,
    ) -> Written {
        let mut attempt = |blame_from| {
            *self = Image::blank(root_size).into();
            self.blame_from = blame_from;
            write(self)
        };
        match attempt(None) {
            // What was being written when the room ran out may be small, and not the cause.
            Err(refusal) if refusal.is_for_room() => attempt(Some(MAX_STATE_SIZE / 2)),
            result => result,
        }
    }

    /// Brings the image of one value up to date.
    ///
    /// # Safety
    ///
    /// `from` must point to a valid value of that shape, and `to` be the place of its image.
    pub unsafe fn write(&mut self, shape: &Shape, from: *const u8, to: usize) -> Written {
        raw::freeze(from.cast_mut());
        // SAFETY: the caller's promise.
        unsafe { self.value(shape, from, to) }
    }
}

// SAFETY: each function here is given valid values of the shapes that come with them, and passes on
// only addresses that those shapes give, of items that exist.
#[allow(unsafe_op_in_unsafe_fn)]
impl Writer {
    #[inline(always)]
    unsafe fn value(&mut self, shape: &Shape, from: *const u8, to: usize) -> Written {
        if shape.is_flat {
            self.image.put(to, slice::from_raw_parts(from, shape.size));
            return Ok(());
        }
        self.parts(shape, from, to)
    }

    unsafe fn row(&mut self, shape: &Shape, row: Row) -> Written {
        if shape.is_flat {
            self.image.put_row(row, shape.size);
            return Ok(());
        }
        let fields = match shape.kind {
            Kind::Struct { fields } => fields,
            // The commonest values on the heap, with the choice made once for the whole row.
            Kind::Heap(Heap::String) => {
                return self.each(row, |it, from, to| {
                    it.bytes((*from.cast::<String>()).as_bytes(), to)
                });
            }
            Kind::Heap(Heap::List { item, slices, .. }) if item().is_flat => {
                let size = item().size;
                return self.each(row, |it, from, to| it.flat_list(slices(from), size, to));
            }
            _ => return self.each(row, |it, from, to| it.parts(shape, from, to)),
        };
        for first in (0..row.count).step_by(BATCH) {
            let (from, to) = row.place(first);
            for (field, to) in packed(fields, to) {
                let column = Row {
                    from: from.add(field.offset),
                    to,
                    count: BATCH.min(row.count - first),
                    ..row
                };
                let written = self.row(field.shape, column);
                written.map_err(|it| it.in_field(field.name).after(first))?;
            }
        }
        Ok(())
    }

    /// Writes a value that is not flat.
    unsafe fn parts(&mut self, shape: &Shape, from: *const u8, to: usize) -> Written {
        let in_memory = |_, field: &Field| from.add(field.offset);
        match shape.kind {
            Kind::Struct { fields } => self.fields(fields, in_memory, to),
            Kind::Enum { tag_size, variants } => {
                let variant = Variant::find(variants, from, tag_size);
                self.variant(shape, variant, in_memory, to)
            }
            Kind::Opaque {
                variants, visit, ..
            } => {
                let mut written = Ok(());
                visit(from, &mut |position, fields| {
                    written = self.variant(shape, &variants[position], |at, _| fields[at], to);
                });
                written
            }
            Kind::Pool {
                item,
                capacity,
                start,
                stride,
                item_offset,
            } => {
                let slots = (from.add(start), capacity);
                self.pool(item, (from, slots), (stride, item_offset), to)
            }
            Kind::Heap(Heap::String) => self.bytes((*from.cast::<String>()).as_bytes(), to),
            Kind::Heap(ref heap) => {
                let before = self.used;
                let written = self.heap(heap, from, to);
                match self.blame_from {
                    Some(size) if self.used - before >= size => Err(blame(written)),
                    _ => written,
                }
            }
            Kind::Serde { codec, .. } => {
                let mut encoded = std::mem::take(&mut self.encoded);
                encoded.clear();
                (codec.encode)(from, &mut encoded).map_err(|why| refuse(Problem::Serde(why)))?;
                self.bytes(&encoded, to)?;
                self.encoded = encoded;
                Ok(())
            }
            ref kind => self.sequence(kind.sequence().expect("the rest are flat"), from, to),
        }
    }

    #[inline(always)]
    unsafe fn fields(
        &mut self,
        fields: &[Field],
        address: impl Fn(usize, &Field) -> *const u8,
        mut to: usize,
    ) -> Written {
        for (index, field) in fields.iter().enumerate() {
            let written = self.value(field.shape, address(index, field), to);
            written.map_err(|it| it.in_field(field.name))?;
            to += field.shape.image_size;
        }
        Ok(())
    }

    #[inline(always)]
    unsafe fn variant(
        &mut self,
        shape: &Shape,
        variant: &Variant,
        address: impl Fn(usize, &Field) -> *const u8,
        to: usize,
    ) -> Written {
        let tag_size = shape.kind.variants().0;
        let tag = variant.discriminant.to_le_bytes();
        if self.image.put(to, &tag[..tag_size]) {
            self.image.clear(to + tag_size, shape.image_size - tag_size);
        }
        self.fields(variant.fields, address, to + tag_size)
    }

    unsafe fn sequence(&mut self, sequence: Sequence, from: *const u8, to: usize) -> Written {
        let Sequence {
            item,
            start,
            header,
            ..
        } = sequence;
        let len = sequence.len(from);
        let old_len = sequence.len(self.image.bytes()[to..].as_ptr());
        self.image.put(to, slice::from_raw_parts(from, header));
        let slices = [(from.add(start), len)];
        self.items(item, &slices, old_len, to + header, item.image_size)
    }

    #[inline(always)]
    unsafe fn flat_list(&mut self, slices: [Slice; 2], size: usize, slot: usize) -> Written {
        let bytes = |(first, count): Slice| slice::from_raw_parts(first, count * size);
        let pieces = [bytes(slices[0]), bytes(slices[1])];
        self.flat_block(pieces, slices[0].1 + slices[1].1, size.max(1), slot)
    }

    /// Writes the items of a container, whose image had `old_len` of them.
    unsafe fn items(
        &mut self,
        item: &Shape,
        slices: &[Slice],
        old_len: usize,
        start: usize,
        stride: usize,
    ) -> Written {
        let mut first = 0;
        for &(from, count) in slices.iter().filter(|it| it.1 > 0) {
            if !item.is_flat {
                self.clear_new_items(old_len.max(first), first + count, start, stride);
            }
            let row = Row {
                from,
                step: item.size,
                to: start + first * stride,
                stride,
                count,
            };
            self.row(item, row).map_err(|it| it.in_item(first))?;
            first += count;
        }
        Ok(())
    }

    fn clear_new_items(&mut self, old_len: usize, len: usize, start: usize, stride: usize) {
        if len > old_len {
            let first = start + old_len * stride;
            self.image.clear(first, (len - old_len) * stride);
        }
    }

    /// `spacing` is the distance between slots in memory, and from a slot to its item.
    unsafe fn pool(
        &mut self,
        item: &Shape,
        (header, (slots, count)): (*const u8, Slice),
        (step, item_offset): (usize, usize),
        to: usize,
    ) -> Written {
        self.image
            .put(to, slice::from_raw_parts(header, POOL_HEADER));
        let stride = COUNT + item.image_size;
        for index in 0..count {
            let (slot, to) = (slots.add(index * step), to + POOL_HEADER + index * stride);
            if self.image.put(to, slice::from_raw_parts(slot, COUNT)) {
                self.image.clear(to + COUNT, item.image_size);
            }
            if read_unsigned(slot, COUNT) != 0 {
                let written = self.value(item, slot.add(item_offset), to + COUNT);
                written.map_err(|it| it.at(index).in_item(0))?;
            }
        }
        Ok(())
    }

    unsafe fn heap(&mut self, heap: &Heap, from: *const u8, slot: usize) -> Written {
        match *heap {
            Heap::String => unreachable!("a string has no items"),
            Heap::Box { item } => {
                let (item, content) = (item(), from.cast::<*const u8>().read());
                let block = self.block(slot, item.image_size.max(1))?;
                self.nested(item, |writer| writer.value(item, content, block))
            }
            Heap::List { item, slices, .. } => {
                let (item, slices) = (item(), slices(from));
                let (len, stride) = (slices[0].1 + slices[1].1, item.image_size.max(1));
                let (old_len, start) = self.counted_block(slot, len, stride)?;
                self.nested(item, |it| it.items(item, &slices, old_len, start, stride))
            }
            Heap::Table {
                key,
                value,
                is_sorted,
                pairs: list_pairs,
                ..
            } => {
                let (key, mut pairs) = (key(), Vec::new());
                list_pairs(from, &mut pairs);
                let value = value.map_or(<() as crate::Live>::SHAPE, |it| it());
                let deeper = if key.is_flat { value } else { key };
                self.nested(deeper, |writer| {
                    if !is_sorted {
                        let sorted = writer.orders.sort(slot, key, &mut pairs);
                        sorted.ok_or_else(|| refuse(Problem::TooDeep))?;
                    }
                    writer.pairs([key, value], &pairs, slot)
                })
            }
            Heap::Pool {
                item,
                stride: step,
                item_offset,
                slots,
                ..
            } => {
                let (item, slots) = (item(), slots(from));
                let stride = COUNT + item.image_size;
                let size = POOL_HEADER + slots.1 * stride;
                let block = self.block(slot, size)?;
                // The rest of the block counts as slots too, so they must be free.
                let spare = self.image.block_size(slot) - size;
                self.image.clear(block + size, spare);
                self.nested(item, |writer| {
                    writer.pool(item, (from, slots), (step, item_offset), block)
                })
            }
        }
    }

    unsafe fn pairs(&mut self, [key, value]: [&Shape; 2], pairs: &[Pair], slot: usize) -> Written {
        let stride = (key.image_size + value.image_size).max(1);
        let (old_len, start) = self.counted_block(slot, pairs.len(), stride)?;
        self.clear_new_items(old_len, pairs.len(), start, stride);
        for (index, pair) in pairs.iter().enumerate() {
            let to = start + index * stride;
            let written = self.value(key, pair[0], to);
            let written = written.and_then(|()| self.value(value, pair[1], to + key.image_size));
            written.map_err(|it| it.then(format!("[{}]", super::order::shown(key, pair[0]))))?;
        }
        Ok(())
    }
}

impl Writer {
    #[inline(always)]
    fn each(
        &mut self,
        row: Row,
        write: impl Fn(&mut Self, *const u8, usize) -> Written,
    ) -> Written {
        for index in 0..row.count {
            let (from, to) = row.place(index);
            write(self, from, to).map_err(|it| it.at(index))?;
        }
        Ok(())
    }

    #[inline(always)]
    fn bytes(&mut self, bytes: &[u8], slot: usize) -> Written {
        self.flat_block([bytes, &[]], bytes.len(), 1, slot)
    }

    /// Writes a block of `len` flat items, whose bytes come in two pieces.
    #[inline(always)]
    fn flat_block(
        &mut self,
        [front, back]: [&[u8]; 2],
        len: usize,
        stride: usize,
        slot: usize,
    ) -> Written {
        if self
            .blame_from
            .is_some_and(|size| len.saturating_mul(stride) >= size)
        {
            return Err(refuse(Problem::Largest));
        }
        let (_, start) = self.counted_block(slot, len, stride)?;
        self.image.put(start, front);
        if !back.is_empty() {
            self.image.put(start + front.len(), back);
        }
        Ok(())
    }

    /// Makes room for `len` items. Returns how many there were, and where the first goes.
    #[inline(always)]
    fn counted_block(&mut self, slot: usize, len: usize, stride: usize) -> Written<(usize, usize)> {
        if len == 0 && self.image.block_size(slot) == 0 {
            return Ok((0, 0));
        }
        let block = self.block(slot, len.saturating_mul(stride).saturating_add(COUNT))?;
        let old_len = self.image.count(block);
        self.image.put_count(block, len);
        Ok((old_len, block + COUNT))
    }

    #[inline(always)]
    fn block(&mut self, slot: usize, needed: usize) -> Written<usize> {
        self.used = self.used.saturating_add(needed);
        let block = self.image.block(slot, needed);
        block.map_err(|NoRoom| refuse(Problem::NoRoom))
    }

    /// Goes one container deeper. Flat items lead no further, so they do not count.
    #[inline]
    fn nested(&mut self, item: &Shape, write: impl FnOnce(&mut Self) -> Written) -> Written {
        if self.depth == MAX_NESTING && !item.is_flat {
            return Err(refuse(Problem::TooDeep));
        }
        self.depth += 1;
        let written = write(self);
        self.depth -= 1;
        written
    }
}
