//! From SDL's events to what `update` sees.

use sdl2::sys::SDL_EventType::*;
use sdl2::sys::{self, SDL_JoystickType, SDL_WindowEventID};
use shared::input::Device;
use shared::prelude::*;

use crate::support::in_process::InProcess;

/// The first button, pressed, in a single click.
const LEFT_CLICK: u32 = u32::from_le_bytes([1, 1, 1, 0]);

/// Queues an event from its first words, which no safe constructor would allow.
fn push<const N: usize>(words: [u32; N]) {
    let mut event = [0_u64; size_of::<sys::SDL_Event>() / 8];
    bytemuck::cast_slice_mut(&mut event)[..N].copy_from_slice(&words);
    // SAFETY: it has an event's size and alignment, and SDL only copies it.
    let queued = unsafe { sys::SDL_PushEvent(event.as_mut_ptr().cast()) };
    assert_eq!(queued, 1);
}

fn push_key(kind: sys::SDL_EventType, scancode: u32) {
    push([kind as u32, 0, 0, 0, scancode]);
}

#[test]
fn a_tap_between_two_updates_is_pressed_exactly_once() {
    let mut sdl = InProcess::open(&[]);
    push_key(SDL_KEYDOWN, Key::Space as u32);
    push_key(SDL_KEYUP, Key::Space as u32);
    let input = sdl.next_input();
    assert!(input.pressed(Key::Space));
    assert!(input.released(Key::Space));
    assert!(!input.held(Key::Space));
    assert_eq!(sdl.next_input(), Input::default());
}

#[test]
fn a_second_tap_waits_for_the_next_update_and_so_does_what_follows_it() {
    let mut sdl = InProcess::open(&[]);
    for key in [Key::A, Key::Space, Key::Space, Key::B] {
        push_key(SDL_KEYDOWN, key as u32);
        push_key(SDL_KEYUP, key as u32);
    }
    let mut next_keys = || Vec::from_iter(sdl.next_input().pressed_keys());
    assert_eq!(next_keys(), [Key::A, Key::Space]);
    assert_eq!(next_keys(), [Key::B, Key::Space]);
    assert_eq!(next_keys(), []);
}

/// Queues a move to a pixel of a window that shows the picture at twice its size.
fn push_mouse_move(x: u32, y: u32) {
    push([SDL_MOUSEMOTION as u32, 0, 0, 0, 0, x, y]);
}

#[test]
fn a_click_is_where_it_was_pressed_and_holds_up_no_key() {
    let mut sdl = InProcess::open(&[]);
    push_mouse_move(20, 40);
    push([SDL_MOUSEBUTTONDOWN as u32, 0, 0, 0, LEFT_CLICK]);
    push_mouse_move(200, 400);
    push_key(SDL_KEYDOWN, Key::A as u32);
    let input = sdl.next_input();
    assert!(input.mouse.pressed(MouseButton::Left) && input.pressed(Key::A));
    assert_eq!(input.mouse.position, vec2(10.0, 20.0));
    assert_eq!(sdl.next_input().mouse.position, vec2(100.0, 200.0));
}

#[test]
fn natural_scrolling_is_left_as_the_player_has_set_it() {
    const FLIPPED: u32 = 1;
    let mut sdl = InProcess::open(&[]);
    push([
        SDL_MOUSEWHEEL as u32,
        0,
        0,
        0,
        0,
        2,
        FLIPPED,
        0,
        2_f32.to_bits(),
    ]);
    assert_eq!(sdl.next_input().mouse.wheel.y, 2.0);
}

/// Queues a finger's event. `across` goes from 0 to 1 over the window.
fn push_finger(kind: sys::SDL_EventType, id: u32, across: f32) {
    push([kind as u32, 0, 1, 0, id, 0, across.to_bits(), 0]);
}

