//! Working a menu with the mouse or a finger.

use shared::input::Device;
use shared::prelude::*;

use crate::support::{Open, in_row};

#[test]
fn a_mouse_that_lies_still_leaves_the_choice_to_the_keys() {
    let mut open = Open::buttons(4);
    open.point(in_row(2, 50.0));
    open.tap(Key::Up);
    open.update();
    assert_eq!(open.menu.chosen(), 1);
}

#[test]
fn a_button_is_pressed_only_if_the_mouse_is_let_go_on_it() {
    let mut open = Open::buttons(4);
    open.drag(in_row(1, 50.0), in_row(2, 50.0));
    open.click(in_row(3, 50.0));
    assert_eq!(open.values.pressed, ["3"]);
}

#[test]
fn dragging_a_long_list_scrolls_it_and_presses_nothing() {
    let mut open = Open::buttons(50);
    open.drag(in_row(4, 50.0), in_row(1, 50.0));
    open.click(in_row(0, 50.0));
    assert_eq!(open.values.pressed, ["3"]);
}

#[test]
fn the_wheel_scrolls_a_row_for_each_notch() {
    let mut open = Open::buttons(50);
    open.input.mouse.wheel.y = -7.0;
    open.wait(60);
    open.click(in_row(0, 50.0));
    assert_eq!(open.values.pressed, ["7"]);
}

#[test]
fn the_scroll_bar_reaches_the_end() {
    let mut open = Open::buttons(1000);
    open.drag(in_row(0, 195.0), vec2(300.0, 300.0));
    open.click(in_row(4, 50.0));
    assert_eq!(open.values.pressed, ["999"]);
}

#[test]
fn the_list_follows_the_keys() {
    let mut open = Open::buttons(50);
    open.tap(Key::Up);
    open.wait(60);
    open.click(in_row(0, 50.0));
    assert_eq!(open.values.pressed, ["45"]);
}

#[test]
fn the_mouse_keeps_its_slider_when_it_drags_over_another() {
    let mut open = Open::new(|rows, values| {
        rows.slider("Music", &mut values.number, 0.0..=1.0);
        values.is_on |= rows.slider("Effects", &mut 1.0, 0.0..=1.0);
    });
    open.drag(in_row(0, 190.0), in_row(1, 123.0));
    assert_eq!((open.values.number, open.values.is_on), (0.25, false));
}

#[test]
fn from_right_to_left_a_slider_is_mirrored() {
    let mut open = Open::new(|rows, values| {
        rows.title("אפשרויות");
        rows.slider("MP3", &mut values.number, 0.0..=1.0);
    });
    open.click(in_row(0, 77.0));
    assert_eq!(open.values.number, 0.25);
}

#[test]
fn each_arrow_of_a_choice_goes_its_own_way() {
    let mut open = Open::new(|rows, values| {
        rows.choice("Size", &mut values.index, &[(0, "S"), (1, "M"), (2, "L")]);
    });
    open.click(in_row(0, 102.0));
    assert_eq!(open.values.index, 2);
    open.click(in_row(0, 190.0));
    assert_eq!(open.values.index, 0);
}

#[test]
fn a_tap_beside_the_menu_goes_back_and_a_click_does_not() {
    let mut open = Open::buttons(2);
    open.click(vec2(300.0, 300.0));
    assert_eq!(open.values.backs, 0);
    open.input.set_last_device(Device::Touch);
    open.click(vec2(300.0, 300.0));
    assert_eq!(open.values.backs, 1);
}

#[test]
fn a_slider_that_is_held_still_reports_one_change() {
    for x in 110..120 {
        let mut open = Open::new(|rows, values| {
            values.index += u32::from(rows.slider("Zoom", &mut values.number, 1.0..=2.0));
        });
        open.point(in_row(0, x as f32));
        open.input.mouse.buttons.press(MouseButton::Left as usize);
        open.wait(5);
        assert_eq!(open.values.index, 1, "at {x}");
    }
}
