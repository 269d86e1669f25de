//! Running and jumping.

use shared::prelude::*;
use shared::state::*;

use crate::controls::Controls;
use crate::level::{Level, standing};
use crate::sparks;

const SIZE: Vec2 = vec2(8.0, 10.0);

pub fn body(player: &Player) -> Rect {
    standing(player.position, SIZE)
}

pub fn is_grounded(player: &Player) -> bool {
    player.air_time == 0.0
}

pub fn step(state: &mut GameState, controls: Controls, level: &Level, cx: &Context) {
    let GameState { player, rng, .. } = state;
    run(player, controls);
    if jump(player, controls) {
        cx.play_with(
            "jump.wav",
            Sound {
                pitch: rng.float(0.9..1.1),
                ..Sound::default()
            },
        );
        sparks::burst(player.position, 6, player.glow, rng, cx);
    }
    fall(player, controls);
    travel(player, level);
    player.stretch *= 0.85;
    if rng.chance(0.15) {
        sparks::burst(body(player).center(), 1, player.glow, rng, cx);
    }
}

fn run(player: &mut Player, controls: Controls) {
    let wanted = controls.run * tune!(run_speed = 100.0, 0.0..=300.0);
    let grip = match is_grounded(player) {
        true => tune!(ground_grip = 1000.0, 0.0..=3000.0),
        false => tune!(air_grip = 650.0, 0.0..=3000.0),
    };
    player.velocity.x += (wanted - player.velocity.x).clamp(-grip * STEP, grip * STEP);
    if controls.run != 0.0 {
        player.faces_left = controls.run < 0.0;
    }
}

/// A press still counts a moment before landing, and a moment after running off an edge.
fn jump(player: &mut Player, controls: Controls) -> bool {
    player.jump_wish = match controls.jump_pressed {
        true => tune!(early_jump_seconds = 0.12, 0.01..=0.5),
        false => (player.jump_wish - STEP).max(0.0),
    };
    let has_footing = player.air_time <= tune!(late_jump_seconds = 0.1, 0.0..=0.5);
    let jumps = player.jump_wish > 0.0 && has_footing && player.velocity.y >= 0.0;
    if jumps {
        player.velocity.y = -tune!(jump_speed = 245.0, 0.0..=500.0);
        (player.jump_wish, player.stretch) = (0.0, 0.4);
    }
    jumps
}

/// Gravity is gentlest on the way up with the key held, so a tap is a small hop.
fn fall(player: &mut Player, controls: Controls) {
    let is_floating = player.velocity.y < 0.0 && controls.jump_held;
    let weight = if is_floating {
        1.0
    } else {
        tune!(fall_weight = 1.6, 1.0..=4.0)
    };
    player.velocity.y += tune!(gravity = 680.0, 0.0..=2000.0) * weight * STEP;
    player.velocity.y = player
        .velocity
        .y
        .min(tune!(top_fall_speed = 300.0, 50.0..=600.0));
}

/// Moves along one axis and then the other, so that it slides along walls and floors.
fn travel(player: &mut Player, level: &Level) {
    player.position.x = (player.position.x + player.velocity.x * STEP).max(SIZE.x / 2.0);
    if let Some(wall) = level.ground_in(body(player)) {
        let is_left_of_it = player.position.x < wall.center().x;
        player.position.x = if is_left_of_it {
            wall.x - SIZE.x / 2.0
        } else {
            wall.right() + SIZE.x / 2.0
        };
        player.velocity.x = 0.0;
    }

    player.position.y += player.velocity.y * STEP;
    player.air_time += STEP;
    match level.ground_in(body(player)) {
        Some(floor) if player.velocity.y > 0.0 => {
            if player.air_time > 0.2 {
                player.stretch = -0.4;
            }
            (player.position.y, player.velocity.y, player.air_time) = (floor.y, 0.0, 0.0);
        }
        Some(ceiling) => (player.position.y, player.velocity.y) = (ceiling.bottom() + SIZE.y, 0.0),
        None => {}
    }
}
