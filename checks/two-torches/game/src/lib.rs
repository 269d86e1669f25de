//! Two Torches: a co-op roguelike.

#![cfg_attr(feature = "ship", windows_subsystem = "windows")]

mod controls;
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
    state.settings = cx.saved("settings").unwrap_or_else(Settings::fresh);
    // The kit has no source of entropy, and only `start` is outside a recording.
    state.rng = Rng::new(rand::random());
    saves::read(state, cx);
}

fn load(state: &mut GameState, cx: &Context) {
    cx.set_resolution(SCREEN.as_uvec2(), Scaling::Sharp);
    cx.set_icon("icon.png");
    cx.set_title("Two Torches");
    cx.play_music("night.ogg", Music::default());
    for (player, bindings) in state.settings.bindings.iter_mut().enumerate() {
        let known = bindings.len();
        bindings.extend(controls::defaults(player).into_iter().skip(known));
    }
}

fn update(state: &mut GameState, input: &Input, cx: &Context) {
    state.clock += STEP;
    let (menu, before) = (
        controls::menu_input(&mut state.nav, input),
        state.settings.clone(),
    );
    if !tween::step_fade(state) {
        match state.screen {
            Screen::Playing => world::update(state, menu, input, cx),
            _ => screens::update(state, menu, input, cx),
        }
    }
    let settings = &state.settings;
    if *settings != before {
        cx.save("settings", settings);
    }
    cx.set_music_volume(settings.music);
    cx.set_effects_volume(settings.effects);
    cx.set_window_mode(if settings.fullscreen {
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
    screens::draw(state, &lang, canvas);
    tween::draw_fade(state, canvas);
}

fn unload(_state: &mut GameState, _cx: &Context) {}
