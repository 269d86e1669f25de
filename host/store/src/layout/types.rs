//! A *layout* lists every type in the state. [`Type`] describes one of them, in the form that a library
//! writes and that files store.

use serde::{Deserialize, Serialize};

use super::{Scalar, read_unsigned};

/// The size of the flag before the item of a [`Kind::Maybe`]. The flag is 1 if there is an item.
pub(crate) const MAYBE_HEADER: usize = 1;

/// A type's position in its layout.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TypeId(pub usize);

impl TypeId {
    #[inline(always)]
    pub(crate) fn index(self) -> usize {
        self.0
    }
}

/// One type.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Type {
    /// The name is mainly for people to read, so renaming a struct or an enum does not affect migration.
    /// A container's name does matter: it tells a `HashMap` from a `BTreeMap`, for example.
    pub name: String,
    /// The size in bytes.
    pub size: usize,
    /// If true, the type's own bytes are only a *slot*, which points to a *block* in the image's heap.
    /// `kind` then describes that block.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub on_heap: bool,
    /// Whether it is one of the kit's own types, such as `Key` or `Menu`. Migration ignores this.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub is_from_kit: bool,
    /// What is inside.
    pub kind: Kind,
}

impl Type {
    /// The fields of a struct, or of all of an enum's variants.
    pub fn fields(&self) -> impl Iterator<Item = &Field> {
        let struct_fields: &[Field] = match &self.kind {
            Kind::Struct(fields) => fields,
            _ => &[],
        };
        let variants: &[Variant] = match &self.kind {
            Kind::Enum(kind) => &kind.variants,
            _ => &[],
        };
        let variant_fields = variants.iter().flat_map(|it| &it.fields);
        struct_fields.iter().chain(variant_fields)
    }

    /// Where a container keeps its items. `None` for any other type.
    pub fn items(&self) -> Option<&Items> {
        match &self.kind {
            Kind::Array(items) | Kind::List(items) | Kind::Maybe(items) => Some(items),
            Kind::Map(items) | Kind::Set(items) | Kind::Box(items) => Some(items),
            Kind::Pool(pool) => Some(&pool.items),
            _ => None,
        }
    }

    /// Whether items can be added and removed.
    pub fn can_grow(&self) -> bool {
        matches!(
            self.kind,
            Kind::List(_) | Kind::Map(_) | Kind::Set(_) | Kind::Pool(_)
        )
    }

    /// The types directly inside it.
    pub fn children(&self) -> impl Iterator<Item = TypeId> {
        let field_types = self.fields().map(|it| it.ty);
        let item_type = self.items().map(|it| it.item);
        field_types.chain(item_type)
    }

    /// Whether it can be a map's entry, which is a struct of a key and a value.
    pub(super) fn is_map_entry(&self) -> bool {
        matches!(&self.kind, Kind::Struct(fields) if fields.len() == 2)
    }
}

/// What a type is made of. An enum's tag or a container's length is at offset 0, and is little-endian.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[allow(missing_docs)]
pub enum Kind {
    Scalar(Scalar),
    /// A struct, or a tuple, whose fields are named `0`, `1` and so on.
    Struct(Vec<Field>),
    Enum(Enum),
    /// A `u32` length, then UTF-8.
    Text {
        capacity: usize,
    },
    Array(Items),
    /// Starts with a `u32` length.
    List(Items),
    /// An optional item, as in an `Option`. Starts with a byte that is 1 if there is an item.
    Maybe(Items),
    /// A list of structs with a `key` and a `value`. In a file from an earlier release, a lookup
    /// table may follow the list. That table is ignored.
    Map(Items),
    Pool(Pool),
    /// A list with no item twice. It is always on the heap.
    Set(Items),
    /// One item. It is always on the heap.
    Box(Items),
    /// A `u32` length, then MessagePack. It is always on the heap.
    Serde {},
}

/// Where a container keeps its items.
#[derive(Clone, Copy, Debug, Hash, Serialize, Deserialize)]
pub struct Items {
    /// The items' type.
    pub item: TypeId,
    /// How many items fit. A container on the heap can grow, so this is the most that fit within the
    /// limit on a state's size.
    pub capacity: usize,
    /// The offset of the first item.
    pub start: usize,
    /// The distance from one item to the next.
    pub stride: usize,
}

impl Items {
    /// The offset of an item.
    pub fn offset(&self, index: usize) -> usize {
        self.start + index * self.stride
    }
}

/// Where a pool keeps its items. An item stays at its index, so a pool may have gaps.
///
/// Each item has a *generation*, a number that tells it apart from the earlier items at its index.
///
/// A pool begins with three `u32`s: its length, the last generation that it gave out, and the index at
/// which its search for a gap starts. There must be no gap before that index, so 0 is always valid.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Pool {
    /// The items. Each is stored after its generation.
    #[serde(rename = "slots")]
    pub items: Items,
    /// The offset of the first generation. Each is a `u32`, which is 0 where there is no item.
    pub generations: usize,
}

impl Pool {
    /// The offset of the generation at an index.
    pub fn generation_offset(&self, index: usize) -> usize {
        self.generations + index * self.items.stride
    }
}

/// An enum.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Enum {
    /// The tag's size in bytes.
    pub tag_size: usize,
    /// There is at least one variant.
    pub variants: Vec<Variant>,
}

impl Enum {
    /// The variant that a value's tag names.
    pub fn variant(&self, value: &[u8]) -> Option<&Variant> {
        let tag = read_unsigned(value, self.tag_size);
        // The tag is tried as an index first, since tags nearly always count up from zero.
        if let Some(guess) = self.variants.get(tag as usize)
            && guess.tag == tag
        {
            return Some(guess);
        }
        self.variants.iter().find(|it| it.tag == tag)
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
    /// Its offset from the start of the struct or enum.
    pub offset: usize,
    /// A field may have a *default*, which replaces its type's starting value. The layout keeps the bytes
    /// of all the defaults together, and this is the offset of this field's default among them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub default: Option<usize>,
    /// How many bytes of heap follow the default's own bytes.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub default_heap: usize,
    /// The least and the greatest value of its slider in the overlay.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub range: Option<[f64; 2]>,
}

impl Field {
    /// Whether it is the first field of a tuple, or of a struct or variant with unnamed fields.
    pub(crate) fn is_tuple_field_0(&self) -> bool {
        self.names.name == "0"
    }
}

/// What a field or a variant is called.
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

fn is_zero(number: &usize) -> bool {
    *number == 0
}
