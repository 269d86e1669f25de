//! From SDL's events to what `update` sees.

use checks::*;
use sdl2::sys;
use serde_json::json;
use shared::prelude::*;

/// Queues an event from its first words, which no safe constructor would allow.
fn push(words: [u32; 5]) {
    let mut event = [0; size_of::<sys::SDL_Event>() / 8];
    bytemuck::cast_slice_mut::<u64, _>(&mut event)[..5].copy_from_slice(&words);
    // SAFETY: it has an event's size and alignment, and SDL only copies it.
    assert_eq!(unsafe { sys::SDL_PushEvent(event.as_mut_ptr().cast()) }, 1);
}

fn push_key(kind: sys::SDL_EventType, scancode: u32) {
    push([kind as u32, 0, 0, 0, scancode]);
}

#[test]
fn a_tap_between_two_updates_is_pressed_exactly_once() {
    let mut sdl = InProcess::open(&[]);
    push_key(sys::SDL_EventType::SDL_KEYDOWN, Key::Space as u32);
    push_key(sys::SDL_EventType::SDL_KEYUP, Key::Space as u32);
    let (first, second) = (sdl.next_input(), sdl.next_input());
    assert!(first.pressed(Key::Space) && first.released(Key::Space) && !first.held(Key::Space));
    assert_eq!(second, Input::default());
}

#[test]
fn unknown_keys_and_events_are_ignored() {
    let mut sdl = InProcess::open(&[]);
    for scancode in [1, 2, 130, 300, 511, 100_000] {
        push_key(sys::SDL_EventType::SDL_KEYDOWN, scancode);
    }
    push([0x7ff0, 0, 0, 0, 0]);
    push([sys::SDL_EventType::SDL_WINDOWEVENT as u32, 0, 0, 200, 0]);
    push([
        sys::SDL_EventType::SDL_CONTROLLERBUTTONDOWN as u32,
        0,
        0,
        200,
        0,
    ]);
    push([sys::SDL_EventType::SDL_MOUSEBUTTONDOWN as u32, 0, 0, 0, 200]);
    push_key(sys::SDL_EventType::SDL_KEYDOWN, Key::A as u32);
    assert!(sdl.next_input().held(Key::A));
}

/// One of SDL's virtual gamepads.
struct Pad(*mut sys::SDL_Joystick);

#[allow(clippy::undocumented_unsafe_blocks)] // SAFETY: SDL is running, and checks its arguments.
impl Pad {
    fn plug() -> Self {
        let kind = sys::SDL_JoystickType::SDL_JOYSTICK_TYPE_GAMECONTROLLER;
        Self(unsafe { sys::SDL_JoystickOpen(sys::SDL_JoystickAttachVirtual(kind, 6, 15, 0)) })
    }

    fn hold(&self, button: Button) {
        assert_eq!(
            unsafe { sys::SDL_JoystickSetVirtualButton(self.0, button as i32, 1) },
            0
        );
    }

    fn push_right(&self, travel: f32) {
        assert_eq!(
            unsafe { sys::SDL_JoystickSetVirtualAxis(self.0, 0, (travel * 32767.0) as i16) },
            0
        );
    }

    fn unplug(self) {
        unsafe {
            let id = sys::SDL_JoystickInstanceID(self.0);
            let index = (0..sys::SDL_NumJoysticks())
                .find(|&it| sys::SDL_JoystickGetDeviceInstanceID(it) == id);
            assert_eq!(sys::SDL_JoystickDetachVirtual(index.unwrap()), 0);
        }
    }
}

