//! Carries out the steps of a migration.
//!
//! The destination always holds a valid value: its defaults at first. A step that does nothing
//! therefore leaves the default.

use std::collections::HashSet;
use std::hash::Hash;
use std::ops::Range;

use xxhash_rust::xxh3::Xxh3;

use super::kept::{Column, KeptField, Nested};
use super::notes::NoteId;
use super::plan::{Each, Plan, Step, Typed};
use super::strided::copy_strided;
use crate::heap::{self, Heap};
use crate::layout::{COUNT, Kind, Pool, Type};
use crate::layout::{read_count, read_unsigned, write_count};
use crate::tree::Tree;
use crate::value::parse;
use crate::value::pieces::Source;

/// Few enough items to stay in the processor's nearest cache.
const BATCH: usize = 128;

/// What a run found out.
pub(super) struct Findings {
    /// For each note, how many values it was true of.
    pub counts: Vec<usize>,
    /// For each of the plan's keeps, the values.
    pub columns: Vec<Column>,
    pub nested: Vec<Nested>,
    /// Some items are no longer at the index that they had.
    pub items_moved: bool,
}

/// The image that the plan makes of a value, unless its heap would be past the limit.
pub(super) fn run(plan: &Plan, old: (&[u8], &[u8]), new: Typed) -> (Option<Vec<u8>>, Findings) {
    let (mut executor, mut root) = (Executor::new(plan, old.1, true), vec![0; new.0[new.1].size]);
    new.0.write_fresh(new.1, &mut root, &mut executor.heap);
    executor.steps(&plan.steps, old.0, &mut root);
    let Executor { heap, findings, .. } = executor;
    ((!heap.is_overfull).then(|| heap.behind(root)), findings)
}

/// What some steps of an unfinished plan make of one field, leaving out whatever is kept aside.
/// The source's and the destination's images each come with the offset where the steps expect them.
pub(super) fn dry_run(
    plan: &Plan,
    steps: &[Step],
    (from, old, value): (usize, Typed, &[u8]),
    (to, new, default): (usize, Typed, &[u8]),
) -> Option<Vec<u8>> {
    let (source, root) = Source::of_image(old.0, old.1, value);
    // The zeros in front are never touched, so the system never has to provide them.
    let (mut before, mut after) = (vec![0; from + root.len()], vec![0; to + new.0[new.1].size]);
    before[from..].copy_from_slice(root);
    let mut executor = Executor::new(plan, source.heap, false);
    new.0
        .place(new.1, default, &mut after[to..], &mut executor.heap);
    executor.steps(steps, &before, &mut after);
    (!executor.heap.is_overfull).then(|| executor.heap.behind(after.split_off(to)))
}

struct Executor<'a> {
    plan: &'a Plan<'a>,
    /// Where the source's slots lead, and the destination's.
    old_heap: &'a [u8],
    heap: Heap<'a>,
    findings: Findings,
    uses_kept: bool,
    /// The index of the current item in each container on the way to it.
    indices: Vec<u32>,
    /// Inside a repeated routine, a hash of the way there, in the old names and in the new.
    route: Option<[u64; 2]>,
    /// For each `Return`, by its note, how far it has read its column.
    cursors: Vec<usize>,
}

impl<'a> Executor<'a> {
    fn new(plan: &'a Plan, old_heap: &'a [u8], uses_kept: bool) -> Self {
        let keeps = plan.keeps.iter().filter(|_| uses_kept);
        Self {
            plan,
            old_heap,
            heap: Heap::default(),
            findings: Findings {
                counts: vec![0; plan.notes.len()],
                columns: keeps.clone().map(|_| Column::default()).collect(),
                nested: keeps.map(|_| Nested::default()).collect(),
                items_moved: false,
            },
            uses_kept,
            indices: Vec::new(),
            route: None,
            cursors: vec![0; plan.notes.len()],
        }
    }

    fn steps(&mut self, steps: &'a [Step], old: &[u8], new: &mut [u8]) {
        for step in steps {
            self.step(step, old, new);
        }
    }

