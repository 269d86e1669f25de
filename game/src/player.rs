//! Running and jumping.

use shared::motion::{move_towards, slide};
use shared::prelude::*;
use shared::state::*;
use shared::ui::Controls;

use crate::level::{Level, standing};
use crate::sparks;

const SIZE: Vec2 = vec2(8.0, 10.0);

pub fn body(player: &Player) -> Rect {
    standing(player.position, SIZE)
}

/// Where to draw it. Most screens show pictures between two updates.
pub fn shown_at(player: &Player, canvas: &Canvas) -> Vec2 {
    canvas.between(player.last_position, player.position)
}

pub fn is_grounded(player: &Player) -> bool {
    player.air_time == 0.0
}

pub fn step(state: &mut GameState, level: &Level, cx: &Context) {
    let GameState {
        player,
        rng,
        controls,
        ..
    } = state;
    run(player, controls);
    remember_jump_key(player, controls);
    if should_jump(player) {
        jump(player);
        let sound = Sound {
            pitch: rng.float(0.9..1.1),
            ..Sound::default()
        };
        cx.play_with("jump.wav", sound);
        sparks::burst(player.position, 6, player.glow, rng, cx);
    }
    fall(player, controls);
    travel(player, level);
    player.stretch *= 0.85;
    if rng.chance(0.15) {
        sparks::burst(body(player).center(), 1, player.glow, rng, cx);
    }
}

fn run(player: &mut Player, controls: &Controls<Action>) {
    let push = controls.axis(Action::Left, Action::Right);
    let wanted = push * tune!(run_speed = 100.0, 0.0..=300.0);
    let grip = if is_grounded(player) {
        tune!(ground_grip = 1000.0, 0.0..=3000.0)
    } else {
        tune!(air_grip = 650.0, 0.0..=3000.0)
    };
    player.velocity.x = move_towards(player.velocity.x, wanted, grip * STEP);
    if push != 0.0 {
        player.faces_left = push < 0.0;
    }
}

/// A press still counts a moment before landing.
fn remember_jump_key(player: &mut Player, controls: &Controls<Action>) {
    if controls.pressed(Action::Jump) {
        player.jump_wish = tune!(early_jump_seconds = 0.12, 0.01..=0.5);
    } else {
        player.jump_wish = (player.jump_wish - STEP).max(0.0);
    }
}

/// A jump still works a moment after running off an edge.
fn should_jump(player: &Player) -> bool {
    let has_footing = player.air_time <= tune!(late_jump_seconds = 0.1, 0.0..=0.5);
    let is_rising = player.velocity.y < 0.0;
    player.jump_wish > 0.0 && has_footing && !is_rising
}

fn jump(player: &mut Player) {
    player.velocity.y = -tune!(jump_speed = 245.0, 0.0..=500.0);
    player.jump_wish = 0.0;
    player.stretch = 0.4;
}

/// Gravity is gentlest on the way up with the key held, so a tap is a small hop.
fn fall(player: &mut Player, controls: &Controls<Action>) {
    let is_floating = player.velocity.y < 0.0 && controls.held(Action::Jump);
    let weight = if is_floating {
        1.0
    } else {
        tune!(fall_weight = 1.6, 1.0..=4.0)
    };
    player.velocity.y += tune!(gravity = 680.0, 0.0..=2000.0) * weight * STEP;
    let top_speed = tune!(top_fall_speed = 300.0, 50.0..=600.0);
    player.velocity.y = player.velocity.y.min(top_speed);
}

fn travel(player: &mut Player, level: &Level) {
    let motion = player.velocity * STEP;
    let within_reach = body(player).grown(motion.length());
    let slid = slide(body(player), motion, level.ground_in(within_reach));
    player.position = vec2(slid.body.center().x, slid.body.bottom());
    // The level's left edge is a wall too.
    player.position.x = player.position.x.max(SIZE.x / 2.0);
    player.velocity = slid.stopped(player.velocity);

    player.air_time += STEP;
    if slid.hit_floor {
        if player.air_time > 0.2 {
            player.stretch = -0.4;
        }
        player.air_time = 0.0;
    }
}
