//! The night: a light map, which the world is multiplied by.

use shared::prelude::*;
use shared::state::*;

use crate::level::TILE;
use crate::{SCREEN, player};

/// Darkens all that has been drawn, except near the flame and its lantern.
pub fn draw(state: &GameState, camera: Camera, canvas: &mut Canvas) {
    let player = &state.player;
    let flame = player::shown_at(player, canvas);
    let flicker = 0.06 * (state.clock * 11.0).sin();
    canvas.draw_to("light", SCREEN.as_uvec2(), |canvas| {
        let moonlight = tune!(moonlight = 0.6, 0.0..=1.0);
        canvas.clear(Color::hex(0x14143c).lerp(Color::WHITE, moonlight));
        canvas.with_camera(camera, |canvas| {
            let reach = tune!(light_reach = 3.0, 0.0..=8.0);
            glow(flame, reach + flicker, Color::WHITE, canvas);
            glow(flame, 0.6 * reach, player.glow, canvas);
            glow(player.checkpoint, 1.5, Color::ORANGE, canvas);
        });
    });
    let light_map = Sprite::new("light", SCREEN / 2.0);
    canvas.with_blend(Blend::Multiply, |canvas| canvas.sprite(light_map));
}

/// Adds a soft disc of light round something that stands at `feet`.
pub fn glow(feet: Vec2, size: f32, tint: Color, canvas: &mut Canvas) {
    let center = feet - vec2(0.0, TILE / 2.0);
    let light = Sprite {
        scale: Vec2::splat(size),
        tint,
        ..Sprite::new("glow.png", center)
    };
    canvas.with_blend(Blend::Add, |canvas| canvas.sprite(light));
}
