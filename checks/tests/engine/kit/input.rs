//! From a real window, or from a script, to what `update` sees.

use checks::*;
use serde_json::json;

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
    let project = Project::fixture();
    project.add(STATE, "fields", "pub seen: String, pub typed: String,");
    let update = r#"let (mouse, pad) = (input.mouse, input.gamepads[1]);
        state.typed += input.typed();
        state.seen = format!("{} {} {} {}; {} {} {} {}", mouse.position, mouse.wheel.y, mouse.pressed(MouseButton::Right),
            mouse.held(MouseButton::Left), pad.is_connected(), pad.held(Button::Up), pad.left_stick(), pad.right_trigger());"#;
    project.add(LIB, "update", update);
    project.add(
        LIB,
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
    host.ok(&format!("type {}", json!(text)));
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
}

#[test]
fn a_script_is_told_what_is_wrong_with_its_input() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    for (command, reason) in [
        ("press Pad0A", "one of South, East"),
        ("press Pad4South", "`Pad0`, `Pad1`"),
        ("press Mouse", "one of Left, Middle"),
        ("axis Pad0LeftTrigger -1", "from 0 to 1"),
        ("mouse 3", "an x and a y"),
        ("mouse NaN 3", "expected a number"),
        ("touch 1 2", "an x and a y"),
        ("untouch 5000000000", "at most 4294967295"),
        ("layout Space x", "types no letter"),
        ("focus maybe", "`on` or `off`"),
        ("type hello", "a JSON string"),
    ] {
        assert_says(host.error(command), reason);
    }
}

#[test]
fn keys_have_their_layouts_labels_and_a_swapped_escape_is_escape() {
    let (project, display) = (Project::fixture(), Display::start());
    project.add(STATE, "fields", "pub seen: Vec<String>,");
    let update = r#"for key in input.pressed_keys() { state.seen.push(format!("{key:?} {}", input.key_label(key))); }"#;
    project.add(LIB, "update", update);
    let mut host = project.start_in(&display, &[]);
    display.focus_window();
    // X11 takes a layout for the test's own keyboard only once that has been used.
    display.xdotool("key 65");
    eventually("the first key arrives", || host.get("seen") != json!([]));
    let mut french = std::process::Command::new("setxkbmap");
    succeed(french.args([
        "-display",
        &display.name,
        "fr",
        "-option",
        "caps:swapescape",
    ]));

    // These are X11's numbers for the places of W, the extra key, Menu, Caps Lock and Escape.
    let keys = [
        (25, "W Z"),
        (94, "IntlBackslash <"),
        (135, "Menu Menu"),
        (66, "Escape Escape"),
        (9, "CapsLock Caps Lock"),
    ];
    for (number, expected) in keys {
        host.ok("set seen []");
        display.xdotool(&format!("key {number:03}"));
        eventually("the key arrives", || host.get("seen") != json!([]));
        assert_eq!(host.get("seen"), json!([expected]));
    }
}

#[test]
fn a_script_puts_fingers_down_and_the_first_is_the_mouse() {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub seen: String,");
    let update = r#"let fingers: Vec<_> = input.touches().map(|it| format!("{} {}", it.id, it.position)).collect();
        state.seen = format!("{}; {} {}", fingers.join(", "), input.mouse.position, input.mouse.held(MouseButton::Left));"#;
    project.add(LIB, "update", update);
    let mut host = project.start(&[]);
    for (command, seen) in [
        ("touch 7 1 2", "7 [1, 2]; [1, 2] true"),
        ("touch 0 3 4", "7 [1, 2], 0 [3, 4]; [1, 2] true"),
        ("touch 7 5 6", "7 [5, 6], 0 [3, 4]; [5, 6] true"),
        ("untouch 7", "0 [3, 4]; [5, 6] false"),
        ("touch 0 8 9", "0 [8, 9]; [5, 6] false"),
    ] {
        host.ok(command);
        host.ok("step");
        assert_eq!(host.get("seen"), seen, "{command}");
    }
}
