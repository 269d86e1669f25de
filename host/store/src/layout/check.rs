//! Reads a layout without trusting it. Once it has passed, no walk over a value can go out of
//! bounds, recurse too deeply, or take much longer than the value is large.

use std::collections::HashSet;
use std::hash::Hash;

use xxhash_rust::xxh3::Xxh3;

use super::{COUNT, Facts, Field, Items, Kind, Layout, LayoutJson, Names, Pool, Type, TypeId};
use crate::heap::SLOT;
use crate::value::pieces::Source;
use crate::value::valid;
use crate::{MAX_DEPTH, MAX_SIZE};

/// Migration lists changes by path, so the number of paths needs a bound.
const MAX_FIELDS: usize = 1_000_000;

/// Items of no size take no room, so the size alone does not bound a walk over a value.
const MAX_VALUES: usize = 4 * MAX_SIZE;

/// Why a layout was refused.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum LayoutError {
    #[error("`{name}` takes {} MiB, and the limit for the state is {} MiB", size.div_ceil(1 << 20), MAX_SIZE >> 20)]
    TooLarge { name: String, size: usize },
    #[error("the state is nested more than {MAX_DEPTH} deep, which is the limit")]
    TooDeep,
    #[error(
        "the state has more than {MAX_FIELDS} fields or {MAX_VALUES} items, which is the limit"
    )]
    TooManyFields,
    #[error("`{0}` is the name of two parts of the state; rename one")]
    SameName(String),
    #[error(
        "`{0}` has no starting value, since it would contain itself for ever; put a variant that does not first"
    )]
    Endless(String),
    #[error("the layout is damaged: {0}")]
    Damaged(String),
}

impl Layout {
    /// Reads what a library described, or what [`Layout::written`] gave.
    pub fn read(json: &str, defaults: &[u8]) -> Result<Self, LayoutError> {
        let LayoutJson { mut types, heap } =
            serde_json::from_str(json).map_err(|error| LayoutError::Damaged(error.to_string()))?;
        require(!types.is_empty(), "it has no types")?;
        add_serde_statics(&mut types, heap)?;
        let mut layout = Self {
            described: LayoutJson {
                types: Vec::new(),
                heap: Vec::new(),
            },
            defaults: Vec::new(),
            facts: Vec::new(),
        };
        for mut ty in types {
            let facts = LayoutChecker::run(&mut layout, defaults, &mut ty)?;
            layout.described.types.push(ty);
            layout.facts.push(facts);
        }
        super::graph::check(&mut layout, defaults)?;
        Ok(layout)
    }
}

/// Gives the root a slot at its end for each serde static of format version 1.
fn add_serde_statics(types: &mut Vec<Type>, statics: Vec<Names>) -> Result<(), LayoutError> {
    let Some(mut root) = types.pop_if(|_| !statics.is_empty()) else {
        return Ok(());
    };
    let Kind::Struct(fields) = &mut root.kind else {
        return require(false, "its root is not a struct");
    };
    for names in statics {
        fields.push(Field {
            names,
            ty: TypeId(types.len()),
            offset: root.size,
            default: None,
            default_heap: 0,
            range: None,
        });
        root.size = root.size.saturating_add(SLOT);
    }
    let serde = Type {
        name: "serde".to_owned(),
        size: SLOT,
        on_heap: true,
        kind: Kind::Serde {},
    };
    types.extend([serde, root]);
    Ok(())
}

/// Checks one type against those before it, and works out its facts.
struct LayoutChecker<'a> {
    layout: &'a mut Layout,
    defaults: &'a [u8],
    size: usize,
    facts: Facts,
    identity: Xxh3,
}

