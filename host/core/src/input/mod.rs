//! Turns what the player does into the input of each update, on every platform.
//!
//! One update can show only one press of each button, and one position of the mouse. An event that
//! does not fit waits for a later update. Any further events from the same device wait behind it.

mod event;
mod pointer;

use std::collections::VecDeque;

use kit::input::{Buttons, Device};
use kit::{Input, Key};

pub use event::{InputButton, InputEvent, Place};

use crate::Engine;
use event::Lane;
use pointer::Pointers;

/// Each device's events wait in a queue of their own, called a lane. If one lane has more than this
/// many, the events of all lanes are merged into the next update.
const MAX_WAITING: usize = 1024;

/// When a stick or a trigger travels this far, the gamepad becomes the last device used.
const CLEARLY_MOVED: f32 = 0.5;

/// Gathers what the player does between two updates.
#[derive(Clone, Default)]
pub struct InputQueue {
    /// What the next update will see. The positions of the mouse and the fingers are filled in later,
    /// from `pointers`.
    next: Input,
    pointers: Pointers,
    /// Whether a finger has been lifted since the last update.
    was_finger_lifted: bool,
    /// The events that the next update has no room for, in each [`Lane`].
    waiting: [VecDeque<InputEvent>; Lane::COUNT],
}

impl InputQueue {
    /// Adds an event to the next update that has room for it.
    pub fn push(&mut self, event: InputEvent) {
        if let InputEvent::MoveMouse(place) = event {
            self.pointers.latest_mouse = Some(place);
        }
        let lane = event.lane().index();
        let waiting = &mut self.waiting[lane];
        // If several moves of the mouse are waiting in a row, only the last matters.
        if waiting.back().is_some_and(|last| event.replaces(last)) {
            waiting.pop_back();
        }
        waiting.push_back(event);
        self.apply_waiting(lane);
        if self.waiting[lane].len() > MAX_WAITING {
            self.merge_waiting();
        }
    }

    /// Puts every waiting event into the next update, so that several taps count as one. Typed text that
    /// does not fit is dropped.
    pub fn merge_waiting(&mut self) {
        let lanes = std::mem::take(&mut self.waiting);
        for event in lanes.into_iter().flatten() {
            self.apply(event);
        }
    }

    /// Lets go of every key, mouse button and finger, as when the focus is lost. Otherwise they could
    /// stay down, since their real releases may go to another window.
    pub fn release_all(&mut self) {
        self.merge_waiting();
        for &key in Key::ALL {
            self.next.release(key);
        }
        self.pointers.release_all(&mut self.next);
    }

    /// Starts from the input of an earlier queue, so that what was held down there stays down.
    pub fn go_on_from(&mut self, input: Input) {
        self.next = input;
        for finger in input.touches() {
            let place = Place::Picture(finger.position);
            self.pointers.touch(finger.id, place, &mut self.next);
        }
    }

    /// The next update's input so far. Use it to set things that have no event, such as the focus.
    pub fn next_mut(&mut self) -> &mut Input {
        &mut self.next
    }

    /// Works out which points of the picture the mouse and the fingers are over. This also updates
    /// the mouse that `draw` sees.
    pub fn place(&mut self, engine: &mut Engine) {
        self.next.set_viewport(engine.viewport());
        self.pointers.place(&mut self.next, engine);
    }

    /// Returns the input for one update, and starts to gather the next from the events that are waiting.
    pub fn take(&mut self, engine: &mut Engine) -> Input {
        self.place(engine);
        self.next.set_seed(engine.seed);
        let input = self.next;
        self.next.end_step();
        self.was_finger_lifted = false;
        for lane in 0..Lane::COUNT {
            self.apply_waiting(lane);
        }
        input
    }

    /// Applies a lane's events in order, until one does not fit in the next update.
    fn apply_waiting(&mut self, lane: usize) {
        while let Some(event) = self.waiting[lane].pop_front() {
            let left_over = if self.has_room_for(&event) {
                self.apply(event)
            } else {
                Some(event)
            };
            if let Some(event) = left_over {
                self.waiting[lane].push_front(event);
                return;
            }
        }
    }

