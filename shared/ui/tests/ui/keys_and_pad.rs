//! Working a menu with the keys and a gamepad.

use shared::prelude::*;

use crate::support::Open;

#[test]
fn the_key_that_opens_a_menu_does_nothing_in_it() {
    let mut open = Open::unshown(|rows, values| values.is_on |= rows.button("Go"));
    open.input.press(Key::Escape);
    open.tap(Key::Return);
    assert!(!open.values.is_on && open.values.backs == 0);
}

#[test]
fn a_press_goes_round_and_a_held_key_stops_at_the_end() {
    let mut open = Open::buttons(4);
    open.input.press(Key::Up);
    open.update();
    assert_eq!(open.menu.chosen(), 3);
    open.wait(100);
    assert_eq!(open.menu.chosen(), 0);
}

#[test]
fn a_stick_moves_once_and_then_repeats() {
    let mut open = Open::buttons(10);
    open.input.gamepads[2].raw_axes[1] = 1.0;
    open.wait(24);
    assert_eq!(open.menu.chosen(), 1);
    open.wait(5);
    open.tap_pad(Button::South);
    assert_eq!(open.values.pressed, ["3"]);
}

#[test]
fn a_page_is_as_many_rows_as_show() {
    let mut open = Open::buttons(100);
    open.tap(Key::PageDown);
    assert_eq!(open.menu.chosen(), 5);
}

#[test]
fn a_slider_moves_by_tenths_of_its_range_and_stops_at_its_end() {
    let mut open = Open::new(|rows, values| {
        rows.slider("Speed", &mut values.number, -10.0..=40.0);
    });
    open.tap(Key::Right);
    assert!((open.values.number - 5.0).abs() < 0.001);
    open.input.press(Key::Left);
    open.wait(100);
    assert_eq!(open.values.number, -10.0);
}

#[test]
fn a_slider_with_no_range_or_no_number_stays_as_it_is() {
    let mut open = Open::new(|rows, values| {
        rows.slider("Flat", &mut values.number, 0.0..=0.0);
        rows.slider("Lost", &mut { f32::NAN }, 0.0..=1.0);
    });
    open.tap(Key::Right);
    assert_eq!(open.values.number, 0.0);
    // A NaN in the menu would make it unequal to itself.
    assert_eq!(open.menu, open.menu.clone());
}

#[test]
fn from_right_to_left_the_left_key_raises_a_slider() {
    let mut open = Open::new(|rows, values| {
        rows.slider("الموسيقى", &mut values.number, 0.0..=1.0);
    });
    open.tap(Key::Left);
    assert_eq!(open.values.number, 0.1);
}

#[test]
fn a_toggle_flips_and_goes_by_the_arrows() {
    let mut open = Open::new(|rows, values| {
        rows.toggle("Shake", &mut values.is_on);
    });
    for (key, expected) in [(Key::Space, true), (Key::Right, true), (Key::Left, false)] {
        open.tap(key);
        assert_eq!(open.values.is_on, expected, "{key:?}");
    }
}

#[test]
fn a_choice_goes_round_and_takes_in_a_value_that_is_no_option() {
    let mut open = Open::new(|rows, values| {
        rows.choice("Lives", &mut values.index, &[(1, "One"), (3, "Three")]);
        rows.choice("Nothing", &mut 0, &[]);
    });
    for (key, expected) in [(Key::Right, 1), (Key::Left, 3), (Key::Return, 1)] {
        open.tap(key);
        assert_eq!(open.values.index, expected, "{key:?}");
    }
    open.tap(Key::Down);
    open.tap(Key::Right);
}

#[test]
fn an_empty_menu_can_still_be_left() {
    let mut open = Open::buttons(0);
    for key in [Key::Down, Key::PageUp, Key::Return, Key::Escape] {
        open.tap(key);
    }
    open.click(vec2(20.0, 10.0));
    assert_eq!((open.menu.chosen(), open.values.backs), (0, 1));
}

#[test]
fn the_choice_stays_on_its_row_when_one_above_goes() {
    let mut open = Open::buttons(4);
    open.menu.choose(2);
    open.update();
    open.values.labels.remove(0);
    open.update();
    open.tap(Key::Return);
    assert_eq!(open.values.pressed, ["2"]);
}

#[test]
fn a_press_for_a_row_that_has_just_gone_does_not_reach_the_next() {
    let mut open = Open::buttons(3);
    open.values.labels.remove(0);
    open.tap(Key::Return);
    assert!(open.values.pressed.is_empty());
}

#[test]
fn when_the_last_row_goes_the_one_above_is_chosen() {
    let mut open = Open::buttons(1000);
    open.tap(Key::Up);
    open.wait(60);
    open.values.labels.truncate(2);
    open.wait(2);
    open.tap(Key::Return);
    assert_eq!(open.values.pressed, ["1"]);
}

#[test]
fn removing_the_chosen_row_chooses_a_neighbour_and_not_a_distant_namesake() {
    let mut open = Open::buttons(0);
    open.values.labels = ["Potion", "Sword", "Key", "Potion"]
        .map(String::from)
        .into();
    open.update();
    open.values.labels.remove(0);
    open.update();
    open.tap(Key::Return);
    assert_eq!(open.values.pressed, ["Sword"]);
}

#[test]
fn the_choice_stays_on_its_row_when_rows_go_above_it_and_more_come_below() {
    let mut open = Open::buttons(0);
    open.values.labels = ["Weapons", "Sword", "Potions"].map(String::from).into();
    open.update();
    open.tap(Key::Down);
    open.tap(Key::Down);
    open.values.labels = ["Weapons", "Potions", "Red", "Blue"]
        .map(String::from)
        .into();
    open.update();
    open.tap(Key::Return);
    assert_eq!(open.values.pressed, ["Potions"]);
}
