//! Gamepads.

use bytemuck::{Pod, Zeroable};
use glam::Vec2;

use super::buttons::{Buttons, listed};
use crate::Live;

/// A stick at rest is never quite in the middle. So a stick or a trigger counts as at rest until it has
/// moved this fraction of the way.
pub const DEAD_ZONE: f32 = 0.2;

/// One gamepad during one step. A gamepad that is not plugged in is simply at rest.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub struct Gamepad {
    /// The buttons, by number. This is public for the host, and for tests that play the game.
    pub buttons: Buttons<1>,
    /// The axes before the dead zone is taken out. In order: the left stick's x and y, the right stick's
    /// x and y, the left trigger and the right trigger.
    pub raw_axes: [f32; 6],
    /// 1 if it is plugged in. A `bool` would not be `Pod`.
    connected: u32,
}

listed! {
    /// A button of a gamepad. The four face buttons are named by where they are, so `South` is A on
    /// an Xbox pad and the cross on a PlayStation pad.
    enum Button {
        South, East, West, North,
        Back, Guide, Start,
        LeftStick, RightStick, LeftShoulder, RightShoulder,
        Up, Down, Left, Right,
    }
}

impl Gamepad {
    /// Whether it is plugged in.
    pub fn is_connected(&self) -> bool {
        self.connected != 0
    }

    /// Whether the button is down.
    pub fn held(&self, button: Button) -> bool {
        self.buttons.held(button as usize)
    }

    /// Whether the button went down since the last update.
    pub fn pressed(&self, button: Button) -> bool {
        self.buttons.pressed(button as usize)
    }

    /// Whether the button came up since the last update.
    pub fn released(&self, button: Button) -> bool {
        self.buttons.released(button as usize)
    }

    /// The buttons that went down since the last update.
    pub fn pressed_buttons(&self) -> impl Iterator<Item = Button> {
        Button::ALL.iter().copied().filter(|&it| self.pressed(it))
    }

    /// The left stick, with a length of at most 1. Down is positive.
    pub fn left_stick(&self) -> Vec2 {
        stick(&self.raw_axes[0..2])
    }

    /// The right stick, with a length of at most 1. Down is positive.
    pub fn right_stick(&self) -> Vec2 {
        stick(&self.raw_axes[2..4])
    }

    /// How far the left trigger is pulled, from 0.0 to 1.0.
    pub fn left_trigger(&self) -> f32 {
        past_dead_zone(self.raw_axes[4])
    }

    /// How far the right trigger is pulled, from 0.0 to 1.0.
    pub fn right_trigger(&self) -> f32 {
        past_dead_zone(self.raw_axes[5])
    }

    /// For the host: notes that the gamepad has been plugged in.
    pub fn connect(&mut self) {
        self.connected = 1;
    }

    /// For the host: notes that the gamepad has been unplugged, and lets go of whatever was held.
    pub fn disconnect(&mut self) {
        self.connected = 0;
        self.raw_axes = [0.0; 6];
        // A `Buttons<1>` has room for 32 buttons.
        for button in 0..32 {
            self.buttons.release(button);
        }
    }
}

/// A stick's x and y, with its direction kept and the dead zone taken out of its length.
fn stick(axes: &[f32]) -> Vec2 {
    let raw = Vec2::from_slice(axes);
    raw.normalize_or_zero() * past_dead_zone(raw.length())
}

/// Stretches the travel that is left after the dead zone, so that it goes from 0.0 to 1.0.
fn past_dead_zone(travel: f32) -> f32 {
    ((travel - DEAD_ZONE) / (1.0 - DEAD_ZONE)).clamp(0.0, 1.0)
}
