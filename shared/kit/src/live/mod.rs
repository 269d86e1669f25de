//! How a type describes itself, so that the host can work on a state that it was not compiled with.

mod builtin;
pub(crate) mod describe;
pub mod raw;

pub use describe::{Defaults, Description};

/// The largest state, in bytes.
pub const MAX_STATE_SIZE: usize = 256 << 20;

/// Plain data that can be part of the state: it survives reloads, and is migrated when its type is
/// edited. Derive it.
///
/// ```
/// # extern crate kit as shared;
/// use shared::prelude::*;
///
/// #[derive(Clone, Copy, Live)]
/// #[repr(C)]
/// struct Player {
///     #[live(default = 3)]
///     lives: u32,
///     #[live(was = "hp", default = 100.0, range = 0.0..=100.0)]
///     health: f32,
///     position: Vec2,
/// }
///
/// let player = Player { lives: 1, ..Player::fresh() };
/// assert_eq!(player.health, 100.0);
/// ```
///
/// # Safety
///
/// [`Live::SHAPE`] must describe the type exactly: any bytes that it allows must be a valid value,
/// in any process.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of the state",
    label = "not `Live`",
    note = "for a type of your own, add `#[derive(Clone, Copy, Live)]` and `#[repr(C)]`, or `#[repr(u8)]` on an enum",
    note = "in place of `Vec`, `String`, `Option` and `HashMap`, use `List`, `Text`, `Maybe` and `Map`",
    note = "any serde value can be kept in a `#[live_static(serde)]`"
)]
pub unsafe trait Live: Copy + 'static {
    /// The type's layout, as data.
    const SHAPE: &'static Shape;

    /// The starting value: each field's `default`, or else zero, false, empty or the first variant.
    fn fresh() -> Self;
}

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
}

impl Shape {
    pub(crate) const fn of<T>(name: &'static str, kind: Kind) -> Self {
        Self {
            name,
            size: size_of::<T>(),
            align: align_of::<T>(),
            kind,
        }
    }
}

/// What a type is made of. `start` is the offset of the first item, and tags and lengths are at 0.
#[allow(missing_docs)]
pub enum Kind {
    /// A number, `bool` or `char`; the shape's name says which.
    Scalar,
    /// A struct or a tuple, whose fields are named `0`, `1` and so on.
    Struct { fields: &'static [Field] },
    /// A tag, then the fields of the variant that it names.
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
    /// From the start of the struct or enum.
    pub offset: usize,
    /// Its type.
    pub shape: &'static Shape,
    /// Writes its `default`, if it has one.
    pub default: Option<fn(&mut Defaults)>,
    /// The ends of its slider.
    pub range: Option<[f64; 2]>,
}

impl Field {
    pub(crate) const fn of<T: Live>(name: &'static str, offset: usize) -> Self {
        Self {
            name,
            was: &[],
            doc: "",
            offset,
            shape: T::SHAPE,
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
    /// Its number in the source.
    pub discriminant: i128,
    /// Its data.
    pub fields: &'static [Field],
}

impl Variant {
    /// The discriminant as it reads from `size` bytes without a sign.
    pub(crate) fn tag(&self, size: usize) -> u64 {
        self.discriminant as u64 & (u64::MAX >> (64 - 8 * size))
    }
}
