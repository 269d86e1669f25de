//! The pause menu, for the mouse, the keys, a gamepad and a finger.

use shared::prelude::*;
use shared::state::*;
use shared::ui::{Look, Menu};

pub const LOOK: Look = Look {
    move_sound: Some("twig.wav"),
    ..Look::DEFAULT
};

/// Opens, runs and closes the menu. Returns whether it has taken this update from the game.
pub fn update(state: &mut GameState, input: &Input, cx: &Context) -> bool {
    let is_toggled = state.controls.pressed(Action::Pause);
    let was_open = state.menu.is_some();
    if !was_open && !is_toggled {
        return false;
    }
    let menu = state.menu.get_or_insert_with(Menu::fresh);
    let mut is_closed = was_open && is_toggled && !menu.is_busy();
    let volumes_before = state.volumes;
    let bindings_before = state.bindings.clone();

    menu.update(&LOOK, input, cx, |rows| {
        rows.title("PAUSED");
        rows.slider("Music", &mut state.volumes.music, 0.0..=1.0);
        rows.slider("Effects", &mut state.volumes.effects, 0.0..=1.0);
        let mut is_fullscreen = input.is_fullscreen();
        if rows.toggle("Fullscreen", &mut is_fullscreen) {
            set_fullscreen(is_fullscreen, cx);
        }
        rows.rebind("Left", &mut state.bindings, 0, Action::Left);
        rows.rebind("Right", &mut state.bindings, 0, Action::Right);
        rows.rebind("Jump", &mut state.bindings, 0, Action::Jump);
        is_closed |= rows.button("Resume") || rows.back();
        if rows.button("Quit") {
            cx.quit();
        }
    });

    if state.volumes != volumes_before {
        cx.save("volumes", &state.volumes);
    }
    if state.bindings != bindings_before {
        cx.save("bindings", &state.bindings);
    }
    if is_closed {
        state.menu = None;
    }
    true
}

/// Reads what the player chose last time.
pub fn read_settings(state: &mut GameState, cx: &Context) {
    state.volumes = cx.saved("volumes").unwrap_or(state.volumes);
    state.bindings = cx.saved("bindings").unwrap_or_default();
    if let Some(mode) = cx.saved("window") {
        cx.set_window_mode(mode);
    }
}

fn set_fullscreen(is_on: bool, cx: &Context) {
    let mode = if is_on {
        WindowMode::Fullscreen
    } else {
        WindowMode::Windowed
    };
    cx.set_window_mode(mode);
    cx.save("window", &mode);
}
