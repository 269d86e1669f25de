//! The tables that `#[derive(Live)]` fills in.

use std::any::TypeId;
use std::mem::ManuallyDrop;

use super::image::{COUNT, POOL_HEADER, SLOT};
use super::{Defaults, LiveValue, Parts};
use crate::statics::Codec;

/// The layout of one type.
pub struct Shape {
    /// The type's name, without its module or parameters.
    pub name: &'static str,
    /// In bytes.
    pub size: usize,
    /// In bytes.
    pub align: usize,
    /// What is inside.
    pub kind: Kind,
    /// The bytes in memory serve as the image. Otherwise the image has each part's, with no gaps.
    pub(crate) is_flat: bool,
    /// The bytes of the image, apart from the blocks that its slots lead to.
    pub(crate) image_size: usize,
    pub(crate) id: TypeId,
    pub(crate) drop: Option<unsafe fn(*mut u8)>,
}

impl Shape {
    /// The shape of a `T` that is made as `kind` says.
    pub const fn of<T: 'static>(name: &'static str, kind: Kind) -> Self {
        let is_flat = kind.is_flat();
        Self {
            name,
            size: size_of::<T>(),
            align: align_of::<T>(),
            image_size: match is_flat {
                true => size_of::<T>(),
                false => kind.packed_size(),
            },
            is_flat,
            kind,
            id: TypeId::of::<T>(),
            drop: match std::mem::needs_drop::<T>() {
                // SAFETY: whoever calls this passes a `T` that is not used again.
                true => Some(|value| unsafe { value.cast::<T>().drop_in_place() }),
                false => None,
            },
        }
    }

    /// Refuses a `#[repr(packed)]` struct that would have to be read field by field.
    pub const fn packed(self) -> Self {
        assert!(
            self.is_flat,
            "a packed struct can only hold plain data: remove `packed` from its `repr`"
        );
        self
    }
}

