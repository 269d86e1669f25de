//! The checks that must wait until every type has been read. A type on the heap may hold any other,
//! or itself, so together they form a graph with cycles.

use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

use super::check::{LayoutError, canonical_default, is_entry, require};
use super::{COUNT, Field, Kind, Layout, Pool, TypeId};
use crate::{MAX_DEPTH, MAX_SIZE};

/// Each type with slots is followed to all that it leads to, so their product needs a bound.
const MAX_STEPS: usize = 50_000_000;

/// Checks the types that have slots, and completes their facts.
pub(super) fn check(layout: &mut Layout, defaults: &[u8]) -> Result<(), LayoutError> {
    let all = (0..layout.facts.len()).map(TypeId);
    let with_heap: Vec<_> = all.filter(|&ty| layout.facts(ty).has_heap).collect();
    let links: usize = with_heap
        .iter()
        .map(|&ty| layout[ty].children().count())
        .sum();
    if links.saturating_mul(with_heap.len()) > MAX_STEPS {
        return Err(LayoutError::TooManyFields);
    }
    for &ty in &with_heap {
        require(
            !layout[ty].on_heap || has_sound_items(layout, ty),
            "a block's items are wrong",
        )?;
    }
    for &ty in &with_heap {
        // Only a struct or an enum can contain itself, so containers of containers come to an end.
        let mut chain = std::iter::successors(Some(ty), |&it| Some(layout[it].items()?.item));
        if chain.nth(MAX_DEPTH).is_some() {
            return Err(LayoutError::TooDeep);
        }
        take_defaults(layout, ty, defaults)?;
    }
    let mut starts = Starts(layout, vec![Start::Unknown; layout.facts.len()]);
    with_heap.iter().try_for_each(|&ty| starts.check(ty))?;
    follow_links(layout, &with_heap);
    Ok(())
}

fn has_sound_items(layout: &Layout, ty: TypeId) -> bool {
    let Some(items) = layout[ty].items() else {
        return true;
    };
    let Some(item) = layout.described.types.get(items.item.0) else {
        return false;
    };
    let spacing = (items.start, items.stride);
    match &layout[ty].kind {
        Kind::Box(_) => spacing == (0, item.size.max(1)),
        Kind::Map(_) if !is_entry(item) => false,
        Kind::Pool(Pool { generations, .. }) => {
            *generations == 3 * COUNT && spacing == (4 * COUNT, COUNT + item.size)
        }
        _ => spacing == (COUNT, item.size.max(1)),
    }
}

/// Moves the defaults that have slots into the layout.
fn take_defaults(layout: &mut Layout, ty: TypeId, defaults: &[u8]) -> Result<(), LayoutError> {
    let mut kind = layout[ty].kind.clone();
    let fields: Vec<&mut Field> = match &mut kind {
        Kind::Struct(fields) => fields.iter_mut().collect(),
        Kind::Enum(kind) => kind
            .variants
            .iter_mut()
            .flat_map(|it| &mut it.fields)
            .collect(),
        _ => return Ok(()),
    };
    let mut identity = Xxh3::new();
    layout.facts(ty).identity.hash(&mut identity);
    for field in fields {
        if field.default.is_some() && layout.facts(field.ty).has_heap {
            (
                canonical_default(layout, field, defaults)?,
                &field.names.name,
            )
                .hash(&mut identity);
        }
    }
    layout.facts[ty.0].identity = identity.digest128();
    layout.described.types[ty.0].kind = kind;
    Ok(())
}

/// Makes each type's facts cover all that it leads to. Types are numbered as they are met, so equal
/// graphs give equal identities wherever their types are in the list.
fn follow_links(layout: &mut Layout, with_heap: &[TypeId]) {
    let own = layout.facts.clone();
    let mut numbers = vec![None; own.len()];
    for &first in with_heap {
        let (mut met, mut done, mut identity) = (vec![first], 0, Xxh3::new());
        numbers[first.0] = Some(0);
        let mut facts = own[first.0];
        while let Some(&ty) = met.get(done) {
            done += 1;
            own[ty.0].identity.hash(&mut identity);
            for child in layout[ty].children() {
                facts.has_serde |= own[child.0].has_serde;
                facts.has_keys |= own[child.0].has_keys;
                match own[child.0].has_heap {
                    false => own[child.0].identity.hash(&mut identity),
                    true => numbers[child.0]
                        .get_or_insert_with(|| {
                            met.push(child);
                            met.len() - 1
                        })
                        .hash(&mut identity),
                }
            }
        }
        met.iter().for_each(|ty| numbers[ty.0] = None);
        facts.identity = identity.digest128();
        layout.facts[first.0] = facts;
    }
}

/// Checks that every starting value comes to an end, and keeps to the limits.
struct Starts<'a>(&'a Layout, Vec<Start>);

#[derive(Clone, Copy)]
enum Start {
    Unknown,
    Underway,
    Known { heap: usize, depth: usize },
}

impl Starts<'_> {
    fn check(&mut self, ty: TypeId) -> Result<(), LayoutError> {
        let described = &self.0[ty];
        let mut heap = self.of(ty, 0)?.0;
        if let Kind::Enum(kind) = &described.kind {
            for variant in &kind.variants {
                heap = heap.max(self.of_fields(&variant.fields, 0)?.0);
            }
        }
        match heap.saturating_add(described.size) {
            0..=MAX_SIZE => Ok(()),
            size => Err(LayoutError::TooLarge {
                name: described.name.clone(),
                size,
            }),
        }
    }

    /// The bytes of heap that a starting value has, and how deeply it nests.
    fn of(&mut self, ty: TypeId, outer: usize) -> Result<(usize, usize), LayoutError> {
        let described = &self.0[ty];
        match self.1[ty.0] {
            _ if !self.0.facts(ty).has_heap => return Ok((0, 0)),
            Start::Known { heap, depth } => return Ok((heap, depth)),
            Start::Underway => return Err(LayoutError::Endless(self.0.type_name(ty))),
            Start::Unknown if outer > MAX_DEPTH => return Err(LayoutError::TooDeep),
            Start::Unknown => self.1[ty.0] = Start::Underway,
        }
        let (heap, depth) = match &described.kind {
            Kind::Struct(fields) => self.of_fields(fields, outer)?,
            Kind::Enum(kind) => self.of_fields(&kind.variants[0].fields, outer)?,
            Kind::Array(items) | Kind::Box(items) if items.capacity > 0 => {
                let (heap, depth) = self.of(items.item, outer + 1)?;
                let block = if described.on_heap { items.stride } else { 0 };
                (
                    heap.saturating_mul(items.capacity).saturating_add(block),
                    depth + 1,
                )
            }
            _ => (0, 0),
        };
        self.1[ty.0] = Start::Known { heap, depth };
        (depth <= MAX_DEPTH)
            .then_some((heap, depth))
            .ok_or(LayoutError::TooDeep)
    }

    fn of_fields(&mut self, fields: &[Field], outer: usize) -> Result<(usize, usize), LayoutError> {
        fields
            .iter()
            .try_fold((0_usize, 0), |(heap, depth), field| {
                let inner = match field.default {
                    Some(_) => (field.default_heap, 0),
                    None => self.of(field.ty, outer + 1)?,
                };
                Ok((heap.saturating_add(inner.0), depth.max(inner.1 + 1)))
            })
    }
}
