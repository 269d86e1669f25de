//! A [`Shape`] says what is in a type, such as its fields or variants. `#[derive(Live)]` fills one in.
//!
//! A shape also says how a value becomes an *image*: bytes with no pointers in them, for the host.
//!
//! Shapes are worked out by `const fn`s, which cannot use iterators. So the loops here use `while` and
//! an index.

use std::any::TypeId;

use image_format::SLOT_SIZE;

use super::{Field, Parts, Variant, field};
use crate::statics::Codec;

/// The layout of one type.
pub struct Shape {
    /// The type's name, without its module or parameters.
    pub name: &'static str,
    /// Whether it is one of the kit's own types, which a playtest does not try to explore.
    pub(crate) is_from_kit: bool,
    /// Its size in memory, in bytes.
    pub size: usize,
    /// Its alignment in memory, in bytes.
    pub align: usize,
    /// What is inside.
    pub kind: Kind,
    /// Whether the type is *flat*, which means that its bytes in memory serve as its image. If not, its
    /// image is its parts' images, with no gaps.
    pub(crate) is_flat: bool,
    /// The size of its image in bytes, without the image's heap. A container adds only [`SLOT_SIZE`]
    /// bytes, which say where in the heap its items are.
    pub(crate) image_size: usize,
    pub(crate) id: TypeId,
    /// Drops the value at an address. `None` if the type needs no dropping.
    pub(crate) drop: Option<unsafe fn(*mut u8)>,
}

impl Shape {
    /// The shape of the type `T`, whose contents `kind` describes.
    pub const fn of<T: 'static>(name: &'static str, kind: Kind) -> Self {
        let is_flat = kind.is_flat();
        let image_size = if is_flat {
            size_of::<T>()
        } else {
            kind.size_with_no_gaps()
        };
        let mut drop: Option<unsafe fn(*mut u8)> = None;
        if std::mem::needs_drop::<T>() {
            // SAFETY: whoever calls this passes a `T` that is not used again.
            drop = Some(|value| unsafe { value.cast::<T>().drop_in_place() });
        }
        Self {
            name,
            is_from_kit: false,
            size: size_of::<T>(),
            align: align_of::<T>(),
            kind,
            is_flat,
            image_size,
            id: TypeId::of::<T>(),
            drop,
        }
    }

    /// Marks a type as the kit's own.
    #[doc(hidden)]
    pub const fn marked_as_kit_type(mut self) -> Self {
        self.is_from_kit = true;
        self
    }

    /// Panics unless the shape is flat. A `#[repr(packed)]` struct must be flat, since its fields may
    /// be misaligned, and so cannot be read one by one.
    pub const fn require_flat(self) -> Self {
        assert!(
            self.is_flat,
            "a packed struct can only hold plain data: remove `packed` from its `repr`"
        );
        self
    }
}

