//! What the player did during one step.

mod buttons;
mod key;

use bytemuck::{Pod, Zeroable};

use crate::Live;
use buttons::Buttons;
pub use key::Key;

/// The input for one `update`.
///
/// ```
/// # use shared::prelude::*;
/// let mut input = Input::default();
/// input.press(Key::Space);
/// assert!(input.pressed(Key::Space));
/// input.end_step();
/// assert!(input.held(Key::Space) && !input.pressed(Key::Space));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub struct Input {
    keys: Buttons<8>,
}

impl Input {
    /// Whether the key is down.
    pub fn held(&self, key: Key) -> bool {
        self.keys.held(key as usize)
    }

    /// Whether the key went down since the last update. Each press is seen exactly once.
    pub fn pressed(&self, key: Key) -> bool {
        self.keys.pressed(key as usize)
    }

    /// Whether the key came up since the last update.
    pub fn released(&self, key: Key) -> bool {
        self.keys.released(key as usize)
    }

    /// -1.0 while only `negative` is held, 1.0 while only `positive` is, and otherwise 0.0.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }
}

/// For the host, and for tests that play the game.
impl Input {
    /// Puts a key down. It takes a [`Key`] or a scancode.
    pub fn press(&mut self, key: impl Into<usize>) {
        self.keys.press(key.into());
    }

    /// Lets a key up. It takes a [`Key`] or a scancode.
    pub fn release(&mut self, key: impl Into<usize>) {
        self.keys.release(key.into());
    }

    /// Forgets what happened during a step, and keeps what is held.
    pub fn end_step(&mut self) {
        self.keys.end_step();
    }
}

impl Default for Input {
    fn default() -> Self {
        Self::zeroed()
    }
}

impl From<Key> for usize {
    fn from(key: Key) -> Self {
        key as Self
    }
}