    fn step(&mut self, step: &'a Step, old: &[u8], new: &mut [u8]) {
        match step {
            _ if self.heap.is_overfull => {}
            Step::Copy { from, to, len } => {
                new[*to..][..*len].copy_from_slice(&old[*from..][..*len])
            }
            Step::Clone { from, to, ty } => {
                self.source(*ty)
                    .copy(ty.1, &old[*from..], &mut new[*to..], &mut self.heap);
            }
            Step::Write { to, bytes } => new[*to..][..bytes.len()].copy_from_slice(bytes),
            Step::Place { to, ty, image } => {
                ty.0.place(ty.1, image, &mut new[*to..], &mut self.heap)
            }
            Step::Count(note) => self.findings.counts[*note] += 1,
            Step::Convert {
                from,
                to,
                old: was,
                new: now,
                inexact,
            } => {
                let is_exact = now.write(was.read(&old[*from..]), &mut new[*to..]);
                self.findings.counts[*inexact] += usize::from(!is_exact);
            }
            Step::Text {
                from,
                to,
                old: was,
                new: now,
                cut,
            } => {
                let is_whole = self.text(was, now, &old[*from..], &mut new[*to..]);
                self.findings.counts[*cut] += usize::from(!is_whole);
            }
            Step::FromSerde {
                from,
                to,
                ty,
                failed,
            } => {
                let is_read = self
                    .read_serde(*ty, &old[*from..], &mut new[*to..])
                    .is_some();
                self.findings.counts[*failed] += usize::from(!is_read);
            }
            Step::Switch {
                from,
                tag_size,
                arms,
            } => {
                let tag = read_unsigned(&old[*from..], *tag_size);
                if let Ok(arm) = arms.binary_search_by_key(&tag, |arm| arm.0) {
                    self.steps(&arms[arm].1, old, new);
                }
            }
            Step::IfEqual {
                from,
                ty,
                value,
                then,
                otherwise,
            } => {
                let (source, root) = Source::of_image(ty.0, ty.1, value);
                let is_equal = source.equals(ty.1, root, (self.source(*ty), &old[*from..]));
                self.steps(if is_equal { then } else { otherwise }, old, new);
            }
            Step::Each(each) => self.container(each, &old[each.from..], &mut new[each.to..]),
            Step::Unbox { from, steps } => {
                self.steps(steps, heap::block(self.old_heap, &old[*from..]), new);
            }
            Step::IntoBox { to, size, steps } => {
                let mut block = vec![0; *size];
                self.steps(steps, old, &mut block);
                self.heap.add(&mut new[*to..], &block);
            }
            Step::Call {
                from,
                to,
                routine,
                repeat,
            } => {
                let outer = self.route;
                let turn = |paths: [u64; 2]| [0, 1].map(|side| self.address(side, paths[side]));
                self.route = repeat.map(turn).or(outer);
                self.steps(
                    &self.plan.routines[*routine],
                    &old[*from..],
                    &mut new[*to..],
                );
                self.route = outer;
            }
            Step::Keep { .. } | Step::Return { .. } if !self.uses_kept => {}
            Step::Keep { from, ty, column } => self.keep(*ty, &old[*from..], *column),
            Step::Return { kept, steps, found } => {
                if let Some((value, heap)) = self.find_in(kept, *found) {
                    self.findings.counts[*found] += 1;
                    let outer = std::mem::replace(&mut self.old_heap, heap);
                    self.steps(steps, value, new);
                    self.old_heap = outer;
                }
            }
        }
    }

    fn source(&self, (layout, _): Typed<'a>) -> Source<'a> {
        Source {
            layout,
            heap: self.old_heap,
        }
    }

    /// A value's own bytes, or its block.
    fn content<'b>(&self, ty: &Type, old: &'b [u8]) -> &'b [u8]
    where
        'a: 'b,
    {
        match ty.on_heap {
            true => heap::block(self.old_heap, old),
            false => old,
        }
    }

