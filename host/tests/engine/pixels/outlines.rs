//! Outlines of any shape and thickness.

use image::RgbImage;
use shared::prelude::*;

use super::pictures;
use crate::support::in_process::InProcess;
use crate::support::pictures::*;

const SEEDS: u64 = 60;

/// It is faint, so that a pixel which is painted twice shows.
const INK: Color = Color::rgba(0, 255, 0, 51);
const PAINTED_ONCE: [u8; 3] = [0, 51, 0];

struct Outline {
    corners: Vec<Vec2>,
    thickness: f32,
}

impl Outline {
    fn random(seed: u64) -> Self {
        let mut rng = Rng::new(seed);
        let mut corners = Vec::new();
        for _ in 0..2 + seed % 6 {
            corners.push(vec2(rng.float(20.0..300.0), rng.float(20.0..160.0)));
        }
        // Some authors close a polygon themselves.
        if seed % 2 == 1 {
            corners.push(corners[0]);
        }
        let thickness = rng.float(2.0..24.0);
        Self { corners, thickness }
    }

    fn pictures(&self, sdl: &mut InProcess) -> [RgbImage; 2] {
        pictures(sdl, Scaling::Crisp, |canvas| {
            canvas.polygon_outline(&self.corners, self.thickness, INK);
        })
    }

    /// How far a point is outside the stroke. Inside it, that is negative.
    fn distance(&self, point: Vec2) -> f32 {
        let mut nearest = f32::MAX;
        for (index, &from) in self.corners.iter().enumerate() {
            let to = self.corners[(index + 1) % self.corners.len()];
            nearest = nearest.min(distance_to_edge(point, from, to));
        }
        nearest - self.thickness / 2.0
    }

    /// A sharp corner sticks out further than the rest.
    fn is_near_corner(&self, point: Vec2) -> bool {
        let reach = 2.1 * self.thickness;
        self.corners.iter().any(|it| it.distance(point) < reach)
    }
}

fn distance_to_edge(point: Vec2, from: Vec2, to: Vec2) -> f32 {
    if from == to {
        return point.distance(from);
    }
    let along = (point - from).dot(to - from) / from.distance_squared(to);
    point.distance(from.lerp(to, along.clamp(0.0, 1.0)))
}

#[test]
fn an_outline_is_equally_thick_everywhere() {
    let mut sdl = InProcess::open(&[]);
    for seed in 0..SEEDS {
        let outline = Outline::random(seed);
        let [picture, _] = outline.pictures(&mut sdl);
        for (x, y, color) in picture.enumerate_pixels() {
            let point = uvec2(x, y).as_vec2() + 0.5;
            let distance = outline.distance(point);
            let is_right = match color.0 {
                BLACK => distance > -0.15,
                _ => distance < 0.15 || outline.is_near_corner(point),
            };
            assert!(is_right, "seed {seed}: {color:?} at {x}, {y}");
        }
    }
}

#[test]
fn an_outline_paints_no_pixel_twice() {
    let mut sdl = InProcess::open(&[]);
    for seed in 0..SEEDS {
        let [picture, _] = Outline::random(seed).pictures(&mut sdl);
        for (x, y, color) in picture.enumerate_pixels() {
            let is_right = matches!(color.0, BLACK | PAINTED_ONCE);
            assert!(is_right, "seed {seed}: {color:?} at {x}, {y}");
        }
    }
}

#[test]
fn both_back_ends_paint_the_same_outline() {
    let mut sdl = InProcess::open(&[]);
    for seed in 0..SEEDS {
        let [opengl, software] = Outline::random(seed).pictures(&mut sdl);
        assert!(opengl == software, "seed {seed}");
    }
}

#[test]
fn an_outline_that_is_thicker_than_its_rectangle_just_fills_it() {
    let rect = Rect::new(9.0, 9.0, 30.0, 10.0);
    let draw = |canvas: &mut Canvas| canvas.rect_outline(rect, 40.0, Color::GREEN);
    for picture in pictures(&mut InProcess::open(&[]), Scaling::Crisp, draw) {
        assert_eq!(count(&picture, GREEN), 300);
    }
}
