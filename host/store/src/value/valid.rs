//! Checks that bytes are a valid image. Unsafe code, or a damaged file, can make ones that are not.

use std::ops::Range;

use crate::delta::{Run, runs_in};
use crate::heap::{self, SLOT};
use crate::layout::{COUNT, Field, Items, Kind, Pool, Scalar, TypeId, read_count, read_unsigned};
use crate::{Layout, MAX_LEVELS, MAX_NESTING, PathError};

type Checked = Result<(), PathError>;

/// Checks a whole image.
pub fn check_all(layout: &Layout, ty: TypeId, image: &[u8]) -> Checked {
    check_row(layout, ty, 1, image)
}

/// Checks `count` values that lie side by side, and share the heap after them.
pub fn check_row(layout: &Layout, ty: TypeId, count: usize, image: &[u8]) -> Checked {
    ValueChecker::run(layout, ty, count, image, Scope::Everything)
}

/// Checks a state that was valid before `runs` were applied. The cost follows their size, and the
/// number of slots.
pub fn check_changed(layout: &Layout, image: &[u8], runs: &[Run]) -> Checked {
    ValueChecker::run(layout, layout.root(), 1, image, Scope::Changed(runs))
}

#[derive(Clone, Copy)]
enum Scope<'a> {
    Everything,
    Changed(&'a [Run<'a>]),
}

impl Scope<'_> {
    /// The scope for a part.
    fn within(self, span: Range<usize>) -> Self {
        match self {
            Self::Everything => self,
            Self::Changed(runs) => Self::Changed(runs_in(runs, span)),
        }
    }

    fn is_empty(self) -> bool {
        matches!(self, Self::Changed([]))
    }

    /// What a tag, a length or a slot was before the change, if that is known.
    fn before(self, bytes: &[u8], at: usize, size: usize) -> Option<u64> {
        let Self::Changed(runs) = self.within(at..at + size) else {
            return None;
        };
        let mut number = read_unsigned(&bytes[at..], size);
        for run in runs {
            for byte in run.start.max(at)..run.end().min(at + size) {
                number ^= u64::from(run.xor[byte - run.start]) << (8 * (byte - at));
            }
        }
        Some(number)
    }

    /// This scope for what a tag or a slot governs, unless that has changed.
    fn if_same(self, bytes: &[u8], at: usize, size: usize, inner: Self) -> Self {
        let is_same = || self.before(bytes, at, size) == Some(read_unsigned(&bytes[at..], size));
        match self.is_empty() || is_same() {
            true => inner,
            false => Self::Everything,
        }
    }
}

struct ValueChecker<'a> {
    layout: &'a Layout,
    bytes: &'a [u8],
    heap_start: usize,
    whole: Scope<'a>,
    blocks: Vec<(u32, u32)>,
    /// What is left of the heap once each block so far has had its share. This bounds the work.
    room: usize,
    has_new_blocks: bool,
    /// How many blocks, and how many values of any kind, the present one is inside.
    nesting: usize,
    levels: usize,
}

impl<'a> ValueChecker<'a> {
    fn run(
        layout: &'a Layout,
        ty: TypeId,
        count: usize,
        bytes: &'a [u8],
        whole: Scope<'a>,
    ) -> Checked {
        let (size, heap_start) = (layout[ty].size, layout[ty].size.saturating_mul(count));
        let room = bytes.len().checked_sub(heap_start);
        let Some(room) = room.filter(|&room| room == 0 || layout.facts(ty).has_heap) else {
            return invalid("the state is not the size that its layout says");
        };
        let mut checker = Self {
            layout,
            bytes,
            heap_start,
            whole,
            blocks: Vec::new(),
            room,
            has_new_blocks: false,
            nesting: 0,
            levels: 0,
        };
        (0..count).try_for_each(|index| checker.value(ty, index * size, whole))?;
        if checker.has_new_blocks {
            checker.blocks.sort();
            if checker.blocks.windows(2).any(|it| it[0].1 > it[1].0) {
                return invalid(SHARED);
            }
        }
        Ok(())
    }

