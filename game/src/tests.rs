//! The rules, played with no window. Each test brings its own level, so the real one can change.

use shared::prelude::*;
use shared::state::*;

use crate::controls::Controls;
use crate::level::{Level, TILE, Tile};
use crate::rules;

const IDLE: Controls = Controls {
    run: 0.0,
    jump_pressed: false,
    jump_held: false,
};
const RIGHT: Controls = Controls { run: 1.0, ..IDLE };
const HOLD: Controls = Controls {
    jump_held: true,
    ..IDLE
};
const JUMP: Controls = Controls {
    jump_pressed: true,
    ..HOLD
};

struct Run {
    state: GameState,
    level: Level,
    cx: Context<'static>,
}

impl Run {
    fn new(level: &str) -> Self {
        let mut run = Self {
            state: GameState::fresh(),
            level: Level::parse(level).unwrap(),
            cx: Context::for_test(),
        };
        run.step(JUMP);
        run
    }

    fn step(&mut self, controls: Controls) {
        rules::step(&mut self.state, controls, &self.level, &self.cx);
    }

    /// Holds the controls until something is true, or fails after ten seconds.
    #[track_caller]
    fn until(&mut self, controls: Controls, is_done: impl Fn(&GameState) -> bool) {
        let happened = (0..600).any(|_| {
            self.step(controls);
            is_done(&self.state)
        });
        assert!(happened, "it never happened");
    }
}

#[test]
fn holding_the_key_jumps_higher_than_tapping_it() {
    let peak = |then: Controls| {
        let mut run = Run::new("P\n#");
        run.step(JUMP);
        run.until(then, |state| state.player.velocity.y >= 0.0);
        TILE - run.state.player.position.y
    };
    assert!(peak(HOLD) > peak(IDLE) && peak(IDLE) > 0.0);
}

#[test]
fn a_jump_still_works_just_after_the_edge() {
    let mut run = Run::new("P\n#");
    run.until(RIGHT, |state| state.player.air_time > 0.0);
    run.step(JUMP);
    assert!(run.state.player.velocity.y < 0.0);
}

#[test]
fn a_twig_is_picked_up_once() {
    let mut run = Run::new("P*  #\n#####");
    run.until(RIGHT, |state| state.player.position.x > 3.0 * TILE);
    assert_eq!(run.state.twigs, [ivec2(1, 0)]);
}

#[test]
fn a_slime_is_beaten_from_above_only() {
    let mut run = Run::new(" P\n\n#s#\n###");
    run.until(IDLE, |state| state.slimes.is_empty());

    let mut run = Run::new("P L  s\n######");
    run.until(RIGHT, |state| state.shake > 0.0);
    assert_eq!(run.state.slimes.len(), 1);
    assert_eq!(
        run.state.player.position.x,
        2.5 * TILE,
        "back at the lantern"
    );
}

#[test]
fn only_a_quicker_run_is_the_best() {
    for (before, is_beaten) in [(60.0, true), (0.01, false)] {
        let mut run = Run::new("P  F\n####");
        run.state.best = Some(before);
        run.until(RIGHT, |state| matches!(state.mode, Mode::Won { .. }));
        assert_eq!(run.state.best != Some(before), is_beaten);
    }
}

#[test]
fn the_real_level_has_a_start_and_a_campfire() {
    let level = Level::read(Context::for_test().assets());
    assert_eq!(
        [Tile::Start, Tile::Campfire].map(|it| level.find(it).count()),
        [1, 1]
    );
}

#[test]
fn the_menu_stops_the_game_and_its_sliders_follow_keys_pad_and_mouse() {
    let (mut state, mut input, cx) = (GameState::fresh(), Input::default(), Context::for_test());
    let mut step = |act: &dyn Fn(&mut Input)| {
        act(&mut input);
        crate::update(&mut state, &input, &cx);
        input.end_step();
        let percent = [state.volumes.music, state.volumes.effects].map(|it| (100.0 * it).round());
        (percent, state.clock > 0.0)
    };
    step(&|it| it.press(Key::Escape));
    assert_eq!(step(&|it| it.press(Key::Right)), ([60.0, 100.0], false));
    step(&|it| it.gamepads[0].buttons.press(Button::Down as usize));
    step(&|it| it.gamepads[0].raw_axes[0] = -1.0);
    assert_eq!(step(&|_| {}), ([60.0, 90.0], false));
    step(&|it| it.mouse.position = vec2(200.0, 72.0));
    step(&|it| it.mouse.buttons.press(MouseButton::Left as usize));
    assert_eq!(
        step(&|it| it.mouse.position = vec2(170.0, 92.0)),
        ([25.0, 90.0], false)
    );
    step(&|it| it.gamepads[0].buttons.press(Button::Start as usize));
    assert_eq!(step(&|_| {}), ([25.0, 90.0], true));
}
