//! Migrates the items of one container, such as a `Vec`, a map or a pool, into another.
//!
//! An [`Each`] is the plan for one container. It has the old and the new type, and the steps to run on
//! each item. In this file, `old` and `new` are usually bytes, and `was` and `now` are their types.

use std::collections::HashSet;
use std::ops::Range;

use image_format::{LEN_OFFSET, POOL_LAST_GENERATION, POOL_LEN, POOL_SEARCH_FROM, read_count};

use super::Executor;
use super::strided::{Row, RowMut, copy_strided};
use crate::layout::{Kind, Pool, Type, write_count};
use crate::migrate::plan::{Each, Keys, Step};
use crate::value::pieces::ValueReader;

/// How many items are migrated together. They are few enough to stay in the CPU's fastest cache.
const BATCH: usize = 128;

/// How much of a map's key or a set's item has survived, from the best case to the worst.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum KeyFate {
    Whole,
    /// The key was rounded, clamped or cut. If it now equals a `Whole` key, its entry is dropped.
    Changed,
    /// The key could not be carried. A default in its place would be a different key, so its entry is
    /// dropped.
    Lost,
}

impl<'a> Each<'a> {
    fn old_type(&self) -> &'a Type {
        let (layout, id) = self.old;
        &layout[id]
    }

    fn new_type(&self) -> &'a Type {
        let (layout, id) = self.new;
        &layout[id]
    }
}

impl<'a> Executor<'a> {
    /// Runs a [`Step::Each`], and writes the new container to `new`. If that container is on the heap,
    /// this makes its block, and `new` gets only the slot that points to the block.
    pub(super) fn container(&mut self, each: &'a Each, old: &[u8], new: &mut [u8]) {
        let now = each.new_type();
        let old = self.content(each.old_type(), old);
        if !now.on_heap {
            self.fill(each, old, new);
            return;
        }
        // The new block gets room for every old item.
        let capacity = each.old_type().index_limit(old);
        let size = now.block_size(capacity);
        if self.heap.check_room(size) {
            let mut block = vec![0; size];
            self.fill(each, old, &mut block);
            let used_size = now.used_size(&block);
            self.heap.add(new, &block[..used_size]);
        }
    }

    /// Runs the steps for one key, and adds its fate to `key_fates`.
    pub(super) fn key(&mut self, steps: &'a [Step], old: &[u8], new: &mut [u8]) {
        // While the steps run, each one that changes or loses a value makes `key_fate` worse.
        let outer = std::mem::replace(&mut self.key_fate, KeyFate::Whole);
        self.steps(steps, old, new);
        self.key_fates.push(self.key_fate);
        // This map may itself be inside an outer map's key. The outer key takes this key's fate, if
        // that is worse than its own.
        self.key_fate = self.key_fate.max(outer);
    }

    /// Migrates as many items as fit. `old` and `new` are each a container's own bytes, or its block if
    /// it is on the heap.
    fn fill(&mut self, each: &'a Each, old: &[u8], new: &mut [u8]) {
        let was = each.old_type();
        let now = each.new_type();
        if let (Kind::Pool(old_pool), Kind::Pool(new_pool)) = (&was.kind, &now.kind) {
            self.fill_pool(each, old_pool, new_pool, old, new);
            return;
        }
        let count = was.index_limit(old);
        let fitting = count.min(now.capacity(new));
        // The fates of this container's keys will come after any that outer containers have gathered.
        let first_key = self.key_fates.len();
        match *each.steps.as_slice() {
            // If each item is copied whole, one copy does for all of them.
            [Step::Copy { len, .. }]
                if len == each.old_items.stride && len == each.new_items.stride =>
            {
                let all = &old[each.old_items.start..][..fitting * len];
                new[each.new_items.start..][..all.len()].copy_from_slice(all);
            }
            _ => self.items(each, 0..fitting, old, new),
        }
        self.count_changed(each.dropped, count - fitting);
        // An array has a fixed length, so it stores none.
        if !matches!(now.kind, Kind::Array(_)) {
            write_count(new, LEN_OFFSET, fitting);
        }
        if let Some(keys) = &each.keys
            && !self.heap.is_overfull
        {
            let mut fates = self.key_fates.split_off(first_key);
            // If the entries' type is unchanged, no `Step::Key` has gathered any fates. All are whole.
            fates.resize(fitting, KeyFate::Whole);
            self.drop_unfit_keys(each, keys, &fates, new);
        }
    }

