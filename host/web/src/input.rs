//! What `page/input.js` tells the game of the player.

use kit::vec2;
use wasm_bindgen::prelude::*;

use crate::Game;

#[wasm_bindgen]
impl Game {
    /// Presses or releases a key. `key` is its USB usage code, which is a [`kit::Key`]'s number.
    pub fn set_key(&mut self, key: usize, is_down: bool) {
        if is_down {
            self.input.press(key);
        } else {
            self.input.release(key);
        }
    }

    /// Presses or releases a mouse button. `button` is the number of a [`kit::MouseButton`].
    pub fn set_mouse_button(&mut self, button: usize, is_down: bool) {
        if is_down {
            self.input.mouse.buttons.press(button);
        } else {
            self.input.mouse.buttons.release(button);
        }
    }

    /// Sets the mouse's position. `x` and `y` go from 0 to 1 over the canvas.
    pub fn move_mouse(&mut self, x: f32, y: f32) {
        self.mouse = Some(vec2(x, y));
    }

    /// Turns the mouse's wheel by this many notches.
    pub fn turn_wheel(&mut self, x: f32, y: f32) {
        self.input.mouse.wheel += vec2(x, y);
    }

    /// Adds to the next update's text.
    pub fn type_text(&mut self, text: &str) {
        self.input.type_text(text);
    }

    /// Sets all of one gamepad. `buttons` has a bit for each [`kit::Button`] that is down. With no
    /// `axes`, the pad is not plugged in.
    pub fn set_gamepad(&mut self, index: usize, buttons: u32, axes: &[f32]) {
        let pad = &mut self.input.gamepads[index];
        let Ok(axes) = axes.try_into() else {
            pad.disconnect();
            return;
        };
        pad.connect();
        pad.raw_axes = axes;
        for button in 0..u32::BITS as usize {
            let is_down = buttons & (1 << button) != 0;
            if is_down {
                pad.buttons.press(button);
            } else {
                pad.buttons.release(button);
            }
        }
    }
}
