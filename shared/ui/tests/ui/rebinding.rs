//! The row that rebinds an action.

use kit_ui::{Axis, Bindings, Control};
use shared::prelude::*;

use crate::support::{Action, Open, in_row};

fn open() -> Open {
    Open::new(|rows, values| {
        if !values.is_on {
            rows.rebind("Jump", &mut values.bindings, 0, Action::Jump);
        }
        rows.button("Other");
    })
}

fn newest(open: &Open) -> Control {
    open.values.bindings.controls(0, Action::Jump)[0]
}

#[test]
fn a_key_that_works_the_menu_is_bound_and_does_not_move_it() {
    let mut open = open();
    open.tap(Key::Return);
    open.tap(Key::Down);
    assert_eq!(newest(&open), Key::Down.into());
    assert!(open.menu.chosen() == 0 && !open.menu.is_busy());
}

#[test]
fn east_is_bound_and_does_not_go_back() {
    let mut open = open();
    open.tap_pad(Button::South);
    open.tap_pad(Button::East);
    assert_eq!((newest(&open), open.values.backs), (Button::East.into(), 0));
}

#[test]
fn a_click_begins_it_and_the_next_is_bound() {
    let mut open = open();
    open.click(in_row(0, 50.0));
    assert_eq!(open.values.bindings, Bindings::fresh());
    open.click(in_row(1, 50.0));
    assert_eq!(newest(&open), MouseButton::Left.into());
}

#[test]
fn escape_calls_it_off_and_leaves_the_menu_open() {
    let mut open = open();
    open.tap(Key::Return);
    open.tap(Key::Escape);
    open.tap(Key::X);
    assert_eq!(open.values.bindings, Bindings::fresh());
    assert_eq!(open.values.backs, 0);
}

#[test]
fn a_finger_calls_it_off() {
    let mut open = open();
    open.tap(Key::Return);
    open.input.touch(1, in_row(0, 50.0));
    open.click(in_row(0, 50.0));
    assert!(open.values.bindings == Bindings::fresh() && !open.menu.is_busy());
}

#[test]
fn an_axis_that_was_pushed_already_must_be_pushed_again() {
    let mut open = open();
    open.input.gamepads[0].raw_axes[4] = 1.0;
    open.tap_pad(Button::South);
    open.update();
    assert!(open.menu.is_busy());
    for travel in [0.0, 1.0] {
        open.input.gamepads[0].raw_axes[4] = travel;
        open.update();
    }
    assert_eq!(newest(&open), Axis::LeftTrigger.into());
}

#[test]
fn a_row_that_goes_while_it_waits_gives_the_menu_back() {
    let mut open = open();
    open.tap(Key::Return);
    open.values.is_on = true;
    open.update();
    assert!(!open.menu.is_busy());
}