    /// Returns whether all of it fitted.
    fn text(&mut self, was: &Type, now: &Type, old: &[u8], new: &mut [u8]) -> bool {
        let old = self.content(was, old);
        let text = str::from_utf8(&old[COUNT..][..read_count(old, 0)]).expect("a state is valid");
        if now.on_heap {
            self.heap.add_bytes(new, text.as_bytes());
            return true;
        }
        let len = text.floor_char_boundary(now.capacity(new));
        new[COUNT..][..len].copy_from_slice(&text.as_bytes()[..len]);
        write_count(new, 0, len);
        len == text.len()
    }

    fn read_serde(&mut self, (layout, ty): Typed, slot: &[u8], new: &mut [u8]) -> Option<()> {
        let block = heap::block(self.old_heap, slot);
        let encoded = &block[COUNT..][..read_count(block, 0)];
        if !encoded.is_empty() {
            let json = serde_json::to_string(&Tree::decode(encoded).ok()?).ok()?;
            let image = parse::fresh_from_serde(layout, ty, &json).ok()?;
            layout.place(ty, &image, new, &mut self.heap);
        }
        Some(())
    }

    /// A hash of where the walk is, and of one more thing. `side` is 0 for the old names.
    fn address(&self, side: usize, more: u64) -> u64 {
        let mut address = Xxh3::new();
        (self.route.map(|it| it[side]), &self.indices, more).hash(&mut address);
        address.digest()
    }

    fn keeps_in_bulk(&self, (layout, ty): Typed) -> bool {
        self.uses_kept && self.route.is_none() && !layout.facts(ty).has_heap
    }

    fn keep(&mut self, ty: Typed<'a>, old: &[u8], column: usize) {
        if self.route.is_some() {
            let (address, image) = (self.address(1, 0), self.source(ty).canonical(ty.1, old));
            self.findings.nested[column].insert(address, image);
        } else {
            let source = self.source(ty);
            self.findings.columns[column].push(&self.indices, source, ty.1, old);
        }
    }

    /// The value that was kept aside for this place, and its heap.
    fn find_in(&mut self, kept: &'a KeptField, note: NoteId) -> Option<(&'a [u8], &'a [u8])> {
        let (column, size) = (&kept.values, kept.layout[kept.ty].size);
        if self.route.is_some() {
            return Some(kept.nested.get(&self.address(0, 0))?.split_at(size));
        }
        // Both the column and the walk are in ascending order, so one pass finds every value.
        let (here, cursor) = (self.indices.as_slice(), &mut self.cursors[note]);
        let address = |index: usize| {
            column
                .indices
                .get(index * here.len()..(index + 1) * here.len())
        };
        while *cursor < column.len && address(*cursor) < Some(here) {
            *cursor += 1;
        }
        let is_found = *cursor < column.len && address(*cursor) == Some(here);
        is_found.then(|| (&column.bytes[*cursor * size..], &column.heap[..]))
    }

    fn container(&mut self, each: &'a Each, old: &[u8], new: &mut [u8]) {
        let (was, now) = (&each.old.0[each.old.1], &each.new.0[each.new.1]);
        let old = self.content(was, old);
        if !now.on_heap {
            return self.each(each, old, new);
        }
        let size = now.block_size(was.slots(old));
        if self.heap.has_room(size) {
            let mut block = vec![0; size];
            self.each(each, old, &mut block);
            self.heap.add(new, &block[..now.used_size(&block)]);
        }
    }

