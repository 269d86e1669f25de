//! The events that a player causes, such as pressing a key, in a form that is the same on every platform.

use kit::input::GAMEPADS;
use kit::{Button, Key, MouseButton, Vec2};

/// What a platform or a script tells the [`super::InputQueue`]. Each `pad` is an index below
/// [`GAMEPADS`]. Pressing a pad's button or moving its axis also plugs the pad in.
#[derive(Clone, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum InputEvent {
    /// The button goes down if the flag is true, and otherwise up.
    Button(InputButton, bool),
    /// This text has been typed.
    Type(String),
    MoveMouse(Place),
    /// The mouse wheel turns by this many notches.
    TurnWheel(Vec2),
    /// The finger with this id goes down or moves.
    Touch(u32, Place),
    /// The finger with this id is lifted.
    LiftFinger(u32),
    /// `axis` is an index into [`kit::Gamepad::raw_axes`].
    MoveAxis {
        pad: usize,
        axis: usize,
        value: f32,
    },
    Plug {
        pad: usize,
    },
    Unplug {
        pad: usize,
    },
}

/// Anything that can be held.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum InputButton {
    Key(Key),
    Mouse(MouseButton),
    Pad { pad: usize, button: Button },
}

/// Where the mouse or a finger is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    /// In the window's pixels. It is converted to the game's pixels anew for each update, since the
    /// picture may move under a mouse that is still.
    Window(Vec2),
    /// In the game's own pixels.
    Picture(Vec2),
}

/// Each device's events wait in a queue of their own, called a lane. The events of one lane stay in
/// order, and never hold up those of another.
pub(super) enum Lane {
    Keyboard,
    /// The mouse and the fingers share a lane, since the first finger also acts as the mouse.
    Pointers,
    Pad(usize),
}

impl Lane {
    /// One for the keyboard, one for the pointers, and one for each pad.
    pub const COUNT: usize = 2 + GAMEPADS;

    pub fn index(self) -> usize {
        match self {
            Self::Keyboard => 0,
            Self::Pointers => 1,
            Self::Pad(pad) => 2 + pad,
        }
    }
}

impl InputEvent {
    pub(super) fn lane(&self) -> Lane {
        match *self {
            Self::Button(InputButton::Key(_), _) | Self::Type(_) => Lane::Keyboard,
            Self::Button(InputButton::Mouse(_), _)
            | Self::MoveMouse(_)
            | Self::TurnWheel(_)
            | Self::Touch(..)
            | Self::LiftFinger(_) => Lane::Pointers,
            Self::Button(InputButton::Pad { pad, .. }, _)
            | Self::MoveAxis { pad, .. }
            | Self::Plug { pad }
            | Self::Unplug { pad } => Lane::Pad(pad),
        }
    }

    /// Whether this event makes the one just before it pointless.
    pub(super) fn replaces(&self, earlier: &Self) -> bool {
        matches!((self, earlier), (Self::MoveMouse(_), Self::MoveMouse(_)))
    }
}
