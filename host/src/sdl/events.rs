//! Takes events from SDL without trusting the `sdl2` crate to know them all.
//!
//! The crate turns some raw numbers into Rust enums unchecked. If a newer SDL sent a gamepad button or
//! axis that the crate does not know, that would be undefined behaviour (a panic, in a debug build).
//! So each raw event is checked here before the crate converts it.

use std::ffi::CStr;
use std::mem::{MaybeUninit, offset_of};

use sdl2::EventPump;
use sdl2::event::{Event, EventType};
use sdl2::keyboard::Scancode;
use sdl2::sys::{self, SDL_Event, SDL_KeyboardEvent};

const KEY_EVENTS: &[EventType] = &[EventType::KeyDown, EventType::KeyUp];

const PAD_BUTTON_EVENTS: &[EventType] = &[
    EventType::ControllerButtonDown,
    EventType::ControllerButtonUp,
];

/// The events that the host uses and that need no check: they are safe to convert whatever they hold.
const HARMLESS_EVENTS: &[EventType] = &[
    EventType::Quit,
    EventType::Window,
    EventType::MouseMotion,
    EventType::MouseButtonDown,
    EventType::MouseButtonUp,
    EventType::MouseWheel,
    EventType::FingerDown,
    EventType::FingerMotion,
    EventType::FingerUp,
    EventType::ControllerDeviceAdded,
    EventType::ControllerDeviceRemoved,
];

/// The type of the event for a change of keyboard layout. The crate passes it on as an unknown event.
pub const LAYOUT_CHANGED: u32 = sys::SDL_EventType::SDL_KEYMAPCHANGED as u32;

/// The next event, or `None` if none is waiting. Skips the events that `should_convert` rejects.
pub fn next(pump: &mut EventPump) -> Option<Event> {
    loop {
        let raw = poll(pump)?;
        if should_convert(&raw) {
            return Some(Event::from_ll(raw));
        }
    }
}

/// Takes SDL's next event, unconverted. The pump is unused: having it proves that this thread may poll.
fn poll(_pump: &mut EventPump) -> Option<SDL_Event> {
    let mut raw = MaybeUninit::<SDL_Event>::zeroed();
    // SAFETY: the pointer is to room for one event.
    let has_event = unsafe { sys::SDL_PollEvent(raw.as_mut_ptr()) } != 0;
    if !has_event {
        return None;
    }
    // SAFETY: a union may hold any bytes.
    Some(unsafe { raw.assume_init() })
}

/// Whether an event is one that the host uses, and is also safe to convert to the crate's `Event`.
fn should_convert(raw: &SDL_Event) -> bool {
    // SAFETY: every event starts with its type, so this member of the union is always valid.
    let event_type = unsafe { raw.type_ };
    let is_one_of = |types: &[EventType]| types.iter().any(|&it| it as u32 == event_type);

    if is_one_of(KEY_EVENTS) {
        Scancode::from_i32(scancode_number(raw)).is_some()
    } else if is_one_of(&[EventType::TextInput]) {
        // SAFETY: this is the member for that type of event, and it is plain bytes.
        let c_chars = unsafe { &raw.text.text };
        let bytes: &[u8] = bytemuck::cast_slice(c_chars);
        // The text must end in a nul, and be valid UTF-8.
        let text = CStr::from_bytes_until_nul(bytes);
        text.is_ok_and(|it| it.to_str().is_ok())
    } else if is_one_of(PAD_BUTTON_EVENTS) {
        // SAFETY: this is the member for those types of event, and it is a plain number.
        let button = unsafe { raw.cbutton.button };
        button < sys::SDL_GameControllerButton::SDL_CONTROLLER_BUTTON_MAX as u8
    } else if is_one_of(&[EventType::ControllerAxisMotion]) {
        // SAFETY: this is the member for that type of event, and it is a plain number.
        let axis = unsafe { raw.caxis.axis };
        axis < sys::SDL_GameControllerAxis::SDL_CONTROLLER_AXIS_MAX as u8
    } else {
        is_one_of(HARMLESS_EVENTS) || event_type == LAYOUT_CHANGED
    }
}

/// The scancode of a key's event, as a plain number. The field is declared as an enum, so reading
/// it by name would be unsound if the key is unknown.
fn scancode_number(raw: &SDL_Event) -> i32 {
    // The scancode is the first field of `keysym`.
    let offset = offset_of!(SDL_KeyboardEvent, keysym);
    let event_start: *const SDL_Event = raw;
    let scancode = event_start.wrapping_byte_add(offset).cast::<i32>();
    // SAFETY: the pointer is aligned and within the event, and `poll` has initialised every byte.
    unsafe { scancode.read() }
}