impl LayoutChecker<'_> {
    fn run(layout: &mut Layout, defaults: &[u8], ty: &mut Type) -> Result<Facts, LayoutError> {
        if ty.size > MAX_SIZE {
            let (name, size) = (ty.name.clone(), ty.size);
            return Err(LayoutError::TooLarge { name, size });
        }
        let mut checker = LayoutChecker {
            layout,
            defaults,
            size: ty.size,
            facts: Facts {
                is_any_bytes: matches!(ty.kind, Kind::Struct(_) | Kind::Array(_)),
                is_dense: matches!(ty.kind, Kind::Scalar(_) | Kind::Struct(_) | Kind::Array(_)),
                starts_as_zero: true,
                has_heap: ty.on_heap,
                has_serde: matches!(ty.kind, Kind::Serde {}),
                has_keys: matches!(ty.kind, Kind::Map(_) | Kind::Set(_)),
                ..Facts::default()
            },
            identity: Xxh3::new(),
        };
        checker.note((ty.size, std::mem::discriminant(&ty.kind)));
        match ty.on_heap {
            true => checker.slot(ty)?,
            false => checker.kind(&mut ty.kind)?,
        }
        let mut facts = checker.facts;
        facts.identity = checker.identity.digest128();
        facts.checked_bytes = match &ty.kind {
            Kind::Struct(fields) => fields.iter().fold(0, |bits, field| {
                bits | layout
                    .facts(field.ty)
                    .checked_bytes
                    .unbounded_shl(field.offset as u32)
            }),
            _ if facts.is_any_bytes => 0,
            _ => !u128::MAX.unbounded_shl(ty.size as u32),
        };
        if ty.size == 0 {
            facts.has_heap = false;
            (facts.is_any_bytes, facts.is_dense, facts.starts_as_zero) = (true, true, true);
        }
        match facts {
            _ if facts.depth > MAX_DEPTH => Err(LayoutError::TooDeep),
            _ if facts.fields > MAX_FIELDS || facts.values > MAX_VALUES => {
                Err(LayoutError::TooManyFields)
            }
            _ => Ok(facts),
        }
    }

    /// Its items may not have been read yet, so they are left to `graph`.
    fn slot(&mut self, ty: &mut Type) -> Result<(), LayoutError> {
        // A `HashMap` and a `BTreeMap` keep their entries in different orders.
        self.note((SLOT, self.facts.has_keys.then_some(&ty.name)));
        self.facts.values = 1;
        match &mut ty.kind {
            Kind::Serde {} => {}
            Kind::Text { capacity } => *capacity = MAX_SIZE,
            Kind::Box(items) => (items.capacity, self.facts.starts_as_zero) = (1, false),
            Kind::List(items)
            | Kind::Map(items)
            | Kind::Set(items)
            | Kind::Pool(Pool { slots: items, .. }) => {
                items.capacity = MAX_SIZE / items.stride.max(1)
            }
            _ => require(false, "a type cannot be on the heap")?,
        }
        require(ty.size == SLOT, "a slot has the wrong size")
    }

    fn kind(&mut self, kind: &mut Kind) -> Result<(), LayoutError> {
        match kind {
            Kind::Scalar(scalar) => {
                self.note(*scalar);
                self.facts.is_any_bytes = scalar.is_number();
                require(scalar.size() == self.size, "a number has the wrong size")
            }
            Kind::Struct(fields) => {
                self.facts.starts_as_zero = self.fields(fields, 0)?;
                let used: usize = fields.iter().map(|it| self.layout[it.ty].size).sum();
                self.facts.is_dense &= used == self.size;
                Ok(())
            }
            Kind::Enum(kind) => {
                let tag_size = kind.tag_size;
                let fits = [1, 2, 4, 8].contains(&tag_size) && tag_size <= self.size;
                require(fits && !kind.variants.is_empty(), "an enum has no tag")?;
                unique(kind.variants.iter().map(|it| &it.names))?;
                let mut tags = HashSet::new();
                for (index, variant) in kind.variants.iter_mut().enumerate() {
                    let fits = u128::from(variant.tag) >> (8 * tag_size) == 0;
                    require(fits && tags.insert(variant.tag), "a variant's tag is wrong")?;
                    self.note((
                        tag_size,
                        variant.tag,
                        &variant.names.name,
                        &variant.names.was,
                    ));
                    let is_zero = self.fields(&mut variant.fields, tag_size)?;
                    if index == 0 {
                        self.facts.starts_as_zero = is_zero && variant.tag == 0;
                    }
                }
                Ok(())
            }
            Kind::Text { capacity } => {
                self.note(*capacity);
                let fits = capacity.saturating_add(COUNT) <= self.size;
                require(fits, "a text does not fit its type")
            }
            Kind::Array(items) => {
                self.facts.starts_as_zero = self.packed_items(items, 0)?.starts_as_zero;
                let is_exact = items.start == 0 && items.offset(items.capacity) == self.size;
                require(is_exact, "an array has the wrong size")
            }
            Kind::List(items) => self.packed_items(items, COUNT).map(drop),
            Kind::Maybe(items) => {
                self.packed_items(items, 1)?;
                require(items.capacity == 1, "a `Maybe` has room for several")
            }
            Kind::Map(items) => {
                self.packed_items(items, COUNT)?;
                let is_entry = is_entry(&self.layout[items.item]);
                require(is_entry, "a map's entry is not a key and a value")
            }
            Kind::Pool(pool) => self.pool(pool),
            Kind::Set(_) | Kind::Box(_) | Kind::Serde {} => {
                require(false, "a type must be on the heap")
            }
        }
    }

    fn pool(&mut self, &Pool { slots, generations }: &Pool) -> Result<(), LayoutError> {
        self.facts.values = self
            .child(slots.item)?
            .values
            .saturating_mul(slots.capacity);
        self.note((slots.capacity, slots.start, slots.stride, generations));
        let item_offset = slots.start.saturating_sub(generations);
        let end = slots.capacity.saturating_mul(slots.stride);
        let fits = generations >= 3 * COUNT
            && item_offset >= COUNT
            && item_offset.saturating_add(self.layout[slots.item].size) <= slots.stride
            && end.saturating_add(generations) <= self.size;
        require(fits, "a pool's slots do not fit its type")
    }

    fn packed_items(&mut self, items: &Items, header: usize) -> Result<Facts, LayoutError> {
        let facts = self.child(items.item)?;
        self.note((items.capacity, items.start));
        let end = items.capacity.saturating_mul(items.stride);
        let fits = items.start >= header
            && items.stride == self.layout[items.item].size
            && end.saturating_add(items.start) <= self.size;
        require(fits, "a container's items do not fit its type")?;
        self.facts.values = facts.values.max(1).saturating_mul(items.capacity);
        Ok(facts)
    }

    /// Returns whether they all start as zeros.
    fn fields(&mut self, fields: &mut [Field], start: usize) -> Result<bool, LayoutError> {
        unique(fields.iter().map(|it| &it.names))?;
        let mut starts_as_zero = true;
        let mut spans = Vec::new();
        for field in fields {
            let facts = self.child(field.ty)?;
            self.facts.values = self.facts.values.saturating_add(facts.values);
            self.note((&field.names.name, &field.names.was, field.offset));
            let end = field.offset.saturating_add(self.layout[field.ty].size);
            require(end <= self.size, "a field does not fit its type")?;
            spans.extend((field.offset < end).then_some((field.offset, end)));
            starts_as_zero &= match field.default {
                // `graph` sees to these, since they may hold types that have not been read yet.
                Some(_) if facts.has_heap => false,
                Some(_) => {
                    let image = canonical_default(self.layout, field, self.defaults)?;
                    self.note(&image);
                    image.iter().all(|&byte| byte == 0)
                }
                None => facts.starts_as_zero,
            };
        }
        spans.sort_unstable();
        let mut free_from = start;
        for (start, end) in spans {
            require(start >= free_from, "two fields overlap")?;
            free_from = end;
        }
        Ok(starts_as_zero)
    }

    fn child(&mut self, ty: TypeId) -> Result<Facts, LayoutError> {
        require(
            ty.0 < self.layout.facts.len(),
            "a type is used before it is described",
        )?;
        let child = *self.layout.facts(ty);
        self.note(child.identity);
        self.facts.is_any_bytes &= child.is_any_bytes;
        self.facts.is_dense &= child.is_dense;
        self.facts.has_heap |= child.has_heap;
        self.facts.has_keys |= child.has_keys;
        self.facts.depth = self.facts.depth.max(child.depth + 1);
        self.facts.fields = self.facts.fields.saturating_add(child.fields + 1);
        Ok(child)
    }

    fn note(&mut self, part_of_identity: impl Hash) {
        part_of_identity.hash(&mut self.identity);
    }
}

