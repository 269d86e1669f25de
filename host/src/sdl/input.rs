//! Turns SDL's events for the keyboard, the mouse and a touch screen into `InputEvent`s.

use host_core::input::{InputButton, InputEvent, Place};
use kit::{MouseButton, vec2};
use sdl2::event::Event;
use sdl2::sys::{self, SDL_TouchDeviceType};

use super::keys::key_of;
use super::window::Window;

/// SDL also reports the first finger on a touch screen as a mouse, with this id. The game ignores those
/// events, since the core turns that finger into a mouse itself. Only the overlay uses them.
const FINGER_AS_MOUSE: u32 = u32::MAX;

/// Turns an SDL event into the game's input. Returns `None` if the game has no use for the event.
pub fn translate(event: &Event, window: &Window) -> Option<InputEvent> {
    match *event {
        // Repeats are left out. Otherwise, if the overlay takes a key's press and the key stays held,
        // its repeats would reach the game.
        Event::KeyDown { repeat: true, .. } => None,
        Event::KeyDown {
            scancode, keycode, ..
        }
        | Event::KeyUp {
            scancode, keycode, ..
        } => {
            let scancode = scancode?;
            let key = key_of(scancode, keycode)?;
            let is_down = matches!(event, Event::KeyDown { .. });
            Some(InputEvent::Button(InputButton::Key(key), is_down))
        }
        Event::TextInput { ref text, .. } => Some(InputEvent::Type(text.clone())),
        Event::MouseMotion { which, x, y, .. } if which != FINGER_AS_MOUSE => {
            // SDL measures in the window's units, each of which may be several pixels.
            let pixel = vec2(x as f32, y as f32) * window.pixels_per_unit();
            Some(InputEvent::MoveMouse(Place::Window(pixel)))
        }
        Event::MouseButtonDown {
            which, mouse_btn, ..
        }
        | Event::MouseButtonUp {
            which, mouse_btn, ..
        } if which != FINGER_AS_MOUSE => {
            // The kit's mouse buttons have the same numbers as SDL's.
            let mut buttons = MouseButton::ALL.iter().copied();
            let button = buttons.find(|&it| it as u8 == mouse_btn as u8)?;
            let is_down = matches!(event, Event::MouseButtonDown { .. });
            Some(InputEvent::Button(InputButton::Mouse(button), is_down))
        }
        // The event's `direction` is not needed. If the player has reversed the wheel, as with macOS's
        // natural scrolling, SDL's numbers are already reversed.
        Event::MouseWheel {
            precise_x,
            precise_y,
            ..
        } => Some(InputEvent::TurnWheel(vec2(precise_x, precise_y))),
        Event::FingerDown {
            touch_id,
            finger_id,
            x,
            y,
            ..
        }
        | Event::FingerMotion {
            touch_id,
            finger_id,
            x,
            y,
            ..
        } if !is_trackpad(touch_id) => {
            // A finger's position goes from 0 to 1 across the window.
            let pixel = vec2(x, y) * window.size_in_pixels().as_vec2();
            Some(InputEvent::Touch(finger_id as u32, Place::Window(pixel)))
        }
        Event::FingerUp { finger_id, .. } => Some(InputEvent::LiftFinger(finger_id as u32)),
        _ => None,
    }
}

/// Whether a touch device is a trackpad. A Mac reports the fingers on its trackpad too, though they
/// touch no place on the screen.
fn is_trackpad(touch_id: i64) -> bool {
    // SAFETY: SDL is running, and checks the id.
    let kind = unsafe { sys::SDL_GetTouchDeviceType(touch_id) };
    matches!(
        kind,
        SDL_TouchDeviceType::SDL_TOUCH_DEVICE_INDIRECT_ABSOLUTE
            | SDL_TouchDeviceType::SDL_TOUCH_DEVICE_INDIRECT_RELATIVE
    )
}
