//! Sets a container's items from JSON, adds an item or removes one.
//!
//! A *pool* is a container whose items keep their indices, so it may have gaps; see [`Pool`]. Each of its
//! items has a *generation*: a number that tells the item from earlier ones at the same index.
//!
//! A container's *content* is the bytes that hold its items, and its header if it has one. If the
//! container is on the heap, its content is its block.

use std::collections::BTreeMap;

use image_format::{LEN_OFFSET, POOL_LAST_GENERATION, POOL_LEN, POOL_SEARCH_FROM, read_count};
use serde_json::value::RawValue;

use super::entries::entries_of_object;
use super::expect::{expect, expect_array_of};
use super::{Parser, WriteResult, check_capacity};
use crate::PathError;
use crate::layout::{Items, Kind, Pool, TypeId, write_count};

impl<'a> Parser<'a> {
    pub(super) fn set_container(
        &mut self,
        ty: TypeId,
        json: &RawValue,
        bytes: &mut [u8],
    ) -> WriteResult {
        match &self.layout[ty].kind {
            // A `Box` has room for one item, at index 0.
            Kind::Box(items) => self.change_content(ty, 1, bytes, |parser, content| {
                parser.set_item(items, 0, json, content)
            }),
            Kind::Maybe(items) => self.set_maybe(items, json, bytes),
            Kind::Array(items) => {
                let given = expect_array_of(items.capacity, json)?;
                // An array is always full, so none of its items is new.
                let old_len = items.capacity;
                self.set_items(items, old_len, &given, bytes)
            }
            // A map may be given as an object, such as `{"ann":1}`, as well as a list of pairs.
            Kind::Map(items) if json.get().starts_with('{') => {
                let entries = entries_of_object(self.layout, items, json, self.origin)?;
                self.set_list(ty, items, &entries, bytes)
            }
            Kind::List(items) | Kind::Map(items) | Kind::Set(items) => {
                self.set_list(ty, items, json, bytes)
            }
            Kind::Pool(pool) => self.set_pool(ty, pool, json, bytes),
            _ => unreachable!("the rest have no items"),
        }
    }

    /// Sets an optional item, as in an `Option`.
    fn set_maybe(&mut self, items: &Items, json: &RawValue, bytes: &mut [u8]) -> WriteResult {
        // The first byte says whether there is an item. If there is, it is at index 0.
        let was_some = bytes[0] == 1;
        let is_some = json.get() != "null";
        if is_some {
            if !was_some {
                self.start_item(items, 0, bytes);
            }
            self.set_item(items, 0, json, bytes)?;
        }
        bytes[0] = is_some.into();
        Ok(())
    }

    fn set_list(
        &mut self,
        ty: TypeId,
        items: &Items,
        json: &RawValue,
        bytes: &mut [u8],
    ) -> WriteResult {
        let given: Vec<&RawValue> = expect(json, "an array")?;
        check_capacity(given.len(), items.capacity, "items")?;
        self.change_content(ty, given.len(), bytes, |parser, content| {
            let old_len = read_count(content, LEN_OFFSET);
            parser.set_items(items, old_len, &given, content)?;
            write_count(content, LEN_OFFSET, given.len());
            Ok(())
        })
    }

    /// Sets a pool from an object whose keys are indices. Items at any other index are removed.
    fn set_pool(
        &mut self,
        ty: TypeId,
        pool: &Pool,
        json: &RawValue,
        bytes: &mut [u8],
    ) -> WriteResult {
        let given: BTreeMap<usize, &RawValue> = expect(json, r#"slots, such as {"0":…,"3":…}"#)?;
        let last_index = given.keys().last();
        let min_capacity = last_index.map_or(0, |last| last.saturating_add(1));
        check_capacity(min_capacity, pool.items.capacity, "slots")?;
        self.change_content(ty, min_capacity, bytes, |parser, content| {
            for index in 0..parser.layout[ty].index_limit(content) {
                match given.get(&index) {
                    Some(&json) => parser.fill_pool_index(pool, index, Some(json), content)?,
                    None => free_pool_index(pool, index, content),
                }
            }
            Ok(())
        })
    }

    /// Adds an item to a container. The item gets its starting value, changed as the JSON says.
    pub fn add(&mut self, ty: TypeId, json: Option<&RawValue>, bytes: &mut [u8]) -> WriteResult {
        let described = &self.layout[ty];
        let items = self.growable_items(ty)?;
        let index = self.first_free_index(ty, bytes);
        check_capacity(index + 1, items.capacity, "items")?;
        self.change_content(ty, index + 1, bytes, |parser, content| {
            if let Kind::Pool(pool) = &described.kind {
                return parser.fill_pool_index(pool, index, json, content);
            }
            parser.start_item(items, index, content);
            write_count(content, LEN_OFFSET, index + 1);
            if let Some(json) = json {
                parser.set_item(items, index, json, content)?;
            }
            Ok(())
        })
    }

    /// Removes an item that exists. Later items close the gap, except in a pool.
    pub fn remove(&mut self, ty: TypeId, index: usize, bytes: &mut [u8]) -> WriteResult {
        let described = &self.layout[ty];
        let items = self.growable_items(ty)?;
        // Removing an item needs no more room than the container has.
        let min_capacity = 0;
        self.change_content(ty, min_capacity, bytes, |_, content| {
            if let Kind::Pool(pool) = &described.kind {
                free_pool_index(pool, index, content);
            } else {
                let len = read_count(content, LEN_OFFSET);
                let later_items = items.offset(index + 1)..items.offset(len);
                content.copy_within(later_items, items.offset(index));
                write_count(content, LEN_OFFSET, len - 1);
            }
            Ok(())
        })
    }

    /// The description of a container's items. Fails unless items can be added and removed.
    fn growable_items(&self, ty: TypeId) -> Result<&'a Items, PathError> {
        let described = &self.layout[ty];
        if described.can_grow()
            && let Some(items) = described.items()
        {
            return Ok(items);
        }
        let name = self.layout.type_name(ty);
        let problem = format!("a `{name}` has no items to add or remove");
        Err(PathError::new(problem))
    }

