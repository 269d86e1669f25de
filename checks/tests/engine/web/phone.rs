//! The demo on a phone, with no page round it.

use checks::{Browser, STOPPED_CLOCK, eventually, target};
use serde_json::json;

use super::{fact_after, shipped};

/// A phone on its side, whose picture is the demo's at twice the size.
fn phone() -> Browser {
    let mut browser = Browser::start(&shipped().1);
    browser.become_phone(640, 360);
    browser.inject(STOPPED_CLOCK);
    browser.open_alone();
    browser.eval("tick(1000 / 60)");
    browser
}

fn tap(browser: &mut Browser, point: [u32; 2]) {
    browser.touch("touchStart", &[point]);
    browser.touch("touchEnd", &[]);
    browser.eval("tick(1000 / 60, 3)");
}

const STICK_RIGHT: [u32; 2] = [130, 288];
const JUMP: [u32; 2] = [564, 288];
const PAUSE: [u32; 2] = [608, 60];

#[test]
fn two_fingers_run_and_jump_at_once() {
    let mut browser = phone();
    tap(&mut browser, JUMP);
    let start: f32 = fact_after(&mut browser, 30, "x").parse().unwrap();
    browser.touch("touchStart", &[STICK_RIGHT]);
    browser.touch("touchStart", &[STICK_RIGHT, JUMP]);
    let fingers = fact_after(&mut browser, 15, "fingers");
    assert_eq!(fingers, "[65, 144] [282, 144]");
    assert_eq!(fact_after(&mut browser, 0, "device"), "Touch");
    assert_eq!(fact_after(&mut browser, 0, "rising"), "true");
    assert!(fact_after(&mut browser, 0, "x").parse::<f32>().unwrap() > start + 5.0);
    let file = target().join("web-phone.png");
    browser.screenshot().save(file).unwrap();
}

#[test]
fn a_finger_opens_the_menu_drags_a_slider_and_closes_it() {
    let mut browser = phone();
    tap(&mut browser, PAUSE);
    browser.touch("touchStart", &[[420, 106]]);
    browser.touch("touchMove", &[[600, 200]]);
    browser.touch("touchEnd", &[]);
    assert_eq!(fact_after(&mut browser, 3, "music"), "1.0");
    tap(&mut browser, [20, 200]);
    assert_eq!(fact_after(&mut browser, 1, "menu"), "false");
}

#[test]
fn the_picture_follows_a_turned_screen_and_keeps_clear_of_a_notch() {
    let mut browser = phone();
    browser.become_phone(360, 640);
    let notch = json!({"insets": {"top": 40, "bottom": 20}});
    browser.send("Emulation.setSafeAreaInsetsOverride", notch);
    eventually("the picture has its new room", || {
        fact_after(&mut browser, 2, "window") == "[360, 580]"
    });
    tap(&mut browser, [180, 330]);
    assert_eq!(fact_after(&mut browser, 0, "click"), "Some([160.0, 90.0])");
}

#[test]
fn a_double_tap_or_a_long_one_neither_zooms_nor_selects() {
    let mut browser = phone();
    for (count, milliseconds) in [(2, 20), (1, 900)] {
        let gesture = json!({"x": 300, "y": 150, "tapCount": count, "duration": milliseconds, "gestureSourceType": "touch"});
        browser.send("Input.synthesizeTapGesture", gesture);
    }
    let page = browser.eval("[visualViewport.scale, getSelection().toString()]");
    assert_eq!(page, json!([1, ""]));
}

#[test]
fn a_field_has_the_focus_while_the_game_reads_text_and_corrections_reach_the_game() {
    const FOCUSED: &str = "document.activeElement.id";
    let mut browser = phone();
    assert_eq!(browser.eval(FOCUSED), "game");
    browser.tap("KeyT");
    browser.eval("tick(1000 / 60)");
    tap(&mut browser, [300, 150]);
    assert_eq!(browser.eval(FOCUSED), "text");

    // A phone's keyboard composes a word, and then puts another in its place.
    let word = json!({"text": "teh", "selectionStart": 3, "selectionEnd": 3});
    browser.send("Input.imeSetComposition", word);
    assert_eq!(fact_after(&mut browser, 1, "typed"), "teh");
    browser.send("Input.insertText", json!({"text": "the"}));
    assert_eq!(fact_after(&mut browser, 4, "typed"), "the");

    browser.tap("Enter");
    browser.eval("tick(1000 / 60, 40)");
    assert_eq!(browser.eval(FOCUSED), "game");
}

#[test]
fn a_shortcut_that_moves_the_hidden_caret_does_not_spoil_the_text() {
    let mut browser = phone();
    browser.tap("KeyT");
    browser.eval("tick(1000 / 60)");
    browser.tap("KeyA");
    browser.eval("document.getElementById('text').setSelectionRange(0, 0)");
    browser.tap("KeyB");
    assert_eq!(fact_after(&mut browser, 100, "typed"), "ab");
}
