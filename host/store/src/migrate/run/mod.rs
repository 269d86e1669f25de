//! Carries out the steps of a migration.
//!
//! The steps read the *source* (the old value) and write the *destination* (the new one). The
//! destination starts with its defaults and is always valid. A step that does nothing therefore leaves
//! the default.
//!
//! An old value that has no place in the destination is *set aside*, so that a later migration can *bring
//! it back*. A *note* tells the author of one change, and the steps count the values that it applies to.

mod containers;
mod keeping;
mod strided;

use image_format::{COUNT_SIZE, LEN_OFFSET, read_count};

use super::kept::{Column, Nested};
use super::notes::NoteId;
use super::plan::{Plan, Route, Step, Typed};
use crate::PathError;
use crate::heap::{self, Heap};
use crate::layout::{Type, read_unsigned, write_count};
use crate::tree::Tree;
use crate::value::parse;
use crate::value::pieces::ValueReader;
use crate::{Layout, Path, Value};
use containers::KeyFate;

/// What a run found out.
pub(super) struct Findings {
    /// For each note, how many values it applied to.
    pub counts: Vec<usize>,
    /// For each of the plan's `keeps`, the values that were set aside.
    pub columns: Vec<Column>,
    /// For each of the plan's `keeps`, the values set aside from a recursive type's inner levels.
    pub nested: Vec<Nested>,
    /// The maps and sets whose entries are no longer at the index that they had.
    pub reordered: Vec<Path>,
}

/// One field's image for a dry run, and the offset at which the steps expect that field.
#[derive(Clone, Copy)]
pub(super) struct Operand<'a> {
    pub offset: usize,
    pub ty: Typed<'a>,
    pub image: &'a [u8],
}

/// Runs a plan on `old`, and returns the new image and the findings. Returns `None` if the new heap
/// would be too large.
pub(super) fn run(plan: &Plan, old: Value, (layout, ty): Typed) -> Option<(Vec<u8>, Findings)> {
    let mut executor = Executor::new(plan, old.reader().heap, Purpose::Migration);
    let mut root = vec![0; layout[ty].size];
    layout.write_fresh(ty, &mut root, &mut executor.heap);
    executor.steps(&plan.steps, old.bytes(), &mut root);

    let Executor {
        heap, mut findings, ..
    } = executor;
    // Each value that was set aside counts towards its field's note.
    for (index, keep) in plan.keeps.iter().enumerate() {
        if let Some(note) = keep.note {
            let max_items = findings.columns[index].len + findings.nested[index].len();
            findings.counts[note] += max_items;
        }
    }
    if heap.is_overfull {
        return None;
    }
    Some((heap.into_image(root), findings))
}

/// Runs some steps of an unfinished plan on one field, and returns the field's new image. The steps read
/// `old`, and write over a copy of `new`. Nothing is set aside or brought back. Returns `None` if the new
/// heap would be too large.
pub(super) fn dry_run(plan: &Plan, steps: &[Step], old: Operand, new: Operand) -> Option<Vec<u8>> {
    let (old_layout, old_ty) = old.ty;
    let (new_layout, new_ty) = new.ty;
    let (reader, root) = ValueReader::of_image(old_layout, old_ty, old.image);
    // Zeros go in front, to put each field at its offset. Even a large offset is cheap, since the
    // operating system gives no real memory to zeroed pages that are never touched.
    let mut before = vec![0; old.offset + root.len()];
    let mut after = vec![0; new.offset + new_layout[new_ty].size];
    before[old.offset..].copy_from_slice(root);

    let mut executor = Executor::new(plan, reader.heap, Purpose::DryRun);
    let place = &mut after[new.offset..];
    new_layout.copy_image_into(new_ty, new.image, place, &mut executor.heap);
    executor.steps(steps, &before, &mut after);
    if executor.heap.is_overfull {
        return None;
    }
    let root = after.split_off(new.offset);
    Some(executor.heap.into_image(root))
}

#[derive(PartialEq)]
enum Purpose {
    Migration,
    /// Nothing is set aside or brought back.
    DryRun,
}