#[test]
fn gamepads_keep_their_seats_and_let_go_when_unplugged() {
    let mut sdl = InProcess::open(&[]);
    let [first, second, _third, _fourth] = [(); 4].map(|()| Pad::plug());
    assert!(sdl.next_input().gamepads.iter().all(Gamepad::is_connected));
    first.hold(Button::South);
    assert!(sdl.next_input().gamepads[0].pressed(Button::South));

    first.unplug();
    second.hold(Button::North);
    let [gone, stayed, ..] = sdl.next_input().gamepads;
    assert!(!gone.is_connected() && gone.released(Button::South) && !gone.held(Button::South));
    assert!(stayed.held(Button::North));

    let replugged = Pad::plug();
    assert!(sdl.next_input().gamepads[0].is_connected());
    for (travel, expected) in [(0.15, 0.0), (0.6, 0.5), (1.0, 1.0)] {
        replugged.push_right(travel);
        let stick = sdl.next_input().gamepads[0].left_stick();
        assert!(
            stick.abs_diff_eq(vec2(expected, 0.0), 0.001),
            "{travel} gave {stick}"
        );
    }
}

#[test]
fn the_mouse_is_in_the_games_pixels_whatever_the_windows_size() {
    let (project, display) = (Project::fixture(), Display::start());
    project.add(
        STATE,
        "fields",
        "pub mouse: Vec2, pub wheel: f32, pub typed: String,",
    );
    project.add(
        LIB,
        "load",
        r#"cx.set_resolution(uvec2(100, 100), Scaling::Crisp); cx.set_title("Aim");"#,
    );
    project.add(
        LIB,
        "update",
        "state.mouse = input.mouse.position;
        state.wheel += input.mouse.wheel.y;
        state.is_lit |= input.mouse.pressed(MouseButton::Right);
        state.typed.push_str(input.typed());",
    );
    let mut host = project.start_in(&display, &[]);
    let window = display.focus_window();
    eventually("the title is set", || {
        display.xdotool(&format!("getwindowname {window}")) == "Aim"
    });
    // Seven times as large is 700 pixels, which leaves bars of 290 and 10.
    display.xdotool("mousemove 360 150 click 3 click 4 type Hi");
    eventually("the text arrives", || host.get("typed") == "Hi");
    assert_eq!(host.get("mouse"), json!({"x": 10.0, "y": 20.0}));
    assert_eq!(
        (host.get("wheel"), host.get("is_lit")),
        (json!(1.0), json!(true))
    );

    display.xdotool(&format!(
        "windowsize --sync {window} 400 200 mousemove 120 100"
    ));
    eventually("the mouse follows", || {
        host.get("mouse") == json!({"x": 10.0, "y": 50.0})
    });
}

#[test]
fn mouse_buttons_are_let_go_when_the_window_loses_the_focus() {
    let mut sdl = InProcess::open(&[]);
    let left = u32::from_le_bytes([1, 1, 1, 0]);
    push([
        sys::SDL_EventType::SDL_MOUSEBUTTONDOWN as u32,
        0,
        0,
        0,
        left,
    ]);
    assert!(sdl.next_input().mouse.held(MouseButton::Left));
    let lost = sys::SDL_WindowEventID::SDL_WINDOWEVENT_FOCUS_LOST as u32;
    push([sys::SDL_EventType::SDL_WINDOWEVENT as u32, 0, 0, lost, 0]);
    let mouse = sdl.next_input().mouse;
    assert!(mouse.released(MouseButton::Left) && !mouse.held(MouseButton::Left));
}

#[test]
fn a_mouse_that_is_still_follows_a_new_resolution() {
    let (project, display) = (Project::fixture(), Display::start());
    project.add(
        LIB,
        "update",
        "state.x = input.mouse.position.x;
        if state.is_lit { cx.set_resolution(uvec2(320, 180), Scaling::Crisp); }",
    );
    let mut host = project.start_in(&display, &[]);
    display.focus_window();
    display.xdotool("mousemove 400 100");
    eventually("the mouse arrives", || host.get("x") == 200.0);
    for command in ["pause", "set is_lit true", "step 2"] {
        host.ok(command);
    }
    assert_eq!(host.get("x"), 100.0);
}

