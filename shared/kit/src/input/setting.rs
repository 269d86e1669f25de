//! Filling in an [`Input`], as the host does and as a test can.

use bytemuck::Zeroable;
use glam::Vec2;

use super::{Changes, Device, Input, Key, MAX_TYPED, Repeat, WaitingChanges};
use crate::viewport::Viewport;

/// For the host, and for tests that play the game.
impl Input {
    /// Puts a key down. `key` is a [`Key`] or a scancode.
    pub fn press(&mut self, key: impl Into<usize>) {
        let key = key.into();
        // A fresh press starts the countdown to the key's first repeat.
        if !self.keys.held(key)
            && let Some(repeat) = self.repeats.get_mut(key)
        {
            *repeat = Repeat::PRESSED;
        }
        self.keys.press(key);
    }

    /// Lets a key up. `key` is a [`Key`] or a scancode.
    pub fn release(&mut self, key: impl Into<usize>) {
        let key = key.into();
        if let Some(repeat) = self.repeats.get_mut(key) {
            *repeat = Repeat::IDLE;
        }
        self.keys.release(key);
    }

    /// Adds to the typed text, as far as one update has room. Returns the text that did not fit.
    pub fn type_text<'a>(&mut self, text: &'a str) -> &'a str {
        let start = self.typed_len();
        let room = &mut self.typed[start..];
        // The text is cut between two characters, never inside one.
        let fitting_len = text.floor_char_boundary(room.len());
        let (fitting, rest) = text.split_at(fitting_len);
        room[..fitting.len()].copy_from_slice(fitting.as_bytes());
        rest
    }

    /// Says which letter a key types on the player's layout.
    pub fn set_letter(&mut self, key: Key, letter: char) {
        self.layout.set(key, letter);
    }

    /// Puts a finger down, or moves it. Unlike a real first finger, this does not also act as the mouse.
    pub fn touch(&mut self, id: u32, position: Vec2) {
        self.touches.put(id, position);
        self.set_last_device(Device::Touch);
    }

    /// Lifts a finger.
    pub fn untouch(&mut self, id: u32) {
        self.touches.lift(id);
    }

    /// Says which device the player used last.
    pub fn set_last_device(&mut self, device: Device) {
        self.last_device = device as u16;
    }

    /// Gives the window the focus, or takes it away.
    pub fn set_focus(&mut self, has_focus: bool) {
        self.has_focus = has_focus.into();
    }

    /// Says whether the game fills the screen.
    pub fn set_fullscreen(&mut self, is_fullscreen: bool) {
        self.is_fullscreen = is_fullscreen.into();
    }

    /// What [`crate::Context::seed`] returns during the update that gets this input.
    #[doc(hidden)]
    pub fn seed(&self) -> u64 {
        let [low, high] = self.seed;
        (u64::from(high) << 32) | u64::from(low)
    }

    #[doc(hidden)]
    pub fn set_seed(&mut self, seed: u64) {
        let low = seed as u32;
        let high = (seed >> 32) as u32;
        self.seed = [low, high];
    }

    /// Says that an asset has been saved. Each folder that it is in counts as changed too. Panics if
    /// that makes more than 15 changed files and folders in one update.
    pub fn change_asset(&mut self, name: &str) {
        let mut waiting = WaitingChanges::default();
        waiting.add(name);
        self.take_changes(&mut waiting);
        assert!(waiting.is_empty(), "this update has no room for `{name}`");
    }

    /// Takes as many changed assets as one update has room for, and leaves the rest waiting.
    #[doc(hidden)]
    pub fn take_changes(&mut self, waiting: &mut WaitingChanges) {
        self.changed_assets.fill_from(waiting);
    }

    /// Resizes the window.
    pub fn set_viewport(&mut self, viewport: Viewport) {
        self.viewport = viewport;
    }

    /// Gets ready for the next update. Forgets this update's events, such as presses and typing. Whatever
    /// is held stays held.
    pub fn end_step(&mut self) {
        self.keys.end_step();
        for repeat in &mut self.repeats {
            repeat.step();
        }
        self.touches.end_step();
        self.mouse.end_step();
        for gamepad in &mut self.gamepads {
            gamepad.buttons.end_step();
        }
        self.typed = [0; MAX_TYPED];
        self.changed_assets = Changes::zeroed();
    }
}
