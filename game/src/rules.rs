//! What happens in one step: starting, touching things, and winning.

use shared::prelude::*;
use shared::state::*;

use crate::level::{Level, TILE, Tile, floor_of, standing};
use crate::{SCREEN, player, slimes, sparks};

/// Sets the level up for a run.
pub fn begin(state: &mut GameState, level: &Level) {
    let start = level.find(Tile::Start).next().unwrap_or_default();
    let position = floor_of(start);
    state.player = Player {
        position,
        last_position: position,
        checkpoint: position,
        ..Player::fresh()
    };
    state.twigs.clear();
    fit_camera(state, level);
    state.camera.jump_to(position);
    slimes::place(state, level);
}

pub fn step(state: &mut GameState, level: &Level, cx: &Context) {
    state.player.last_position = state.player.position;
    match &mut state.mode {
        Mode::Playing { seconds } => {
            *seconds += STEP;
            player::step(state, level, cx);
            meet_slimes(state, cx);
            touch_tiles(state, level, cx);
        }
        Mode::Title | Mode::Won { .. } if state.controls.pressed(Action::Jump) => {
            begin(state, level);
            state.mode = Mode::Playing { seconds: 0.0 };
        }
        Mode::Won { .. } => {
            sparks::burst(state.player.position, 1, Color::YELLOW, &mut state.rng, cx);
        }
        Mode::Title => {}
    }
    slimes::step(state, level);
    sparks::step(cx);
    move_camera(state, level);
    state.clock += STEP;
}

fn meet_slimes(state: &mut GameState, cx: &Context) {
    let body = player::body(&state.player);
    let is_touched = |slime: &Slime| slimes::body(slime).overlaps(body);
    let Some(index) = state.slimes.iter().position(is_touched) else {
        return;
    };
    let is_falling = state.player.velocity.y > 0.0;
    if !is_falling {
        go_out(state, cx);
        return;
    }
    let slime = state.slimes.remove(index);
    state.player.velocity.y = -tune!(bounce_speed = 220.0, 0.0..=500.0);
    state.camera.shake(2.0);
    sparks::burst(slime.position, 16, slimes::COLOR, &mut state.rng, cx);
    cx.play("stomp.wav");
}

fn touch_tiles(state: &mut GameState, level: &Level, cx: &Context) {
    let body = player::body(&state.player);
    for (at, tile) in level.touching(body) {
        let floor = floor_of(at);
        match tile {
            Tile::Thorns if standing(floor, vec2(8.0, 5.0)).overlaps(body) => {
                go_out(state, cx);
                return;
            }
            Tile::Campfire => {
                win(state, floor, cx);
                return;
            }
            Tile::Twig if !state.twigs.contains(&at) => pick_up_twig(state, at, cx),
            Tile::Lantern if state.player.checkpoint != floor => light_lantern(state, floor, cx),
            _ => {}
        }
    }
    let level_bottom = level.size().y as f32 * TILE;
    if body.y > level_bottom {
        go_out(state, cx);
    }
}

fn pick_up_twig(state: &mut GameState, at: IVec2, cx: &Context) {
    state.twigs.push(at);
    // Twigs in a row play four rising notes.
    let note = state.twigs.len() % 4;
    let sound = Sound {
        pitch: 1.0 + note as f32 / 8.0,
        ..Sound::default()
    };
    cx.play_with("twig.wav", sound);
    let center = floor_of(at) - vec2(0.0, TILE / 2.0);
    sparks::burst(center, 8, Color::YELLOW, &mut state.rng, cx);
}

fn light_lantern(state: &mut GameState, lantern: Vec2, cx: &Context) {
    state.player.checkpoint = lantern;
    let sound = Sound {
        pitch: 2.0,
        volume: 0.5,
        ..Sound::default()
    };
    cx.play_with("win.wav", sound);
}

/// The flame dies, and comes back at its checkpoint.
fn go_out(state: &mut GameState, cx: &Context) {
    let player = &mut state.player;
    sparks::burst(player.position, 30, player.glow, &mut state.rng, cx);
    player.position = player.checkpoint;
    // Otherwise it would be drawn flying there.
    player.last_position = player.position;
    player.velocity = Vec2::ZERO;
    state.camera.shake(tune!(hurt_shake = 5.0, 0.0..=10.0));
    cx.play("hiss.wav");
}

fn win(state: &mut GameState, campfire: Vec2, cx: &Context) {
    let Mode::Playing { seconds } = state.mode else {
        return;
    };
    state.mode = Mode::Won { seconds };
    state.player.position = campfire;
    if seconds < state.best.unwrap_or(f32::INFINITY) {
        state.best = Some(seconds);
        cx.save("best", &seconds);
    }
    sparks::burst(campfire, 60, Color::YELLOW, &mut state.rng, cx);
    cx.play("win.wav");
}

/// The camera looks a little ahead of the player.
fn move_camera(state: &mut GameState, level: &Level) {
    fit_camera(state, level);
    let lead = state.player.velocity.x * tune!(camera_lead_seconds = 0.35, 0.0..=1.0);
    let ahead = state.player.position + vec2(lead, 0.0);
    let eagerness = tune!(camera_eagerness = 8.0, 1.0..=30.0);
    state.camera.follow(ahead, eagerness);
}

/// Keeps the camera within the level, whose size may change as you edit it.
fn fit_camera(state: &mut GameState, level: &Level) {
    state.camera.screen = SCREEN;
    state.camera.bounds = Some(Rect::at(Vec2::ZERO, level.size().as_vec2() * TILE));
}
