//! The checks that must wait until every type has been read. A type on the heap may hold any type,
//! even itself, so the types form a graph that can have cycles.
//!
//! A type *has slots* if it is on the heap, as a `Vec` is, or if it has such a type inside. Throughout,
//! `with_heap` lists the types that have slots. A type's *identity* is one of its [`Facts`]: a hash that
//! tells whether two types are interchangeable.

use std::hash::Hash;

use image_format::{COUNT_SIZE, POOL_HEADER_SIZE};
use xxhash_rust::xxh3::Xxh3;

use super::defaults::store_default;
use super::error::{LayoutError, require};
use super::{Facts, Field, Kind, Layout, Type, TypeId, fresh_limits};
use crate::MAX_DEPTH;

/// The most steps that `complete_facts` may need. It walks the graph once for each type that has slots,
/// and each walk may follow every *link* from such a type to a type directly inside it.
const MAX_STEPS: usize = 50_000_000;

/// Checks the types that have slots, and completes their facts.
pub(super) fn check(layout: &mut Layout, given_defaults: &[u8]) -> Result<(), LayoutError> {
    let all = (0..layout.facts.len()).map(TypeId);
    let with_heap: Vec<_> = all.filter(|&ty| layout.facts(ty).has_heap).collect();
    check_step_count(layout, &with_heap)?;
    for &ty in &with_heap {
        let described = &layout[ty];
        if described.on_heap {
            let is_sound = has_sound_items(layout, described);
            require(is_sound, "a block's items are wrong")?;
        }
    }
    for &ty in &with_heap {
        check_container_depth(layout, ty)?;
        store_heap_defaults(layout, ty, given_defaults)?;
    }
    fresh_limits::check(layout, &with_heap)?;
    complete_facts(layout, &with_heap);
    Ok(())
}

/// Refuses a layout for which `complete_facts` could need more than [`MAX_STEPS`].
fn check_step_count(layout: &Layout, with_heap: &[TypeId]) -> Result<(), LayoutError> {
    let mut links = 0;
    for &ty in with_heap {
        links += layout[ty].children().count();
    }
    if links.saturating_mul(with_heap.len()) > MAX_STEPS {
        return Err(LayoutError::TooManyTypes);
    }
    Ok(())
}

/// Whether a type on the heap has a known item type, and has its items where the kit puts them.
/// A text or a serde value has no items, so it always passes.
fn has_sound_items(layout: &Layout, described: &Type) -> bool {
    let Some(items) = described.items() else {
        return true;
    };
    let Some(item) = layout.described.types.get(items.item.index()) else {
        return false;
    };
    // On the heap, even an item of no size takes one byte.
    let are_side_by_side = items.stride == item.size.max(1);
    match &described.kind {
        Kind::Box(_) => items.start == 0 && are_side_by_side,
        Kind::Map(_) => items.start == COUNT_SIZE && are_side_by_side && item.is_map_entry(),
        // In a pool, each item comes after its generation: a number of `COUNT_SIZE` bytes that tells the
        // item apart from earlier items at its index.
        Kind::Pool(pool) => {
            pool.generations == POOL_HEADER_SIZE
                && items.start == POOL_HEADER_SIZE + COUNT_SIZE
                && items.stride == COUNT_SIZE + item.size
        }
        _ => items.start == COUNT_SIZE && are_side_by_side,
    }
}

/// Checks that a chain of containers, such as `Vec<Vec<T>>`, reaches a type that is not a container.
/// A type may contain itself only by way of a struct or an enum.
fn check_container_depth(layout: &Layout, outermost: TypeId) -> Result<(), LayoutError> {
    let mut ty = outermost;
    for _ in 0..MAX_DEPTH {
        match layout[ty].items() {
            Some(items) => ty = items.item,
            None => return Ok(()),
        }
    }
    Err(LayoutError::TooDeep)
}

/// Stores the defaults of those fields that have slots, and makes them part of the type's identity.
fn store_heap_defaults(
    layout: &mut Layout,
    ty: TypeId,
    given_defaults: &[u8],
) -> Result<(), LayoutError> {
    // The fields are changed in a copy, since checking a default reads the layout.
    let mut kind = layout[ty].kind.clone();
    let fields: Vec<&mut Field> = match &mut kind {
        Kind::Struct(fields) => fields.iter_mut().collect(),
        Kind::Enum(kind) => {
            let variants = kind.variants.iter_mut();
            variants.flat_map(|it| &mut it.fields).collect()
        }
        _ => return Ok(()),
    };
    let mut identity = Xxh3::new();
    layout.facts(ty).identity.hash(&mut identity);
    for field in fields {
        if field.default.is_some() && layout.facts(field.ty).has_heap {
            let image = store_default(layout, field, given_defaults)?;
            image.hash(&mut identity);
            field.names.name.hash(&mut identity);
        }
    }
    layout.facts[ty.index()].identity = identity.digest128();
    layout.described.types[ty.index()].kind = kind;
    Ok(())
}

/// Extends each type's facts to cover what the type keeps on the heap. Before this step, the facts
/// cover only what is in the type's own bytes.
fn complete_facts(layout: &mut Layout, with_heap: &[TypeId]) {
    let mut completed = layout.facts.clone();
    let mut met = MetTypes::new(layout.facts.len());
    for &ty in with_heap {
        met.clear();
        completed[ty.index()] = gather_facts(layout, ty, &mut met);
    }
    layout.facts = completed;
}

/// Walks from `first` to every type that it leads to, breadth first, and gathers their facts.
fn gather_facts(layout: &Layout, first: TypeId, met: &mut MetTypes) -> Facts {
    let mut facts = *layout.facts(first);
    let mut identity = Xxh3::new();
    met.meet(first);
    // `met.in_order` is also the queue of types to visit. It grows as the walk meets new ones.
    let mut visited = 0;
    while let Some(&ty) = met.in_order.get(visited) {
        visited += 1;
        layout.facts(ty).identity.hash(&mut identity);
        for child in layout[ty].children() {
            let child_facts = layout.facts(child);
            facts.has_serde |= child_facts.has_serde;
            facts.has_keys |= child_facts.has_keys;
            // A child with slots may lead back here, so its identity is not complete yet. The number
            // that `met` gives the child is hashed instead, and the child is visited in its turn.
            // Any other child's identity is complete already.
            if child_facts.has_heap {
                let number = met.meet(child);
                number.hash(&mut identity);
            } else {
                child_facts.identity.hash(&mut identity);
            }
        }
    }
    facts.identity = identity.digest128();
    facts
}

/// Gives each type a number, in the order in which a walk meets the types. An identity hashes these
/// numbers and not `TypeId`s, so equal graphs have equal identities wherever their types are in a layout.
struct MetTypes {
    in_order: Vec<TypeId>,
    /// For each type of the layout, its position in `in_order`.
    numbers: Vec<Option<usize>>,
}

impl MetTypes {
    fn new(type_count: usize) -> Self {
        Self {
            in_order: Vec::new(),
            numbers: vec![None; type_count],
        }
    }

    /// Adds a type if it is new, and returns its number.
    fn meet(&mut self, ty: TypeId) -> usize {
        if let Some(number) = self.numbers[ty.index()] {
            return number;
        }
        let number = self.in_order.len();
        self.in_order.push(ty);
        self.numbers[ty.index()] = Some(number);
        number
    }

    fn clear(&mut self) {
        for ty in self.in_order.drain(..) {
            self.numbers[ty.index()] = None;
        }
    }
}
