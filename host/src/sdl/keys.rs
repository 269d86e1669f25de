//! Turns SDL's keys into the kit's.

use anyhow::{Context, Result};
use kit::{Input, Key};
use sdl2::keyboard::{Keycode, Scancode};

/// The kit's key for a key event, or `None` if the kit lacks that key.
///
/// Most keys are known by their position, which is the scancode. But people swap Caps Lock with Escape,
/// left Ctrl or Backspace in their system's settings. So those four are known by their meaning, which is
/// the keycode.
pub fn key_of(scancode: Scancode, keycode: Option<Keycode>) -> Option<Key> {
    match keycode {
        Some(Keycode::ESCAPE) => Some(Key::Escape),
        Some(Keycode::CAPSLOCK) => Some(Key::CapsLock),
        Some(Keycode::LCTRL) => Some(Key::LeftCtrl),
        Some(Keycode::BACKSPACE) => Some(Key::Backspace),
        _ => key_at(scancode),
    }
}

fn key_at(scancode: Scancode) -> Option<Key> {
    match scancode {
        // Some systems report these two keys under a second scancode.
        Scancode::Menu => Some(Key::Menu),
        Scancode::NonUsHash => Some(Key::Backslash),
        _ => {
            // The kit's keys have the same numbers as SDL's scancodes.
            let mut keys = Key::ALL.iter().copied();
            keys.find(|&key| key as i32 == scancode as i32)
        }
    }
}

/// Finds a key by the kit's name for it, such as `LeftShift`, or by SDL's name, such as `Left Shift`.
pub fn key_named(name: &str) -> Result<Key> {
    let mut keys = Key::ALL.iter().copied();
    let by_own_name = keys.find(|key| format!("{key:?}").eq_ignore_ascii_case(name));
    let key = by_own_name.or_else(|| Scancode::from_name(name).and_then(key_at));
    key.with_context(|| format!("`{name:.40}` is not a key; use a name such as Space, Left or A"))
}

/// Tells the input which letter, digit or sign each key types on the player's keyboard layout.
pub fn read_layout(input: &mut Input) {
    for &key in Key::ALL.iter().filter(|it| it.has_letter()) {
        let keycode = Scancode::from_i32(key as i32).and_then(Keycode::from_scancode);
        // The keycode of a key that types a letter is that letter's Unicode number.
        let letter = keycode.and_then(|it| char::from_u32(it.into_i32() as u32));
        input.set_letter(key, letter.unwrap_or_default());
    }
}
