//! Checks one type of a layout against the types before it, and works out its [`Facts`]. One of those
//! is the type's *identity*, a hash that tells whether two types are interchangeable.

use std::collections::HashSet;
use std::hash::Hash;
use std::mem;
use std::ops::Range;

use image_format::{COUNT_SIZE, MAX_STATE_SIZE, POOL_HEADER_SIZE, SLOT_SIZE};
use xxhash_rust::xxh3::Xxh3;

use super::MAYBE_HEADER;
use super::defaults::store_default;
use super::error::{LayoutError, MAX_FIELDS, MAX_ITEMS, damaged, require};
use super::{Enum, Facts, Field, Items, Kind, Layout, Names, Pool, Type, TypeId};
use crate::MAX_DEPTH;

/// A *header* is a tag or a length that comes before the fields or items. Structs and arrays have none.
const NO_HEADER: usize = 0;

/// Checks a type that is about to be added to `layout`. The defaults of its fields are copied from
/// `given_defaults` into the layout.
pub(super) fn check_type(
    layout: &mut Layout,
    described: &mut Type,
    given_defaults: &[u8],
) -> Result<Facts, LayoutError> {
    if described.size > MAX_STATE_SIZE {
        return Err(LayoutError::TooLarge {
            name: described.name.clone(),
            size: described.size,
        });
    }
    let mut checker = TypeChecker {
        layout,
        given_defaults,
        size: described.size,
        facts: Facts::of_kind(described),
        identity: Xxh3::new(),
    };
    checker.add_to_identity(described.size);
    checker.add_to_identity(mem::discriminant(&described.kind));
    if described.on_heap {
        checker.check_slot(described)?;
    } else {
        checker.check_kind(&mut described.kind)?;
    }

    let mut facts = checker.facts;
    facts.identity = checker.identity.digest128();
    facts.finish(layout, described);
    if facts.depth > MAX_DEPTH {
        return Err(LayoutError::TooDeep);
    }
    if facts.field_count > MAX_FIELDS || facts.max_items > MAX_ITEMS {
        return Err(LayoutError::TooManyFields);
    }
    Ok(facts)
}

struct TypeChecker<'a> {
    /// So far, the layout has only the types before the one that is being checked.
    layout: &'a mut Layout,
    given_defaults: &'a [u8],
    /// The size that the type says it has.
    size: usize,
    facts: Facts,
    /// The hash that becomes [`Facts::identity`].
    identity: Xxh3,
}

