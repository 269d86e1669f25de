//! Slimes pace their ledges. They put a flame out, unless it lands on them.

use shared::prelude::*;
use shared::state::*;

use crate::level::{Level, Tile, floor_of, standing};

pub const COLOR: Color = Color::hex(0x5fcde4);

pub fn body(slime: &Slime) -> Rect {
    standing(slime.position, vec2(10.0, 7.0))
}

/// Puts every slime where the level says.
pub fn place(state: &mut GameState, level: &Level) {
    let slimes = level.find(Tile::Slime).map(|home| Slime {
        position: floor_of(home),
        last_position: floor_of(home),
        faces_left: true,
    });
    state.slimes = slimes.collect();
}

pub fn step(state: &mut GameState, level: &Level) {
    for slime in &mut state.slimes {
        slime.last_position = slime.position;
        let forward = if slime.faces_left { -1.0 } else { 1.0 };
        let is_ground = |offset| {
            let pixel = Rect::at(slime.position + offset, Vec2::ONE);
            level.ground_in(pixel).next().is_some()
        };
        let is_at_wall = is_ground(vec2(6.0 * forward, -4.0));
        let is_at_edge = !is_ground(vec2(6.0 * forward, 2.0));
        if is_at_wall || is_at_edge {
            slime.faces_left = !slime.faces_left;
        } else {
            slime.position.x += forward * tune!(slime_speed = 22.0, 0.0..=120.0) * STEP;
        }
    }
}
