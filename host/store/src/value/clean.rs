//! Keeps a state's canonical bytes up to date, at a cost that follows what changed.
//!
//! Masking a raw change is not enough: when a list grows, bytes that did not change come to matter.

use std::collections::BTreeSet;

use super::Value;
use crate::Delta;
use crate::delta::{PAGE, Run};
use crate::layout::{COUNT, Items, Kind, Pool, read_count};

/// Turns raw changes into ones with no padding or spare slots in them.
pub struct Cleaner {
    before: Vec<u8>,
    after: Vec<u8>,
    /// Where those two may differ.
    pages: BTreeSet<usize>,
}

impl Cleaner {
    pub fn new(root: Value) -> Self {
        let before = root.canonical();
        Self {
            after: before.clone(),
            before,
            pages: BTreeSet::new(),
        }
    }

    /// The change to the canonical bytes, given that `raw` has just made the state `root`.
    pub fn clean(&mut self, root: Value, raw: &Delta) -> Delta {
        let len = self.before.len();
        self.follow(root, &raw.runs(len).expect("it has been applied"));
        let pages = std::mem::take(&mut self.pages).into_iter();
        let pages = pages.map(|page| page * PAGE..len.min((page + 1) * PAGE));
        let delta = Delta::within(&self.before, &self.after, 0, pages);
        delta.apply(&mut self.before);
        delta
    }

    /// For a value that was there before the change too.
    fn follow(&mut self, value: Value, runs: &[Run]) {
        let (start, end) = (value.offset, value.offset + value.bytes.len());
        let runs = &runs[runs.partition_point(|it| it.end() <= start)..];
        let runs = &runs[..runs.partition_point(|it| it.start < end)];
        let has_same_start = |len: usize| self.before[start..][..len] == value.bytes[..len];
        match (&value.described().kind, value.described().items()) {
            _ if runs.is_empty() => {}
            _ if value.layout.facts(value.ty).is_dense => {
                for run in runs {
                    let (from, to) = (run.start.max(start), run.end().min(end));
                    self.write(from, &value.bytes[from - start..to - start]);
                }
            }
            (Kind::Enum(kind), _) if !has_same_start(kind.tag_size) => {
                self.write(start, &value.canonical())
            }
            (Kind::Struct(_) | Kind::Enum(_), _) => {
                value.fields().for_each(|(_, it)| self.follow(it, runs))
            }
            (_, Some(items)) => self.follow_items(value, items, runs),
            (_, None) => self.write(start, &value.canonical()),
        }
    }

    fn follow_items(&mut self, value: Value, items: &Items, runs: &[Run]) {
        let (start, slots) = (value.offset, value.slots());
        let (header, old_slots, pool) = match &value.described().kind {
            Kind::Array(_) => (0, slots, None),
            Kind::Pool(pool) => (Pool::SEARCH_FROM, slots, Some(pool)),
            Kind::Maybe(_) => (1, self.before[start].into(), None),
            _ => (COUNT, read_count(&self.before, start), None),
        };
        self.write(start, &value.bytes[..header]);

        let first = start + pool.map_or(items.start, |it| it.generations.min(items.start));
        let index_at = |offset: usize| offset.saturating_sub(first) / items.stride.max(1);
        let (in_both, mut next) = (slots.min(old_slots), 0);
        let touched = runs.iter().flat_map(|run| {
            let end = in_both.min(index_at(run.end() - 1) + 1);
            index_at(run.start).max(std::mem::replace(&mut next, end))..end
        });
        for index in touched.chain(in_both..slots.max(old_slots)) {
            let mut was_there = index < old_slots;
            if let Some(at) = pool.map(|it| it.generation(index)) {
                was_there = read_count(&self.before, start + at) != 0;
                self.write(start + at, &value.bytes[at..at + COUNT]);
            }
            match (was_there, value.item(index)) {
                (true, Some(item)) => self.follow(item, runs),
                (false, Some(item)) => self.write(item.offset, &item.canonical()),
                (true, None) => self.write(
                    start + items.offset(index),
                    &vec![0; value.layout[items.item].size],
                ),
                (false, None) => {}
            }
        }
    }

    fn write(&mut self, offset: usize, bytes: &[u8]) {
        self.after[offset..][..bytes.len()].copy_from_slice(bytes);
        self.pages
            .extend(offset / PAGE..(offset + bytes.len()).div_ceil(PAGE));
    }
}
