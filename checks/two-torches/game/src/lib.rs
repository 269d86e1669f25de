//! Two Torches: a co-op roguelike.

#![cfg_attr(feature = "ship", windows_subsystem = "windows")]

mod cutscene;
mod dungeon;
mod exports;
mod lang;
mod particles;
mod saves;
mod scene;
mod screens;
#[cfg(test)]
mod tests;
mod tween;
mod ui;
mod world;

use shared::prelude::*;
use shared::state::*;

#[cfg(feature = "ship")]
pub use exports::main;

const SCREEN: Vec2 = vec2(640.0, 360.0);

fn start(state: &mut GameState, cx: &Context) {
    state.settings = saves::read_settings(cx);
    set_fullscreen(state.settings.fullscreen, cx);
    state.rng = Rng::new(cx.seed());
    saves::read(state, cx);
}

fn load(_state: &mut GameState, cx: &Context) {
    cx.set_resolution(SCREEN.as_uvec2(), Scaling::Sharp);
    cx.set_icon("icon.png");
    cx.set_title("Two Torches");
    cx.play_music("night.ogg", Music::default());
}

fn update(state: &mut GameState, input: &Input, cx: &Context) {
    state.clock += STEP;
    let before = state.settings.clone();
    for (player, controls) in state.controls.iter_mut().enumerate() {
        controls.update(player, &state.settings.keys, input);
    }
    state.menu_controls.update(0, &Live::fresh(), input);
    if !tween::step_fade(state) {
        match state.screen {
            Screen::Playing => world::update(state, cx),
            _ => screens::update(state, input, cx),
        }
    }
    let settings = &state.settings;
    if *settings != before {
        cx.save("settings", settings);
    }
    cx.set_music_volume(settings.music);
    cx.set_effects_volume(settings.effects);
}

fn set_fullscreen(is_on: bool, cx: &Context) {
    cx.set_window_mode(if is_on {
        WindowMode::Fullscreen
    } else {
        WindowMode::Windowed
    });
}

fn draw(state: &GameState, canvas: &mut Canvas) {
    let lang = lang::Lang::new(state.settings.language, canvas.assets());
    if matches!(state.screen, Screen::Playing | Screen::Inventory) {
        scene::draw(state, &lang, canvas);
    }
    if state.screen == Screen::Playing {
        state.controls[0].draw(&ui::LOOK, canvas);
    } else {
        state.menu.draw(&ui::LOOK, canvas);
    }
    tween::draw_fade(state, canvas);
}

fn unload(_state: &mut GameState, _cx: &Context) {}