    /// The first gap in a pool, or else the index after the last item.
    fn first_free_index(&self, ty: TypeId, bytes: &[u8]) -> usize {
        let described = &self.layout[ty];
        let content = if described.on_heap {
            self.heap.block(bytes)
        } else {
            bytes
        };
        let limit = described.index_limit(content);
        let gap = (0..limit).find(|&index| !described.is_in_use(content, index));
        gap.unwrap_or(limit)
    }

    /// Calls `change` with a container's content.
    ///
    /// If the container is on the heap, `bytes` is its slot. `change` gets a copy of the block, with
    /// room for at least `min_capacity` items, and the slot is then pointed to that copy. For any other
    /// container, `change` gets `bytes` itself.
    fn change_content(
        &mut self,
        ty: TypeId,
        min_capacity: usize,
        bytes: &mut [u8],
        change: impl FnOnce(&mut Self, &mut [u8]) -> WriteResult,
    ) -> WriteResult {
        let described = &self.layout[ty];
        if !described.on_heap {
            return change(self, bytes);
        }
        let needed_size = described.block_size(min_capacity);
        self.check_room_for(needed_size)?;
        let mut block = self.heap.block(bytes).to_vec();
        if block.len() < needed_size {
            block.resize(needed_size, 0);
        }
        change(self, &mut block)?;
        let used_size = described.used_size(&block);
        self.heap.add(bytes, &block[..used_size]);
        self.check_not_overfull()
    }

    /// Sets one item for each piece of JSON in `given`, from index 0 up. The items from `old_len` on
    /// are new, so they get their starting values first.
    fn set_items(
        &mut self,
        items: &Items,
        old_len: usize,
        given: &[&RawValue],
        content: &mut [u8],
    ) -> WriteResult {
        for (index, json) in given.iter().enumerate() {
            if index >= old_len {
                self.start_item(items, index, content);
            }
            let written = self.set_item(items, index, json, content);
            written.map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }

    /// Changes an existing item, as the JSON says.
    fn set_item(
        &mut self,
        items: &Items,
        index: usize,
        json: &RawValue,
        content: &mut [u8],
    ) -> WriteResult {
        let place = &mut content[self.layout.span(items.item, items.offset(index))];
        self.set(items.item, json, place)
    }

    /// Gives an item its starting value.
    fn start_item(&mut self, items: &Items, index: usize, content: &mut [u8]) {
        let place = &mut content[self.layout.span(items.item, items.offset(index))];
        place.fill(0);
        self.layout.write_fresh(items.item, place, &mut self.heap);
    }

    /// Sets the item at an index of a pool. If the index is free, an item is added first. An item that
    /// is already there keeps its generation, so handles to that item stay valid.
    fn fill_pool_index(
        &mut self,
        pool: &Pool,
        index: usize,
        json: Option<&RawValue>,
        content: &mut [u8],
    ) -> WriteResult {
        if is_free(pool, index, content) {
            claim_pool_index(pool, index, content);
            self.start_item(&pool.items, index, content);
        }
        if let Some(json) = json {
            let written = self.set_item(&pool.items, index, json, content);
            written.map_err(|error| error.in_item(index))?;
        }
        Ok(())
    }
}

fn is_free(pool: &Pool, index: usize, content: &[u8]) -> bool {
    read_count(content, pool.generation_offset(index)) == 0
}

/// Marks a free index as used, by giving it the next generation. Adds one to the pool's length.
fn claim_pool_index(pool: &Pool, index: usize, content: &mut [u8]) {
    let last_generation = read_count(content, POOL_LAST_GENERATION) as u32;
    // Zero marks a free index, so zero is skipped when the generations wrap round.
    let generation = last_generation.wrapping_add(1).max(1) as usize;
    write_count(content, POOL_LAST_GENERATION, generation);
    write_count(content, pool.generation_offset(index), generation);
    let len = read_count(content, POOL_LEN);
    write_count(content, POOL_LEN, len + 1);
}

fn free_pool_index(pool: &Pool, index: usize, content: &mut [u8]) {
    if is_free(pool, index, content) {
        return;
    }
    write_count(content, pool.generation_offset(index), 0);
    let len = read_count(content, POOL_LEN);
    write_count(content, POOL_LEN, len - 1);
    // Make the game's next search for a free index start from 0, so that it cannot miss this gap.
    write_count(content, POOL_SEARCH_FROM, 0);
}