    #[inline]
    fn value(&mut self, ty: TypeId, at: usize, scope: Scope<'a>) -> Checked {
        let facts = self.layout.facts(ty);
        if facts.is_any_bytes {
            return Ok(());
        }
        let span = self.layout.span(ty, at);
        match scope.within(span.clone()) {
            scope if self.layout[ty].on_heap => self.block(ty, at, scope),
            scope if scope.is_empty() && !facts.has_heap => Ok(()),
            scope => self.content(ty, span, scope),
        }
    }

    fn block(&mut self, ty: TypeId, slot: usize, scope: Scope<'a>) -> Checked {
        let (described, span) = (&self.layout[ty], heap::span(&self.bytes[slot..]));
        if span == (0..0) && !matches!(described.kind, Kind::Box(_)) {
            return Ok(());
        }
        let block = self.heap_start + span.start..self.heap_start.saturating_add(span.end);
        if block.end > self.bytes.len() || span.len() < described.least_block() {
            return invalid("its block does not fit");
        }
        self.room = self
            .room
            .checked_sub(span.len())
            .ok_or_else(|| PathError::new(SHARED))?;
        self.blocks.push((span.start as u32, span.end as u32));
        let scope = scope.if_same(self.bytes, slot, SLOT, self.whole.within(block.clone()));
        self.has_new_blocks |= matches!(scope, Scope::Everything);

        let leads_on = described
            .items()
            .is_some_and(|it| self.layout.facts(it.item).has_heap);
        if !leads_on && scope.is_empty() {
            return Ok(());
        }
        if leads_on && self.nesting >= MAX_NESTING {
            return Err(too_deep());
        }
        self.nesting += 1;
        let checked = self.content(ty, block, scope);
        self.nesting -= 1;
        checked
    }

    fn content(&mut self, ty: TypeId, span: Range<usize>, scope: Scope<'a>) -> Checked {
        if self.levels >= MAX_LEVELS {
            return Err(too_deep());
        }
        self.levels += 1;
        let checked = self.kind(ty, span, scope);
        self.levels -= 1;
        checked
    }

    #[inline]
    fn kind(&mut self, ty: TypeId, span: Range<usize>, scope: Scope<'a>) -> Checked {
        let (at, bytes, described) = (span.start, &self.bytes[span], &self.layout[ty]);
        let capacity = || described.capacity(bytes);
        match &described.kind {
            Kind::Scalar(Scalar::Char) => match char::from_u32(read_count(bytes, 0) as u32) {
                Some(_) => Ok(()),
                None => invalid(format!("{:#x} is not a `char`", read_count(bytes, 0))),
            },
            Kind::Scalar(_) if bytes[0] > 1 => invalid(format!("{} is not a `bool`", bytes[0])),
            Kind::Scalar(_) => Ok(()),
            Kind::Struct(fields) => self.fields(fields, at, scope),
            Kind::Enum(kind) => {
                let Some(variant) = kind.variant(bytes) else {
                    let (tag, name) = (read_unsigned(bytes, kind.tag_size), &described.name);
                    return invalid(format!("{tag} is not the tag of a variant of `{name}`"));
                };
                let scope = scope.if_same(self.bytes, at, kind.tag_size, scope);
                let fields = self.fields(&variant.fields, at, scope);
                fields.map_err(|error| error.in_field(&variant.names.name))
            }
            Kind::Serde {} => self.length(at, COUNT, capacity()).map(drop),
            Kind::Text { .. } => {
                let text = &bytes[COUNT..][..self.length(at, COUNT, capacity())?];
                str::from_utf8(text).map_or_else(|_| invalid("the text is not UTF-8"), |_| Ok(()))
            }
            Kind::Box(items) => self.value(items.item, at, scope),
            Kind::Array(items) => self.items(items, at, 0..items.capacity, scope),
            Kind::List(items) | Kind::Map(items) | Kind::Set(items) => {
                self.counted(items, at, (COUNT, capacity()), scope)
            }
            Kind::Maybe(items) => self.counted(items, at, (1, 1), scope),
            Kind::Pool(pool) => self.pool(pool, at, capacity(), scope),
        }
    }

    fn fields(&mut self, fields: &[Field], at: usize, scope: Scope<'a>) -> Checked {
        fields.iter().try_for_each(|field| {
            let checked = self.value(field.ty, at + field.offset, scope);
            checked.map_err(|error| error.in_field(&field.names.name))
        })
    }

