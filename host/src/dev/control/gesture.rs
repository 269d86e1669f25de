//! The commands that stand in for a player: keys, the mouse, text, fingers and gamepads.

use std::fmt::Debug;

use anyhow::{Context, Result, bail, ensure};
use host_core::Engine;
use host_core::input::{InputButton, InputEvent, Place};
use kit::input::GAMEPADS;
use kit::{Button, Key, MouseButton, vec2};

use super::arguments::{first_word, on_or_off, whole_number, within};
use crate::sdl::{Platform, key_named};

/// A gamepad's axes, in the order of [`kit::Gamepad::raw_axes`].
#[derive(Clone, Copy, Debug)]
enum Axis {
    LeftX,
    LeftY,
    RightX,
    RightY,
    LeftTrigger,
    RightTrigger,
}

const AXES: &[Axis] = &[
    Axis::LeftX,
    Axis::LeftY,
    Axis::RightX,
    Axis::RightY,
    Axis::LeftTrigger,
    Axis::RightTrigger,
];

/// The limit, in either direction, on a coordinate of the mouse or a finger, and on a turn of the wheel.
const MAX_DISTANCE: f64 = 1e6;

/// Something that a player does.
pub enum Gesture {
    Event(InputEvent),
    Focus(bool),
    Fullscreen(bool),
    /// Tells the game which letter a key types, as a player's keyboard layout would.
    Layout(Key, char),
}

impl Gesture {
    /// Gives the gesture to the platform, as a real device would.
    pub fn apply(self, platform: &mut Platform, engine: &mut Engine) {
        match self {
            Self::Event(event) => platform.input().push(event),
            Self::Focus(has_focus) => platform.set_focus(has_focus),
            Self::Fullscreen(is_on) => platform.window().set_fullscreen(is_on),
            Self::Layout(key, letter) => platform.input().next_mut().set_letter(key, letter),
        }
        platform.sync_window_and_mouse(engine);
    }
}

// Each public function below parses the arguments of the command that has the same name. `type` is a
// keyword in Rust, so that command's function is `type_text`.

pub fn press(name: &str) -> Result<Gesture> {
    let button = parse_button(name)?;
    let is_down = true;
    Ok(Gesture::Event(InputEvent::Button(button, is_down)))
}

pub fn release(name: &str) -> Result<Gesture> {
    let button = parse_button(name)?;
    let is_down = false;
    Ok(Gesture::Event(InputEvent::Button(button, is_down)))
}

pub fn mouse(text: &str) -> Result<Gesture> {
    let place = parse_place(text, "`mouse` needs an x and a y")?;
    Ok(Gesture::Event(InputEvent::MoveMouse(place)))
}

pub fn wheel(text: &str) -> Result<Gesture> {
    let notches = vec2(0.0, parse_distance(text)?);
    Ok(Gesture::Event(InputEvent::TurnWheel(notches)))
}

pub fn touch(text: &str) -> Result<Gesture> {
    let usage = "`touch` needs a finger's number, an x and a y";
    let (id, rest) = first_word(text).context(usage)?;
    let finger = parse_finger(id)?;
    let place = parse_place(rest, usage)?;
    Ok(Gesture::Event(InputEvent::Touch(finger, place)))
}

pub fn untouch(id: &str) -> Result<Gesture> {
    let finger = parse_finger(id)?;
    Ok(Gesture::Event(InputEvent::LiftFinger(finger)))
}

pub fn type_text(json: &str) -> Result<Gesture> {
    let usage = r#"`type` needs a JSON string, as in `type "Ann"`"#;
    let text: String = serde_json::from_str(json).ok().context(usage)?;
    ensure!(!text.contains('\0'), "a NUL cannot be typed");
    Ok(Gesture::Event(InputEvent::Type(text)))
}

pub fn axis(text: &str) -> Result<Gesture> {
    let usage = "`axis` needs a name and a number, as in `axis Pad0LeftX -1`";
    let (name, value) = first_word(text).context(usage)?;
    let (pad, axis) = find_pad_part(name, AXES)?;
    let least = match axis {
        Axis::LeftTrigger | Axis::RightTrigger => 0.0,
        _ => -1.0,
    };
    let value = within(value, least..=1.0)?;
    Ok(Gesture::Event(InputEvent::MoveAxis {
        pad,
        axis: axis as usize,
        value: value as f32,
    }))
}

pub fn focus(text: &str) -> Result<Gesture> {
    on_or_off("focus", text).map(Gesture::Focus)
}

pub fn fullscreen(text: &str) -> Result<Gesture> {
    on_or_off("fullscreen", text).map(Gesture::Fullscreen)
}

pub fn layout(text: &str) -> Result<Gesture> {
    let usage = "`layout` needs a key and one letter, as in `layout W z`";
    let (name, letter) = first_word(text).context(usage)?;
    let key = key_named(name)?;
    ensure!(key.has_letter(), "`{name}` types no letter on any layout");
    let letter = letter.parse().ok().context(usage)?;
    Ok(Gesture::Layout(key, letter))
}

fn parse_button(name: &str) -> Result<InputButton> {
    let lower = name.to_ascii_lowercase();
    if lower.starts_with("mouse") {
        find_part(name, "mouse", MouseButton::ALL).map(InputButton::Mouse)
    } else if lower.starts_with("pad") {
        let (pad, button) = find_pad_part(name, Button::ALL)?;
        Ok(InputButton::Pad { pad, button })
    } else {
        key_named(name).map(InputButton::Key)
    }
}

fn parse_finger(id: &str) -> Result<u32> {
    let number = whole_number(id)?;
    let finger = u32::try_from(number).ok();
    finger.with_context(|| format!("a finger's number is at most {}", u32::MAX))
}

fn parse_place(text: &str, usage: &'static str) -> Result<Place> {
    let (x, y) = first_word(text).context(usage)?;
    let x = parse_distance(x)?;
    let y = parse_distance(y)?;
    Ok(Place::Picture(vec2(x, y)))
}

fn parse_distance(text: &str) -> Result<f32> {
    Ok(within(text, -MAX_DISTANCE..=MAX_DISTANCE)? as f32)
}

/// Reads a name such as `Pad0South`. Returns the gamepad's number, and the button or axis that the name
/// picks from `parts`.
fn find_pad_part<T: Copy + Debug>(name: &str, parts: &[T]) -> Result<(usize, T)> {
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

/// Finds a device's button or axis among `parts`. `name` must begin with `prefix`, which names the
/// device. For example, `MouseLeft` with the prefix `mouse` gives `Left`. Case does not matter.
fn find_part<T: Copy + Debug>(name: &str, prefix: &str, parts: &[T]) -> Result<T> {
    let (device, part) = name.split_at(prefix.len());
    let names: Vec<_> = parts.iter().map(|it| format!("{it:?}")).collect();
    let Some(index) = names.iter().position(|it| it.eq_ignore_ascii_case(part)) else {
        let choices = names.join(", ");
        bail!("there is no `{name:.40}`; `{device}` is followed by one of {choices}");
    };
    Ok(parts[index])
}
