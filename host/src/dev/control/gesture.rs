//! The commands that stand in for a player: keys, the mouse, text and gamepads.

use anyhow::{Context, Result, bail, ensure};
use host_core::Engine;
use kit::input::GAMEPADS;
use kit::{Vec2, vec2};

use super::arguments::{first_word, within};
use crate::sdl::{Platform, key_named};

/// In the order of [`kit::MouseButton`], which counts from 1.
const MOUSE_BUTTONS: &[&str] = &["Left", "Middle", "Right", "Back", "Forward"];

/// In the order of [`kit::Button`].
#[rustfmt::skip]
const PAD_BUTTONS: &[&str] = &[
    "South", "East", "West", "North", "Back", "Guide", "Start", "LeftStick", "RightStick",
    "LeftShoulder", "RightShoulder", "Up", "Down", "Left", "Right",
];

/// In the order of [`kit::Gamepad::raw_axes`].
const PAD_AXES: &[&str] = &[
    "LeftX",
    "LeftY",
    "RightX",
    "RightY",
    "LeftTrigger",
    "RightTrigger",
];

/// How far from the picture the mouse can be moved, and how far the wheel turned.
const FAR: f64 = 1e6;

/// Something that a player does.
pub enum Gesture {
    Press(InputButton),
    Release(InputButton),
    MoveMouse(Vec2),
    TurnWheel(f32),
    Type(String),
    MoveAxis { pad: usize, axis: usize, value: f32 },
}

/// Anything that can be held.
pub enum InputButton {
    Key(usize),
    Mouse(usize),
    Pad { pad: usize, button: usize },
}

impl Gesture {
    /// Reads what follows `press`.
    pub fn parse_press(name: &str) -> Result<Self> {
        parse_button(name).map(Self::Press)
    }

    /// Reads what follows `release`.
    pub fn parse_release(name: &str) -> Result<Self> {
        parse_button(name).map(Self::Release)
    }

    /// Reads what follows `mouse`.
    pub fn parse_mouse(text: &str) -> Result<Self> {
        let (x, y) = first_word(text).context("`mouse` needs an x and a y")?;
        let position = vec2(parse_distance(x)?, parse_distance(y)?);
        Ok(Self::MoveMouse(position))
    }

    /// Reads what follows `wheel`.
    pub fn parse_wheel(text: &str) -> Result<Self> {
        parse_distance(text).map(Self::TurnWheel)
    }

    /// Reads what follows `type`.
    pub fn parse_type(json: &str) -> Result<Self> {
        let usage = r#"`type` needs a JSON string, as in `type "Ann"`"#;
        let text: String = serde_json::from_str(json).ok().context(usage)?;
        ensure!(!text.contains('\0'), "a NUL cannot be typed");
        Ok(Self::Type(text))
    }

    /// Reads what follows `axis`.
    pub fn parse_axis(text: &str) -> Result<Self> {
        let usage = "`axis` needs a name and a number, as in `axis Pad0LeftX -1`";
        let (name, value) = first_word(text).context(usage)?;
        let (pad, axis) = find_pad_part(name, PAD_AXES)?;
        let is_trigger = PAD_AXES[axis].ends_with("Trigger");
        let least = if is_trigger { 0.0 } else { -1.0 };
        let value = within(value, least..=1.0)? as f32;
        Ok(Self::MoveAxis { pad, axis, value })
    }

    /// Adds the gesture to the player's input. A gamepad is plugged in by being used.
    pub fn apply(self, platform: &mut Platform, engine: &mut Engine) {
        let input = platform.input();
        match self {
            Self::Press(InputButton::Key(key)) => input.press(key),
            Self::Release(InputButton::Key(key)) => input.release(key),
            Self::Press(InputButton::Mouse(button)) => input.mouse.buttons.press(button),
            Self::Release(InputButton::Mouse(button)) => input.mouse.buttons.release(button),
            Self::Press(InputButton::Pad { pad, button }) => {
                input.gamepads[pad].connect();
                input.gamepads[pad].buttons.press(button);
            }
            Self::Release(InputButton::Pad { pad, button }) => {
                input.gamepads[pad].buttons.release(button);
            }
            Self::MoveAxis { pad, axis, value } => {
                input.gamepads[pad].connect();
                input.gamepads[pad].raw_axes[axis] = value;
            }
            Self::TurnWheel(notches) => input.mouse.wheel.y += notches,
            Self::MoveMouse(position) => platform.move_mouse(position),
            Self::Type(text) => platform.type_text(&text),
        }
        platform.sync_window_and_mouse(engine);
    }
}

fn parse_button(name: &str) -> Result<InputButton> {
    let lower = name.to_ascii_lowercase();
    if lower.starts_with("mouse") {
        let index = find_part(name, "mouse", MOUSE_BUTTONS)?;
        Ok(InputButton::Mouse(index + 1))
    } else if lower.starts_with("pad") {
        let (pad, button) = find_pad_part(name, PAD_BUTTONS)?;
        Ok(InputButton::Pad { pad, button })
    } else {
        key_named(name).map(InputButton::Key)
    }
}

fn parse_distance(text: &str) -> Result<f32> {
    Ok(within(text, -FAR..=FAR)? as f32)
}

/// Which gamepad a name such as `Pad0South` is about, and which of its parts.
fn find_pad_part(name: &str, parts: &[&str]) -> Result<(usize, usize)> {
    let lower = name.to_ascii_lowercase();
    for pad in 0..GAMEPADS {
        let prefix = format!("pad{pad}");
        if lower.starts_with(&prefix) {
            let part = find_part(name, &prefix, parts)?;
            return Ok((pad, part));
        }
    }
    bail!("`{name:.40}` should begin with `Pad0`, `Pad1`, `Pad2` or `Pad3`");
}

/// Finds the rest of `name`, after `prefix`, among the `parts`. As with keys, case does not matter.
fn find_part(name: &str, prefix: &str, parts: &[&str]) -> Result<usize> {
    let (device, part) = name.split_at(prefix.len());
    let Some(index) = parts.iter().position(|it| it.eq_ignore_ascii_case(part)) else {
        let choices = parts.join(", ");
        bail!("there is no `{name:.40}`; `{device}` is followed by one of {choices}");
    };
    Ok(index)
}
