//! Checks that bytes are a valid image. Unsafe code, or a damaged file, can make ones that are not.

use std::ops::Range;

use crate::delta::{Run, runs_in};
use crate::heap::{self, SLOT};
use crate::layout::{COUNT, Field, Items, Kind, Pool, Scalar, TypeId, read_count, read_unsigned};
use crate::{Layout, MAX_LEVELS, MAX_NESTING, PathError};

type Checked = Result<(), PathError>;

/// Every block that a valid image's slots lead to, in order, and perhaps some that none does now.
/// With these, a change can be checked without walking to the blocks that it touches.
pub struct Blocks(Vec<Block>);

#[derive(Clone, Copy)]
struct Block {
    start: u32,
    end: u32,
    ty: u32,
    depth: Depth,
}

/// How many blocks, and how many values of any kind, a value is inside.
#[derive(Clone, Copy, Default)]
struct Depth {
    blocks: u16,
    levels: u16,
}

/// Checks a whole image.
pub fn check_all(layout: &Layout, ty: TypeId, image: &[u8]) -> Checked {
    check_row(layout, ty, 1, image).map(drop)
}

/// Checks `count` values that lie side by side, and share the heap after them.
pub fn check_row(
    layout: &Layout,
    ty: TypeId,
    count: usize,
    image: &[u8],
) -> Result<Blocks, PathError> {
    let (size, heap_start) = (layout[ty].size, layout[ty].size.saturating_mul(count));
    let heap_size = image.len().checked_sub(heap_start);
    if !heap_size.is_some_and(|size| size == 0 || layout.facts(ty).has_heap) {
        return invalid("the state is not the size that its layout says");
    }
    let mut checker = ValueChecker::new(layout, image, heap_start, heap_start);
    (0..count).try_for_each(|index| checker.value(ty, index * size, Scope::Everything))?;
    checker.new_blocks().map(Blocks)
}

/// Checks a state that was valid, with `old_size` bytes, before `runs` were applied. The cost follows
/// their size, unless blocks have moved or `blocks` are not known.
pub fn check_changed(
    layout: &Layout,
    image: &[u8],
    (old_size, runs): (usize, &[Run]),
    blocks: &mut Option<Blocks>,
) -> Checked {
    let mut checker = ValueChecker::new(layout, image, layout.size(), old_size);
    if !layout.has_heap() && image.len() == old_size {
        return checker.value(layout.root(), 0, Scope::Changed(runs));
    }
    if let Some(Blocks(known)) = blocks
        && layout.has_heap()
        && image.len() >= old_size
        && let Ok(new) = checker.touched(known, runs)
    {
        known.extend(new);
        return Ok(());
    }
    // That check is only ever too strict, and its errors have no path.
    *blocks = Some(check_row(layout, layout.root(), 1, image)?);
    Ok(())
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

    fn is_same(self, bytes: &[u8], at: usize, size: usize) -> bool {
        self.before(bytes, at, size) == Some(read_unsigned(&bytes[at..], size))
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
}

struct ValueChecker<'a> {
    layout: &'a Layout,
    bytes: &'a [u8],
    heap_start: usize,
    /// A slot that is new must lead to a block from here on, where no known block is.
    unclaimed_from: usize,
    /// What is left of that once each new block has had its share. This bounds the work.
    room: usize,
    new_blocks: Vec<Block>,
    depth: Depth,
}

impl<'a> ValueChecker<'a> {
    fn new(layout: &'a Layout, bytes: &'a [u8], heap_start: usize, unclaimed_from: usize) -> Self {
        Self {
            layout,
            bytes,
            heap_start,
            unclaimed_from,
            room: bytes.len().saturating_sub(unclaimed_from),
            new_blocks: Vec::new(),
            depth: Depth::default(),
        }
    }

    /// Checks the root and each known block as far as the runs touch them. Returns the new blocks.
    fn touched(
        mut self,
        mut known: &[Block],
        mut runs: &'a [Run],
    ) -> Result<Vec<Block>, PathError> {
        self.value(self.layout.root(), 0, Scope::Changed(runs))?;
        while let Some(run) = runs.first() {
            known = &known[known.partition_point(|it| it.end as usize <= run.start)..];
            let Some(block) = known.split_off_first() else {
                break;
            };
            let span = block.start as usize..block.end as usize;
            self.depth = block.depth;
            if let touching @ [_, ..] = runs_in(runs, span.clone()) {
                self.content(
                    TypeId(block.ty as usize),
                    span.clone(),
                    Scope::Changed(touching),
                )?;
            }
            runs = &runs[runs.partition_point(|it| it.end() <= span.end)..];
        }
        self.new_blocks()
    }

    fn new_blocks(mut self) -> Result<Vec<Block>, PathError> {
        self.new_blocks.sort_by_key(|it| it.start);
        match self.new_blocks.windows(2).any(|it| it[0].end > it[1].start) {
            true => invalid(SHARED),
            false => Ok(self.new_blocks),
        }
    }