struct Executor<'a> {
    plan: &'a Plan<'a>,
    purpose: Purpose,
    /// Where the source's slots lead.
    old_heap: &'a [u8],
    /// Where the destination's slots lead.
    heap: Heap<'a>,
    findings: Findings,
    /// For each container that the current value is inside, the index of the current item. The outermost
    /// container is first.
    indices: Vec<u32>,
    /// Usually `None`. A recursive type's inner levels reuse the *routine*, or list of steps, of an outer
    /// level. Inside a reused routine, this is a hash of the path that led here.
    route: Option<Route>,
    /// How far each `Step::Return` has read through its kept values. Each such step has a note of its
    /// own, so this list is indexed by note.
    cursors: Vec<usize>,
    /// The worst that has happened to any part of the key that is being migrated, in a map or a set.
    key_fate: KeyFate,
    /// The fate of each key so far, in the maps and sets that are being migrated.
    key_fates: Vec<KeyFate>,
}

impl<'a> Executor<'a> {
    fn new(plan: &'a Plan, old_heap: &'a [u8], purpose: Purpose) -> Self {
        let keeps = match purpose {
            Purpose::Migration => &plan.keeps[..],
            Purpose::DryRun => &[],
        };
        Self {
            plan,
            purpose,
            old_heap,
            heap: Heap::default(),
            findings: Findings {
                counts: vec![0; plan.notes.len()],
                columns: keeps.iter().map(|_| Column::default()).collect(),
                nested: keeps.iter().map(|_| Nested::default()).collect(),
                reordered: Vec::new(),
            },
            indices: Vec::new(),
            route: None,
            cursors: vec![0; plan.notes.len()],
            key_fate: KeyFate::Whole,
            key_fates: Vec::new(),
        }
    }

    fn steps(&mut self, steps: &'a [Step], old: &[u8], new: &mut [u8]) {
        for step in steps {
            self.step(step, old, new);
        }
    }

    fn step(&mut self, step: &'a Step, old: &[u8], new: &mut [u8]) {
        if self.heap.is_overfull {
            return;
        }
        match *step {
            Step::Copy { from, to, len } => new[to..][..len].copy_from_slice(&old[from..][..len]),
            Step::Clone { from, to, ty } => {
                let (layout, id) = ty;
                let reader = self.reader(layout);
                reader.copy(id, &old[from..], &mut new[to..], &mut self.heap);
            }
            Step::Write { to, ref bytes } => new[to..][..bytes.len()].copy_from_slice(bytes),
            Step::WriteWithHeap { to, ty, ref image } => {
                let (layout, id) = ty;
                layout.copy_image_into(id, image, &mut new[to..], &mut self.heap);
            }
            Step::Count(note) => self.findings.counts[note] += 1,
            Step::Lose(note) => {
                self.findings.counts[note] += 1;
                self.key_fate = KeyFate::Lost;
            }
            Step::Convert {
                from,
                to,
                old: was,
                new: now,
                inexact,
            } => {
                let is_exact = now.write(was.read(&old[from..]), &mut new[to..]);
                self.count_changed(inexact, usize::from(!is_exact));
            }
            Step::Text {
                from,
                to,
                old: was,
                new: now,
                cut,
            } => {
                let is_whole = self.text(was, now, &old[from..], &mut new[to..]);
                self.count_changed(cut, usize::from(!is_whole));
            }
            Step::FromSerde {
                from,
                to,
                ty,
                failed,
                partial,
            } => match self.read_serde(ty, &old[from..], &mut new[to..]) {
                Ok(Carried::Whole) => {}
                Ok(Carried::InPart) => self.count_changed(partial, 1),
                Err(_) => self.count_changed(failed, 1),
            },
            Step::Switch {
                from,
                tag_size,
                ref arms,
            } => {
                let tag = read_unsigned(&old[from..], tag_size);
                if let Ok(index) = arms.binary_search_by_key(&tag, |&(tag, _)| tag) {
                    let (_, steps) = &arms[index];
                    self.steps(steps, old, new);
                }
            }
            Step::IfEqual {
                from,
                ty: (layout, id),
                ref value,
                ref then,
                ref otherwise,
            } => {
                let (reader, root) = ValueReader::of_image(layout, id, value);
                let is_equal = reader.equals(id, root, self.reader(layout), &old[from..]);
                let steps = if is_equal { then } else { otherwise };
                self.steps(steps, old, new);
            }
            Step::Each(ref each) => self.container(each, &old[each.from..], &mut new[each.to..]),
            Step::Key(ref steps) => self.key(steps, old, new),
            Step::Unbox { from, ref steps } => {
                let content = heap::block(self.old_heap, &old[from..]);
                self.steps(steps, content, new);
            }
            Step::IntoBox {
                to,
                size,
                ref steps,
            } => {
                let mut block = vec![0; size];
                self.steps(steps, old, &mut block);
                self.heap.add(&mut new[to..], &block);
            }
            Step::Call {
                from,
                to,
                routine,
                repeat,
            } => {
                let outer = self.route;
                // `repeat` is `Some` if this call reuses a routine. The call's path then joins the route.
                if let Some(turn) = repeat {
                    self.route = Some(self.route_after(turn));
                }
                self.steps(&self.plan.routines[routine], &old[from..], &mut new[to..]);
                self.route = outer;
            }
            Step::Keep { .. } | Step::Return { .. } if self.purpose == Purpose::DryRun => {}
            Step::Keep { from, ty, column } => self.keep(ty, &old[from..], column),
            Step::Return {
                kept,
                ref steps,
                found,
            } => self.bring_back(kept, steps, found, new),
        }
    }