#[test]
fn a_tap_between_two_updates_is_a_finger_for_one_of_them() {
    let mut sdl = InProcess::open(&[]);
    push_finger(SDL_FINGERDOWN, 5, 0.25);
    push_finger(SDL_FINGERDOWN, 6, 0.5);
    push_finger(SDL_FINGERMOTION, 6, 0.75);
    push_finger(SDL_FINGERUP, 5, 0.25);
    let mut next_fingers =
        || Vec::from_iter(sdl.next_input().touches().map(|it| (it.id, it.position.x)));
    assert_eq!(next_fingers(), [(5, 160.0), (6, 320.0)]);
    assert_eq!(next_fingers(), [(6, 480.0)]);
}

#[test]
fn two_taps_between_two_updates_have_an_update_with_no_finger_between_them() {
    let mut sdl = InProcess::open(&[]);
    for id in [5, 6] {
        push_finger(SDL_FINGERDOWN, id, 0.5);
        push_finger(SDL_FINGERUP, id, 0.5);
    }
    let fingers = [(); 4].map(|()| sdl.next_input().touches().count());
    assert_eq!(fingers, [1, 0, 1, 0]);
}

#[test]
fn fingers_past_the_tenth_are_ignored() {
    let mut sdl = InProcess::open(&[]);
    for id in 0..12 {
        push_finger(SDL_FINGERDOWN, id, 0.5);
    }
    assert!(sdl.next_input().touches().map(|it| it.id).eq(0..10));
}

#[test]
fn the_last_device_is_the_one_that_was_used_and_not_one_that_drifts() {
    let mut sdl = InProcess::open(&[]);
    let [pad, ..] = four_pads(&mut sdl);
    push_finger(SDL_FINGERDOWN, 1, 0.5);
    pad.push_right(0.25);
    assert_eq!(sdl.next_input().last_device(), Device::Touch);
    pad.push_right(0.9);
    assert_eq!(sdl.next_input().last_device(), Device::Gamepad);
    push_key(SDL_KEYDOWN, Key::A as u32);
    assert_eq!(sdl.next_input().last_device(), Device::Keyboard);
}

#[test]
fn a_game_that_asks_for_fullscreen_in_every_update_does_not_force_the_player_back() {
    let mut sdl = InProcess::open(&[]);
    let ask = |sdl: &mut InProcess| {
        sdl.update(|cx| cx.set_window_mode(WindowMode::Fullscreen));
        sdl.next_input().is_fullscreen()
    };
    assert!(ask(&mut sdl));
    sdl.platform.window().set_fullscreen(false);
    assert!(!ask(&mut sdl));
    sdl.update(|_| {});
    assert!(ask(&mut sdl));
}

#[test]
fn unknown_keys_and_events_are_ignored() {
    let mut sdl = InProcess::open(&[]);
    for scancode in [1, 2, 130, 300, 511, 100_000] {
        push_key(SDL_KEYDOWN, scancode);
    }
    push([0x7ff0, 0, 0, 0, 0]);
    push([SDL_WINDOWEVENT as u32, 0, 0, 200, 0]);
    push([SDL_CONTROLLERBUTTONDOWN as u32, 0, 0, 200, 0]);
    push([SDL_MOUSEBUTTONDOWN as u32, 0, 0, 0, 200]);
    push_key(SDL_KEYDOWN, Key::A as u32);
    assert!(sdl.next_input().held(Key::A));
}

#[test]
fn mouse_buttons_are_let_go_when_the_window_loses_the_focus() {
    let mut sdl = InProcess::open(&[]);
    push([SDL_MOUSEBUTTONDOWN as u32, 0, 0, 0, LEFT_CLICK]);
    assert!(sdl.next_input().mouse.held(MouseButton::Left));

    let focus_lost = SDL_WindowEventID::SDL_WINDOWEVENT_FOCUS_LOST as u32;
    push([SDL_WINDOWEVENT as u32, 0, 0, focus_lost, 0]);
    let mouse = sdl.next_input().mouse;
    assert!(mouse.released(MouseButton::Left));
    assert!(!mouse.held(MouseButton::Left));
}

