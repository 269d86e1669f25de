//! What a library says about its state: names, kinds, offsets and starting values.

mod check;
mod scalar;

use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

pub use check::LayoutError;
pub use scalar::{Number, Scalar};

/// The bytes of a length or a generation.
pub(crate) const COUNT: usize = 4;

/// A checked description of a state. Its root, the last type, is a struct.
#[derive(Debug)]
pub struct Layout {
    described: LayoutJson,
    /// Every `default`, with its padding zeroed.
    defaults: Vec<u8>,
    /// One for each type.
    facts: Vec<Facts>,
}

/// The JSON that a library writes and that files store.
#[derive(Debug, Serialize, Deserialize)]
struct LayoutJson {
    /// Each comes after all that it contains, so there are no cycles.
    types: Vec<Type>,
    heap: Vec<Names>,
}

/// What is worked out about a type once, to spare every walk over its values.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Facts {
    /// No bytes are invalid.
    pub is_any_bytes: bool,
    /// Every byte means something.
    pub is_dense: bool,
    /// It starts as all zeros.
    pub starts_as_zero: bool,
    /// Equal for types between which migration has nothing to do.
    pub identity: u128,
    depth: usize,
    /// How many fields a full tree of the type has, with each container's item counted once.
    fields: usize,
    /// How many items the innermost containers of a value can have between them.
    values: usize,
}

/// A type's position in its layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeId(pub usize);

/// One type.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Type {
    /// For people only: migration ignores it.
    pub name: String,
    /// In bytes.
    pub size: usize,
    /// What is inside.
    pub kind: Kind,
}

impl Type {
    /// The fields of a struct, or of all of an enum's variants.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        let (own, variants): (&[Field], &[Variant]) = match &self.kind {
            Kind::Struct(fields) => (fields, &[]),
            Kind::Enum(kind) => (&[], &kind.variants),
            _ => (&[], &[]),
        };
        own.iter().chain(variants.iter().flat_map(|it| &it.fields))
    }

    /// A container's items.
    pub fn items(&self) -> Option<&Items> {
        match &self.kind {
            Kind::Array(items) | Kind::List(items) | Kind::Maybe(items) | Kind::Map(items) => {
                Some(items)
            }
            Kind::Pool(pool) => Some(&pool.slots),
            _ => None,
        }
    }
}

/// What a type is made of. Tags and lengths are little-endian, and at offset 0.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Kind {
    Scalar(Scalar),
    /// Also a tuple, whose fields are named `0`, `1` and so on.
    Struct(Vec<Field>),
    Enum(Enum),
    /// A `u32` length, then UTF-8.
    Text {
        capacity: usize,
    },
    Array(Items),
    /// Starts with a `u32` length.
    List(Items),
    /// Starts with a byte that is 1 if there is an item.
    Maybe(Items),
    /// A list of structs with a `key` and a `value`. The rest is an index, which the game rebuilds.
    Map(Items),
    Pool(Pool),
}

/// Where a container keeps its items.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub struct Items {
    /// Their type.
    pub item: TypeId,
    /// How many there is room for.
    pub capacity: usize,
    /// The offset of the first.
    pub start: usize,
    /// The distance from one to the next.
    pub stride: usize,
}

impl Items {
    /// The offset of an item.
    pub fn offset(&self, index: usize) -> usize {
        self.start + index * self.stride
    }
}

/// A pool starts with three `u32`s: its length, the last generation given out, and a slot before
/// which none is free. Zero is always right for the last.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pool {
    /// The items.
    pub slots: Items,
    /// The offset of the first slot's `u32` generation, which is 0 if the slot is free.
    pub generations: usize,
}

impl Pool {
    pub(crate) const LAST_GENERATION: usize = COUNT;
    pub(crate) const SEARCH_FROM: usize = 2 * COUNT;

    /// The offset of a slot's generation.
    pub fn generation(&self, slot: usize) -> usize {
        self.generations + slot * self.slots.stride
    }
}

/// An enum.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Enum {
    /// In bytes.
    pub tag_size: usize,
    /// There is at least one.
    pub variants: Vec<Variant>,
}

impl Enum {
    /// The variant that a value's tag names.
    pub fn variant(&self, value: &[u8]) -> Option<&Variant> {
        let tag = read_unsigned(value, self.tag_size);
        // Tags nearly always count up from zero.
        let guess = self.variants.get(tag as usize).filter(|it| it.tag == tag);
        guess.or_else(|| self.variants.iter().find(|it| it.tag == tag))
    }
}

/// One variant of an enum.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Variant {
    /// What it is called.
    #[serde(flatten)]
    pub names: Names,
    /// Its number in memory.
    pub tag: u64,
    /// Its data, at offsets from the start of the enum.
    pub fields: Vec<Field>,
}

/// One field of a struct or a variant.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Field {
    /// What it is called.
    #[serde(flatten)]
    pub names: Names,
    /// Its type.
    #[serde(rename = "type")]
    pub ty: TypeId,
    /// From the start of the struct or enum.
    pub offset: usize,
    /// Where its own starting value is among the layout's defaults.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<usize>,
    /// The ends of its slider.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
}

/// What a field, a variant or a serde static is called.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Names {
    /// Its name now.
    pub name: String,
    /// Its earlier names.
    pub was: Vec<String>,
    /// Its doc comment.
    #[serde(default)]
    pub doc: String,
}

