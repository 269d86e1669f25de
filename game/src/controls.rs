//! From keys and buttons to what the player means.

use shared::prelude::*;

/// What the player wants during one step.
#[derive(Clone, Copy, Default)]
pub struct Controls {
    /// From -1.0 for left to 1.0 for right.
    pub run: f32,
    pub jump_pressed: bool,
    pub jump_held: bool,
}

impl Controls {
    pub fn read(input: &Input) -> Self {
        let pad = &input.gamepads[0];
        let keys = input.axis(Key::Left, Key::Right) + input.axis(Key::A, Key::D);
        let cross = f32::from(pad.held(Button::Right)) - f32::from(pad.held(Button::Left));
        Self {
            run: (keys + cross + pad.left_stick().x).clamp(-1.0, 1.0),
            jump_pressed: input.pressed(Key::Space) || pad.pressed(Button::South),
            jump_held: input.held(Key::Space) || pad.held(Button::South),
        }
    }
}
