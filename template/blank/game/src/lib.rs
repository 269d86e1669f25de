//! Your game. Edit it while it runs. Its state is in `shared/src/state.rs`.

#![cfg_attr(feature = "ship", windows_subsystem = "windows")]

mod exports;

use shared::prelude::*;
use shared::state::*;

#[cfg(feature = "ship")]
pub use exports::main;

/// Called once on a fresh state, before `load`.
fn start(_state: &mut GameState, _cx: &Context) {}

/// Called after `start`, each reload and each fault, so it must be safe to call again.
fn load(_state: &mut GameState, _cx: &Context) {}

/// Called 60 times a second.
fn update(state: &mut GameState, input: &Input, _cx: &Context) {
    let direction = vec2(
        input.axis(Key::Left, Key::Right),
        input.axis(Key::Up, Key::Down),
    );
    state.position += direction * tune!(speed = 200.0, 0.0..=600.0) * STEP;
}

/// Called once for each picture shown.
fn draw(state: &GameState, canvas: &mut Canvas) {
    canvas.clear(Color::hex(0x1c1a2e));
    canvas.circle(state.position, 12.0, Color::ORANGE);
}

/// Called before a healthy library is replaced, and on quitting.
fn unload(_state: &mut GameState, _cx: &Context) {}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_right_key_moves_right() {
        let mut state = GameState::fresh();
        let mut input = Input::default();
        input.press(Key::Right);
        update(&mut state, &input, &Context::for_test());
        assert!(state.position.x > GameState::fresh().position.x);
    }
}