    fn each(&mut self, each: &'a Each, old: &[u8], new: &mut [u8]) {
        let (was, now) = (&each.old.0[each.old.1], &each.new.0[each.new.1]);
        let (slots, capacity) = (was.slots(old), now.capacity(new));
        let fits = slots.min(capacity);
        if let (Kind::Pool(old_pool), Kind::Pool(pool)) = (&was.kind, &now.kind) {
            let used: Vec<_> = (0..fits).filter(|&slot| was.is_in_use(old, slot)).collect();
            (0..capacity).for_each(|slot| write_count(new, pool.generation(slot), 0));
            for &slot in &used {
                write_count(
                    new,
                    pool.generation(slot),
                    read_count(old, old_pool.generation(slot)),
                );
            }
            for run in used.chunk_by(|slot, next| slot + 1 == *next) {
                self.items(each, run[0]..run[0] + run.len(), old, new);
            }
            write_count(new, 0, used.len());
            let last_generation = read_count(old, Pool::LAST_GENERATION);
            write_count(new, Pool::LAST_GENERATION, last_generation);
            write_count(new, Pool::SEARCH_FROM, 0);
            self.findings.counts[each.dropped] += read_count(old, 0) - used.len();
            return;
        }
        match each.steps.as_slice() {
            &[Step::Copy { len, .. }]
                if len == each.old_items.stride && len == each.new_items.stride =>
            {
                let all = &old[each.old_items.start..][..fits * len];
                new[each.new_items.start..][..all.len()].copy_from_slice(all);
            }
            _ => self.items(each, 0..fits, old, new),
        }
        self.findings.counts[each.dropped] += slots - fits;
        self.findings.items_moved |= each.reorders && fits > 1;
        if !matches!(now.kind, Kind::Array(_)) {
            write_count(new, 0, fits);
        }
        if let Some(collided) = each.collided.filter(|_| !self.heap.is_overfull) {
            self.drop_repeated_keys(each, collided, new);
        }
    }

    /// Takes each step for a batch of neighbours before the next, which makes tight loops of most.
    fn items(&mut self, each: &'a Each, which: Range<usize>, old: &[u8], new: &mut [u8]) {
        let (old_stride, new_stride) = (each.old_items.stride, each.new_items.stride);
        for first in which.clone().step_by(BATCH) {
            let count = BATCH.min(which.end - first);
            let old = &old[each.old_items.offset(first)..];
            let new = &mut new[each.new_items.offset(first)..];
            let fresh = &each.fresh[..];
            copy_strided((fresh, 0), (new, new_stride), fresh.len(), count);
            for step in &each.steps {
                match *step {
                    Step::Copy { from, to, len } => {
                        let to = (&mut new[to..], new_stride);
                        copy_strided((&old[from..], old_stride), to, len, count);
                    }
                    Step::Convert {
                        from,
                        to,
                        old: was,
                        new: now,
                        inexact,
                    } => {
                        let pairs = old[from..]
                            .chunks(old_stride)
                            .zip(new[to..].chunks_mut(new_stride));
                        let rounded = pairs
                            .take(count)
                            .map(|(old, new)| !now.write(was.read(old), new));
                        self.findings.counts[inexact] += rounded.map(usize::from).sum::<usize>();
                    }
                    Step::Keep { from, ty, column } if self.keeps_in_bulk(ty) => {
                        let len = ty.0[ty.1].size;
                        let column = &mut self.findings.columns[column];
                        let to = column.grow(&self.indices, first..first + count, len);
                        copy_strided((&old[from..], old_stride), (to, len), len, count);
                    }
                    _ => {
                        for at in 0..count {
                            self.indices.push((first + at) as u32);
                            self.step(step, &old[at * old_stride..], &mut new[at * new_stride..]);
                            self.indices.pop();
                        }
                    }
                }
            }
        }
    }

    fn drop_repeated_keys(&mut self, each: &Each, note: NoteId, map: &mut [u8]) {
        let ((layout, ty), entries) = (each.new, each.new_items);
        let (key, offset) = match (&layout[ty].kind, layout[entries.item].fields().next()) {
            (Kind::Map(_), Some(key)) => (key.ty, key.offset),
            _ => (entries.item, 0),
        };
        let source = Source {
            layout,
            heap: &self.heap.added,
        };
        let (count, mut seen, mut len) = (read_count(map, 0), HashSet::new(), 0);
        for entry in (0..count).map(|index| entries.offset(index)..entries.offset(index + 1)) {
            if seen.insert(source.canonical(key, &map[entry.start + offset..])) {
                map.copy_within(entry, entries.offset(len));
                len += 1;
            }
        }
        write_count(map, 0, len);
        self.findings.counts[note] += count - len;
        self.findings.items_moved |= len < count;
    }
}
