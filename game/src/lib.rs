//! A small platformer: carry a flame through the night to the campfire. Edit it while it runs.
//!
//! The level is `assets/level.txt`, the shader is `assets/heat.glsl`, and the state is in
//! `shared/src/state.rs`.

#![cfg_attr(feature = "ship", windows_subsystem = "windows")]

mod exports;
mod hud;
mod level;
mod lights;
mod menu;
mod player;
mod rules;
mod scene;
mod slimes;
mod sparks;
#[cfg(test)]
mod tests;

use shared::prelude::*;
use shared::state::*;

#[cfg(feature = "ship")]
pub use exports::main;
use level::Level;

/// The size of the picture, in pixels.
const SCREEN: Vec2 = vec2(320.0, 180.0);

/// Called once on a fresh state, before `load`.
fn start(state: &mut GameState, cx: &Context) {
    state.best = cx.saved("best");
    state.rng = Rng::new(cx.seed());
    menu::read_settings(state, cx);
    rules::begin(state, &Level::read(cx.assets()));
}

/// Called after `start`, each reload and each fault, so it must be safe to call again.
fn load(_state: &mut GameState, cx: &Context) {
    cx.set_resolution(SCREEN.as_uvec2(), Scaling::Crisp);
    cx.set_icon("icon.png");
    let fading_in = Music {
        fade_seconds: 1.0,
        ..Music::default()
    };
    cx.play_music("night.ogg", fading_in);
}

/// Called 60 times a second.
fn update(state: &mut GameState, input: &Input, cx: &Context) {
    let level = Level::read(cx.assets());
    if input.asset_changed(level::FILE) {
        slimes::place(state, &level);
    }
    state.controls.update(0, &state.bindings, input);
    let is_paused = menu::update(state, input, cx);
    cx.set_music_volume(state.volumes.music);
    cx.set_effects_volume(state.volumes.effects);
    if is_paused {
        return;
    }
    rules::step(state, &level, cx);
}

/// Called once for each picture shown.
fn draw(state: &GameState, canvas: &mut Canvas) {
    let level = Level::read(canvas.assets());
    if state.menu.is_some() {
        canvas.stand_still();
    }
    scene::draw(state, &level, canvas);
    match &state.menu {
        Some(menu) => menu.draw(&menu::LOOK, canvas),
        None => hud::draw(state, &level, canvas),
    }
}

/// Called before a healthy library is replaced, and on quitting.
fn unload(_state: &mut GameState, _cx: &Context) {}
