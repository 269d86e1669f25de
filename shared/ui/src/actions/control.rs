//! One key, button, or push of a stick.

use kit::prelude::*;

/// Anything that an action, such as "jump", can be bound to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Live)]
#[allow(missing_docs)]
pub enum Control {
    Key(Key),
    Mouse(MouseButton),
    Button(Button),
    Axis(Axis),
}

/// A trigger, or one direction that a stick can be pushed in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Live)]
#[allow(missing_docs)]
pub enum Axis {
    LeftStickLeft,
    LeftStickRight,
    LeftStickUp,
    LeftStickDown,
    RightStickLeft,
    RightStickRight,
    RightStickUp,
    RightStickDown,
    LeftTrigger,
    RightTrigger,
}

/// A kind of control. When the player rebinds an action, only its controls in one group are replaced. So
/// a new key leaves the action's gamepad buttons as they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Live)]
pub(crate) enum Group {
    KeysAndMouse,
    /// A gamepad's buttons and its triggers.
    PadButtons,
    Sticks,
}

impl Control {
    /// What to call it on the screen. A key has the label that it has on the player's keyboard.
    pub fn label(self, input: &Input) -> String {
        match self {
            Self::Key(key) => input.key_label(key),
            Self::Mouse(button) => format!("Mouse {}", button.name()),
            Self::Button(button) => button.name(),
            Self::Axis(axis) => axis.label().to_owned(),
        }
    }

    /// Whether it is a part of a gamepad.
    pub fn is_on_gamepad(self) -> bool {
        self.group() != Group::KeysAndMouse
    }

    pub(crate) fn group(self) -> Group {
        match self {
            Self::Key(_) | Self::Mouse(_) => Group::KeysAndMouse,
            Self::Button(_) | Self::Axis(Axis::LeftTrigger | Axis::RightTrigger) => {
                Group::PadButtons
            }
            Self::Axis(_) => Group::Sticks,
        }
    }

    /// How far it is pushed, from 0.0 to 1.0. With several gamepads, the furthest push counts.
    pub(crate) fn amount(self, input: &Input, pads: &[Gamepad]) -> f32 {
        match self {
            Self::Key(key) => input.held(key).into(),
            Self::Mouse(button) => input.mouse.held(button).into(),
            Self::Button(button) => pads.iter().any(|pad| pad.held(button)).into(),
            Self::Axis(axis) => pads.iter().map(|pad| axis.amount(pad)).fold(0.0, f32::max),
        }
    }

    /// Whether it went down since the last update. This is never true of an axis, which has only an
    /// amount.
    pub(crate) fn was_pressed(self, input: &Input, pads: &[Gamepad]) -> bool {
        match self {
            Self::Key(key) => input.pressed(key),
            Self::Mouse(button) => input.mouse.pressed(button),
            Self::Button(button) => pads.iter().any(|pad| pad.pressed(button)),
            Self::Axis(_) => false,
        }
    }
}

impl Axis {
    pub(crate) const ALL: [Self; 10] = [
        Self::LeftStickLeft,
        Self::LeftStickRight,
        Self::LeftStickUp,
        Self::LeftStickDown,
        Self::RightStickLeft,
        Self::RightStickRight,
        Self::RightStickUp,
        Self::RightStickDown,
        Self::LeftTrigger,
        Self::RightTrigger,
    ];

    fn amount(self, pad: &Gamepad) -> f32 {
        let amount = match self {
            Self::LeftStickLeft => -pad.left_stick().x,
            Self::LeftStickRight => pad.left_stick().x,
            Self::LeftStickUp => -pad.left_stick().y,
            Self::LeftStickDown => pad.left_stick().y,
            Self::RightStickLeft => -pad.right_stick().x,
            Self::RightStickRight => pad.right_stick().x,
            Self::RightStickUp => -pad.right_stick().y,
            Self::RightStickDown => pad.right_stick().y,
            Self::LeftTrigger => pad.left_trigger(),
            Self::RightTrigger => pad.right_trigger(),
        };
        // A stick that is pushed the opposite way counts as not pushed.
        amount.max(0.0)
    }

    fn label(self) -> &'static str {
        match self {
            Self::LeftStickLeft => "Stick Left",
            Self::LeftStickRight => "Stick Right",
            Self::LeftStickUp => "Stick Up",
            Self::LeftStickDown => "Stick Down",
            Self::RightStickLeft => "R Stick Left",
            Self::RightStickRight => "R Stick Right",
            Self::RightStickUp => "R Stick Up",
            Self::RightStickDown => "R Stick Down",
            Self::LeftTrigger => "Left Trigger",
            Self::RightTrigger => "Right Trigger",
        }
    }
}

impl From<Key> for Control {
    fn from(key: Key) -> Self {
        Self::Key(key)
    }
}

impl From<MouseButton> for Control {
    fn from(button: MouseButton) -> Self {
        Self::Mouse(button)
    }
}

impl From<Button> for Control {
    fn from(button: Button) -> Self {
        Self::Button(button)
    }
}

impl From<Axis> for Control {
    fn from(axis: Axis) -> Self {
        Self::Axis(axis)
    }
}
