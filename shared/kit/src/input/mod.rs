//! What the player did during one *step*, which is the time from one update to the next.

pub(crate) mod asked;
mod buttons;
mod changes;
mod gamepad;
mod key;
mod mouse;
mod repeat;
mod setting;
mod touch;

use bytemuck::{Pod, Zeroable};

use crate::Live;
use crate::viewport::Viewport;
pub use buttons::Buttons;
use changes::Changes;
#[doc(hidden)]
pub use changes::WaitingChanges;
pub use gamepad::{Button, DEAD_ZONE, Gamepad};
pub use key::Key;
use key::Layout;
pub use mouse::{Mouse, MouseButton};
pub use repeat::Repeat;
use touch::Touches;
pub use touch::{FINGERS, Touch};

/// How many gamepads can be used at once.
pub const GAMEPADS: usize = 4;

/// How many bytes of text one update can be given.
pub const MAX_TYPED: usize = 64;

/// The input for one `update`.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let mut input = Input::default();
/// input.press(Key::Space);
/// assert!(input.pressed(Key::Space));
/// input.end_step();
/// assert!(input.held(Key::Space) && !input.pressed(Key::Space));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub struct Input {
    /// Where the mouse is, and what its buttons and wheel did.
    pub mouse: Mouse,
    /// Each gamepad keeps its index while it stays plugged in.
    pub gamepads: [Gamepad; GAMEPADS],
    /// The 8 is the number of `u32`s that it takes to give each of the 256 scancodes a bit.
    keys: Buttons<8>,
    /// For each scancode, the countdown to that key's next repeat.
    repeats: [Repeat; 256],
    /// The keyboard's layout: which letter each key types.
    layout: Layout,
    /// The text that was typed in this step, as UTF-8. A zero byte marks the end of a shorter text.
    typed: [u8; MAX_TYPED],
    viewport: Viewport,
    changed_assets: Changes,
    touches: Touches,
    /// The low and high halves of [`crate::Context::seed`]. The seed is part of the input so that
    /// recordings keep it.
    seed: [u32; 2],
    /// A [`Device`], cast to a number.
    last_device: u16,
    #[live(default = 1)]
    has_focus: u8,
    is_fullscreen: u8,
}

/// A kind of input device.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Live)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Device {
    Keyboard,
    Mouse,
    Gamepad,
    Touch,
}

impl Input {
    /// Whether the key is down.
    pub fn held(&self, key: Key) -> bool {
        asked::note_key(key);
        self.keys.held(key as usize)
    }

    /// Whether the key went down since the last update. Each press is seen exactly once.
    pub fn pressed(&self, key: Key) -> bool {
        asked::note_key(key);
        self.keys.pressed(key as usize)
    }

    /// Whether the key came up since the last update.
    pub fn released(&self, key: Key) -> bool {
        asked::note_key(key);
        self.keys.released(key as usize)
    }

    /// True on a press. Once the key has been held for 0.4 seconds, it is true again 15 times a second.
    pub fn repeated(&self, key: Key) -> bool {
        self.pressed(key) || self.repeats[key as usize].is_due()
    }

    /// The keys that went down since the last update.
    pub fn pressed_keys(&self) -> impl Iterator<Item = Key> {
        let all = Key::ALL.iter().copied();
        all.filter(|&it| self.keys.pressed(it as usize))
    }

    /// What the key is called on the player's own keyboard. On a French one, `Key::W` is "Z".
    pub fn key_label(&self, key: Key) -> String {
        self.layout.label(key)
    }

    /// The fingers that are down, oldest first. The first finger to go down also acts as the mouse.
    pub fn touches(&self) -> impl Iterator<Item = Touch> {
        self.touches.down().iter().copied()
    }

    /// The device that the player used last, so that a game can show the right prompts.
    pub fn last_device(&self) -> Device {
        match self.last_device {
            0 => Device::Keyboard,
            1 => Device::Mouse,
            2 => Device::Gamepad,
            _ => Device::Touch,
        }
    }

    /// Whether keys go to the game's window. A game may want to pause when they do not.
    pub fn has_focus(&self) -> bool {
        self.has_focus != 0
    }

    /// Whether the game really fills the screen. A browser may refuse fullscreen, or end it unasked.
    pub fn is_fullscreen(&self) -> bool {
        self.is_fullscreen != 0
    }

    /// The text typed since the last update, in the player's own layout.
    ///
    /// Call this in each update that takes text, since text input is on only while the game keeps
    /// asking. If it were always on, an input method for Japanese or Chinese would swallow WASD.
    pub fn typed(&self) -> &str {
        asked::note_typed_read();
        str::from_utf8(&self.typed[..self.typed_len()]).unwrap_or_default()
    }

    fn typed_len(&self) -> usize {
        self.typed.iter().take_while(|&&byte| byte != 0).count()
    }

    /// The window's size, and where the picture is in it.
    pub fn viewport(&self) -> Viewport {
        self.viewport
    }

    /// Whether an asset has been saved, added or deleted since the last update, so that a level can
    /// start again. A folder counts as changed when anything in it changes. A parsed asset counts as
    /// changed when any file that it needs changes.
    pub fn asset_changed(&self, name: &str) -> bool {
        self.changed_assets.has(name)
    }

    /// -1.0 while only `negative` is held, 1.0 while only `positive` is, and otherwise 0.0.
    pub fn axis(&self, negative: Key, positive: Key) -> f32 {
        f32::from(self.held(positive)) - f32::from(self.held(negative))
    }
}

impl Default for Input {
    fn default() -> Self {
        Self::fresh()
    }
}
