//! Checks that bytes are a valid value. Unsafe code, or a damaged file, can make ones that are not.

use std::ops::Range;

use crate::delta::Run;
use crate::layout::{COUNT, Field, Items, Kind, Pool, Scalar, TypeId, read_count, read_unsigned};
use crate::{Layout, PathError};

type Checked = Result<(), PathError>;

/// Checks a whole value.
pub fn check_all(layout: &Layout, ty: TypeId, bytes: &[u8]) -> Checked {
    ValueChecker { layout, bytes }.value(ty, 0, Scope::Everything)
}

/// Checks a state that was valid before `runs` were applied, at a cost that follows their size.
pub fn check_changed(layout: &Layout, bytes: &[u8], runs: &[Run]) -> Checked {
    ValueChecker { layout, bytes }.value(layout.root(), 0, Scope::Changed(runs))
}

#[derive(Clone, Copy)]
enum Scope<'a> {
    Everything,
    Changed(&'a [Run<'a>]),
}

impl Scope<'_> {
    /// The scope for a part, or `None` if there is nothing to check in it.
    fn within(self, span: Range<usize>) -> Option<Self> {
        let Self::Changed(runs) = self else {
            return Some(self);
        };
        let runs = &runs[runs.partition_point(|run| run.end() <= span.start)..];
        // Doubling finds the end quickly, since most parts have few runs.
        let mut most = 1;
        while most < runs.len() && runs[most].start < span.end {
            most *= 2;
        }
        let count = runs[..most.min(runs.len())].partition_point(|run| run.start < span.end);
        (count > 0).then(|| Self::Changed(&runs[..count]))
    }

    /// What a tag or length was before the change, if that is known.
    fn before(self, bytes: &[u8], at: usize, size: usize) -> Option<u64> {
        let mut number = read_unsigned(&bytes[at..], size);
        match self.within(at..at + size) {
            Some(Self::Everything) => return None,
            None => {}
            Some(Self::Changed(runs)) => {
                for run in runs {
                    for byte in run.start.max(at)..run.end().min(at + size) {
                        number ^= u64::from(run.xor[byte - run.start]) << (8 * (byte - at));
                    }
                }
            }
        }
        Some(number)
    }
}

struct ValueChecker<'a> {
    layout: &'a Layout,
    bytes: &'a [u8],
}

impl ValueChecker<'_> {
    fn value(&self, ty: TypeId, at: usize, scope: Scope) -> Checked {
        if self.layout.facts(ty).is_any_bytes {
            return Ok(());
        }
        let Some(scope) = scope.within(self.layout.span(ty, at)) else {
            return Ok(());
        };
        let bytes = &self.bytes[at..];
        match &self.layout[ty].kind {
            Kind::Scalar(Scalar::Char) => match char::from_u32(read_count(bytes, 0) as u32) {
                Some(_) => Ok(()),
                None => invalid(format!("{:#x} is not a `char`", read_count(bytes, 0))),
            },
            Kind::Scalar(_) if bytes[0] > 1 => invalid(format!("{} is not a `bool`", bytes[0])),
            Kind::Scalar(_) => Ok(()),
            Kind::Struct(fields) => self.fields(fields, at, scope),
            Kind::Enum(kind) => {
                let Some(variant) = kind.variant(bytes) else {
                    let (tag, name) = (read_unsigned(bytes, kind.tag_size), &self.layout[ty].name);
                    return invalid(format!("{tag} is not the tag of a variant of `{name}`"));
                };
                let is_same = scope.before(self.bytes, at, kind.tag_size) == Some(variant.tag);
                let scope = if is_same { scope } else { Scope::Everything };
                let fields = self.fields(&variant.fields, at, scope);
                fields.map_err(|error| error.in_field(&variant.names.name))
            }
            Kind::Text { capacity } => {
                let text = &bytes[COUNT..][..self.length(at, COUNT, *capacity)?];
                str::from_utf8(text).map_or_else(|_| invalid("the text is not UTF-8"), |_| Ok(()))
            }
            Kind::Array(items) => self.items(items, at, 0..items.capacity, scope),
            Kind::List(items) | Kind::Map(items) => self.counted(items, at, COUNT, scope),
            Kind::Maybe(items) => self.counted(items, at, 1, scope),
            Kind::Pool(pool) => self.pool(pool, at, scope),
        }
    }

    fn fields(&self, fields: &[Field], at: usize, scope: Scope) -> Checked {
        fields.iter().try_for_each(|field| {
            let checked = self.value(field.ty, at + field.offset, scope);
            checked.map_err(|error| error.in_field(&field.names.name))
        })
    }

    /// Items that have just come into use may be old garbage that the delta does not touch.
    fn counted(&self, items: &Items, at: usize, header: usize, scope: Scope) -> Checked {
        let len = self.length(at, header, items.capacity)?;
        let were_there = len.min(scope.before(self.bytes, at, header).unwrap_or(0) as usize);
        self.items(items, at, 0..were_there, scope)?;
        self.items(items, at, were_there..len, Scope::Everything)
    }

    fn items(&self, items: &Items, at: usize, indices: Range<usize>, scope: Scope) -> Checked {
        if self.layout.facts(items.item).is_any_bytes {
            return Ok(());
        }
        each_touched(
            at + items.start,
            items.stride,
            indices,
            scope,
            |index, scope| self.value(items.item, at + items.offset(index), scope),
        )
    }

    fn pool(&self, pool: &Pool, at: usize, scope: Scope) -> Checked {
        let Pool { slots, generations } = pool;
        let len = self.length(at, COUNT, slots.capacity)?;
        let (mut now, mut before) = (0, 0);
        each_touched(
            at + generations,
            slots.stride,
            0..slots.capacity,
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
fn each_touched(
    start: usize,
    stride: usize,
    mut indices: Range<usize>,
    scope: Scope,
    mut check: impl FnMut(usize, Scope) -> Checked,
) -> Checked {
    let mut check = |index, scope| check(index, scope).map_err(|error| error.in_item(index));
    let Scope::Changed(mut runs) = scope else {
        return indices.try_for_each(|index| check(index, scope));
    };
    loop {
        let from = start + indices.start * stride;
        runs = &runs[runs.iter().take_while(|run| run.end() <= from).count()..];
        let next = runs
            .first()
            .map(|run| (run.start.max(from) - start) / stride);
        let Some(index) = next.filter(|index| indices.contains(index)) else {
            return Ok(());
        };
        let end = start + (index + 1) * stride;
        let touching = runs.iter().take_while(|run| run.start < end).count();
        check(index, Scope::Changed(&runs[..touching]))?;
        indices.start = index + 1;
    }
}

fn invalid<T>(problem: impl Into<String>) -> Result<T, PathError> {
    Err(PathError::new(problem))
}