/// What a type is made of. `start` is the offset of the first item, and tags and lengths are at 0.
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Kind {
    /// A number, `bool` or `char`; the shape's name says which.
    Scalar,
    /// A struct or a tuple, whose fields are named `0`, `1` and so on.
    Struct { fields: &'static [Field] },
    /// A tag, then the fields of the variant that it names. The first variant is the starting one.
    Enum {
        tag_size: usize,
        variants: &'static [Variant],
    },
    /// `[T; N]`.
    Array { item: &'static Shape, len: usize },
    /// A `u32` length, then items.
    List {
        item: &'static Shape,
        capacity: usize,
        start: usize,
    },
    /// A `u32` length, then UTF-8.
    Text { capacity: usize },
    /// A byte that is 1 if there is an item, then the item.
    Maybe { item: &'static Shape, start: usize },
    /// A list of `key` and `value` pairs, then an index that only `reindex` understands.
    Map {
        entry: &'static Shape,
        capacity: usize,
        start: usize,
        reindex: unsafe fn(*mut u8),
    },
    /// Three `u32`s (see `Pool`), then slots `stride` apart: a `u32` generation, which is 0 in a
    /// free slot, and `item_offset` further on the item.
    Pool {
        item: &'static Shape,
        capacity: usize,
        start: usize,
        stride: usize,
        item_offset: usize,
    },
    /// A type whose layout only the compiler knows, such as an enum with no `repr`. `visit` passes
    /// on the position of a value's variant, and the address of each of its fields.
    Opaque {
        form: Form,
        variants: &'static [Variant],
        visit: unsafe fn(*const u8, Visitor),
        build: Build,
    },
    /// A container that keeps its items on the heap.
    Heap(Heap),
    /// A value that only serde can look into. `fresh` writes its starting value.
    Serde {
        codec: Codec,
        fresh: unsafe fn(*mut u8),
    },
}

type Visitor<'a> = &'a mut dyn FnMut(usize, &[*const u8]);

/// Writes a value to an address, given its variant's position or its number of items.
pub type Build = unsafe fn(*mut u8, usize, &mut Parts);

/// The address of the first of some neighbouring items, and how many there are.
pub type Slice = (*const u8, usize);

/// The address of a key, and that of its value.
pub(super) type Pair = [*const u8; 2];

/// What the host takes an opaque type for.
#[derive(Clone, Copy)]
#[non_exhaustive]
pub enum Form {
    /// An enum.
    Enum,
    /// The second variant has the item.
    Option,
    /// The only variant has the fields.
    Struct,
}

/// The containers that keep their items on the heap.
#[allow(missing_docs)]
#[non_exhaustive]
pub enum Heap {
    String,
    Box {
        item: fn() -> &'static Shape,
    },
    /// A `VecDeque` needs both slices.
    List {
        item: fn() -> &'static Shape,
        slices: unsafe fn(*const u8) -> [Slice; 2],
        build: Build,
    },
    /// A map, or with no `value` a set.
    Table {
        key: fn() -> &'static Shape,
        value: Option<fn() -> &'static Shape>,
        is_sorted: bool,
        pairs: unsafe fn(*const u8, &mut Vec<Pair>),
        build: Build,
    },
    /// Starts like a [`Kind::Pool`], but has its slots elsewhere. `allocate` writes an empty pool
    /// with so many free slots, and returns the address of the first.
    Pool {
        item: fn() -> &'static Shape,
        stride: usize,
        item_offset: usize,
        slots: unsafe fn(*const u8) -> Slice,
        allocate: unsafe fn(*mut u8, usize) -> *mut u8,
    },
}

/// What arrays, lists, maps and `Maybe` have in common.
#[derive(Clone, Copy)]
pub(super) struct Sequence {
    pub item: &'static Shape,
    pub capacity: usize,
    pub start: usize,
    /// The bytes of its length. An array has none.
    pub header: usize,
}

impl Sequence {
    /// # Safety
    ///
    /// `header` must point to the start of such a value, or of its image.
    pub unsafe fn len(self, header: *const u8) -> usize {
        match self.header {
            0 => self.capacity,
            // SAFETY: the caller's promise.
            size => unsafe { read_unsigned(header, size) as usize },
        }
    }
}

impl Kind {
    pub(super) const fn sequence(&self) -> Option<Sequence> {
        let (item, capacity, start, header) = match *self {
            Self::Array { item, len } => (item, len, 0, 0),
            Self::Maybe { item, start } => (item, 1, start, 1),
            Self::List {
                item,
                capacity,
                start,
            }
            | Self::Map {
                entry: item,
                capacity,
                start,
                ..
            } => (item, capacity, start, COUNT),
            _ => return None,
        };
        Some(Sequence {
            item,
            capacity,
            start,
            header,
        })
    }

    /// The bytes of an enum's tag in the image, and its variants.
    pub(super) const fn variants(&self) -> (usize, &'static [Variant]) {
        match *self {
            Self::Enum { tag_size, variants } => (tag_size, variants),
            Self::Opaque { form, variants, .. } => match (form, variants.len()) {
                (Form::Struct, _) => (0, variants),
                (_, 0..=256) => (1, variants),
                _ => (4, variants),
            },
            _ => (0, &[]),
        }
    }

    const fn is_flat(&self) -> bool {
        match (self, self.sequence()) {
            (Self::Opaque { .. } | Self::Heap(_) | Self::Serde { .. }, _) => false,
            (&Self::Pool { item, .. }, _) | (_, Some(Sequence { item, .. })) => item.is_flat,
            (Self::Struct { fields }, _) => are_flat(fields),
            _ => {
                let mut variants = self.variants().1;
                while let [first, rest @ ..] = variants {
                    if !are_flat(first.fields) {
                        return false;
                    }
                    variants = rest;
                }
                true
            }
        }
    }

    const fn packed_size(&self) -> usize {
        match (self, self.sequence()) {
            (Self::Heap(_) | Self::Serde { .. }, _) => SLOT,
            (Self::Struct { fields }, _) => packed_size(fields),
            (Self::Pool { item, capacity, .. }, _) => {
                POOL_HEADER + *capacity * (COUNT + item.image_size)
            }
            (_, Some(it)) => it.header + it.capacity * it.item.image_size,
            _ => {
                let ((tag_size, mut variants), mut largest) = (self.variants(), 0);
                while let [first, rest @ ..] = variants {
                    if packed_size(first.fields) > largest {
                        largest = packed_size(first.fields);
                    }
                    variants = rest;
                }
                tag_size + largest
            }
        }
    }
}

pub(crate) const fn are_flat(mut fields: &[Field]) -> bool {
    while let [first, rest @ ..] = fields {
        if !first.shape.is_flat {
            return false;
        }
        fields = rest;
    }
    true
}

pub(crate) const fn packed_size(mut fields: &[Field]) -> usize {
    let mut size = 0;
    while let [first, rest @ ..] = fields {
        (size, fields) = (size + first.shape.image_size, rest);
    }
    size
}

/// Each field, with its offset in an image that has them all from `start` on, with no gaps.
pub(crate) fn packed(fields: &[Field], start: usize) -> impl Iterator<Item = (&Field, usize)> {
    fields.iter().scan(start, |next, field| {
        let offset = std::mem::replace(next, *next + field.shape.image_size);
        Some((field, offset))
    })
}

/// One field of a struct or a variant.
#[derive(Clone, Copy)]
pub struct Field {
    /// What migration matches it by.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
    /// Its doc comment.
    pub doc: &'static str,
    /// From the start of the struct or enum in memory. It means nothing in an opaque type.
    pub offset: usize,
    /// Its type.
    pub shape: &'static Shape,
    /// Writes its `default`, if it has one.
    pub default: Option<fn(&mut Defaults)>,
    /// The ends of its slider.
    pub range: Option<[f64; 2]>,
}

impl Field {
    pub(crate) const fn of<T: LiveValue>(name: &'static str, offset: usize) -> Self {
        Self::shaped(name, offset, T::LIVE_SHAPE)
    }

    /// A field with no options and no doc comment.
    pub const fn shaped(name: &'static str, offset: usize, shape: &'static Shape) -> Self {
        Self {
            name,
            was: &[],
            doc: "",
            offset,
            shape,
            default: None,
            range: None,
        }
    }

    /// Places fields as C does. Variants need this, since `offset_of!` does not reach into enums.
    pub const fn in_a_row<const N: usize>(start: usize, mut fields: [Self; N]) -> [Self; N] {
        let (mut end, mut index) = (start, 0);
        while index < N {
            end = fields[index].place_after(end);
            index += 1;
        }
        fields
    }

    /// Moves the field to the first aligned offset from `start` on, and returns where it ends.
    pub(crate) const fn place_after(&mut self, start: usize) -> usize {
        self.offset = start.next_multiple_of(self.shape.align);
        self.offset + self.shape.size
    }
}

/// One variant of an enum.
pub struct Variant {
    /// What migration matches it by.
    pub name: &'static str,
    /// Its earlier names.
    pub was: &'static [&'static str],
    /// Its number in memory, or in an opaque type its position.
    pub discriminant: i128,
    /// Its data.
    pub fields: &'static [Field],
}

impl Variant {
    /// The number that the compiler chose for a variant.
    ///
    /// # Safety
    ///
    /// `T` must be an enum that is nothing but a tag.
    pub const unsafe fn number_of<T>(variant: T) -> i128 {
        let variant = ManuallyDrop::new(variant);
        // SAFETY: every byte of a tag is initialised.
        unsafe { read_unsigned((&raw const variant).cast(), size_of::<T>()) as i128 }
    }

    /// The discriminant as it reads from `size` bytes without a sign.
    pub(crate) fn tag(&self, size: usize) -> u64 {
        (self.discriminant & ((1 << (8 * size)) - 1)) as u64
    }

    /// The variant that a tag names.
    ///
    /// # Safety
    ///
    /// `tag` must point to a valid tag of `size` bytes.
    pub(super) unsafe fn find(variants: &[Self], tag: *const u8, size: usize) -> &Self {
        // SAFETY: the caller's promise.
        let tag = unsafe { read_unsigned(tag, size) };
        let found = variants.iter().find(|it| it.tag(size) == tag);
        found.expect("the tag is valid")
    }
}

/// Reads a tag, a length or a generation.
///
/// # Safety
///
/// `at` must point to `size` initialised bytes, and that is at most 8.
#[inline]
pub(super) const unsafe fn read_unsigned(at: *const u8, size: usize) -> u64 {
    // SAFETY: the caller's promise.
    unsafe {
        match size {
            1 => at.read() as u64,
            4 => at.cast::<u32>().read_unaligned() as u64,
            _ => {
                let mut bytes = [0; 8];
                at.copy_to_nonoverlapping(bytes.as_mut_ptr(), size);
                u64::from_le_bytes(bytes)
            }
        }
    }
}
