//! Turns keys, buttons, sticks and fingers into actions, such as "jump".

mod bindings;
mod control;
mod controls;
mod touch;

use std::hash::Hash;

use kit::Live;

pub use bindings::Bindings;
pub use control::{Axis, Control};
pub use controls::Controls;
pub(crate) use controls::pads_of;
pub use touch::TouchControl;

/// A list of actions, each with its default controls. Make one with [`crate::bindings!`].
pub type Defaults<A> = Vec<(A, Vec<Control>)>;

/// Implement this for an enum with one variant for each thing that a player can do.
///
/// ```
/// # extern crate kit as shared; use kit_ui as ui; use shared::prelude::*;
/// use ui::{Actions, Axis, Defaults, bindings};
///
/// #[derive(Clone, Copy, PartialEq, Eq, Hash, Live)]
/// enum Action { Jump, Fire }
///
/// impl Actions for Action {
///     fn defaults(_player: usize) -> Defaults<Self> {
///         bindings! {
///             Self::Jump => [Key::Space, Button::South],
///             Self::Fire => [MouseButton::Left, Axis::RightTrigger],
///         }
///     }
/// }
/// ```
pub trait Actions: Copy + Eq + Hash + Live {
    /// How many people play. A lone player can use any gamepad. With several players, player 0 has
    /// gamepad 0, player 1 has gamepad 1, and so on.
    const PLAYERS: usize = 1;

    /// The controls that a player has until they choose others. Players are numbered from 0.
    fn defaults(player: usize) -> Defaults<Self>;

    /// The player's buttons and sticks on a touch screen.
    fn touch(_player: usize) -> Vec<TouchControl<Self>> {
        Vec::new()
    }
}

/// Makes a [`Defaults`] from entries of the form `action => [controls]`; see [`Actions`] for an example.
/// Each control is a `Key`, a `MouseButton`, a gamepad's `Button` or an [`Axis`].
#[macro_export]
macro_rules! bindings {
    ($($action:expr => [$($control:expr),* $(,)?]),* $(,)?) => {
        vec![$(($action, vec![$($crate::Control::from($control)),*])),*]
    };
}
