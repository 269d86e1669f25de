//! What a library says about its state: names, kinds, offsets and starting values.

mod check;
mod fresh;
mod graph;
mod scalar;
mod types;

use std::ops::{Index, Range};

use serde::{Deserialize, Serialize};

pub use check::LayoutError;
pub use scalar::{Number, Scalar};
pub use types::{Enum, Field, Items, Kind, Names, Pool, Type, TypeId, Variant};

/// The bytes of a length or a generation.
pub(crate) const COUNT: usize = 4;

/// A checked description of a state. Its root is the last type.
#[derive(Debug)]
pub struct Layout {
    described: LayoutJson,
    /// The canonical image of every `default`.
    defaults: Vec<u8>,
    /// One for each type.
    facts: Vec<Facts>,
}

/// The JSON that a library writes and that files store.
#[derive(Debug, Serialize, Deserialize)]
struct LayoutJson {
    /// Each comes after all that it contains, except for what it keeps on the heap.
    types: Vec<Type>,
    /// The serde statics of format version 1. They become the root's last fields.
    #[serde(default, skip_serializing)]
    heap: Vec<Names>,
}

/// What is worked out about a type once, to spare every walk over its values.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Facts {
    /// No bytes are invalid.
    pub is_any_bytes: bool,
    /// A bit for each of its first 128 bytes that could make it invalid.
    pub checked_bytes: u128,
    /// Every byte means something.
    pub is_dense: bool,
    /// It starts as all zeros.
    pub starts_as_zero: bool,
    /// It has slots.
    pub has_heap: bool,
    /// It may have a serde value inside.
    pub has_serde: bool,
    /// It may have a map or a set inside.
    pub has_keys: bool,
    /// Equal for types between which migration has nothing to do.
    pub identity: u128,
    depth: usize,
    /// How many fields a full tree of the type has, with each container's item counted once.
    fields: usize,
    /// How many items the innermost containers of a value can have between them.
    values: usize,
}

impl Layout {
    /// The type of the whole state.
    pub fn root(&self) -> TypeId {
        TypeId(self.described.types.len() - 1)
    }

    /// The bytes of the whole state, apart from its heap.
    pub fn size(&self) -> usize {
        self[self.root()].size
    }

    /// Whether the state has a heap.
    pub fn has_heap(&self) -> bool {
        self.facts(self.root()).has_heap
    }

    /// What [`Layout::read`] takes.
    pub fn written(&self) -> (String, &[u8]) {
        let json = serde_json::to_string(&self.described).expect("a layout is plain JSON");
        (json, &self.defaults)
    }

    /// Whether a state can pass from one layout to the other as it is.
    pub fn matches(&self, other: &Self) -> bool {
        self.facts(self.root()).identity == other.facts(other.root()).identity
    }

    /// The bytes that a value of this type takes if it is at `offset`.
    pub fn span(&self, ty: TypeId, offset: usize) -> Range<usize> {
        offset..offset + self[ty].size
    }

    /// A type much as the author wrote it, for messages.
    pub fn type_name(&self, ty: TypeId) -> String {
        self.type_name_to(ty, 6)
    }

    fn type_name_to(&self, ty: TypeId, depth: usize) -> String {
        let of = |ty| match depth {
            0 => "…".to_owned(),
            _ => self.type_name_to(ty, depth - 1),
        };
        let Type {
            name,
            kind,
            on_heap,
            ..
        } = &self[ty];
        match (kind, self[ty].items()) {
            (Kind::Map(entries), _) if *on_heap => {
                let parts: Vec<_> = self[entries.item].children().map(of).collect();
                format!("{name}<{}>", parts.join(", "))
            }
            (_, Some(items)) if *on_heap || name == "Option" => {
                format!("{name}<{}>", of(items.item))
            }
            (Kind::Text { capacity }, _) if !on_heap => format!("Text<{capacity}>"),
            (Kind::Array(it), _) => format!("[{}; {}]", of(it.item), it.capacity),
            (Kind::List(it), _) => format!("List<{}, {}>", of(it.item), it.capacity),
            (Kind::Maybe(it), _) => format!("Maybe<{}>", of(it.item)),
            (Kind::Map(it), _) => format!("Map<_, _, {}>", it.capacity),
            (Kind::Pool(_), Some(it)) => format!("Pool<{}, {}>", of(it.item), it.capacity),
            _ => name.clone(),
        }
    }

    /// Each `was` of anything that has this name.
    pub(crate) fn former_names(&self, name: &str) -> impl Iterator<Item = &str> {
        let fields = self.described.types.iter().flat_map(Type::fields);
        fields
            .map(|it| &it.names)
            .filter(move |it| it.name == name)
            .flat_map(|it| it.was.iter().map(String::as_str))
    }

    pub(crate) fn facts(&self, ty: TypeId) -> &Facts {
        &self.facts[ty.0]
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
