//! From controls to actions.

use kit_ui::{Bindings, Controls, MenuAction};
use shared::prelude::*;

use crate::support::Action;

/// One player's controls, and the input that they read.
pub struct Player {
    pub number: usize,
    pub controls: Controls<Action>,
    pub input: Input,
}

impl Player {
    pub fn new(number: usize) -> Self {
        Self {
            number,
            controls: Controls::fresh(),
            input: Input::default(),
        }
    }

    pub fn after(&mut self, act: impl FnOnce(&mut Input)) -> &Controls<Action> {
        act(&mut self.input);
        let defaults = Bindings::fresh();
        self.controls.update(self.number, &defaults, &self.input);
        self.input.end_step();
        &self.controls
    }
}

#[test]
fn a_tap_within_one_update_is_pressed_and_released() {
    let mut player = Player::new(0);
    player.input.press(Key::Space);
    let controls = player.after(|input| input.release(Key::Space));
    assert!(controls.pressed(Action::Jump) && controls.released(Action::Jump));
    assert_eq!(player.after(|_| {}), &Player::new(0).controls);
}

#[test]
fn an_action_is_held_until_its_last_control_is_let_go() {
    let mut player = Player::new(0);
    player.after(|input| input.press(Key::Space));
    player.after(|input| input.gamepads[0].buttons.press(Button::South as usize));
    let controls = player.after(|input| input.release(Key::Space));
    assert!(controls.held(Action::Jump) && !controls.released(Action::Jump));
}

#[test]
fn a_trembling_trigger_presses_once() {
    let mut player = Player::new(0);
    let mut presses = 0;
    for travel in [0.55, 0.62, 0.57, 0.63, 0.55, 1.0] {
        let controls = player.after(|input| input.gamepads[0].raw_axes[5] = travel);
        presses += u32::from(controls.pressed(Action::Fire));
    }
    assert_eq!(presses, 1);
}

#[test]
fn a_stick_gives_the_amounts_in_between() {
    let mut player = Player::new(0);
    let controls = player.after(|input| input.gamepads[0].raw_axes[0] = -0.4);
    assert!((controls.axis(Action::Left, Action::Right) + 0.25).abs() < 0.001);
}

#[test]
fn each_of_two_players_has_only_their_own_keys_and_pad() {
    let mut second = Player::new(1);
    second.input.press(Key::Space);
    let controls = second.after(|input| input.gamepads[0].buttons.press(Button::South as usize));
    assert!(!controls.held(Action::Jump));
    let controls = second.after(|input| input.gamepads[1].buttons.press(Button::South as usize));
    assert!(controls.held(Action::Jump));
}

#[test]
fn a_single_player_can_use_any_pad() {
    let mut input = Input::default();
    input.gamepads[3].buttons.press(Button::South as usize);
    let mut controls = Controls::<MenuAction>::fresh();
    controls.update(0, &Bindings::fresh(), &input);
    assert!(controls.pressed(MenuAction::Accept));
}

#[test]
fn an_action_repeats_exactly_as_its_key_does() {
    let mut player = Player::new(0);
    player.input.press(Key::Space);
    let mut repeats = Vec::new();
    for update in 0..33 {
        let does_key_repeat = player.input.repeated(Key::Space);
        assert_eq!(player.after(|_| {}).repeated(Action::Jump), does_key_repeat);
        repeats.extend(does_key_repeat.then_some(update));
    }
    assert_eq!(repeats, [0, 24, 28, 32]);
}

#[test]
fn a_key_that_is_down_already_is_no_press_for_fresh_controls() {
    let mut player = Player::new(0);
    player.after(|input| input.press(Key::Space));
    player.controls = Controls::fresh();
    for _ in 0..60 {
        let controls = player.after(|_| {});
        assert!(controls.held(Action::Jump));
        assert!(!controls.pressed(Action::Jump) && !controls.repeated(Action::Jump));
    }
}
