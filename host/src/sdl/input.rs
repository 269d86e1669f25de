//! Turns the events of the keyboard, the mouse and the gamepads into the game's input.

use std::collections::VecDeque;

use anyhow::{Context, Result};
use host_core::Engine;
use kit::input::MAX_TYPED;
use kit::{Input, Vec2, vec2};
use sdl2::Sdl;
use sdl2::event::{Event, WindowEvent};
use sdl2::keyboard::Scancode;
use sdl2::mouse::MouseWheelDirection;

use super::gamepads::Gamepads;
use super::window::Window;

/// How many keys an [`Input`] has room for.
const KEYS: usize = 256;

/// How many mouse buttons an [`Input`] has room for.
const MOUSE_BUTTONS: usize = 32;

/// Gathers what the player does between two updates.
pub struct InputDevices {
    /// What the player has done since the last update.
    pub input: Input,
    /// Text that a script has typed, and that no update has had room for yet.
    queued_text: VecDeque<char>,
    gamepads: Gamepads,
    /// Where the real mouse is. This is kept in the window's own units, since the picture may move
    /// under a mouse that is still.
    mouse: Option<Vec2>,
}

impl InputDevices {
    pub fn new(sdl: &Sdl) -> Self {
        Self {
            input: Input::default(),
            queued_text: VecDeque::new(),
            gamepads: Gamepads::new(sdl),
            mouse: None,
        }
    }

    /// Adds an event to the input, if it is about one of the devices.
    pub fn handle(&mut self, event: &Event) {
        let input = &mut self.input;
        match *event {
            // Repeats are left out, or a key that the overlay has taken would reach the game by
            // being held.
            Event::KeyDown {
                scancode: Some(key),
                repeat: false,
                ..
            } => input.press(key as usize),
            Event::KeyUp {
                scancode: Some(key),
                ..
            } => input.release(key as usize),
            Event::TextInput { ref text, .. } => input.type_text(text),
            Event::MouseMotion { x, y, .. } => self.mouse = Some(vec2(x as f32, y as f32)),
            Event::MouseButtonDown { mouse_btn, .. } => {
                input.mouse.buttons.press(mouse_btn as usize);
            }
            Event::MouseButtonUp { mouse_btn, .. } => {
                input.mouse.buttons.release(mouse_btn as usize);
            }
            Event::MouseWheel {
                precise_x,
                precise_y,
                direction,
                ..
            } => {
                let notches = vec2(precise_x, precise_y);
                if direction == MouseWheelDirection::Flipped {
                    input.mouse.wheel -= notches;
                } else {
                    input.mouse.wheel += notches;
                }
            }
            Event::Window {
                win_event: WindowEvent::FocusLost,
                ..
            } => {
                // SDL lets go of the keys by itself, but a button's release may go to another
                // window.
                for button in 0..MOUSE_BUTTONS {
                    input.mouse.buttons.release(button);
                }
            }
            _ => self.gamepads.handle(event, &mut input.gamepads),
        }
    }

    /// Puts the mouse at a point of the picture, until the real one moves.
    pub fn move_mouse(&mut self, position: Vec2) {
        self.mouse = None;
        self.input.mouse.position = position;
    }

    /// Works out which point of the picture the real mouse is over.
    pub fn place_mouse(&mut self, engine: &mut Engine, window: &Window) {
        let pixel = self.mouse.map(|it| it * window.pixels_per_unit());
        engine.place_mouse(pixel, &mut self.input);
    }

    /// Types text, over as many updates as that takes.
    pub fn queue_text(&mut self, text: &str) {
        self.queued_text.extend(text.chars());
    }

    /// The input for one update.
    pub fn take_input(&mut self) -> Input {
        self.type_queued_text();
        let input = self.input;
        self.input.end_step();
        input
    }

    /// Types as much as one update has room for.
    fn type_queued_text(&mut self) {
        let mut text = String::new();
        while let Some(&letter) = self.queued_text.front()
            && text.len() + letter.len_utf8() <= MAX_TYPED
        {
            text.push(letter);
            self.queued_text.pop_front();
        }
        self.input.type_text(&text);
    }
}

/// The scancode of the key with this SDL name.
pub fn key_named(name: &str) -> Result<usize> {
    let scancode = Scancode::from_name(name).map(|key| key as usize);
    scancode.filter(|&key| key < KEYS).with_context(|| {
        format!("`{name:.40}` is not a key; use SDL's names, such as Space, Left or A")
    })
}
