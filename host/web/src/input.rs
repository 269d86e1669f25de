//! The methods by which the page's scripts pass on the player's input. Positions are in the pixels of
//! the page's `<canvas>`, which is the window as far as the core is concerned.

use host_core::input::{InputButton, InputEvent, Place};
use kit::{Button, Key, MouseButton, vec2};
use wasm_bindgen::prelude::*;

use crate::Game;

#[wasm_bindgen]
impl Game {
    /// Presses or releases a key. `number` is a [`Key`] cast to a `u8`.
    pub fn set_key(&mut self, number: u8, is_down: bool) {
        if let Some(key) = key_numbered(number) {
            self.set_button(InputButton::Key(key), is_down);
        }
    }

    /// Says which letter a key types on the player's keyboard layout. `number` is as for `set_key`.
    pub fn set_letter(&mut self, number: u8, letter: char) {
        if let Some(key) = key_numbered(number) {
            self.input.next_mut().set_letter(key, letter);
        }
    }

    /// Presses or releases a mouse button. `index` is its place in [`MouseButton::ALL`].
    pub fn set_mouse_button(&mut self, index: usize, is_down: bool) {
        self.set_button(InputButton::Mouse(MouseButton::ALL[index]), is_down);
    }

    /// Moves the mouse.
    pub fn move_mouse(&mut self, x: f32, y: f32) {
        let place = Place::Window(vec2(x, y));
        self.input.push(InputEvent::MoveMouse(place));
    }

    /// Turns the mouse's wheel by this many notches.
    pub fn turn_wheel(&mut self, x: f32, y: f32) {
        self.input.push(InputEvent::TurnWheel(vec2(x, y)));
    }

    /// Puts a finger down, or moves it.
    pub fn touch(&mut self, id: u32, x: f32, y: f32) {
        let place = Place::Window(vec2(x, y));
        self.input.push(InputEvent::Touch(id, place));
    }

    /// Lifts a finger.
    pub fn untouch(&mut self, id: u32) {
        self.input.push(InputEvent::LiftFinger(id));
    }

    /// Types some text.
    pub fn type_text(&mut self, text: String) {
        self.input.push(InputEvent::Type(text));
    }

    /// Lets go of every key, mouse button and finger.
    pub fn release_all(&mut self) {
        self.input.release_all();
    }

    /// Says whether the page has the focus, and whether it is fullscreen at present.
    pub fn set_focus_and_fullscreen(&mut self, has_focus: bool, is_fullscreen: bool) {
        self.input.next_mut().set_focus(has_focus);
        self.input.next_mut().set_fullscreen(is_fullscreen);
    }

    /// Presses or releases a gamepad's button. `index` is its place in [`Button::ALL`].
    pub fn set_pad_button(&mut self, pad: usize, index: usize, is_down: bool) {
        let button = Button::ALL[index];
        self.set_button(InputButton::Pad { pad, button }, is_down);
    }

    /// Moves a stick or a trigger, and marks the gamepad as plugged in. `axis` is an index into
    /// [`kit::Gamepad::raw_axes`].
    pub fn move_axis(&mut self, pad: usize, axis: usize, value: f32) {
        self.input.push(InputEvent::MoveAxis { pad, axis, value });
    }

    /// Unplugs a gamepad.
    pub fn unplug(&mut self, pad: usize) {
        self.input.push(InputEvent::Unplug { pad });
    }
}

impl Game {
    fn set_button(&mut self, button: InputButton, is_down: bool) {
        self.input.push(InputEvent::Button(button, is_down));
    }
}

fn key_numbered(number: u8) -> Option<Key> {
    Key::ALL.iter().copied().find(|&key| key as u8 == number)
}
