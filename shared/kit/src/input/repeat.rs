//! Pressing a button again and again by holding it.

use bytemuck::{Pod, Zeroable};

use crate::Live;

/// How many updates there are from a press to its first repeat.
const DELAY: u8 = 24;

/// How many updates there are from one repeat to the next.
const INTERVAL: u8 = 4;

/// A countdown to the next repeat of one button.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub struct Repeat {
    /// Counts down, and the button repeats when this is 1. It is 0 while the button is not held.
    updates_left: u8,
}

impl Repeat {
    /// For a button that is not held.
    pub const IDLE: Self = Self { updates_left: 0 };

    /// For a button that has just been pressed. A repeat comes when the count reaches 1, so the count
    /// starts at one more than the delay.
    pub const PRESSED: Self = Self {
        updates_left: DELAY + 1,
    };

    /// Whether the button repeats in this update.
    pub fn is_due(self) -> bool {
        self.updates_left == 1
    }

    /// Moves on by one update.
    pub fn step(&mut self) {
        self.updates_left = match self.updates_left {
            0 => 0,
            1 => INTERVAL,
            left => left - 1,
        };
    }
}
