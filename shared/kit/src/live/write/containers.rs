//! Writes boxes, lists, maps, sets and pools.
//!
//! The argument `slot` is the offset of a container's slot in the image. The slot leads to a *block* in
//! the image's heap, and the block has the items. In a block, even an item of size zero takes one byte.
//!
//! A *pool slot* is something else: the room for one item of a `VecPool`. It starts with a *generation*,
//! a number that is different for each item that the pool is given, and 0 if the pool slot is free.
//!
//! A [`Refusal`] is the error for a value that cannot be written. It holds the path to that value, so
//! a container adds the item's index or key before it passes a refusal on.

use image_format::{COUNT_SIZE, MAX_NESTING, POOL_HEADER_SIZE};

use super::order::TooDeep;
use super::refusal::Problem;
use super::{Refusal, Writer, Written};
use crate::live::image::Places;
use crate::live::view::{Container, Contents, List, Pool, Table, Value};

impl Writer {
    pub(super) fn write_container(&mut self, container: Container, slot: usize) -> Written {
        let used_before = self.heap_used;
        let written = match container.contents() {
            Contents::Box(item) => self.write_box(item, slot),
            Contents::List(list) => self.write_list(list, slot),
            Contents::Table(table) => self.write_table(table, slot),
            Contents::Pool(pool) => self.write_pool(&pool, slot),
        };
        let size_with_contents = self.heap_used - used_before;
        if !self.is_to_blame(size_with_contents) {
            return written;
        }
        // The state is past its size limit, and this container is large enough to be named as the cause.
        match written {
            // An item has already been refused for a more exact reason, so pass that on. The reason is
            // either a large container inside this one, or has nothing to do with size.
            Err(inner) if !inner.ran_out_of_room() => Err(inner),
            _ => Err(Refusal::new(Problem::TakesHalfTheLimit)),
        }
    }

    fn write_box(&mut self, item: Value, slot: usize) -> Written {
        let size = item.shape().image_size.max(1);
        let block = self.reserve_block(slot, size)?;
        self.one_deeper(item.shape().is_flat, |writer| writer.write(item, block))
    }

    fn write_list(&mut self, list: List, slot: usize) -> Written {
        let item = list.item_shape();
        let stride = item.image_size.max(1);
        let room = self.reserve_items(slot, list.len(), stride)?;
        // Leftover bytes could be mistaken for the slots of a new item's containers. Flat items hold no
        // containers, so they need no clearing.
        if !item.is_flat {
            self.clear_new_items(&room, list.len());
        }
        self.one_deeper(item.is_flat, |writer| {
            let mut items_done = 0;
            // A `VecDeque` may have its items in two pieces. For a `Vec`, `back` is empty.
            for row in [list.front, list.back] {
                if row.len() > 0 {
                    let places = room.places.skip(items_done);
                    if let Err(refusal) = writer.write_row(row, places) {
                        // The refusal's index counts from this row, so add the items before it.
                        return Err(refusal.after_items(items_done).add_index_step());
                    }
                    items_done += row.len();
                }
            }
            Ok(())
        })
    }

    fn write_table(&mut self, mut table: Table, slot: usize) -> Written {
        let are_entries_flat = table.key_shape().is_flat && table.value_shape().is_flat;
        self.one_deeper(are_entries_flat, |writer| {
            // The entries of a `HashMap` or a `HashSet` are sorted, so that equal maps give equal bytes.
            if !table.has_stable_order {
                let sorted = writer.orders.sort(&mut table, slot);
                sorted.map_err(|TooDeep| Refusal::new(Problem::TooDeep))?;
            }
            writer.write_entries(&table, slot)
        })
    }

    fn write_entries(&mut self, table: &Table, slot: usize) -> Written {
        let key_size = table.key_shape().image_size;
        let entry_size = key_size + table.value_shape().image_size;
        let stride = entry_size.max(1);
        let room = self.reserve_items(slot, table.len(), stride)?;
        self.clear_new_items(&room, table.len());
        for (index, (key, value)) in table.entries().enumerate() {
            let to = room.places.at(index);
            let in_entry = |refusal: Box<Refusal>| refusal.in_entry(key);
            self.write(key, to).map_err(in_entry)?;
            self.write(value, to + key_size).map_err(in_entry)?;
        }
        Ok(())
    }

    fn write_pool(&mut self, pool: &Pool, slot: usize) -> Written {
        // The block has a header, and then the pool slots. Each of those is a generation and an item.
        let stride = COUNT_SIZE + pool.item_shape().image_size;
        let size = POOL_HEADER_SIZE + pool.slot_count() * stride;
        let block = self.reserve_block(slot, size)?;
        self.image.put(block, pool.header);
        // The block may be larger than is needed, and the spare room will be read as more pool slots.
        // Filling it with zeros marks those as free.
        let block_end = block + self.image.block_size(slot);
        self.image.clear(block + size..block_end);
        let places = Places {
            first: block + POOL_HEADER_SIZE,
            stride,
        };
        self.one_deeper(pool.item_shape().is_flat, |writer| {
            writer.write_pool_slots(pool, places)
        })
    }

    fn write_pool_slots(&mut self, pool: &Pool, places: Places) -> Written {
        for (index, (generation, item)) in pool.slots().enumerate() {
            let to = places.at(index);
            let item_start = to + COUNT_SIZE;
            let item_end = to + places.stride;
            // `put` returns whether the bytes have changed. A new generation means a different item.
            let is_other_item = self.image.put(to, &generation.to_le_bytes());
            // The earlier item's containers may have left their slots here, which must not be mistaken
            // for those of this item's containers.
            if is_other_item {
                self.image.clear(item_start..item_end);
            }
            if let Some(item) = item {
                let written = self.write(item, item_start);
                written.map_err(|refusal| refusal.at_item(index).add_index_step())?;
            }
        }
        Ok(())
    }

    /// Calls `write` to write a container's items, one level of nesting deeper. Refuses if that would
    /// be past [`MAX_NESTING`]. Flat items hold no further containers, so they are never too deep.
    #[inline]
    fn one_deeper(
        &mut self,
        are_items_flat: bool,
        write: impl FnOnce(&mut Self) -> Written,
    ) -> Written {
        if self.depth == MAX_NESTING && !are_items_flat {
            return Err(Refusal::new(Problem::TooDeep));
        }
        self.depth += 1;
        let written = write(self);
        self.depth -= 1;
        written
    }
}
