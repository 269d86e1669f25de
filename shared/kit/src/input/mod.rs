//! What the player did during one step.

mod buttons;
mod changes;
mod gamepad;
mod key;
mod mouse;

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

use bytemuck::{Pod, Zeroable};

use crate::Live;
use crate::viewport::Viewport;
pub use buttons::Buttons;
use changes::Changes;
pub use gamepad::{Button, DEAD_ZONE, Gamepad};
pub use key::Key;
pub use mouse::{Mouse, MouseButton};

/// How many gamepads can be used at once.
pub const GAMEPADS: usize = 4;

/// How many bytes of text one update can be given.
pub const MAX_TYPED: usize = 64;

/// Set by [`Input::typed`], and passed on to the host when the call ends.
pub(crate) static WAS_TYPED_READ: AtomicBool = AtomicBool::new(false);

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
    /// Eight words have a bit for each of 256 scancodes.
    keys: Buttons<8>,
    /// UTF-8, up to the first zero.
    typed: [u8; MAX_TYPED],
    viewport: Viewport,
    changed_assets: Changes,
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

    /// The text typed since the last update, in the player's own layout.
    ///
    /// Text arrives only while the game keeps asking for it, since an input method for Japanese or
    /// Chinese would otherwise swallow WASD. So call this in each update that takes text.
    pub fn typed(&self) -> &str {
        WAS_TYPED_READ.store(true, Relaxed);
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
    /// start again. A folder changes when anything in it does, and a parsed asset when any file
    /// that it needs does.
    pub fn asset_changed(&self, name: &str) -> bool {
        self.changed_assets.has(name)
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

    /// Adds to the typed text, as far as a step has room.
    pub fn type_text(&mut self, text: &str) {
        let start = self.typed_len();
        let room = &mut self.typed[start..];
        let len = text.floor_char_boundary(room.len());
        room[..len].copy_from_slice(&text.as_bytes()[..len]);
    }

    /// Says that an asset has been saved.
    pub fn change_asset(&mut self, name: &str) {
        self.changed_assets.add(name);
    }

    /// Resizes the window.
    pub fn set_viewport(&mut self, viewport: Viewport) {
        self.viewport = viewport;
    }

    /// Forgets what happened during a step, and keeps what is held.
    pub fn end_step(&mut self) {
        self.keys.end_step();
        self.mouse.end_step();
        for gamepad in &mut self.gamepads {
            gamepad.buttons.end_step();
        }
        self.typed = [0; MAX_TYPED];
        self.changed_assets = Changes::zeroed();
    }
}

impl Default for Input {
    fn default() -> Self {
        Self::fresh()
    }
}

impl From<Key> for usize {
    fn from(key: Key) -> Self {
        key as Self
    }
}
