//! What a set of buttons did during one step.

use bytemuck::{Pod, Zeroable};

use crate::Live;

/// The state of some numbered buttons. Each array has one bit for each button. `WORDS` is how many `u32`s
/// an array has, so there is room for `32 * WORDS` buttons.
///
/// Presses and releases are remembered, so a tap that falls between two updates is not lost.
#[derive(Clone, Copy, Debug, PartialEq, Live, Zeroable)]
#[repr(C)]
pub struct Buttons<const WORDS: usize> {
    held: [u32; WORDS],
    pressed: [u32; WORDS],
    released: [u32; WORDS],
}

// SAFETY: three `repr(C)` arrays of `u32` have no padding and no invalid values.
unsafe impl<const WORDS: usize> Pod for Buttons<WORDS> {}

impl<const WORDS: usize> Buttons<WORDS> {
    /// Whether the button is down.
    pub fn held(&self, button: usize) -> bool {
        is_set(&self.held, button)
    }

    /// Whether the button went down during the step.
    pub fn pressed(&self, button: usize) -> bool {
        is_set(&self.pressed, button)
    }

    /// Whether the button came up during the step.
    pub fn released(&self, button: usize) -> bool {
        is_set(&self.released, button)
    }

    /// Notes that a button has gone down. A button whose number is too high to have a bit is ignored.
    pub fn press(&mut self, button: usize) {
        if button < 32 * WORDS && !self.held(button) {
            self.held[button / 32] |= bit(button);
            self.pressed[button / 32] |= bit(button);
        }
    }

    /// Notes that a button has come up.
    pub fn release(&mut self, button: usize) {
        if self.held(button) {
            self.held[button / 32] &= !bit(button);
            self.released[button / 32] |= bit(button);
        }
    }

    /// Forgets the presses and releases.
    pub fn end_step(&mut self) {
        self.pressed = [0; WORDS];
        self.released = [0; WORDS];
    }
}

/// Defines an enum of buttons, with a constant `ALL` that lists them and a method `name`.
macro_rules! listed {
    ($(#[$doc:meta])* enum $name:ident { $($button:ident $(= $number:literal)?,)* }) => {
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Live)]
        #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
        #[repr(u8)]
        #[allow(missing_docs)]
        pub enum $name {
            $($button $(= $number)?,)*
        }

        impl $name {
            /// Every one, in order.
            pub const ALL: &[Self] = &[$(Self::$button,)*];

            /// Its name in English words, such as "Left Shift".
            pub fn name(self) -> String {
                super::buttons::with_spaces(&format!("{self:?}"))
            }
        }
    };
}

pub(super) use listed;

/// Puts a space between the words of a name such as `LeftShift` or `Keypad1`.
pub(super) fn with_spaces(name: &str) -> String {
    let mut words = String::new();
    for character in name.chars() {
        let starts_word = words.ends_with(char::is_lowercase) && !character.is_lowercase();
        if starts_word {
            words.push(' ');
        }
        words.push(character);
    }
    words
}

/// The mask of a button's bit within its `u32`. That `u32` is at index `button / 32` of each array.
fn bit(button: usize) -> u32 {
    1 << (button % 32)
}

/// Whether a button's bit is set. It is false for a button whose number is too high to have a bit.
fn is_set(words: &[u32], button: usize) -> bool {
    let word = words.get(button / 32);
    word.is_some_and(|word| word & bit(button) != 0)
}