/// One of SDL's virtual gamepads.
struct Pad {
    joystick: *mut sys::SDL_Joystick,
}

#[allow(clippy::undocumented_unsafe_blocks)] // SAFETY: SDL is running, and checks its arguments.
impl Pad {
    fn plug() -> Self {
        let kind = SDL_JoystickType::SDL_JOYSTICK_TYPE_GAMECONTROLLER;
        let index = unsafe { sys::SDL_JoystickAttachVirtual(kind, 6, 15, 0) };
        let joystick = unsafe { sys::SDL_JoystickOpen(index) };
        Self { joystick }
    }

    fn hold(&self, button: Button) {
        let error = unsafe { sys::SDL_JoystickSetVirtualButton(self.joystick, button as i32, 1) };
        assert_eq!(error, 0);
    }

    fn push_right(&self, travel: f32) {
        let value = (travel * 32767.0) as i16;
        let error = unsafe { sys::SDL_JoystickSetVirtualAxis(self.joystick, 0, value) };
        assert_eq!(error, 0);
    }

    fn unplug(self) {
        let id = unsafe { sys::SDL_JoystickInstanceID(self.joystick) };
        let count = unsafe { sys::SDL_NumJoysticks() };
        let id_at = |index| unsafe { sys::SDL_JoystickGetDeviceInstanceID(index) };
        let index = (0..count).find(|&index| id_at(index) == id).unwrap();
        let error = unsafe { sys::SDL_JoystickDetachVirtual(index) };
        assert_eq!(error, 0);
    }
}

/// Plugs a pad into every seat.
#[track_caller]
fn four_pads(sdl: &mut InProcess) -> [Pad; 4] {
    let pads = [Pad::plug(), Pad::plug(), Pad::plug(), Pad::plug()];
    assert!(sdl.next_input().gamepads.iter().all(Gamepad::is_connected));
    pads
}

#[test]
fn a_gamepad_lets_go_when_it_is_unplugged() {
    let mut sdl = InProcess::open(&[]);
    let [first, ..] = four_pads(&mut sdl);
    first.hold(Button::South);
    assert!(sdl.next_input().gamepads[0].pressed(Button::South));

    first.unplug();
    let gone = sdl.next_input().gamepads[0];
    assert!(!gone.is_connected());
    assert!(gone.released(Button::South));
    assert!(!gone.held(Button::South));
}

#[test]
fn a_gamepad_keeps_its_seat_when_another_is_unplugged() {
    let mut sdl = InProcess::open(&[]);
    let [first, second, ..] = four_pads(&mut sdl);
    first.unplug();
    second.hold(Button::North);
    assert!(sdl.next_input().gamepads[1].held(Button::North));
}

#[test]
fn a_new_gamepad_takes_the_empty_seat() {
    let mut sdl = InProcess::open(&[]);
    let [first, ..] = four_pads(&mut sdl);
    first.unplug();
    assert!(!sdl.next_input().gamepads[0].is_connected());

    let replugged = Pad::plug();
    assert!(sdl.next_input().gamepads[0].is_connected());
    replugged.hold(Button::South);
    assert!(sdl.next_input().gamepads[0].held(Button::South));
}

#[test]
fn a_stick_has_a_dead_zone_and_still_reaches_its_end() {
    let mut sdl = InProcess::open(&[]);
    let [pad, ..] = four_pads(&mut sdl);
    for (travel, expected) in [(0.15, 0.0), (0.6, 0.5), (1.0, 1.0)] {
        pad.push_right(travel);
        let stick = sdl.next_input().gamepads[0].left_stick();
        let is_near = stick.abs_diff_eq(vec2(expected, 0.0), 0.001);
        assert!(is_near, "{travel} gave {stick}");
    }
}