/// Moves a field's default into the layout, without its padding, and returns it.
pub(super) fn canonical_default(
    layout: &mut Layout,
    field: &mut Field,
    defaults: &[u8],
) -> Result<Vec<u8>, LayoutError> {
    let (at, size) = (field.default.unwrap_or(0), layout[field.ty].size);
    let len = size.saturating_add(field.default_heap);
    let given = defaults.get(at..at.saturating_add(len));
    // A forged layout could name the same bytes over and over. A real one may do so twice: the root
    // comes last, so it is repeated if the items of its containers are described after it.
    let given = given.filter(|_| layout.defaults.len() + len <= 2 * defaults.len());
    let Some(given) = given.filter(|it| valid::check_all(layout, field.ty, it).is_ok()) else {
        let name = &field.names.name;
        return Err(LayoutError::Damaged(format!(
            "the default of `{name}` is not valid"
        )));
    };
    let (source, root) = Source::of_image(layout, field.ty, given);
    let image = source.canonical(field.ty, root);
    (field.default, field.default_heap) = (Some(layout.defaults.len()), image.len() - size);
    layout.defaults.extend_from_slice(&image);
    Ok(image)
}

pub(super) fn is_entry(ty: &Type) -> bool {
    matches!(&ty.kind, Kind::Struct(fields) if fields.len() == 2)
}

fn unique<'a>(mut names: impl Iterator<Item = &'a Names>) -> Result<(), LayoutError> {
    let mut seen = HashSet::new();
    match names.find(|it| !seen.insert(&it.name)) {
        Some(twin) => Err(LayoutError::SameName(twin.name.clone())),
        None => Ok(()),
    }
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<(), LayoutError> {
    match holds {
        true => Ok(()),
        false => Err(LayoutError::Damaged(otherwise.to_owned())),
    }
}
