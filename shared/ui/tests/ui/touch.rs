//! Touch buttons and sticks.

use shared::input::Device;
use shared::prelude::*;

use crate::actions::Player;
use crate::support::{Action, JUMP_BUTTON, STICK};

#[test]
fn two_fingers_run_and_jump_at_once() {
    let mut player = Player::new(0);
    player.after(|input| input.touch(7, STICK + vec2(30.0, 0.0)));
    let controls = player.after(|input| input.touch(8, JUMP_BUTTON));
    assert_eq!(controls.axis(Action::Left, Action::Right), 1.0);
    assert!(controls.pressed(Action::Jump));
}

#[test]
fn a_finger_keeps_its_stick_wherever_it_goes() {
    let mut player = Player::new(0);
    player.after(|input| input.touch(7, STICK));
    let controls = player.after(|input| input.touch(7, JUMP_BUTTON));
    assert!(controls.held(Action::Right) && !controls.held(Action::Jump));
    let controls = player.after(|input| input.untouch(7));
    assert!(controls.released(Action::Right));
}

#[test]
fn the_finger_that_is_the_mouse_does_not_fire_as_well() {
    let mut player = Player::new(0);
    player.input.mouse.buttons.press(MouseButton::Left as usize);
    let controls = player.after(|input| input.touch(1, JUMP_BUTTON));
    assert!(controls.held(Action::Jump) && !controls.held(Action::Fire));
}

#[test]
fn touch_controls_show_from_the_first_finger_until_a_key() {
    let mut player = Player::new(0);
    assert!(!player.after(|_| {}).is_touch());
    player.after(|input| input.touch(1, Vec2::ZERO));
    assert!(player.after(|input| input.untouch(1)).is_touch());
    let controls = player.after(|input| input.set_last_device(Device::Keyboard));
    assert!(!controls.is_touch());
}

#[test]
fn a_sideways_stick_ignores_how_far_up_or_down_the_finger_is() {
    let mut player = Player::new(0);
    player.after(|input| input.touch(7, STICK));
    let controls = player.after(|input| input.touch(7, STICK + vec2(30.0, 90.0)));
    assert_eq!(controls.axis(Action::Left, Action::Right), 1.0);
    let controls = player.after(|input| input.touch(7, STICK + vec2(4.0, 24.0)));
    assert_eq!(controls.axis(Action::Left, Action::Right), 0.0);
}
