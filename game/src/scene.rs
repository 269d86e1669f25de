//! Draws the world.

use shared::prelude::*;
use shared::shader::Shader;
use shared::state::*;

use crate::level::{Level, TILE, Tile, floor_of};
use crate::lights::{self, glow};
use crate::{SCREEN, player, sparks};

/// The rows of `sprites.png`, which has four frames in each.
#[derive(Clone, Copy)]
pub enum Row {
    Flame,
    RunningFlame,
    Slime,
    Twig,
    Grass,
    Earth,
    /// Thorns, a dark lantern, a lit one, and logs.
    Props,
}

/// One frame of a row, standing at `feet`.
pub fn sprite(row: Row, frame: u32, feet: Vec2) -> Sprite<'static> {
    let index = row as u32 * 4 + frame % 4;
    Sprite {
        origin: vec2(0.5, 1.0),
        ..Sprite::frame("sprites.png", Vec2::splat(TILE), index, feet.round())
    }
}

pub fn draw(state: &GameState, level: &Level, canvas: &mut Canvas) {
    let mut camera = state.camera.view(canvas);
    camera.target = camera.target.round();
    let flame = player::shown_at(&state.player, canvas);
    // A shader can move pixels about only in a finished picture, so the world is drawn into one first.
    canvas.draw_to("world", SCREEN.as_uvec2(), |canvas| {
        draw_world(state, level, camera, canvas);
        lights::draw(state, camera, canvas);
        canvas.with_camera(camera, |canvas| canvas.with_blend(Blend::Add, sparks::draw));
    });
    let heat = Shader::new("heat.glsl")
        .set("time", state.clock)
        .set("screen", SCREEN)
        .set("flame", camera.to_screen(flame));
    let world = Sprite::new("world", SCREEN / 2.0);
    canvas.with_shader(heat, |canvas| canvas.sprite(world));
}

fn draw_world(state: &GameState, level: &Level, camera: Camera, canvas: &mut Canvas) {
    let beat = (state.clock * 8.0) as u32;
    backdrop(camera.target.x, canvas);
    // A tile just off the screen may still glow onto it.
    let in_sight = Rect::centered(camera.target, SCREEN).grown(3.0 * TILE);
    canvas.with_camera(camera, |canvas| {
        for (at, tile) in level.touching(in_sight) {
            draw_tile(state, level, at, tile, canvas);
        }
        for slime in &state.slimes {
            let feet = canvas.between(slime.last_position, slime.position);
            canvas.sprite(Sprite {
                flip_x: slime.faces_left,
                ..sprite(Row::Slime, beat, feet)
            });
        }
        draw_player(state, beat, canvas);
    });
}

/// The further away a layer is, the slower it slides by.
fn backdrop(camera_x: f32, canvas: &mut Canvas) {
    for (image, speed) in [("sky.png", 0.0), ("hills.png", 0.15), ("pines.png", 0.4)] {
        let scrolled = (camera_x * speed).rem_euclid(SCREEN.x);
        let left = -scrolled.round();
        for x in [left, left + SCREEN.x] {
            canvas.sprite(Sprite {
                origin: Vec2::Y,
                ..Sprite::new(image, vec2(x, SCREEN.y))
            });
        }
    }
}

fn draw_tile(state: &GameState, level: &Level, at: IVec2, tile: Tile, canvas: &mut Canvas) {
    let floor = floor_of(at);
    // Any formula will do that gives neighbours different frames.
    let variety = (at.x * at.x / 3 + at.y * 5) as u32;
    match tile {
        Tile::Ground if level.tile(at - IVec2::Y) == Tile::Ground => {
            canvas.sprite(sprite(Row::Earth, variety, floor));
        }
        Tile::Ground => canvas.sprite(sprite(Row::Grass, variety, floor)),
        Tile::Twig if !state.twigs.contains(&at) => {
            let sway = state.clock * 4.0 + at.x as f32;
            let feet = floor + vec2(0.0, 1.4 * sway.sin());
            canvas.sprite(sprite(Row::Twig, sway as u32, feet));
        }
        Tile::Thorns => canvas.sprite(sprite(Row::Props, 0, floor)),
        Tile::Lantern if state.player.checkpoint == floor => {
            canvas.sprite(sprite(Row::Props, 2, floor));
            glow(floor, 0.6, Color::ORANGE, canvas);
        }
        Tile::Lantern => canvas.sprite(sprite(Row::Props, 1, floor)),
        Tile::Campfire => canvas.sprite(Sprite {
            scale: Vec2::splat(2.0),
            ..sprite(Row::Props, 3, floor)
        }),
        Tile::Air | Tile::Twig | Tile::Slime | Tile::Start => {}
    }
}

fn draw_player(state: &GameState, beat: u32, canvas: &mut Canvas) {
    let player = &state.player;
    let is_running = player::is_grounded(player) && player.velocity.x.abs() > 10.0;
    let mut row = Row::Flame;
    let mut scale = Vec2::ONE;
    let mut feet = player::shown_at(player, canvas);
    if let Mode::Won { .. } = state.mode {
        // It blazes on top of the logs.
        scale = Vec2::splat(2.0);
        feet.y -= 6.0;
    } else if is_running {
        row = Row::RunningFlame;
    } else {
        scale += vec2(-player.stretch, player.stretch);
    }
    let flicker = 0.04 * (state.clock * 11.0).sin();
    glow(feet, scale.y + flicker, player.glow, canvas);
    canvas.sprite(Sprite {
        flip_x: player.faces_left,
        scale,
        ..sprite(row, beat, feet)
    });
}
