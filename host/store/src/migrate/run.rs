//! Carries out the steps of a migration.
//!
//! The destination always holds a valid value: its defaults at first. A step that does nothing
//! therefore leaves the default.

use std::ops::Range;

use super::kept::Column;
use super::notes::NoteId;
use super::plan::{Each, Plan, Step};
use crate::Value;
use crate::layout::{COUNT, Kind, Pool};
use crate::layout::{read_count, read_unsigned, write_count};

/// Few enough items to stay in the processor's nearest cache.
const BATCH: usize = 128;

/// What a run found out.
pub(super) struct Findings {
    /// For each note, how many values it was true of.
    pub counts: Vec<usize>,
    /// For each of the plan's keeps, the values.
    pub columns: Vec<Column>,
    /// Some items are no longer at the index that they had.
    pub items_moved: bool,
}

/// Fills `new`, which holds its type's defaults, from `old`.
pub(super) fn run(plan: &Plan, old: &[u8], new: &mut [u8]) -> Findings {
    let mut executor = Executor::new(plan, true);
    executor.steps(&plan.steps, old, new);
    executor.findings
}

/// What some steps of an unfinished plan make of one field, leaving out whatever is kept aside.
/// The source and the destination each come with the offset at which the steps expect them.
pub(super) fn dry_run(
    plan: &Plan,
    steps: &[Step],
    old: (usize, &[u8]),
    new: (usize, &[u8]),
) -> Vec<u8> {
    let placed = |(offset, bytes): (usize, &[u8])| {
        // The zeros in front are never touched, so the system never has to provide them.
        let mut memory = vec![0; offset + bytes.len()];
        memory[offset..].copy_from_slice(bytes);
        memory
    };
    let mut memory = placed(new);
    Executor::new(plan, false).steps(steps, &placed(old), &mut memory);
    memory.split_off(new.0)
}

struct Executor {
    findings: Findings,
    uses_kept: bool,
    /// The index of the current item in each container on the way to it.
    indices: Vec<u32>,
    /// For each `Return`, by its note, how far it has read its column.
    cursors: Vec<usize>,
}

impl Executor {
    fn new(plan: &Plan, uses_kept: bool) -> Self {
        Self {
            findings: Findings {
                counts: vec![0; plan.notes.len()],
                columns: plan.keeps.iter().map(|_| Column::default()).collect(),
                items_moved: false,
            },
            uses_kept,
            indices: Vec::new(),
            cursors: vec![0; plan.notes.len()],
        }
    }

    fn steps(&mut self, steps: &[Step], old: &[u8], new: &mut [u8]) {
        for step in steps {
            self.step(step, old, new);
        }
    }

    fn step(&mut self, step: &Step, old: &[u8], new: &mut [u8]) {
        let counts = &mut self.findings.counts;
        match step {
            Step::Copy { from, to, len } => {
                new[*to..][..*len].copy_from_slice(&old[*from..][..*len])
            }
            Step::Write { to, bytes } => new[*to..][..bytes.len()].copy_from_slice(bytes),
            Step::Count(note) => counts[*note] += 1,
            Step::Convert {
                from,
                to,
                old: was,
                new: now,
                inexact,
            } => {
                let is_exact = now.write(was.read(&old[*from..]), &mut new[*to..]);
                counts[*inexact] += usize::from(!is_exact);
            }
            Step::Text {
                from,
                to,
                capacity,
                cut,
            } => {
                let text = &old[from + COUNT..][..read_count(old, *from)];
                let text = str::from_utf8(text).expect("a state is valid");
                let len = text.floor_char_boundary(*capacity);
                new[to + COUNT..][..len].copy_from_slice(&text.as_bytes()[..len]);
                write_count(new, *to, len);
                counts[*cut] += usize::from(len < text.len());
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
                let is_equal = Value::new(ty.0, ty.1, value).equals(&old[*from..]);
                self.steps(if is_equal { then } else { otherwise }, old, new);
            }
            Step::Each(each) => self.each(each, &old[each.from..], &mut new[each.to..]),
            Step::Keep { .. } | Step::Return { .. } if !self.uses_kept => {}
            Step::Keep { from, len, column } => {
                let column = &mut self.findings.columns[*column];
                column.len += 1;
                self.indices
                    .iter()
                    .for_each(|&index| column.indices.push(index));
                column.bytes.extend_from_slice(&old[*from..][..*len]);
            }
            Step::Return {
                column,
                size,
                steps,
                found,
            } => {
                if let Some(index) = self.find_in(column, *found) {
                    self.findings.counts[*found] += 1;
                    self.steps(steps, &column.bytes[index * size..], new);
                }
            }
        }
    }

