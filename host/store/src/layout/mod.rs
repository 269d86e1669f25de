//! What a library says about its state: names, kinds, offsets and starting values.

mod check;
mod content;
mod defaults;
mod error;
mod facts;
mod fresh;
mod fresh_limits;
mod graph;
mod read;
mod scalar;
mod types;

use std::ops::{Index, Range};

use image_format::COUNT_SIZE;
use serde::{Deserialize, Serialize};

pub use error::LayoutError;
pub(crate) use facts::Facts;
pub use scalar::{Number, Scalar};
pub(crate) use types::MAYBE_HEADER;
pub use types::{Enum, Field, Items, Kind, Names, Pool, Type, TypeId, Variant};

/// How many levels of inner types a type's name shows in a message. Deeper types are shown as `…`.
const NAME_DEPTH: usize = 6;

/// A checked description of a state, as a list of types. The last of them is the *root*: the type of
/// the whole state.
#[derive(Debug)]
pub struct Layout {
    described: LayoutJson,
    /// The image of each field's default, with its padding zeroed. [`Field::default`] is an offset
    /// into this.
    defaults: Vec<u8>,
    /// What has been worked out about each type, such as whether it has a heap. A [`TypeId`] is an
    /// index into this.
    facts: Vec<Facts>,
}

/// The JSON that a library writes and that files store.
#[derive(Debug, Default, Serialize, Deserialize)]
struct LayoutJson {
    /// Each type comes after the types that it contains, except those that it keeps on the heap.
    types: Vec<Type>,
    /// Only files of format version 1 have this list. It names the statics that hold a serde value,
    /// which that version stored outside the root. [`Layout::read`] makes them the root's last fields.
    #[serde(rename = "heap", default, skip_serializing)]
    serde_statics: Vec<Names>,
}

impl Layout {
    /// The type of the whole state.
    pub fn root(&self) -> TypeId {
        TypeId(self.described.types.len() - 1)
    }

    /// Every type in the state.
    pub fn type_ids(&self) -> impl Iterator<Item = TypeId> + use<> {
        (0..self.described.types.len()).map(TypeId)
    }

    /// The size of the whole state in bytes, apart from its heap.
    pub fn size(&self) -> usize {
        self[self.root()].size
    }

    /// Whether the state has a heap.
    pub fn has_heap(&self) -> bool {
        self.facts(self.root()).has_heap
    }

    /// Whether a type is a serde value, or has one anywhere inside it.
    pub fn has_serde(&self, ty: TypeId) -> bool {
        self.facts(ty).has_serde
    }

    /// The layout in the form that [`Layout::read`] takes.
    pub fn to_json_and_defaults(&self) -> (String, &[u8]) {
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

    /// A type's name for messages, much as the author wrote it, such as `Vec<Bat>`.
    pub fn type_name(&self, ty: TypeId) -> String {
        self.name_to_depth(ty, NAME_DEPTH)
    }

    /// A type's name, with the names of the types inside it as far as `depth` levels down.
    fn name_to_depth(&self, ty: TypeId, depth: usize) -> String {
        let inner_name = |inner: TypeId| {
            if depth == 0 {
                "…".to_owned()
            } else {
                self.name_to_depth(inner, depth - 1)
            }
        };
        let described = &self[ty];
        let name = &described.name;
        let Some(items) = described.items() else {
            return match described.kind {
                Kind::Text { capacity } if !described.on_heap => format!("Text<{capacity}>"),
                _ => name.clone(),
            };
        };
        let item_name = || inner_name(items.item);
        let capacity = items.capacity;
        match described.kind {
            Kind::Map(_) if described.on_heap => {
                let key_and_value: Vec<_> = self[items.item].children().map(inner_name).collect();
                format!("{name}<{}>", key_and_value.join(", "))
            }
            _ if described.on_heap || name == "Option" => format!("{name}<{}>", item_name()),
            // The rest have a fixed capacity, and keep their items in their own bytes.
            Kind::Array(_) => format!("[{}; {capacity}]", item_name()),
            Kind::List(_) => format!("List<{}, {capacity}>", item_name()),
            Kind::Maybe(_) => format!("Maybe<{}>", item_name()),
            Kind::Map(_) => format!("Map<_, _, {capacity}>"),
            Kind::Pool(_) => format!("Pool<{}, {capacity}>", item_name()),
            // Not reached: the other containers, a set and a box, are always on the heap.
            _ => name.clone(),
        }
    }

    /// The earlier names of all the fields that are called `name`, in every type of the layout.
    pub(crate) fn former_names(&self, name: &str) -> impl Iterator<Item = &str> {
        let fields = self.described.types.iter().flat_map(Type::fields);
        fields
            .filter(move |field| field.names.name == name)
            .flat_map(|field| &field.names.was)
            .map(String::as_str)
    }

    /// Every rename of a field, as its earlier name and its name now.
    pub(crate) fn renames(&self) -> Vec<[&str; 2]> {
        let mut renames = Vec::new();
        for Field { names, .. } in self.described.types.iter().flat_map(Type::fields) {
            renames.extend(names.was.iter().map(|was| [was.as_str(), &names.name]));
        }
        renames
    }

    pub(crate) fn facts(&self, ty: TypeId) -> &Facts {
        &self.facts[ty.index()]
    }
}

impl Index<TypeId> for Layout {
    type Output = Type;

    fn index(&self, ty: TypeId) -> &Type {
        &self.described.types[ty.index()]
    }
}

/// Reads a little-endian number of `size` bytes, such as a tag or a length, from the start of `bytes`.
pub(crate) fn read_unsigned(bytes: &[u8], size: usize) -> u64 {
    let highest_first = bytes[..size].iter().rev();
    highest_first.fold(0, |number, &byte| (number << 8) | u64::from(byte))
}

/// Writes a *count*: the `u32` that holds a length, an offset, a size, or a pool item's generation.
pub(crate) fn write_count(bytes: &mut [u8], at: usize, count: usize) {
    bytes[at..at + COUNT_SIZE].copy_from_slice(&(count as u32).to_le_bytes());
}