impl Layout {
    /// The type of the whole plain state.
    pub fn root(&self) -> TypeId {
        TypeId(self.described.types.len() - 1)
    }

    /// The bytes of the whole plain state.
    pub fn size(&self) -> usize {
        self[self.root()].size
    }

    /// The serde statics.
    pub fn heap(&self) -> &[Names] {
        &self.described.heap
    }

    /// What [`Layout::read`] takes.
    pub fn written(&self) -> (String, &[u8]) {
        let json = serde_json::to_string(&self.described).expect("a layout is plain JSON");
        (json, &self.defaults)
    }

    /// Whether a state can pass from one layout to the other as it is.
    pub fn matches(&self, other: &Self) -> bool {
        let heap = self.heap().iter().map(|it| &it.name);
        self.facts(self.root()).identity == other.facts(other.root()).identity
            && heap.eq(other.heap().iter().map(|it| &it.name))
    }

    /// The bytes that a value of this type takes if it is at `offset`.
    pub fn span(&self, ty: TypeId, offset: usize) -> Range<usize> {
        offset..offset + self[ty].size
    }

    /// A type much as the author wrote it, for messages.
    pub fn type_name(&self, ty: TypeId) -> String {
        let of = |items: &Items| self.type_name(items.item);
        match &self[ty].kind {
            Kind::Text { capacity } => format!("Text<{capacity}>"),
            Kind::Array(items) => format!("[{}; {}]", of(items), items.capacity),
            Kind::List(items) => format!("List<{}, {}>", of(items), items.capacity),
            Kind::Maybe(items) => format!("Maybe<{}>", of(items)),
            Kind::Map(items) => format!("Map<_, _, {}>", items.capacity),
            Kind::Pool(Pool { slots, .. }) => format!("Pool<{}, {}>", of(slots), slots.capacity),
            _ => self[ty].name.clone(),
        }
    }

    /// A type's starting value.
    pub fn fresh(&self, ty: TypeId) -> Vec<u8> {
        let mut bytes = vec![0; self[ty].size];
        self.write_fresh(ty, &mut bytes);
        bytes
    }

    /// A field's starting value.
    pub fn fresh_field(&self, field: &Field) -> Vec<u8> {
        match self.default(field) {
            Some(bytes) => bytes.to_vec(),
            None => self.fresh(field.ty),
        }
    }

    /// An enum set to one variant, with that variant's starting values.
    pub fn fresh_variant(&self, ty: TypeId, variant: &Variant) -> Vec<u8> {
        let mut bytes = vec![0; self[ty].size];
        if let Kind::Enum(kind) = &self[ty].kind {
            self.write_variant(kind, variant, &mut bytes);
        }
        bytes
    }

    /// Each `was` of anything that has this name.
    pub(crate) fn former_names(&self, name: &str) -> impl Iterator<Item = &str> {
        let fields = self.described.types.iter().flat_map(Type::fields);
        let all = fields.map(|it| &it.names).chain(self.heap());
        all.filter(move |it| it.name == name)
            .flat_map(|it| it.was.iter().map(String::as_str))
    }

    pub(crate) fn facts(&self, ty: TypeId) -> Facts {
        self.facts[ty.0]
    }

    fn default(&self, field: &Field) -> Option<&[u8]> {
        let at = field.default?;
        Some(&self.defaults[self.span(field.ty, at)])
    }

    fn write_fresh(&self, ty: TypeId, zeroed: &mut [u8]) {
        if self.facts(ty).starts_as_zero {
            return;
        }
        match &self[ty].kind {
            Kind::Struct(fields) => self.write_fields(fields, zeroed),
            Kind::Enum(kind) => self.write_variant(kind, &kind.variants[0], zeroed),
            Kind::Array(items) => {
                let item = self.fresh(items.item);
                for place in zeroed.chunks_exact_mut(items.stride) {
                    place.copy_from_slice(&item);
                }
            }
            _ => {}
        }
    }

    fn write_variant(&self, kind: &Enum, variant: &Variant, zeroed: &mut [u8]) {
        zeroed[..kind.tag_size].copy_from_slice(&variant.tag.to_le_bytes()[..kind.tag_size]);
        self.write_fields(&variant.fields, zeroed);
    }

    fn write_fields(&self, fields: &[Field], zeroed: &mut [u8]) {
        for field in fields {
            let place = &mut zeroed[self.span(field.ty, field.offset)];
            match self.default(field) {
                Some(default) => place.copy_from_slice(default),
                None => self.write_fresh(field.ty, place),
            }
        }
    }
}

impl Index<TypeId> for Layout {
    type Output = Type;

    fn index(&self, ty: TypeId) -> &Type {
        &self.described.types[ty.0]
    }
}

/// Reads a tag or a length from the start of `bytes`.
pub(crate) fn read_unsigned(bytes: &[u8], size: usize) -> u64 {
    let bytes = bytes[..size].iter().rev();
    bytes.fold(0, |number, &byte| number << 8 | u64::from(byte))
}

/// Reads a length or a generation.
pub(crate) fn read_count(bytes: &[u8], at: usize) -> usize {
    let count = bytes[at..].first_chunk().expect("the layout was checked");
    u32::from_le_bytes(*count) as usize
}

/// Writes a length or a generation.
pub(crate) fn write_count(bytes: &mut [u8], at: usize, count: usize) {
    bytes[at..at + COUNT].copy_from_slice(&(count as u32).to_le_bytes());
}
