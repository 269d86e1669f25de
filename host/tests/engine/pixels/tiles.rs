//! Things that lie side by side have no gap between them, and no overlap.

use std::ops::Range;

use shared::prelude::*;

use super::{ALL_PIXELS, SCALINGS, pictures};
use crate::support::in_process::InProcess;
use crate::support::pictures::*;

const SHEETS: u64 = 12;

fn cell_size(sheet: u64) -> UVec2 {
    let mut rng = Rng::new(sheet);
    uvec2(rng.int(3..34) as u32, rng.int(3..34) as u32)
}

/// Three cells by three, with up to two pixels to spare. The middle cell is green, and the rest is red.
fn sheet_file(sheet: u64) -> Vec<u8> {
    let cell = cell_size(sheet);
    let spare = sheet as u32 % 3;
    png(3 * cell.x + spare, 3 * cell.y, |x, y| {
        let is_middle = uvec2(x, y) / cell == UVec2::ONE;
        if is_middle { GREEN } else { RED }
    })
}

/// The middle cell of one sheet, all over what a camera sees.
struct Floor {
    sheet: u64,
    scale: f32,
    camera: Camera,
}

impl Floor {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        // Round numbers make the most ties.
        let steps = [2.0, 10.0, 1e6][(seed / SHEETS % 3) as usize];
        let mut number = |range: Range<f32>| (rng.float(range) * steps).ceil() / steps;
        let scale = number(0.9..3.0);
        let zoom = number(0.9..4.0);
        let is_turned = seed.is_multiple_of(5);
        let rotation = if is_turned { number(0.0..6.0) } else { 0.0 };
        let target = vec2(number(-999.0..999.0), number(-999.0..999.0));
        Self {
            sheet: seed % SHEETS,
            scale,
            camera: Camera {
                zoom,
                rotation,
                ..Camera::new(target, vec2(160.0, 90.0))
            },
        }
    }

    fn draw(&self, canvas: &mut Canvas) {
        let name = format!("{}.png", self.sheet);
        let cell = cell_size(self.sheet).as_vec2();
        let pitch = cell * self.scale;
        let middle = (self.camera.target / pitch).floor();
        let reach = (185.0 / self.camera.zoom / pitch).as_ivec2() + 2;
        canvas.with_camera(self.camera, |canvas| {
            for y in -reach.y..=reach.y {
                for x in -reach.x..=reach.x {
                    let position = (middle + ivec2(x, y).as_vec2()) * pitch;
                    canvas.sprite(Sprite {
                        scale: Vec2::splat(self.scale),
                        flip_x: x % 3 == 0,
                        // So that a pixel which is painted twice shows too.
                        tint: Color::rgba(255, 255, 255, 51),
                        ..Sprite::frame(&name, cell, 4, position)
                    });
                }
            }
        });
    }
}

#[test]
fn tiles_of_random_sheets_never_bleed_or_part_under_any_camera() {
    let names: Vec<_> = (0..SHEETS).map(|sheet| format!("{sheet}.png")).collect();
    let mut files = Vec::new();
    for (sheet, name) in (0..).zip(&names) {
        files.push((name.as_str(), sheet_file(sheet)));
    }
    let mut sdl = InProcess::open(&files);
    for seed in 0..240 {
        let floor = Floor::random(seed);
        let scaling = SCALINGS[seed as usize / 36 % 2];
        let [opengl, software] = pictures(&mut sdl, scaling, |it| floor.draw(it));
        assert_eq!(count(&opengl, [0, 51, 0]), ALL_PIXELS, "seed {seed}");
        assert_eq!(count(&software, [0, 51, 0]), ALL_PIXELS, "seed {seed}");
    }
}

#[test]
fn edges_that_are_a_rounding_error_apart_touch() {
    // Where snapping to the card's grid tips from one pixel to the next.
    let tipping: f32 = 100.0 + 17.0 / 32.0;
    let left = Rect::new(0.0, 0.0, tipping.next_down(), 180.0);
    let right = Rect::new(tipping.next_up(), 0.0, 300.0, 180.0);
    let draw = |canvas: &mut Canvas| {
        canvas.rect(left, Color::GREEN);
        canvas.rect(right, Color::GREEN);
    };
    for picture in pictures(&mut InProcess::open(&[]), Scaling::Crisp, draw) {
        assert_eq!(count(&picture, BLACK), 0);
    }
}
