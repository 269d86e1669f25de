//! How a type describes itself, so that the host can work on a state that it was not compiled with.
//!
//! The host never sees a value, only its *image*: bytes with no pointers in them.
//! `docs/architecture.md` has their layout.

mod builtin;
pub(crate) mod describe;
pub(crate) mod image;
mod order;
pub mod raw;
pub(crate) mod read;
pub(crate) mod refusal;
pub(crate) mod shape;
mod std_types;
pub(crate) mod write;

use std::marker::PhantomData;

pub use describe::{Defaults, Description};
pub use read::Parts;
pub use shape::{Build, Field, Form, Heap, Kind, Shape, Slice, Variant};

/// The largest state, in bytes.
pub const MAX_STATE_SIZE: usize = 256 << 20;

/// How many `Box`es, `Vec`s and the like may be inside one another.
pub const MAX_NESTING: usize = 1000;

/// Anything that can be part of the state: it survives reloads, and is migrated when its type is
/// edited. `#[derive(Live)]` implements it.
///
/// ```
/// # extern crate kit as shared;
/// use shared::prelude::*;
///
/// #[derive(Live)]
/// struct Player {
///     #[live(default = 3)]
///     lives: u32,
///     #[live(was = "hp", default = 100.0, range = 0.0..=100.0)]
///     health: f32,
///     keys: Vec<String>,
/// }
///
/// let player = Player { lives: 1, ..Player::fresh() };
/// assert_eq!(player.health, 100.0);
/// ```
///
/// # Safety
///
/// [`LiveValue::LIVE_SHAPE`] must describe the type exactly: any image that it allows must give a
/// valid value, in any process.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of the state",
    label = "not `Live`",
    note = "for a type of your own, add `#[derive(Live)]`",
    note = "for another crate's type, mark the field `#[live(serde)]`",
    note = "in place of an `Rc` or a reference, keep an index or a `Handle<T>`; in place of a `Box<dyn Trait>`, an enum"
)]
pub unsafe trait LiveValue: Sized + 'static {
    /// The type's layout, as data.
    const LIVE_SHAPE: &'static Shape;

    /// `Is<true>` if `fresh` comes from [`Live`], and `Is<false>` if it comes from [`Fresh`].
    #[doc(hidden)]
    type Plain;

    /// Each field's `default`, or else zero, false, empty or the first variant.
    fn starting_value() -> Self;

    /// The shape by way of a function, which is how a type can contain itself.
    #[doc(hidden)]
    fn live_shape() -> &'static Shape {
        Self::LIVE_SHAPE
    }
}

/// A [`LiveValue`] that is also `Copy`.
///
/// # Safety
///
/// As for [`LiveValue`].
pub unsafe trait Live: LiveValue + Copy {
    /// The type's layout, as data.
    const SHAPE: &'static Shape = Self::LIVE_SHAPE;

    /// The starting value: each field's `default`, or else zero, false, empty or the first variant.
    #[inline]
    fn fresh() -> Self {
        Self::starting_value()
    }
}

// SAFETY: the shape is the one that `LiveValue` vouches for.
unsafe impl<T: LiveValue<Plain = Is<true>> + Copy> Live for T {}

/// Gives `fresh` to the live types that are not `Copy`.
pub trait Fresh: LiveValue {
    /// The starting value: each field's `default`, or else zero, false, empty or the first variant.
    #[inline]
    fn fresh() -> Self {
        Self::starting_value()
    }
}

impl<T: LiveValue<Plain = Is<false>>> Fresh for T {}

/// A `bool` as a type. It keeps a type from having `fresh` twice, which would be ambiguous.
#[doc(hidden)]
pub struct Is<const TRUE: bool>;

/// `Probe::<T>::IS_COPY` finds its own constant if `T` is `Copy`, and otherwise [`NotCopy`]'s.
#[doc(hidden)]
pub struct Probe<T>(PhantomData<T>);

impl<T: Copy> Probe<T> {
    pub const IS_COPY: bool = true;
}

#[doc(hidden)]
pub trait NotCopy {
    const IS_COPY: bool = false;
}

impl<T> NotCopy for Probe<T> {}
