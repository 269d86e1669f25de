//! The rules, played with no window. Each test brings its own level, so the real one can change.

use shared::prelude::*;
use shared::state::*;

use crate::level::{Level, TILE, Tile};
use crate::rules;

// The keys that are held.
const IDLE: &[Key] = &[];
const RIGHT: &[Key] = &[Key::Right];
const JUMP: &[Key] = &[Key::Space];

struct Run {
    state: GameState,
    level: Level,
    input: Input,
    cx: Context<'static>,
}

impl Run {
    fn new(level: &str) -> Self {
        let mut run = Self {
            state: GameState::fresh(),
            level: Level::parse(level).unwrap(),
            input: Input::default(),
            cx: Context::for_test(),
        };
        run.step(JUMP);
        run.step(IDLE);
        run
    }

    fn step(&mut self, keys: &[Key]) {
        for &key in Key::ALL {
            if keys.contains(&key) {
                self.input.press(key);
            } else {
                self.input.release(key);
            }
        }
        let state = &mut self.state;
        state.controls.update(0, &state.bindings, &self.input);
        rules::step(state, &self.level, &self.cx);
        self.input.end_step();
    }

    /// Holds some keys until something is true, or fails after ten seconds.
    #[track_caller]
    fn until(&mut self, keys: &[Key], is_done: impl Fn(&GameState) -> bool) {
        for _ in 0..600 {
            self.step(keys);
            if is_done(&self.state) {
                return;
            }
        }
        panic!("it never happened");
    }
}

#[test]
fn holding_the_key_jumps_higher_than_tapping_it() {
    let peak = |then: &[Key]| {
        let mut run = Run::new("P\n#");
        run.step(JUMP);
        run.until(then, |state| state.player.velocity.y >= 0.0);
        TILE - run.state.player.position.y
    };
    assert!(peak(IDLE) > 0.0);
    assert!(peak(JUMP) > peak(IDLE));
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
fn landing_on_a_slime_beats_it() {
    let mut run = Run::new(" P\n\n#s#\n###");
    run.until(IDLE, |state| state.slimes.is_empty());
}

#[test]
fn walking_into_a_slime_leads_back_to_the_lantern() {
    let mut run = Run::new("P L  s\n######");
    run.until(RIGHT, |state| state.camera.shaking > 0.0);
    assert_eq!(run.state.slimes.len(), 1);
    assert_eq!(run.state.player.position.x, 2.5 * TILE);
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
    assert_eq!(level.find(Tile::Start).count(), 1);
    assert_eq!(level.find(Tile::Campfire).count(), 1);
}

/// The whole game, with its menu open.
struct Paused {
    state: GameState,
    input: Input,
    cx: Context<'static>,
}

impl Paused {
    fn new() -> Self {
        let mut game = Self {
            state: GameState::fresh(),
            input: Input::default(),
            cx: Context::for_test(),
        };
        game.update(|input| input.press(Key::Escape));
        game.input.release(Key::Escape);
        game
    }

    fn update(&mut self, act: impl FnOnce(&mut Input)) {
        act(&mut self.input);
        crate::update(&mut self.state, &self.input, &self.cx);
        self.input.end_step();
    }
}

fn percent(volume: f32) -> f32 {
    (100.0 * volume).round()
}

#[test]
fn the_game_stands_still_until_the_menu_closes() {
    let mut game = Paused::new();
    game.update(|_| {});
    assert_eq!(game.state.clock, 0.0);
    game.update(|input| input.gamepads[0].buttons.press(Button::Start as usize));
    game.update(|_| {});
    assert!(game.state.clock > 0.0);
}

#[test]
fn a_key_moves_a_slider_by_a_notch() {
    let mut game = Paused::new();
    game.update(|input| input.press(Key::Right));
    assert_eq!(percent(game.state.volumes.music), 60.0);
}

#[test]
fn jumping_can_be_moved_to_another_key() {
    let mut game = Paused::new();
    for key in [Key::Up, Key::Up, Key::Up, Key::Return, Key::Z, Key::Escape] {
        game.update(|input| input.press(key));
        game.update(|input| input.release(key));
    }
    game.update(|input| input.press(Key::Z));
    assert!(matches!(game.state.mode, Mode::Playing { .. }));
}
