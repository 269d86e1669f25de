//! How a type describes itself, so that the host can work on a state that it was not compiled with.
//!
//! Each type has a [`Shape`]: a constant table of what is in the type. By following shapes, the same
//! code can describe any type, and can turn any value into an *image* and back. An image is a value as
//! bytes with no pointers in them. The host sees only descriptions and images. The crate
//! [`image_format`] says how an image is laid out.

pub(crate) mod describe;
pub(crate) mod field;
pub(crate) mod image;
mod impls;
mod json;
mod overwrite;
mod parts;
pub mod raw;
pub(crate) mod read;
mod shape;
mod variant;
pub(crate) mod view;
pub(crate) mod write;

pub use describe::{Defaults, Description};
pub use field::Field;
pub use image_format::{MAX_NESTING, MAX_STATE_SIZE};
pub use parts::Parts;
pub use shape::{Build, Form, Heap, Kind, Pair, Shape, Slice};
pub use variant::Variant;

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
/// [`Live::LIVE_SHAPE`] must describe the type exactly: any image that the shape allows must give a
/// valid value, in any process.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be part of the state",
    label = "not `Live`",
    note = "for a type of your own, add `#[derive(Live)]`",
    note = "for another crate's type, mark the field `#[live(serde)]`",
    note = "in place of an `Rc` or a reference, keep an index or a `Handle<T>`; in place of a `Box<dyn Trait>`, an enum"
)]
pub unsafe trait Live: Sized + 'static {
    /// The type's layout, as data.
    const LIVE_SHAPE: &'static Shape;

    /// The starting value: each field's `default`, or else zero, false, empty or the first variant.
    fn fresh() -> Self;

    /// Returns [`Live::LIVE_SHAPE`]. A type may contain itself, in a `Box` or a `Vec`, but a constant
    /// cannot refer to itself. So a container's shape points to this function to get its item's shape.
    #[doc(hidden)]
    fn live_shape() -> &'static Shape {
        Self::LIVE_SHAPE
    }
}