    /// Both the column and the walk are in ascending order, so one pass finds every value.
    fn find_in(&mut self, column: &Column, note: NoteId) -> Option<usize> {
        let (here, cursor) = (self.indices.as_slice(), &mut self.cursors[note]);
        let address = |index: usize| &column.indices[index * here.len()..][..here.len()];
        while *cursor < column.len && address(*cursor) < here {
            *cursor += 1;
        }
        (*cursor < column.len && address(*cursor) == here).then_some(*cursor)
    }

    fn each(&mut self, each: &Each, old: &[u8], new: &mut [u8]) {
        let source = Value::new(each.old.0, each.old.1, old);
        let (was, now) = (&source.described().kind, &each.new.0[each.new.1].kind);
        let fits = source.slots().min(each.new_items.capacity);
        if let (Kind::Pool(was), Kind::Pool(now)) = (was, now) {
            let mut len = 0;
            for slot in 0..now.slots.capacity {
                let generation = if slot < fits {
                    read_count(old, was.generation(slot))
                } else {
                    0
                };
                write_count(new, now.generation(slot), generation);
                len += usize::from(generation != 0);
            }
            let used: Vec<_> = source.items().map(|it| it.0).take(len).collect();
            for run in used.chunk_by(|slot, next| slot + 1 == *next) {
                self.items(each, run[0]..run[0] + run.len(), old, new);
            }
            write_count(new, 0, len);
            let last_generation = read_count(old, Pool::LAST_GENERATION);
            write_count(new, Pool::LAST_GENERATION, last_generation);
            write_count(new, Pool::SEARCH_FROM, 0);
            self.findings.counts[each.dropped] += read_count(old, 0) - len;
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
        self.findings.counts[each.dropped] += source.slots() - fits;
        if !matches!(now, Kind::Array(_)) {
            write_count(new, 0, fits);
        }
        if let Some(collided) = each.collided {
            self.drop_repeated_keys(each, collided, new);
        }
    }

    /// Takes each step for a batch of neighbours before the next, which makes tight loops of most.
    fn items(&mut self, each: &Each, which: Range<usize>, old: &[u8], new: &mut [u8]) {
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
                    Step::Keep { from, len, column } if self.uses_kept => {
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
        let repeated = Value::new(each.new.0, each.new.1, map).repeated_keys();
        let (entries, mut len) = (each.new_items, 0);
        for index in (0..read_count(map, 0)).filter(|it| repeated.binary_search(it).is_err()) {
            let entry = entries.offset(index)..entries.offset(index + 1);
            map.copy_within(entry, entries.offset(len));
            len += 1;
        }
        write_count(map, 0, len);
        self.findings.counts[note] += repeated.len();
        self.findings.items_moved |= !repeated.is_empty();
    }
}

/// Copies `count` pieces of `len` bytes. Each side comes with the distance from one piece to the next.
fn copy_strided(from: (&[u8], usize), to: (&mut [u8], usize), len: usize, count: usize) {
    /// Fields are short, and a call to `memcpy` for each would take most of a migration's time.
    /// Two moves of `N` bytes cover any length from `N` to twice that.
    fn by_ends<const N: usize>(
        from: (&[u8], usize),
        to: (&mut [u8], usize),
        len: usize,
        count: usize,
    ) {
        for at in 0..count {
            let (from, to) = (&from.0[at * from.1..][..len], &mut to.0[at * to.1..][..len]);
            to[..N].copy_from_slice(&from[..N]);
            to[len - N..].copy_from_slice(&from[len - N..]);
        }
    }
    match len {
        0 => {}
        1 => by_ends::<1>(from, to, len, count),
        2..4 => by_ends::<2>(from, to, len, count),
        4..8 => by_ends::<4>(from, to, len, count),
        8..16 => by_ends::<8>(from, to, len, count),
        16..=32 => by_ends::<16>(from, to, len, count),
        _ => {
            for at in 0..count {
                to.0[at * to.1..][..len].copy_from_slice(&from.0[at * from.1..][..len]);
            }
        }
    }
}
