//! The mouse.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::buttons::{Buttons, listed};
use crate::Live;

/// The mouse during one *step*, which is the time from one update to the next.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub struct Mouse {
    /// In the game's own pixels. It lies outside the game's picture while the mouse is over the black
    /// bars around the picture. In an update that sees a press, this is where the button went down.
    pub position: Vec2,
    /// Notches turned since the last update: y is positive away from the player, x to the right.
    pub wheel: Vec2,
    /// The buttons' state. It is set by the host, or by a test that plays the game. A game reads it
    /// through [`Mouse::held`] and the like. The `1` means one `u32`, with a bit for each button.
    pub buttons: Buttons<1>,
}

listed! {
    /// A button of the mouse. The numbers are SDL's, which start at 1.
    enum MouseButton {
        Left = 1, Middle, Right, Back, Forward,
    }
}

impl Mouse {
    /// Whether the button is down.
    pub fn held(&self, button: MouseButton) -> bool {
        self.buttons.held(button as usize)
    }

    /// Whether the button went down since the last update.
    pub fn pressed(&self, button: MouseButton) -> bool {
        self.buttons.pressed(button as usize)
    }

    /// Whether the button came up since the last update.
    pub fn released(&self, button: MouseButton) -> bool {
        self.buttons.released(button as usize)
    }

    /// The buttons that went down since the last update.
    pub fn pressed_buttons(&self) -> impl Iterator<Item = MouseButton> {
        let all = MouseButton::ALL.iter().copied();
        all.filter(|&it| self.pressed(it))
    }

    /// Forgets what happened during a step, and keeps the position and what is held.
    pub fn end_step(&mut self) {
        self.buttons.end_step();
        self.wheel = Vec2::ZERO;
    }
}