    /// Counts values that were carried only in part. If they are in a key, that key counts as changed.
    fn count_changed(&mut self, note: NoteId, count: usize) {
        self.findings.counts[note] += count;
        if count > 0 {
            self.key_fate = self.key_fate.max(KeyFate::Changed);
        }
    }

    fn reader(&self, layout: &'a Layout) -> ValueReader<'a> {
        ValueReader {
            layout,
            heap: self.old_heap,
        }
    }

    /// Returns an old value's block if its type is on the heap. Otherwise returns `old` itself.
    fn content<'b>(&self, ty: &Type, old: &'b [u8]) -> &'b [u8]
    where
        'a: 'b,
    {
        if ty.on_heap {
            heap::block(self.old_heap, old)
        } else {
            old
        }
    }

    /// Copies a text, and returns whether all of it fitted.
    fn text(&mut self, was: &Type, now: &Type, old: &[u8], new: &mut [u8]) -> bool {
        let old = self.content(was, old);
        let old_len = read_count(old, LEN_OFFSET);
        let text = str::from_utf8(&old[COUNT_SIZE..][..old_len]).expect("a state is valid");
        if now.on_heap {
            self.heap.add_with_length(new, text.as_bytes());
            return true;
        }
        let len = text.floor_char_boundary(now.capacity(new));
        new[COUNT_SIZE..][..len].copy_from_slice(&text.as_bytes()[..len]);
        write_count(new, LEN_OFFSET, len);
        len == text.len()
    }

    /// Reads a serde value into an ordinary type. Fails if it does not fit that type.
    fn read_serde(
        &mut self,
        (layout, ty): Typed,
        slot: &[u8],
        new: &mut [u8],
    ) -> Result<Carried, PathError> {
        let block = heap::block(self.old_heap, slot);
        let encoded = &block[COUNT_SIZE..][..read_count(block, LEN_OFFSET)];
        // A serde value with no bytes stands for a default, so the destination keeps its own default.
        if encoded.is_empty() {
            return Ok(Carried::Whole);
        }
        let read = parse::fresh_from_serde(layout, ty, &Tree::decode(encoded)?)?;
        layout.copy_image_into(ty, &read.image, new, &mut self.heap);
        if read.has_lost_fields {
            Ok(Carried::InPart)
        } else {
            Ok(Carried::Whole)
        }
    }
}

/// How much of a serde value has reached its new type.
enum Carried {
    Whole,
    InPart,
}
