//! The row with a line of text.

use shared::prelude::*;

use crate::support::Open;

fn with_text(text: &str) -> Open {
    let mut open = Open::new(|rows, values| {
        values.is_on |= rows.text("Name", &mut values.text, 6);
        rows.button("Other");
    });
    type_in(&mut open, text);
    open
}

fn type_in(open: &mut Open, text: &str) {
    open.input.type_text(text);
    open.update();
}

#[test]
fn letters_go_in_at_the_caret_until_the_text_is_full() {
    let mut open = with_text("Zoë");
    open.tap(Key::Left);
    type_in(&mut open, "\tñ日本語");
    assert_eq!(open.values.text, "Zoñ日本ë");
}

#[test]
fn backspace_and_delete_take_out_one_letter_each() {
    let mut open = with_text("aébüc");
    for key in [Key::Backspace, Key::Home, Key::Right, Key::Delete] {
        open.tap(key);
    }
    assert_eq!(open.values.text, "abü");
}

#[test]
fn backspace_repeats() {
    let mut open = with_text("abcdef");
    open.input.press(Key::Backspace);
    open.wait(29);
    assert_eq!(open.values.text, "abc");
}

#[test]
fn in_arabic_the_right_key_goes_towards_the_start() {
    let mut open = with_text("سلم");
    open.tap(Key::Right);
    type_in(&mut open, "ا");
    assert_eq!(open.values.text, "سلام");
}

#[test]
fn return_confirms_and_space_does_not() {
    let mut open = with_text("a");
    open.tap(Key::Space);
    assert!(!open.values.is_on);
    open.tap(Key::Return);
    assert!(open.values.is_on);
}

#[test]
fn only_the_chosen_row_takes_text() {
    let mut open = with_text("a");
    open.tap(Key::Down);
    type_in(&mut open, "b");
    assert_eq!(open.values.text, "a");
}

#[test]
fn a_text_that_the_game_has_shortened_keeps_its_caret_inside() {
    let mut open = with_text("abcdef");
    open.tap(Key::Home);
    open.values.text = "é".to_owned();
    type_in(&mut open, "x");
    assert_eq!(open.values.text, "xé");
}

#[test]
fn a_gamepad_spells_and_confirms() {
    use Button::{Down, Right, South, Up, West};
    let mut open = with_text("");
    for button in [South, Down, Right, Up, Right, West] {
        open.tap_pad(button);
    }
    assert_eq!(
        (open.values.text.as_str(), open.values.is_on),
        ("B9", false)
    );
    open.tap_pad(South);
    assert!(open.values.is_on && !open.menu.is_busy());
}

#[test]
fn delete_asks_to_erase_the_row_only_once_its_text_is_empty() {
    let mut open = Open::new(|rows, values| {
        rows.text("Name", &mut values.text, 6);
        values.is_on |= rows.erase();
    });
    type_in(&mut open, "a");
    open.tap(Key::Home);
    open.tap(Key::Delete);
    assert_eq!(open.values.text, "");
    assert!(!open.values.is_on);
    open.tap(Key::Delete);
    assert!(open.values.is_on);
}

#[test]
fn a_row_with_no_label_stays_chosen_when_a_row_appears_above_it() {
    let mut open = Open::new(|rows, values| {
        if !values.text.is_empty() {
            rows.button("Clear");
        }
        rows.text("", &mut values.text, 6);
    });
    type_in(&mut open, "a");
    open.update();
    type_in(&mut open, "b");
    assert_eq!(open.values.text, "ab");
}