    #[inline]
    fn value(&mut self, ty: TypeId, at: usize, scope: Scope<'a>) -> Checked {
        if self.layout.facts(ty).is_any_bytes {
            return Ok(());
        }
        let span = self.layout.span(ty, at);
        match scope.within(span.clone()) {
            Scope::Changed([]) => Ok(()),
            scope if !self.layout[ty].on_heap => self.content(ty, span, scope),
            // A run may bridge bytes that are the same.
            scope if scope.is_same(self.bytes, at, SLOT) => Ok(()),
            _ => self.new_block(ty, at),
        }
    }

    fn new_block(&mut self, ty: TypeId, slot: usize) -> Checked {
        let (described, span) = (&self.layout[ty], heap::span(&self.bytes[slot..]));
        if span == (0..0) && !matches!(described.kind, Kind::Box(_)) {
            return Ok(());
        }
        let block = self.heap_start + span.start..self.heap_start.saturating_add(span.end);
        if block.end > self.bytes.len() || block.len() < described.least_block() {
            return invalid("its block does not fit");
        }
        let room = self.room.checked_sub(block.len());
        let Some(room) = room.filter(|_| block.start >= self.unclaimed_from) else {
            return invalid(SHARED);
        };
        let leads_on = |it: &Items| self.layout.facts(it.item).has_heap;
        if usize::from(self.depth.blocks) >= MAX_NESTING && described.items().is_some_and(leads_on)
        {
            return Err(too_deep());
        }
        self.room = room;
        self.depth.blocks += 1;
        self.new_blocks.push(Block {
            start: block.start as u32,
            end: block.end as u32,
            ty: ty.0 as u32,
            depth: self.depth,
        });
        let checked = self.content(ty, block, Scope::Everything);
        self.depth.blocks -= 1;
        checked
    }

    fn content(&mut self, ty: TypeId, span: Range<usize>, scope: Scope<'a>) -> Checked {
        if usize::from(self.depth.levels) >= MAX_LEVELS {
            return Err(too_deep());
        }
        self.depth.levels += 1;
        let checked = self.kind(ty, span, scope);
        self.depth.levels -= 1;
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
                let is_same = scope.is_same(self.bytes, at, kind.tag_size);
                let scope = if is_same { scope } else { Scope::Everything };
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
        let row = (at + items.start, items.stride, facts.checked_bytes);
        each_touched(row, indices, scope, |index, scope| {
            self.value(items.item, at + items.offset(index), scope)
        })
    }

    fn pool(&mut self, pool: &Pool, at: usize, capacity: usize, scope: Scope<'a>) -> Checked {
        let Pool { slots, generations } = pool;
        let len = self.length(at, COUNT, capacity)?;
        let (mut now, mut before) = (0, 0);
        each_touched(
            (at + generations, slots.stride, u128::MAX),
            0..capacity,
            scope,
            |slot, scope| {
                let generation = at + pool.generation(slot);
                let was_there = scope.before(self.bytes, generation, COUNT).unwrap_or(0) != 0;
                before += usize::from(was_there);
                if read_count(self.bytes, generation) == 0 {
                    return Ok(());
                }
                now += 1;
                let scope = if was_there { scope } else { Scope::Everything };
                self.value(slots.item, at + slots.offset(slot), scope)
            },
        )?;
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

/// Calls `check` for each of a row of items that is in scope.
fn each_touched<'a>(
    (start, stride, checked_bytes): (usize, usize, u128),
    mut indices: Range<usize>,
    scope: Scope<'a>,
    mut check: impl FnMut(usize, Scope<'a>) -> Checked,
) -> Checked {
    let mut check = |index, scope| check(index, scope).map_err(|error| error.in_item(index));
    let Scope::Changed(mut runs) = scope else {
        return indices.try_for_each(|index| check(index, scope));
    };
    while let Some(run) = runs.first() {
        let mut item = start + indices.start * stride;
        if run.start >= item + stride {
            // Neighbours mostly change together, and a division is slow.
            let skipped = if run.start < item + 2 * stride {
                1
            } else {
                (run.start - item) / stride
            };
            (indices.start, item) = (indices.start + skipped, item + skipped * stride);
        }
        if indices.is_empty() {
            break;
        }
        // A run that touches only positions and the like cannot make its item invalid.
        let (first, end) = (
            run.start.saturating_sub(item),
            run.end().saturating_sub(item),
        );
        if end <= stride.min(127) && checked_bytes & ((1 << end) - (1 << first)) == 0 {
            runs = &runs[1..];
            continue;
        }
        let touching = runs
            .iter()
            .take_while(|run| run.start < item + stride)
            .count();
        check(indices.start, Scope::Changed(&runs[..touching]))?;
        indices.start += 1;
    }
    Ok(())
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