    /// Items that have just come into use may be old garbage that the delta does not touch.
    fn counted(
        &mut self,
        items: &Items,
        at: usize,
        (header, capacity): (usize, usize),
        scope: Scope<'a>,
    ) -> Checked {
        let len = self.length(at, header, capacity)?;
        if len == 0 || self.layout.facts(items.item).is_any_bytes {
            return Ok(());
        }
        let were_there = len.min(scope.before(self.bytes, at, header).unwrap_or(0) as usize);
        self.items(items, at, 0..were_there, scope)?;
        self.items(items, at, were_there..len, Scope::Everything)
    }

    fn items(
        &mut self,
        items: &Items,
        at: usize,
        indices: Range<usize>,
        scope: Scope<'a>,
    ) -> Checked {
        let facts = self.layout.facts(items.item);
        if facts.is_any_bytes {
            return Ok(());
        }
        let row = (at + items.start, items.stride);
        each_to_check(row, indices, scope, facts.has_heap, |index, scope| {
            self.value(items.item, at + items.offset(index), scope)
        })
    }

    fn pool(&mut self, pool: &Pool, at: usize, capacity: usize, scope: Scope<'a>) -> Checked {
        let Pool { slots, generations } = pool;
        let len = self.length(at, COUNT, capacity)?;
        let (mut now, mut before) = (0, 0);
        let (row, has_heap) = (
            (at + generations, slots.stride),
            self.layout.facts(slots.item).has_heap,
        );
        each_to_check(row, 0..capacity, scope, has_heap, |slot, scope| {
            let generation = at + pool.generation(slot);
            let was_there = scope.before(self.bytes, generation, COUNT).unwrap_or(0) != 0;
            before += usize::from(was_there);
            if read_count(self.bytes, generation) == 0 {
                return Ok(());
            }
            now += 1;
            let scope = if was_there { scope } else { Scope::Everything };
            self.value(slots.item, at + slots.offset(slot), scope)
        })?;
        let count = scope.before(self.bytes, at, COUNT).unwrap_or(0) as usize + now - before;
        match len == count {
            true => Ok(()),
            false => invalid(format!(
                "the pool's length is {len}, but it has {count} items"
            )),
        }
    }

    fn length(&self, at: usize, size: usize, capacity: usize) -> Result<usize, PathError> {
        match read_unsigned(&self.bytes[at..], size) as usize {
            len if len <= capacity => Ok(len),
            len => invalid(format!(
                "its length is {len}, but it has room for {capacity}"
            )),
        }
    }
}

/// Calls `check` for each of a row of items that is in scope. Items that `have_heap` always are,
/// since their blocks may have changed.
fn each_to_check<'a>(
    (start, stride): (usize, usize),
    mut indices: Range<usize>,
    scope: Scope<'a>,
    have_heap: bool,
    mut check: impl FnMut(usize, Scope<'a>) -> Checked,
) -> Checked {
    let mut check = |index, scope| check(index, scope).map_err(|error| error.in_item(index));
    let Scope::Changed(mut runs) = scope else {
        return indices.try_for_each(|index| check(index, scope));
    };
    loop {
        let from = start + indices.start * stride;
        runs = &runs[runs.iter().take_while(|run| run.end() <= from).count()..];
        let next = match runs.first() {
            _ if have_heap => Some(indices.start),
            Some(run) if run.start < from + stride => Some(indices.start),
            run => run.map(|run| (run.start - start) / stride),
        };
        let Some(index) = next.filter(|index| indices.contains(index)) else {
            return Ok(());
        };
        let end = start + (index + 1) * stride;
        let touching = runs.iter().take_while(|run| run.start < end).count();
        check(index, Scope::Changed(&runs[..touching]))?;
        indices.start = index + 1;
    }
}

const SHARED: &str = "two values share a block";

pub(super) fn too_deep() -> PathError {
    PathError::new(format!(
        "it is nested more than {MAX_NESTING} deep, which is the limit"
    ))
}

fn invalid<T>(problem: impl Into<String>) -> Result<T, PathError> {
    Err(PathError::new(problem))
}
