//! The keys of a keyboard, and what is printed on them. A key's *letter* is the visible character that it
//! types, which may also be a digit or a sign.

use bytemuck::{Pod, Zeroable};

use super::buttons::listed;
use crate::Live;

listed! {
    /// A key, by where it is on a US keyboard, so that `W`, `A`, `S` and `D` sit together on every
    /// layout. The numbers are USB usage codes, which SDL calls scancodes.
    ///
    /// `IntlBackslash` is the extra key beside the left Shift of European keyboards.
    enum Key {
        A = 4, B, C, D, E, F, G, H, I, J, K, L, M, N, O, P, Q, R, S, T, U, V, W, X, Y, Z,
        Num1, Num2, Num3, Num4, Num5, Num6, Num7, Num8, Num9, Num0,
        Return, Escape, Backspace, Tab, Space, Minus, Equals, LeftBracket, RightBracket, Backslash,
        Semicolon = 51, Apostrophe, Grave, Comma, Period, Slash, CapsLock,
        F1, F2, F3, F4, F5, F6, F7, F8, F9, F10, F11, F12,
        PrintScreen, ScrollLock, Pause, Insert, Home, PageUp, Delete, End, PageDown,
        Right, Left, Down, Up,
        NumLock, KeypadDivide, KeypadMultiply, KeypadMinus, KeypadPlus, KeypadEnter, Keypad1,
        Keypad2, Keypad3, Keypad4, Keypad5, Keypad6, Keypad7, Keypad8, Keypad9, Keypad0,
        KeypadPeriod, IntlBackslash, Menu,
        LeftCtrl = 224, LeftShift, LeftAlt, LeftGui, RightCtrl, RightShift, RightAlt, RightGui,
    }
}

/// What a US keyboard types with each key from `A` to `Slash`. A space stands for a key that types
/// no visible character, such as `Return`.
const US_LETTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyz1234567890     -=[]\\ ;'`,./";

/// The letter that each key types on the player's layout. Recordings keep the layout, so a key's
/// label is the same in a replay.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub(super) struct Layout {
    /// In UTF-16, in the order of [`Key::place_in_layout`]. 0 means that the key's letter is not
    /// set, so the US letter is used.
    ///
    /// There is a place for each of `US_LETTERS`, and one more for `IntlBackslash`.
    letters: [u16; 54],
}

impl Key {
    /// Whether the key types a letter, a digit or a sign, so that its label depends on the layout.
    pub fn has_letter(self) -> bool {
        self.place_in_layout().is_some()
    }

    /// The key's index in [`Layout::letters`], if it types a visible character.
    fn place_in_layout(self) -> Option<usize> {
        // This key is not in `US_LETTERS`, since its scancode lies far past `Slash`. It gets the extra
        // place at the end.
        if self == Self::IntlBackslash {
            return Some(US_LETTERS.len());
        }
        let place = self as usize - Self::A as usize;
        let letter = *US_LETTERS.get(place)?;
        let is_visible = letter != b' ';
        is_visible.then_some(place)
    }
}

impl From<Key> for usize {
    fn from(key: Key) -> Self {
        key as Self
    }
}

impl Layout {
    pub fn set(&mut self, key: Key, letter: char) {
        if let Some(place) = key.place_in_layout() {
            // A letter that does not fit in 16 bits is stored as 0, so the US letter is shown instead.
            self.letters[place] = u16::try_from(letter).unwrap_or(0);
        }
    }

    /// The key's letter as a capital, or its English name if it types no visible character.
    pub fn label(&self, key: Key) -> String {
        let Some(place) = key.place_in_layout() else {
            return key.name();
        };
        // Only `IntlBackslash` is past the end of `US_LETTERS`.
        let us_letter = char::from(*US_LETTERS.get(place).unwrap_or(&b'\\'));
        // A digit key is always labelled with its digit. French keyboards type signs on that row, but
        // their players know the keys by the digits too.
        let is_digit_key = us_letter.is_ascii_digit();
        // The characters up to the space are invisible. They include 0, for a letter that is not set.
        let is_visible = |letter: char| letter > ' ';
        let letter = match char::from_u32(self.letters[place].into()) {
            Some(own_letter) if is_visible(own_letter) && !is_digit_key => own_letter,
            _ => us_letter,
        };
        let mut capitals = letter.to_uppercase();
        match (capitals.next(), capitals.next()) {
            (Some(capital), None) => capital.into(),
            // A letter whose capital is several letters stays as it is: `ß` would become `SS`.
            _ => letter.into(),
        }
    }
}
