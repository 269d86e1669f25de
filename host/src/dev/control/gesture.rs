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
    Press(Button),
    Release(Button),
    MoveMouse(Vec2),
    TurnWheel(f32),
    Type(String),
    MoveAxis { pad: usize, axis: usize, value: f32 },
}

/// Anything that can be held.
pub enum Button {
    Key(usize),
    Mouse(usize),
    Pad { pad: usize, button: usize },
}

impl Gesture {
    /// From a command's name and the rest of its line.
    pub fn parse(name: &str, rest: &str) -> Result<Self> {
        let far = |text| within(text, -FAR..=FAR).map(|it| it as f32);
        Ok(match name {
            "press" => Self::Press(button(rest)?),
            "release" => Self::Release(button(rest)?),
            "mouse" => {
                let (x, y) = first_word(rest).context("`mouse` needs an x and a y")?;
                Self::MoveMouse(vec2(far(x)?, far(y)?))
            }
            "wheel" => Self::TurnWheel(far(rest)?),
            "type" => {
                let usage = r#"`type` needs a JSON string, as in `type "Ann"`"#;
                let text: String = serde_json::from_str(rest).ok().context(usage)?;
                ensure!(!text.contains('\0'), "a NUL cannot be typed");
                Self::Type(text)
            }
            _ => {
                let usage = "`axis` needs a name and a number, as in `axis Pad0LeftX -1`";
                let (name, value) = first_word(rest).context(usage)?;
                let (pad, axis) = pad_part(name, PAD_AXES)?;
                let least = if PAD_AXES[axis].ends_with("Trigger") {
                    0.0
                } else {
                    -1.0
                };
                let value = within(value, least..=1.0)? as f32;
                Self::MoveAxis { pad, axis, value }
            }
        })
    }

    /// A gamepad is plugged in by being used.
    pub fn make(self, platform: &mut Platform, engine: &mut Engine) {
        let input = platform.input();
        match self {
            Self::Press(Button::Key(key)) => input.press(key),
            Self::Release(Button::Key(key)) => input.release(key),
            Self::Press(Button::Mouse(button)) => input.mouse.buttons.press(button),
            Self::Release(Button::Mouse(button)) => input.mouse.buttons.release(button),
            Self::Press(Button::Pad { pad, button }) => {
                input.gamepads[pad].connect();
                input.gamepads[pad].buttons.press(button);
            }
            Self::Release(Button::Pad { pad, button }) => {
                input.gamepads[pad].buttons.release(button)
            }
            Self::MoveAxis { pad, axis, value } => {
                input.gamepads[pad].connect();
                input.gamepads[pad].raw_axes[axis] = value;
            }
            Self::TurnWheel(notches) => input.mouse.wheel.y += notches,
            Self::MoveMouse(position) => platform.move_mouse(position),
            Self::Type(text) => platform.type_text(&text),
        }
        platform.show_to_game(engine);
    }
}

fn button(name: &str) -> Result<Button> {
    let lower = name.to_ascii_lowercase();
    if lower.starts_with("mouse") {
        Ok(Button::Mouse(1 + find(name, 5, MOUSE_BUTTONS)?))
    } else if lower.starts_with("pad") {
        pad_part(name, PAD_BUTTONS).map(|(pad, button)| Button::Pad { pad, button })
    } else {
        key_named(name).map(Button::Key)
    }
}

/// Which gamepad a name such as `Pad0South` is about, and which of its parts.
fn pad_part(name: &str, parts: &[&str]) -> Result<(usize, usize)> {
    let is_of = |pad: &usize| name.to_ascii_lowercase().starts_with(&format!("pad{pad}"));
    let Some(pad) = (0..GAMEPADS).find(is_of) else {
        bail!("`{name:.40}` should begin with `Pad0`, `Pad1`, `Pad2` or `Pad3`");
    };
    Ok((pad, find(name, 4, parts)?))
}

/// Which of the parts a name has after its first so many letters. As with keys, case does not matter.
fn find(name: &str, letters: usize, parts: &[&str]) -> Result<usize> {
    let (device, part) = name.split_at(letters);
    let found = parts.iter().position(|it| it.eq_ignore_ascii_case(part));
    found.with_context(|| {
        format!(
            "there is no `{name:.40}`; `{device}` is followed by one of {}",
            parts.join(", ")
        )
    })
}