    /// Fills a pool. Each item keeps its index and its generation, so handles to it stay valid.
    fn fill_pool(&mut self, each: &'a Each, was: &Pool, now: &Pool, old: &[u8], new: &mut [u8]) {
        let capacity = each.new_type().capacity(new);
        let index_limit = each.old_type().index_limit(old).min(capacity);
        let is_in_use = |&index: &usize| each.old_type().is_in_use(old, index);
        let used: Vec<_> = (0..index_limit).filter(is_in_use).collect();
        // The new pool's default may have items, so it is emptied first. A generation of 0 marks an
        // index as empty.
        for index in 0..capacity {
            write_count(new, now.generation_offset(index), 0);
        }
        for &index in &used {
            let generation = read_count(old, was.generation_offset(index));
            write_count(new, now.generation_offset(index), generation);
        }
        // Each unbroken stretch of items is migrated in one go.
        for neighbours in used.chunk_by(|index, next| index + 1 == *next) {
            let first = neighbours[0];
            self.items(each, first..first + neighbours.len(), old, new);
        }
        write_count(new, POOL_LEN, used.len());
        let last_generation = read_count(old, POOL_LAST_GENERATION);
        write_count(new, POOL_LAST_GENERATION, last_generation);
        // This is where the pool starts to search for a free index. Starting at 0 is always valid.
        write_count(new, POOL_SEARCH_FROM, 0);
        let old_len = read_count(old, POOL_LEN);
        self.count_changed(each.dropped, old_len - used.len());
    }

    /// Migrates items in batches. A step runs for the whole batch before the next step begins, so
    /// most steps become tight loops.
    fn items(&mut self, each: &'a Each, range: Range<usize>, old: &[u8], new: &mut [u8]) {
        for first in range.clone().step_by(BATCH) {
            let batch = first..range.end.min(first + BATCH);
            let old = Row::new(&old[each.old_items.offset(first)..], each.old_items.stride);
            let new = &mut new[each.new_items.offset(first)..];
            let mut new = RowMut::new(new, each.new_items.stride);
            // Each new item starts as a copy of `each.fresh`. A stride of 0 repeats the same bytes.
            let fresh = Row::new(&each.fresh, 0);
            copy_strided(fresh, new.reborrow(), each.fresh.len(), batch.len());
            for step in &each.steps {
                self.batch_step(step, batch.clone(), old, new.reborrow());
            }
        }
    }

    /// Runs one step on each item of a batch. The commonest steps have loops of their own, for speed.
    fn batch_step(&mut self, step: &'a Step, batch: Range<usize>, old: Row, mut new: RowMut) {
        let count = batch.len();
        match *step {
            Step::Copy { from, to, len } => copy_strided(old.skip(from), new.skip(to), len, count),
            Step::Convert {
                from,
                to,
                old: was,
                new: now,
                inexact,
            } => {
                let sources = old.bytes[from..].chunks(old.stride).take(count);
                let places = new.bytes[to..].chunks_mut(new.stride);
                let mut rounded = 0;
                for (source, place) in sources.zip(places) {
                    let is_exact = now.write(was.read(source), place);
                    rounded += usize::from(!is_exact);
                }
                self.count_changed(inexact, rounded);
            }
            // This step sets old values aside, so that a later migration can bring them back.
            Step::Keep { from, ty, column } if self.keeps_in_bulk(ty) => {
                let (layout, id) = ty;
                let len = layout[id].size;
                let room = self.findings.columns[column].grow(&self.indices, batch, len);
                copy_strided(old.skip(from), RowMut::new(room, len), len, count);
            }
            _ => {
                for (index_in_batch, index) in batch.enumerate() {
                    let source = &old.bytes[index_in_batch * old.stride..];
                    let place = &mut new.bytes[index_in_batch * new.stride..];
                    self.indices.push(index as u32);
                    self.step(step, source, place);
                    self.indices.pop();
                }
            }
        }
    }

    /// Drops the entries whose key was lost or is now a duplicate. Among equal keys, the first `Whole`
    /// one stays, or the first `Changed` one if none is whole.
    fn drop_unfit_keys(&mut self, each: &Each, keys: &Keys, fates: &[KeyFate], map: &mut [u8]) {
        let (layout, ty) = each.new;
        let entries = each.new_items;
        // A map's key is its entry's first field. A set's key is the whole item.
        let first_field = layout[entries.item].fields().next();
        let (key_type, key_offset) = match (&layout[ty].kind, first_field) {
            (Kind::Map(_), Some(key)) => (key.ty, key.offset),
            _ => (entries.item, 0),
        };
        let reader = ValueReader {
            layout,
            heap: &self.heap.added,
        };
        let mut seen = HashSet::new();
        let mut stays = vec![false; fates.len()];
        for fate in [KeyFate::Whole, KeyFate::Changed] {
            for index in (0..fates.len()).filter(|&index| fates[index] == fate) {
                let key_start = entries.offset(index) + key_offset;
                let key = reader.canonical(key_type, &map[key_start..]);
                let is_new = seen.insert(key);
                stays[index] = is_new;
            }
        }

        // The entries that stay are moved up, to close the gaps.
        let mut len = 0;
        for index in (0..fates.len()).filter(|&index| stays[index]) {
            let entry = entries.offset(index)..entries.offset(index + 1);
            map.copy_within(entry, entries.offset(len));
            len += 1;
        }
        write_count(map, LEN_OFFSET, len);

        let lost = fates.iter().filter(|&&it| it == KeyFate::Lost).count();
        self.count_changed(keys.lost, lost);
        let collided = fates.len() - lost - len;
        self.count_changed(keys.collided, collided);
        // Entries move if some are dropped, or if the new container sorts them differently.
        let have_moved = len < fates.len() || (keys.reorders && len > 1);
        if have_moved && !self.findings.reordered.contains(&keys.path) {
            self.findings.reordered.push(keys.path.clone());
        }
    }
}
