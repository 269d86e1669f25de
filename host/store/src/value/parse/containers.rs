//! Setting a container's items, adding one and removing one.

use std::collections::BTreeMap;

use serde_json::value::{RawValue, to_raw_value};

use super::{Object, Parser, Written, exactly, expect, fits, read_json};
use crate::PathError;
use crate::layout::{Items, Kind, Pool, Scalar, TypeId, read_count, write_count};

impl Parser<'_> {
    pub(super) fn container(&mut self, ty: TypeId, json: &RawValue, bytes: &mut [u8]) -> Written {
        match &self.layout[ty].kind {
            Kind::Box(items) => self.with_room(ty, 1, bytes, |parser, block| {
                parser.item(items, 0, true, json, block)
            }),
            Kind::Maybe(items) => {
                let is_some = json.get() != "null";
                if is_some {
                    self.item(items, 0, bytes[0] == 1, json, bytes)?;
                }
                bytes[0] = is_some.into();
                Ok(())
            }
            Kind::Array(items) => {
                let given = exactly(items.capacity, json)?;
                self.items(items, items.capacity, &given, bytes)
            }
            Kind::Map(items) if json.get().starts_with('{') => {
                let entries = self.entries_of_object(items, json)?;
                self.container(ty, &entries, bytes)
            }
            Kind::List(items) | Kind::Map(items) | Kind::Set(items) => {
                let given: Vec<&RawValue> = expect(json, "an array")?;
                fits(given.len(), items.capacity, "items")?;
                self.with_room(ty, given.len(), bytes, |parser, bytes| {
                    parser.items(items, read_count(bytes, 0), &given, bytes)?;
                    write_count(bytes, 0, given.len());
                    Ok(())
                })
            }
            Kind::Pool(pool) => {
                let given: BTreeMap<usize, _> = expect(json, r#"slots, such as {"0":…,"3":…}"#)?;
                let needed = given.keys().last().map_or(0, |last| last.saturating_add(1));
                fits(needed, pool.slots.capacity, "slots")?;
                self.with_room(ty, needed, bytes, |parser, bytes| {
                    for slot in 0..parser.layout[ty].slots(bytes) {
                        match given.get(&slot) {
                            Some(&json) => parser.fill_slot(pool, slot, Some(json), bytes)?,
                            None => free_slot(pool, slot, bytes),
                        }
                    }
                    Ok(())
                })
            }
            _ => unreachable!("the rest have no items"),
        }
    }

    /// Adds an item: its starting value, changed as the JSON says.
    pub fn add(&mut self, ty: TypeId, json: Option<&RawValue>, bytes: &mut [u8]) -> Written {
        let described = &self.layout[ty];
        let content = match described.on_heap {
            true => self.heap.block(bytes),
            false => &*bytes,
        };
        let slots = described.slots(content);
        let index = (0..slots).find(|&slot| !described.is_in_use(content, slot));
        let index = index.unwrap_or(slots);
        let items = described.items().filter(|_| described.can_grow());
        let items = items.ok_or_else(|| self.cannot_grow(ty))?;
        fits(index + 1, items.capacity, "items")?;
        self.with_room(ty, index + 1, bytes, |parser, bytes| {
            match &described.kind {
                Kind::Pool(pool) => parser.fill_slot(pool, index, json, bytes),
                _ => {
                    parser.start_item(items, index, bytes);
                    write_count(bytes, 0, index + 1);
                    json.map_or(Ok(()), |json| parser.item(items, index, true, json, bytes))
                }
            }
        })
    }

    /// Removes an item that exists. Those after it move up, except in a pool.
    pub fn remove(&mut self, ty: TypeId, index: usize, bytes: &mut [u8]) -> Written {
        let described = &self.layout[ty];
        let items = described.items().filter(|_| described.can_grow());
        let items = items.ok_or_else(|| self.cannot_grow(ty))?;
        self.with_room(ty, 0, bytes, |_, bytes| {
            if let Kind::Pool(pool) = &described.kind {
                free_slot(pool, index, bytes);
            } else {
                let len = read_count(bytes, 0);
                bytes.copy_within(
                    items.offset(index + 1)..items.offset(len),
                    items.offset(index),
                );
                write_count(bytes, 0, len - 1);
            }
            Ok(())
        })
    }

    fn cannot_grow(&self, ty: TypeId) -> PathError {
        let name = self.layout.type_name(ty);
        PathError::new(format!("a `{name}` has no items to add or remove"))
    }

    /// Changes a container's own bytes, or a copy of its block that has room for `slots` items.
    fn with_room(
        &mut self,
        ty: TypeId,
        slots: usize,
        bytes: &mut [u8],
        change: impl FnOnce(&mut Self, &mut [u8]) -> Written,
    ) -> Written {
        let described = &self.layout[ty];
        if !described.on_heap {
            return change(self, bytes);
        }
        let mut block = self.heap.block(bytes).to_vec();
        self.check_room(described.block_size(slots))?;
        block.resize(block.len().max(described.block_size(slots)), 0);
        change(self, &mut block)?;
        self.heap.add(bytes, &block[..described.used_size(&block)]);
        self.check_room(0)
    }

    fn items(
        &mut self,
        items: &Items,
        len: usize,
        given: &[&RawValue],
        bytes: &mut [u8],
    ) -> Written {
        given.iter().enumerate().try_for_each(|(index, json)| {
            let written = self.item(items, index, index < len, json, bytes);
            written.map_err(|error| error.in_item(index))
        })
    }

    fn item(
        &mut self,
        items: &Items,
        index: usize,
        is_there: bool,
        json: &RawValue,
        bytes: &mut [u8],
    ) -> Written {
        if !is_there {
            self.start_item(items, index, bytes);
        }
        let place = &mut bytes[self.layout.span(items.item, items.offset(index))];
        self.value(items.item, json, place)
    }

    fn start_item(&mut self, items: &Items, index: usize, bytes: &mut [u8]) {
        let place = &mut bytes[self.layout.span(items.item, items.offset(index))];
        place.fill(0);
        self.layout.write_fresh(items.item, place, &mut self.heap);
    }

    /// A slot that stays in use keeps its generation, so handles to it stay good.
    fn fill_slot(
        &mut self,
        pool: &Pool,
        slot: usize,
        json: Option<&RawValue>,
        bytes: &mut [u8],
    ) -> Written {
        if read_count(bytes, pool.generation(slot)) == 0 {
            let last = read_count(bytes, Pool::LAST_GENERATION) as u32;
            let generation = last.wrapping_add(1).max(1) as usize;
            write_count(bytes, Pool::LAST_GENERATION, generation);
            write_count(bytes, pool.generation(slot), generation);
            write_count(bytes, 0, read_count(bytes, 0) + 1);
            self.start_item(&pool.slots, slot, bytes);
        }
        let written = json.map_or(Ok(()), |it| self.item(&pool.slots, slot, true, it, bytes));
        written.map_err(|error| error.in_item(slot))
    }

    /// Turns `{"ann":1}` into `[["ann",1]]`. A key that is not a text is JSON inside the quotes.
    fn entries_of_object(
        &self,
        entries: &Items,
        json: &RawValue,
    ) -> Result<Box<RawValue>, PathError> {
        let key = self.layout[entries.item].fields().next();
        let key = key.map(|it| &self.layout[it.ty].kind);
        let is_text = matches!(key, Some(Kind::Text { .. } | Kind::Scalar(Scalar::Char)));
        let given: Object = expect(json, "an object")?;
        let quoted = |name| to_raw_value(name).expect("a text is JSON");
        let pairs = given.iter().map(|(name, value)| match read_json(name) {
            Ok(key) if !is_text => (key.to_owned(), value),
            _ => (quoted(name), value),
        });
        Ok(to_raw_value(&pairs.collect::<Vec<_>>()).expect("its parts are JSON"))
    }
}

fn free_slot(pool: &Pool, slot: usize, bytes: &mut [u8]) {
    if read_count(bytes, pool.generation(slot)) != 0 {
        write_count(bytes, pool.generation(slot), 0);
        write_count(bytes, 0, read_count(bytes, 0) - 1);
        write_count(bytes, Pool::SEARCH_FROM, 0);
    }
}