    /// Whether this event fits in the next update, alongside the events that are already there.
    fn has_room_for(&self, event: &InputEvent) -> bool {
        // A button or a key can go down once in an update, and come up once. An event that changes
        // nothing, such as a press of a button that is already held, always fits.
        let button_fits = |buttons: &Buttons<1>, button: usize, is_down: bool| {
            if is_down {
                buttons.held(button) || !buttons.pressed(button)
            } else {
                !buttons.held(button) || !buttons.released(button)
            }
        };
        let input = &self.next;
        let is_touching = |id: u32| input.touches().any(|it| it.id == id);
        match *event {
            InputEvent::Button(InputButton::Key(key), true) => {
                input.held(key) || !input.pressed(key)
            }
            InputEvent::Button(InputButton::Key(key), false) => {
                !input.held(key) || !input.released(key)
            }
            InputEvent::Button(InputButton::Mouse(button), is_down) => {
                button_fits(&input.mouse.buttons, button as usize, is_down)
            }
            InputEvent::Button(InputButton::Pad { pad, button }, is_down) => {
                button_fits(&input.gamepads[pad].buttons, button as usize, is_down)
            }
            // Text that is typed after a Backspace waits for a later update. So within one update, a game
            // can always add the text first and handle the Backspace afterwards.
            InputEvent::Type(_) => !input.pressed(Key::Backspace),
            // After a click the mouse stays put, so that the update sees where the click was.
            InputEvent::MoveMouse(_) => input.mouse.pressed_buttons().next().is_none(),
            // A new finger waits if one has just been lifted, or two taps would look like one touch.
            InputEvent::Touch(id, _) if !is_touching(id) => !self.was_finger_lifted,
            // A finger that has just gone down cannot move or lift until an update has seen it there.
            // Otherwise a quick tap would be missed.
            InputEvent::Touch(id, _) | InputEvent::LiftFinger(id) => {
                !input.touches().any(|it| it.id == id && it.is_new())
            }
            _ => true,
        }
    }

    /// Applies an event to the next update's input, and usually returns `None`. If some typed text does
    /// not fit, the rest of that text is returned as a new event.
    fn apply(&mut self, event: InputEvent) -> Option<InputEvent> {
        let input = &mut self.next;
        match event {
            InputEvent::Button(button, is_down) => set_button(input, button, is_down),
            InputEvent::Type(text) => {
                let rest = input.type_text(&text);
                if !rest.is_empty() {
                    return Some(InputEvent::Type(rest.to_owned()));
                }
            }
            InputEvent::MoveMouse(place) => self.pointers.move_mouse(place, input),
            InputEvent::TurnWheel(notches) => {
                input.mouse.wheel += notches;
                input.set_last_device(Device::Mouse);
            }
            InputEvent::Touch(id, place) => self.pointers.touch(id, place, input),
            InputEvent::LiftFinger(id) => {
                self.pointers.untouch(id, input);
                self.was_finger_lifted = true;
            }
            InputEvent::MoveAxis { pad, axis, value } => {
                let gamepad = &mut input.gamepads[pad];
                let old_value = std::mem::replace(&mut gamepad.raw_axes[axis], value);
                gamepad.connect();
                if value.abs() >= CLEARLY_MOVED && old_value.abs() < CLEARLY_MOVED {
                    input.set_last_device(Device::Gamepad);
                }
            }
            InputEvent::Plug { pad } => input.gamepads[pad].connect(),
            InputEvent::Unplug { pad } => input.gamepads[pad].disconnect(),
        }
        None
    }
}

fn set_button(input: &mut Input, button: InputButton, is_down: bool) {
    match (button, is_down) {
        (InputButton::Key(key), false) => input.release(key),
        (InputButton::Key(key), true) => {
            input.press(key);
            input.set_last_device(Device::Keyboard);
        }
        (InputButton::Mouse(button), false) => input.mouse.buttons.release(button as usize),
        (InputButton::Mouse(button), true) => {
            input.mouse.buttons.press(button as usize);
            input.set_last_device(Device::Mouse);
        }
        (InputButton::Pad { pad, button }, false) => {
            input.gamepads[pad].buttons.release(button as usize);
        }
        (InputButton::Pad { pad, button }, true) => {
            input.gamepads[pad].connect();
            input.gamepads[pad].buttons.press(button as usize);
            input.set_last_device(Device::Gamepad);
        }
    }
}
