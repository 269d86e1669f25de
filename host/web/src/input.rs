//! What `page/input.js` tells the game of the player.

use kit::vec2;
use wasm_bindgen::prelude::*;

use crate::Game;

#[wasm_bindgen]
impl Game {
    /// By its USB usage code, which is a [`kit::Key`]'s number.
    pub fn set_key(&mut self, key: usize, is_down: bool) {
        match is_down {
            true => self.input.press(key),
            false => self.input.release(key),
        }
    }

    /// By the number of a [`kit::MouseButton`].
    pub fn set_mouse_button(&mut self, button: usize, is_down: bool) {
        match is_down {
            true => self.input.mouse.buttons.press(button),
            false => self.input.mouse.buttons.release(button),
        }
    }

    /// From 0 to 1 over the canvas.
    pub fn move_mouse(&mut self, x: f32, y: f32) {
        self.mouse = Some(vec2(x, y));
    }

    /// In notches.
    pub fn turn_wheel(&mut self, x: f32, y: f32) {
        self.input.mouse.wheel += vec2(x, y);
    }

    /// Adds to the next update's text.
    pub fn type_text(&mut self, text: &str) {
        self.input.type_text(text);
    }

    /// With a bit for each [`kit::Button`] that is down. A pad with no axes is not plugged in.
    pub fn set_gamepad(&mut self, index: usize, buttons: u32, axes: &[f32]) {
        let pad = &mut self.input.gamepads[index];
        let Ok(axes) = axes.try_into() else {
            return pad.disconnect();
        };
        pad.connect();
        pad.raw_axes = axes;
        for button in 0..32 {
            match buttons >> button & 1 {
                0 => pad.buttons.release(button),
                _ => pad.buttons.press(button),
            }
        }
    }
}