/// What a type is made of.
///
/// Some variants hold functions. A function that reads takes the address of a value of the type. A
/// function that writes takes the address of room for such a value.
#[allow(missing_docs)]
pub enum Kind {
    /// A number, `bool` or `char`; the shape's name says which.
    Scalar,
    /// A struct or a tuple. A tuple's fields are named `0`, `1` and so on.
    Struct { fields: &'static [Field] },
    /// An enum whose memory starts with a tag. The enum's starting value is its first variant.
    Enum {
        tag_size: usize,
        variants: &'static [Variant],
    },
    /// `[T; N]`.
    Array { item: &'static Shape, len: usize },
    /// A type whose layout only the compiler knows, such as an enum with no `repr`. `visit` takes a
    /// value apart, and `build` puts one together.
    Opaque {
        form: Form,
        variants: &'static [Variant],
        visit: Visit,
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

/// Takes a value apart, given its address and a visitor. It calls the visitor once, with the position
/// of the value's variant and the addresses of that variant's fields.
pub(super) type Visit = unsafe fn(*const u8, &mut dyn FnMut(usize, &[*const u8]));

/// Builds a value from its parts, and writes it to the address. The `usize` is the variant's position
/// for an opaque type, and the number of items for a container.
pub type Build = unsafe fn(*mut u8, usize, &mut Parts);

/// How an opaque type is described to the host.
#[derive(Clone, Copy)]
pub enum Form {
    /// An enum.
    Enum,
    /// An `Option`. Its variants are `None` and then `Some`.
    Option,
    /// A struct. Its fields are listed as those of a single variant.
    Struct,
}

/// The containers that keep their items on the heap.
#[allow(missing_docs)]
pub enum Heap {
    String,
    Box {
        item: fn() -> &'static Shape,
    },
    /// A `Vec` or a `VecDeque`. `slices` gives two slices, since a `VecDeque`'s items can wrap round.
    List {
        item: fn() -> &'static Shape,
        slices: unsafe fn(*const u8) -> [Slice; 2],
        build: Build,
    },
    /// A map, or a set if `value` is `None`.
    Table {
        key: fn() -> &'static Shape,
        value: Option<fn() -> &'static Shape>,
        /// Whether the table lists its entries in the same order in every run. A `HashMap` does not.
        has_stable_order: bool,
        list_pairs: unsafe fn(*const u8, &mut Vec<Pair>),
        build: Build,
    },
    /// A `VecPool`. Its memory starts with a header, which is copied unchanged to the image.
    ///
    /// A *slot* here is the pool's room for one item, and has nothing to do with `SLOT_SIZE`. A slot
    /// starts with a `u32` generation (its item's serial number), and has the item at `item_offset`.
    Pool {
        item: fn() -> &'static Shape,
        slot_size: usize,
        item_offset: usize,
        slots: unsafe fn(*const u8) -> Slice,
        /// Writes an empty pool with the given number of free slots, and returns the address of the
        /// first slot.
        allocate: unsafe fn(*mut u8, usize) -> *mut u8,
    },
}

/// A slice whose item type is not known. `len` counts items, not bytes.
#[derive(Clone, Copy)]
pub struct Slice {
    pub(super) first: *const u8,
    pub(super) len: usize,
}

impl Slice {
    #[inline]
    pub(crate) fn of<T>(items: &[T]) -> Self {
        Self {
            first: items.as_ptr().cast(),
            len: items.len(),
        }
    }
}

/// The addresses of the key and the value of one entry in a map. In a set, the value is a `()`.
#[derive(Clone, Copy)]
pub struct Pair {
    pub(super) key: *const u8,
    pub(super) value: *const u8,
}

impl Kind {
    /// The size of the type's tag in an image. It is 0 for anything but an enum or an `Option`.
    pub(super) const fn tag_size(&self) -> usize {
        match *self {
            Self::Enum { tag_size, .. } => tag_size,
            Self::Opaque { form, variants, .. } => match form {
                Form::Struct => 0,
                // The tag holds the variant's position: in a `u8` if it fits, and otherwise in a `u32`.
                Form::Enum | Form::Option if variants.len() <= 256 => 1,
                Form::Enum | Form::Option => 4,
            },
            _ => 0,
        }
    }

    const fn is_flat(&self) -> bool {
        match *self {
            Self::Scalar => true,
            Self::Struct { fields } => field::are_flat(fields),
            Self::Enum { variants, .. } => are_all_flat(variants),
            Self::Array { item, .. } => item.is_flat,
            Self::Opaque { .. } | Self::Heap(_) | Self::Serde { .. } => false,
        }
    }

    /// The size of the type's image. Call this only for a type that is not flat.
    const fn size_with_no_gaps(&self) -> usize {
        match *self {
            Self::Scalar => panic!("a scalar is flat"),
            Self::Struct { fields } => field::total_image_size(fields),
            Self::Enum { variants, .. } | Self::Opaque { variants, .. } => {
                self.tag_size() + largest_image_size(variants)
            }
            Self::Array { item, len } => len * item.image_size,
            Self::Heap(_) | Self::Serde { .. } => SLOT_SIZE,
        }
    }
}

const fn are_all_flat(variants: &[Variant]) -> bool {
    let mut index = 0;
    while index < variants.len() {
        if !field::are_flat(variants[index].fields) {
            return false;
        }
        index += 1;
    }
    true
}

const fn largest_image_size(variants: &[Variant]) -> usize {
    let mut largest = 0;
    let mut index = 0;
    while index < variants.len() {
        let size = field::total_image_size(variants[index].fields);
        if size > largest {
            largest = size;
        }
        index += 1;
    }
    largest
}