impl TypeChecker<'_> {
    /// Checks a type on the heap, whose own bytes are only a slot, and fills in its capacity. The type
    /// of its items might not have been read yet, so `graph.rs` checks the items later.
    fn check_slot(&mut self, described: &mut Type) -> Result<(), LayoutError> {
        // The name of a map or a set matters, since a `HashMap` and a `BTreeMap` keep their entries
        // in different orders.
        let is_map_or_set = self.facts.has_keys;
        let name = is_map_or_set.then_some(&described.name);
        self.add_to_identity((SLOT_SIZE, name));
        self.facts.max_items = 1;
        // A value on the heap can grow, so its capacity is whatever fits in the largest state.
        match &mut described.kind {
            Kind::Serde {} => {}
            Kind::Text { capacity } => *capacity = MAX_STATE_SIZE,
            Kind::Box(items) => {
                items.capacity = 1;
                // A slot of zeros means no block, and a `Box` always needs one for its item.
                self.facts.starts_as_zero = false;
            }
            Kind::List(items)
            | Kind::Map(items)
            | Kind::Set(items)
            | Kind::Pool(Pool { items, .. }) => {
                items.capacity = MAX_STATE_SIZE / items.stride.max(1);
            }
            _ => return Err(damaged("a type cannot be on the heap")),
        }
        require(described.size == SLOT_SIZE, "a slot has the wrong size")
    }

    /// Checks a type that is not on the heap.
    fn check_kind(&mut self, kind: &mut Kind) -> Result<(), LayoutError> {
        match kind {
            Kind::Scalar(scalar) => {
                self.add_to_identity(*scalar);
                self.facts.is_always_valid = scalar.is_number();
                require(scalar.size() == self.size, "a number has the wrong size")
            }
            Kind::Struct(fields) => {
                self.facts.starts_as_zero = self.check_fields(fields, NO_HEADER)?;
                let used: usize = fields.iter().map(|it| self.layout[it.ty].size).sum();
                let has_padding = used != self.size;
                if has_padding {
                    self.facts.is_dense = false;
                }
                Ok(())
            }
            Kind::Enum(kind) => self.check_enum(kind),
            Kind::Text { capacity } => {
                self.add_to_identity(*capacity);
                let fits = capacity.saturating_add(COUNT_SIZE) <= self.size;
                require(fits, "a text does not fit its type")
            }
            Kind::Array(items) => {
                self.check_items(items, NO_HEADER)?;
                self.facts.starts_as_zero = self.layout.facts(items.item).starts_as_zero;
                let is_exact = items.start == 0 && items.offset(items.capacity) == self.size;
                require(is_exact, "an array has the wrong size")
            }
            Kind::List(items) => self.check_items(items, COUNT_SIZE),
            Kind::Maybe(items) => {
                self.check_items(items, MAYBE_HEADER)?;
                require(items.capacity == 1, "a `Maybe` has room for several")
            }
            Kind::Map(items) => {
                self.check_items(items, COUNT_SIZE)?;
                let is_entry = self.layout[items.item].is_map_entry();
                require(is_entry, "a map's entry is not a key and a value")
            }
            Kind::Pool(pool) => self.check_pool(pool),
            Kind::Set(_) | Kind::Box(_) | Kind::Serde {} => {
                Err(damaged("a type must be on the heap"))
            }
        }
    }

    fn check_enum(&mut self, kind: &mut Enum) -> Result<(), LayoutError> {
        let tag_size = kind.tag_size;
        let has_tag = [1, 2, 4, 8].contains(&tag_size) && tag_size <= self.size;
        require(has_tag, "an enum's tag has the wrong size")?;
        require(!kind.variants.is_empty(), "an enum has no variants")?;
        require_unique(kind.variants.iter().map(|it| &it.names))?;

        let tag_bits = 8 * tag_size;
        let tag_limit = 1_u128 << tag_bits;
        let mut tags = HashSet::new();
        for (index, variant) in kind.variants.iter_mut().enumerate() {
            let fits = u128::from(variant.tag) < tag_limit;
            let is_unique = tags.insert(variant.tag);
            require(fits && is_unique, "a variant's tag is wrong")?;
            self.add_to_identity((tag_size, variant.tag));
            self.add_to_identity((&variant.names.name, &variant.names.was));
            let fields_start_as_zero = self.check_fields(&mut variant.fields, tag_size)?;
            // An enum starts as its first variant.
            if index == 0 {
                self.facts.starts_as_zero = fields_start_as_zero && variant.tag == 0;
            }
        }
        Ok(())
    }

    fn check_pool(&mut self, pool: &Pool) -> Result<(), LayoutError> {
        let Pool { items, generations } = *pool;
        let item = self.include_child(items.item)?;
        self.facts.max_items = item.max_items.saturating_mul(items.capacity);
        self.add_to_identity((items.capacity, items.start, items.stride, generations));

        // Each item comes after a number, which is its generation (see `Pool`). `generations` is the
        // offset of the first such number. `item_start` and `item_end` count from an item's own number.
        let item_start = items.start.saturating_sub(generations);
        let item_end = item_start.saturating_add(self.layout[items.item].size);
        let all_items = items.capacity.saturating_mul(items.stride);
        let fits = generations >= POOL_HEADER_SIZE
            && item_start >= COUNT_SIZE
            && item_end <= items.stride
            && generations.saturating_add(all_items) <= self.size;
        require(fits, "a pool's slots do not fit its type")
    }

    /// Checks items that lie side by side, after `header` bytes.
    fn check_items(&mut self, items: &Items, header: usize) -> Result<(), LayoutError> {
        let item = self.include_child(items.item)?;
        self.facts.max_items = item.max_items.max(1).saturating_mul(items.capacity);
        self.add_to_identity((items.capacity, items.start));

        let all_items = items.capacity.saturating_mul(items.stride);
        let fits = items.start >= header
            && items.stride == self.layout[items.item].size
            && items.start.saturating_add(all_items) <= self.size;
        require(fits, "a container's items do not fit its type")
    }

    /// Checks fields that come after `header` bytes. Returns whether they all start as zeros.
    fn check_fields(&mut self, fields: &mut [Field], header: usize) -> Result<bool, LayoutError> {
        require_unique(fields.iter().map(|it| &it.names))?;
        let mut starts_as_zero = true;
        let mut spans = Vec::new();
        for field in fields {
            let child = self.include_child(field.ty)?;
            self.facts.max_items = self.facts.max_items.saturating_add(child.max_items);
            self.add_to_identity((&field.names.name, &field.names.was, field.offset));

            let end = field.offset.saturating_add(self.layout[field.ty].size);
            require(end <= self.size, "a field does not fit its type")?;
            if end > field.offset {
                spans.push(field.offset..end);
            }
            let field_starts_as_zero = self.check_default(field)?;
            if !field_starts_as_zero {
                starts_as_zero = false;
            }
        }
        require_no_overlap(spans, header)?;
        Ok(starts_as_zero)
    }

    /// Stores a field's default, if it has one. Returns whether the field starts as zeros.
    fn check_default(&mut self, field: &mut Field) -> Result<bool, LayoutError> {
        let facts = self.layout.facts(field.ty);
        if field.default.is_none() {
            return Ok(facts.starts_as_zero);
        }
        if facts.has_heap {
            // The default may hold types that have not been read yet, so `graph.rs` stores it later.
            return Ok(false);
        }
        let image = store_default(self.layout, field, self.given_defaults)?;
        self.add_to_identity(&image);
        Ok(image.iter().all(|&byte| byte == 0))
    }

    /// Takes account of a type that is directly inside this one, and returns that type's facts.
    fn include_child(&mut self, ty: TypeId) -> Result<Facts, LayoutError> {
        let is_described = ty.index() < self.layout.facts.len();
        require(is_described, "a type is used before it is described")?;
        let child = *self.layout.facts(ty);
        self.add_to_identity(child.identity);
        self.facts.include(&child);
        Ok(child)
    }

    fn add_to_identity(&mut self, part: impl Hash) {
        part.hash(&mut self.identity);
    }
}

fn require_unique<'a>(all: impl Iterator<Item = &'a Names>) -> Result<(), LayoutError> {
    let mut seen = HashSet::new();
    for names in all {
        let is_new = seen.insert(&names.name);
        if !is_new {
            return Err(LayoutError::SameName(names.name.clone()));
        }
    }
    Ok(())
}

/// Checks that the fields' `spans` overlap neither each other nor the first `header` bytes.
fn require_no_overlap(mut spans: Vec<Range<usize>>, header: usize) -> Result<(), LayoutError> {
    spans.sort_unstable_by_key(|it| it.start);
    let mut free_from = header;
    for span in spans {
        require(
            span.start >= free_from,
            "a field overlaps another field or a tag",
        )?;
        free_from = span.end;
    }
    Ok(())
}
