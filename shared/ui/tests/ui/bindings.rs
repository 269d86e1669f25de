//! Changing bindings.

use kit_ui::{Axis, Bindings, Control};
use shared::prelude::*;

use crate::support::Action;

fn controls_of(bindings: &Bindings<Action>, player: usize, action: Action) -> String {
    let controls = bindings.controls(player, action);
    let label = |control: &Control| control.label(&Input::default());
    controls.iter().map(label).collect::<Vec<_>>().join(", ")
}

#[test]
fn a_new_key_leaves_the_pad_alone_and_a_new_button_the_stick() {
    let mut bindings = Bindings::fresh();
    bindings.bind(0, Action::Left, Key::Q);
    assert_eq!(
        controls_of(&bindings, 0, Action::Left),
        "Q, Left, Stick Left"
    );
    bindings.bind(0, Action::Left, Axis::LeftTrigger);
    let expected = "Left Trigger, Q, Stick Left";
    assert_eq!(controls_of(&bindings, 0, Action::Left), expected);
}

#[test]
fn taking_another_players_key_swaps_the_two() {
    let mut bindings = Bindings::fresh();
    bindings.bind(0, Action::Jump, Key::Up);
    assert_eq!(controls_of(&bindings, 0, Action::Jump), "Up, South");
    assert_eq!(controls_of(&bindings, 1, Action::Jump), "Space, South");
}

#[test]
fn a_button_is_swapped_only_on_the_players_own_pad() {
    let mut bindings = Bindings::fresh();
    bindings.bind(0, Action::Fire, Button::South);
    assert_eq!(
        controls_of(&bindings, 0, Action::Jump),
        "Right Trigger, Space"
    );
    assert_eq!(controls_of(&bindings, 1, Action::Jump), "Up, South");
}

#[test]
fn an_action_gives_up_its_stick_even_to_one_that_has_none_to_swap() {
    let mut bindings = Bindings::fresh();
    bindings.bind(0, Action::Jump, Axis::LeftStickLeft);
    assert_eq!(controls_of(&bindings, 0, Action::Left), "A, Left");
    bindings.bind(0, Action::Left, Axis::LeftStickLeft);
    assert_eq!(controls_of(&bindings, 0, Action::Jump), "Space, South");
    let expected = "Stick Left, A, Left";
    assert_eq!(controls_of(&bindings, 0, Action::Left), expected);
}

#[test]
fn a_reset_brings_the_defaults_back() {
    let mut bindings = Bindings::fresh();
    bindings.bind(1, Action::Jump, MouseButton::Right);
    bindings.reset();
    assert_eq!(controls_of(&bindings, 1, Action::Jump), "Up, South");
}
