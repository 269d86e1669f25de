//! Takes events from SDL without trusting the `sdl2` crate to know them all.
//!
//! That crate turns raw numbers into Rust enums unchecked. A key, button or window event that is
//! newer than it would be undefined behaviour, which a debug build shows as a panic.

use std::ffi::CStr;
use std::mem::{MaybeUninit, offset_of};

use sdl2::EventPump;
use sdl2::event::{Event, EventType};
use sdl2::keyboard::Scancode;
use sdl2::sys::{self, SDL_Event, SDL_KeyboardEvent};

/// The next event that is both of use and safe to convert.
pub fn next(_proof_of_thread: &mut EventPump) -> Option<Event> {
    loop {
        let mut raw = MaybeUninit::<SDL_Event>::zeroed();
        // SAFETY: there is room for an event, and a union may hold any bytes.
        let raw =
            unsafe { (sys::SDL_PollEvent(raw.as_mut_ptr()) != 0).then(|| raw.assume_init()) }?;
        if is_known(&raw) {
            return Some(Event::from_ll(raw));
        }
    }
}

fn is_known(raw: &SDL_Event) -> bool {
    let is = |kinds: &[EventType]| {
        // SAFETY: every event starts with its type.
        kinds
            .iter()
            .any(|&kind| kind as u32 == unsafe { raw.type_ })
    };
    // SAFETY: each member is read for its own type of event, and only as plain numbers.
    unsafe {
        if is(&[EventType::KeyDown, EventType::KeyUp]) {
            let scancode = (&raw const *raw).byte_add(offset_of!(SDL_KeyboardEvent, keysym));
            Scancode::from_i32(scancode.cast::<i32>().read()).is_some()
        } else if is(&[EventType::TextInput]) {
            CStr::from_bytes_until_nul(bytemuck::cast_slice(&raw.text.text))
                .is_ok_and(|it| it.to_str().is_ok())
        } else if is(&[
            EventType::ControllerButtonDown,
            EventType::ControllerButtonUp,
        ]) {
            raw.cbutton.button < sys::SDL_GameControllerButton::SDL_CONTROLLER_BUTTON_MAX as u8
        } else if is(&[EventType::ControllerAxisMotion]) {
            raw.caxis.axis < sys::SDL_GameControllerAxis::SDL_CONTROLLER_AXIS_MAX as u8
        } else {
            is(&[
                EventType::Quit,
                EventType::Window,
                EventType::MouseMotion,
                EventType::MouseButtonDown,
                EventType::MouseButtonUp,
                EventType::MouseWheel,
                EventType::ControllerDeviceAdded,
                EventType::ControllerDeviceRemoved,
            ])
        }
    }
}