#[test]
fn the_click_that_gives_the_window_the_focus_counts() {
    let (project, display) = (Project::fixture(), Display::start());
    let clicks = "state.presses += u32::from(input.mouse.pressed(MouseButton::Left));";
    project.add(LIB, "update", clicks);
    let mut host = project.start_in(&display, &["--paused"]);
    let window = display.focus_window();
    // While the host is stopped, the focus and the click wait to arrive together.
    signal("STOP", host.id());
    display.xdotool(&format!(
        "mousemove 50 50 windowunmap --sync {window} windowmap --sync {window}"
    ));
    display.xdotool(&format!("windowfocus --sync {window} click 1 key F8"));
    signal("CONT", host.id());
    eventually("the events arrive", || host.ok("status")["speed"] != 1.0);
    host.ok("step");
    assert_eq!(host.get("presses"), 1);
}

#[test]
fn text_input_is_on_only_while_the_game_reads_what_is_typed() {
    let (project, display) = (Project::fixture(), Display::start());
    project.add(STATE, "fields", "pub typed: String,");
    let reads = "if state.is_lit { state.typed.push_str(input.typed()); }";
    project.add(LIB, "update", reads);
    let mut host = project.start_in(&display, &["--paused"]);
    display.focus_window();
    for (key, read_before) in [("a", false), ("b", true), ("c", false)] {
        host.ok(&format!("set is_lit {read_before}"));
        host.ok("step 60");
        let speed = host.ok("status")["speed"].take();
        display.xdotool(&format!("key {key} F8"));
        eventually("the keys arrive", || host.ok("status")["speed"] != speed);
        host.ok("set is_lit true");
        host.ok("step");
    }
    assert_eq!(host.get("typed"), "b");
}

#[test]
fn a_script_drives_the_mouse_the_wheel_text_and_gamepads() {
    let project = checks::Project::fixture();
    project.add(
        checks::STATE,
        "fields",
        "pub seen: String, pub typed: String,",
    );
    let update = r#"let (mouse, pad) = (input.mouse, input.gamepads[1]);
        state.typed += input.typed();
        state.seen = format!("{} {} {} {}; {} {} {} {}", mouse.position, mouse.wheel.y, mouse.pressed(MouseButton::Right),
            mouse.held(MouseButton::Left), pad.is_connected(), pad.held(Button::Up), pad.left_stick(), pad.right_trigger());"#;
    project.add(checks::LIB, "update", update);
    project.add(
        checks::LIB,
        "draw",
        "canvas.circle(canvas.mouse().position, 2.0, Color::RED);",
    );
    let (mut host, text) = (project.start(&[]), "Zoë says \"hi\" ".repeat(9));
    host.ok("mouse 12.5 30");
    assert_eq!(host.screenshot()[(12, 30)].0, super::RED);
    for command in [
        "wheel -2",
        "press MouseLeft",
        "press MouseRight",
        "press Pad1Up",
        "axis Pad1LeftY -1",
        "axis pad1righttrigger 1",
    ] {
        host.ok(command);
    }
    host.ok(&format!("type {}", serde_json::json!(text)));
    host.ok("step");
    assert_eq!(
        host.get("seen"),
        "[12.5, 30] -2 true true; true true [0, -1] 1"
    );
    host.ok("release MouseLeft");
    host.ok("release Pad1Up");
    host.ok("step 2");
    assert_eq!(
        host.get("seen"),
        "[12.5, 30] 0 false false; true false [0, -1] 1"
    );
    assert_eq!(host.get("typed"), text);
    for (command, reason) in [
        ("press Pad0A", "one of South, East"),
        ("press Pad4South", "`Pad0`, `Pad1`"),
        ("press Mouse", "one of Left, Middle"),
        ("axis Pad0LeftTrigger -1", "from 0 to 1"),
        ("mouse 3", "an x and a y"),
        ("mouse NaN 3", "expected a number"),
        ("type hello", "a JSON string"),
    ] {
        checks::assert_says(host.error(command), reason);
    }
}
