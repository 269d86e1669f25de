//! Keyboards, gamepads and screens that are not the usual ones.

use checks::Browser;
use serde_json::{Value, json};

use super::{fact_after, picture_after_ticks, shipped, stopped};

fn key_down(browser: &mut Browser, code: &str, key: &str, modifiers: u32) {
    let text = if key.chars().count() == 1 { key } else { "" };
    let event =
        json!({"type": "keyDown", "code": code, "key": key, "text": text, "modifiers": modifiers});
    browser.send("Input.dispatchKeyEvent", event);
}

#[test]
fn keys_go_by_their_place_but_for_a_swapped_escape_and_their_labels_are_learnt() {
    let mut browser = stopped(&shipped().1, "");
    for (code, key, seen) in [
        ("KeyW", "z", "W Z"),
        ("IntlBackslash", "<", "IntlBackslash <"),
        ("ContextMenu", "ContextMenu", "Menu Menu"),
        ("CapsLock", "Escape", "Escape Escape"),
        ("Escape", "CapsLock", "CapsLock Caps Lock"),
    ] {
        key_down(&mut browser, code, key, 0);
        assert_eq!(fact_after(&mut browser, 1, "key"), seen);
    }
}

#[test]
fn two_taps_and_a_click_between_two_updates_are_each_seen_as_they_were() {
    let mut browser = stopped(&shipped().1, "");
    browser.tap("Space");
    browser.tap("Space");
    browser.click(200, 100);
    assert_eq!(fact_after(&mut browser, 1, "click"), "Some([300.0, 10.0])");
    assert_eq!(fact_after(&mut browser, 1, "click"), "Some([100.0, 50.0])");
    assert_eq!(fact_after(&mut browser, 1, "jumps"), "[1, 2]");
}

#[test]
fn option_types_a_letter_on_a_mac_and_alt_does_not_elsewhere() {
    const ALT: u32 = 1;
    for (platform, typed) in [("MacIntel", "å"), ("Win32", "")] {
        let script =
            format!("Object.defineProperty(navigator, 'platform', {{ value: '{platform}' }})");
        let mut browser = stopped(&shipped().1, &script);
        browser.tap("KeyT");
        browser.eval("tick(1000 / 60)");
        // Without the hidden field, only the page itself can turn the key into text.
        browser.eval("document.getElementById('game').focus()");
        key_down(&mut browser, "KeyA", "å", ALT);
        assert_eq!(fact_after(&mut browser, 1, "typed"), typed);
    }
}

#[test]
fn a_gamepad_with_unknown_buttons_is_left_out() {
    let pads =
        "const pad = (mapping, x) => ({ id: mapping, mapping, axes: [x, 0, 0, 0], buttons: [] });
        navigator.getGamepads = () => [pad('', 1), null, pad('standard', -1)];";
    let mut browser = stopped(&shipped().1, pads);
    assert_eq!(fact_after(&mut browser, 1, "pad"), "false [-1, 0]");
    assert_eq!(fact_after(&mut browser, 1, "pads"), "1");
}

#[test]
fn the_game_knows_when_it_has_lost_the_focus() {
    let mut browser = stopped(&shipped().1, "");
    assert_eq!(fact_after(&mut browser, 1, "focus"), "true");
    browser.click(20, 375);
    browser.wait_until("!document.hasFocus()");
    assert_eq!(fact_after(&mut browser, 1, "focus"), "false");
}

#[test]
fn after_the_browser_has_left_fullscreen_the_game_knows_and_can_enter_it_again() {
    let mut browser = stopped(&shipped().1, "");
    for _ in 0..2 {
        browser.tap("KeyF");
        browser.eval("tick(1000 / 60)");
        browser.wait_until("document.fullscreenElement != null");
        assert_eq!(fact_after(&mut browser, 1, "fullscreen"), "true");
        browser.eval("document.exitFullscreen()");
        assert_eq!(fact_after(&mut browser, 1, "fullscreen"), "false");
    }
}

#[test]
fn each_visit_has_its_own_seed() {
    let mut browser = stopped(&shipped().1, "");
    let first = fact_after(&mut browser, 1, "seed");
    browser.open();
    assert_ne!(fact_after(&mut browser, 1, "seed"), first);
}

#[test]
fn flat_outputs_come_from_the_first_corner_where_a_browser_offers_that() {
    let offer = "const get = WebGL2RenderingContext.prototype.getExtension;
        const extension = { FIRST_VERTEX_CONVENTION_WEBGL: 1, provokingVertexWEBGL: (mode) => (window.mode = mode) };
        WebGL2RenderingContext.prototype.getExtension = function (name) {
            return name == 'WEBGL_provoking_vertex' ? extension : get.call(this, name);
        };";
    assert_eq!(stopped(&shipped().1, offer).eval("mode"), Value::from(1));
}

#[test]
fn at_144_hertz_a_sprite_at_one_speed_moves_by_equal_steps() {
    let mut browser = stopped(&shipped().1, "");
    browser.tap("KeyM");
    browser.eval("tick(1000 / 144, 8)");
    let places: Vec<_> = (0..24).map(|_| next_marker_x(&mut browser)).collect();
    // It goes 12 of the game's pixels in each update, and the canvas has twice as many.
    let steps: Vec<_> = places.windows(2).map(|it| it[1] - it[0]).collect();
    assert_eq!(steps, [10; 23]);
}

/// Where the probe's marker is in the next frame.
fn next_marker_x(browser: &mut Browser) -> u32 {
    let picture = picture_after_ticks(browser, "tick(1000 / 144)");
    let is_marker = |&x: &u32| picture[(x, 2)].0 == [255, 0, 255];
    (0..picture.width()).find(is_marker).unwrap()
}
