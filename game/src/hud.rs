//! Draws the words over the world.

use shared::prelude::*;
use shared::state::*;

use crate::level::{Level, Tile};
use crate::scene::{Row, sprite};
use crate::{SCREEN, menu};

const CREAM: Color = Color::hex(0xfff1d6);
const AMBER: Color = Color::hex(0xffb347);
const SHADOW: Color = Color::hex(0x1a1230);

pub fn draw(state: &GameState, level: &Level, canvas: &mut Canvas) {
    state.controls.draw(&menu::LOOK, canvas);
    let all_twigs = level.find(Tile::Twig).count();
    let twigs = format!("{}/{all_twigs}", state.twigs.len());
    match state.mode {
        Mode::Title => banner(state, "EMBER", "Carry the flame to the campfire", canvas),
        Mode::Won { seconds } => {
            let result = format!("{seconds:.2} s, with {twigs} twigs");
            banner(state, "HOME!", &result, canvas);
        }
        Mode::Playing { seconds } => {
            let left = TextStyle::new(8.0, CREAM);
            let right = TextStyle {
                align: Align::Right,
                ..left
            };
            let time = format!("{seconds:.1}");
            canvas.sprite(sprite(Row::Twig, 0, vec2(10.0, 15.0)));
            shadowed(&twigs, vec2(19.0, 6.0), left, canvas);
            shadowed(&time, vec2(SCREEN.x - 6.0, 6.0), right, canvas);
        }
    }
}

fn banner(state: &GameState, heading: &str, line: &str, canvas: &mut Canvas) {
    let mut centered = |text: &str, y, size, color| {
        let style = TextStyle {
            align: Align::Center,
            ..TextStyle::new(size, color)
        };
        shadowed(text, vec2(SCREEN.x / 2.0, y), style, canvas);
    };
    let bob = 2.0 * (state.clock * 2.0).sin();
    centered(heading, 22.0 + bob, 32.0, AMBER);
    centered(line, 60.0, 8.0, CREAM);
    if let Some(best) = state.best {
        centered(&format!("Best time {best:.2} s"), 72.0, 8.0, AMBER);
    }
    let is_blinking_on = state.clock.fract() < 0.7;
    if is_blinking_on && !state.controls.is_touch() {
        centered("Space jumps, arrows run, Esc pauses", 166.0, 8.0, CREAM);
    }
}

fn shadowed(text: &str, at: Vec2, style: TextStyle, canvas: &mut Canvas) {
    let shadow = TextStyle {
        color: SHADOW,
        ..style
    };
    let offset = (style.size / 16.0).ceil();
    canvas.text(text, at + offset, shadow);
    canvas.text(text, at, style);
}
