//! OpenGL and the software painter agree. On a machine with no OpenGL, these prove nothing.

use shared::prelude::*;

use super::{ALL_PIXELS, pictures};
use crate::support::in_process::InProcess;
use crate::support::pictures::*;

/// Gives each texel another colour than its neighbours.
fn shades(x: u32, y: u32) -> [u8; 3] {
    [(x * 37) as u8, (y * 59) as u8, (x + y) as u8]
}

/// A place in the picture or up to `margin` pixels outside it, to a sixteenth of a pixel.
fn anywhere(rng: &mut Rng, margin: i32) -> Vec2 {
    let x = rng.int(-margin * 16..(320 + margin) * 16);
    let y = rng.int(-margin * 16..(180 + margin) * 16);
    ivec2(x, y).as_vec2() / 16.0
}

/// OpenGL has one shader for upright sprites at a small, whole scale, and another for the rest.
#[test]
fn both_choose_the_same_texels_at_and_near_whole_scales() {
    let mut sdl = InProcess::open(&[("wide.png", png(2041, 23, shades))]);
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let cell = ivec2(rng.int(1..24), rng.int(1..24)).as_vec2();
        let mut scale = ivec2(rng.int(1..11), rng.int(1..11)).as_vec2();
        if seed % 4 == 3 {
            scale += 0.5;
        }
        let [opengl, software] = pictures(&mut sdl, Scaling::Crisp, |canvas| {
            for index in 0..16 {
                let position = anywhere(rng, 0);
                let frame = rng.int(0..2041) as u32;
                canvas.sprite(Sprite {
                    scale,
                    flip_x: index & 1 != 0,
                    flip_y: index & 2 != 0,
                    ..Sprite::frame("wide.png", cell, frame, position)
                });
            }
        });
        assert!(count(&opengl, BLACK) < ALL_PIXELS, "seed {seed}");
        assert!(opengl == software, "seed {seed}");
    }
}

#[test]
fn both_choose_the_same_texels_of_the_usual_sizes_at_any_scale() {
    let mut sdl = InProcess::open(&[("sheet.png", png(256, 256, shades))]);
    for seed in 0..700 {
        let rng = &mut Rng::new(seed);
        let side = [8.0, 10.0, 16.0, 24.0, 32.0, 64.0, 128.0][seed as usize % 7];
        let position = anywhere(rng, 0);
        let sprite = Sprite {
            scale: Vec2::splat(rng.int(50..400) as f32 / 100.0),
            ..Sprite::frame("sheet.png", Vec2::splat(side), seed as u32, position)
        };
        let [opengl, software] = pictures(&mut sdl, Scaling::Crisp, |it| it.sprite(sprite));
        assert!(opengl == software, "seed {seed}");
    }
}

#[test]
fn both_cover_the_same_pixels_with_a_triangle_that_leaves_the_picture() {
    let mut sdl = InProcess::open(&[]);
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let margin = [20, 400, 3000, 100_000][seed as usize % 4];
        let middle = vec2(160.0, 90.0);
        let corners = [middle, anywhere(rng, margin), anywhere(rng, margin)];
        let draw = |canvas: &mut Canvas| canvas.polygon(&corners, Color::WHITE);
        let [opengl, software] = pictures(&mut sdl, Scaling::Crisp, draw);
        assert!(count(&opengl, WHITE) > 0, "seed {seed}");
        assert!(opengl == software, "seed {seed}");
    }
}
