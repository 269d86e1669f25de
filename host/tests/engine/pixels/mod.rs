//! Pixel art comes out right, with OpenGL and without.

mod back_ends;
mod outlines;
mod tiles;

use std::f32::consts::FRAC_PI_2;

use image::RgbImage;
use shared::picture::Border;
use shared::prelude::*;

use crate::support::asset;
use crate::support::in_process::InProcess;
use crate::support::pictures::*;

const ALL_PIXELS: usize = 320 * 180;
const SCALINGS: [Scaling; 2] = [Scaling::Crisp, Scaling::Smooth];

/// What OpenGL paints and what software does, at 320 by 180.
fn pictures(sdl: &mut InProcess, scaling: Scaling, code: impl FnMut(&mut Canvas)) -> [RgbImage; 2] {
    sdl.load(|cx| cx.set_resolution(uvec2(320, 180), scaling));
    sdl.draw(code);
    [sdl.screenshot(), sdl.software_screenshot()]
}

fn with_asset(name: &str) -> InProcess {
    InProcess::open(&[(name, asset(name))])
}

/// `ramp.png` is 15 pixels a side, and each has a colour of its own.
fn with_ramp() -> InProcess {
    InProcess::open(&[("ramp.png", png(15, 15, texel))])
}

/// The ramp's colour there.
fn texel(x: u32, y: u32) -> [u8; 3] {
    [17 * x as u8, 17 * y as u8, 255]
}

/// The ramp, with its corner in the picture's.
fn ramp() -> Sprite<'static> {
    Sprite {
        origin: Vec2::ZERO,
        ..Sprite::new("ramp.png", Vec2::ZERO)
    }
}

/// One way to draw the ramp.
#[derive(Debug)]
struct Pose {
    flip_x: bool,
    flip_y: bool,
    is_turned: bool,
    scale: u32,
}

impl Pose {
    fn all() -> impl Iterator<Item = Self> {
        (0..16).map(|bits| Self {
            flip_x: bits & 1 != 0,
            flip_y: bits & 2 != 0,
            is_turned: bits & 4 != 0,
            scale: if bits & 8 != 0 { 3 } else { 1 },
        })
    }

    fn sprite(&self, position: Vec2) -> Sprite<'static> {
        Sprite {
            flip_x: self.flip_x,
            flip_y: self.flip_y,
            rotation: if self.is_turned { FRAC_PI_2 } else { 0.0 },
            scale: Vec2::splat(self.scale as f32),
            ..Sprite::new("ramp.png", position)
        }
    }

    /// What should be so many pixels from the top left corner of what is drawn.
    fn color_at(&self, pixel: UVec2) -> [u8; 3] {
        let mut place = pixel / self.scale;
        if self.is_turned {
            place = uvec2(place.y, 14 - place.x);
        }
        if self.flip_x {
            place.x = 14 - place.x;
        }
        if self.flip_y {
            place.y = 14 - place.y;
        }
        texel(place.x, place.y)
    }
}

#[test]
fn an_odd_sprite_keeps_each_of_its_pixels_wherever_it_is_and_however_it_is_flipped() {
    let mut sdl = with_ramp();
    for pose in Pose::all() {
        for offset in [0.0, 0.25, 0.5, 0.49] {
            let sprite = pose.sprite(Vec2::splat(50.0 + offset));
            for picture in pictures(&mut sdl, Scaling::Crisp, |it| it.sprite(sprite)) {
                assert_shows_pose(&picture, &pose, offset);
            }
        }
    }
}

fn assert_shows_pose(picture: &RgbImage, pose: &Pose, offset: f32) {
    let side = 15 * pose.scale;
    let painted = ALL_PIXELS - count(picture, BLACK);
    assert_eq!(painted, (side * side) as usize, "{pose:?} at {offset}");
    let ink = Ink::of(picture);
    for y in 0..side {
        for x in 0..side {
            let found = picture[(ink.left + x, ink.top + y)].0;
            assert_eq!(found, pose.color_at(uvec2(x, y)), "{pose:?} at {offset}");
        }
    }
}

#[test]
fn a_cell_shows_no_neighbour() {
    // The middle cell is green, and the others are red.
    let mut sdl = with_asset("sheet15.png");
    let cell = Sprite::frame("sheet15.png", Vec2::splat(15.0), 4, vec2(50.0, 50.0));
    for scaling in SCALINGS {
        for picture in pictures(&mut sdl, scaling, |it| it.sprite(cell)) {
            assert_eq!(count(&picture, GREEN), 225);
            assert_eq!(count(&picture, BLACK), ALL_PIXELS - 225);
        }
    }
}

#[test]
fn a_clear_pixel_leaves_no_fringe() {
    let mut sdl = with_asset("white.png");
    let on_white = |canvas: &mut Canvas| {
        canvas.clear(Color::WHITE);
        canvas.sprite(Sprite {
            scale: Vec2::splat(4.0),
            ..Sprite::new("white.png", vec2(90.0, 90.0))
        });
    };
    for scaling in SCALINGS {
        for picture in pictures(&mut sdl, scaling, on_white) {
            assert!(picture.iter().all(|&channel| channel >= 254));
        }
    }
}

#[test]
fn a_large_picture_shows_its_corner_exactly() {
    let mut sdl = with_asset("big2048.png");
    let big = Sprite {
        origin: Vec2::ZERO,
        ..Sprite::new("big2048.png", Vec2::ZERO)
    };
    let whole = image::load_from_memory(&asset("big2048.png")).unwrap();
    let corner = whole.crop_imm(0, 0, 320, 180).into_rgb8();
    for scaling in SCALINGS {
        for picture in pictures(&mut sdl, scaling, |it| it.sprite(big)) {
            assert!(picture == corner);
        }
    }
}

#[test]
fn a_triangle_that_fades_out_keeps_its_colours_on_the_way() {
    let corner = |x, y, color| Vertex {
        position: vec2(x, y),
        uv: Vec2::ZERO,
        color,
    };
    let red = Color::rgb(255, 0, 0);
    let clear_green = Color::rgba(0, 255, 0, 0);
    let corners = [
        corner(0.0, 0.0, red),
        corner(0.0, 180.0, red),
        corner(201.0, 90.0, clear_green),
    ];
    let mut sdl = InProcess::open(&[]);
    for picture in pictures(&mut sdl, Scaling::Crisp, |it| it.triangles(None, &corners)) {
        assert_pixels(&picture, &[(100, 90, [64, 64, 0])]);
    }
}

#[test]
fn a_sized_sprite_is_stretched() {
    let draw = |canvas: &mut Canvas| canvas.sized_sprite(ramp(), vec2(45.0, 30.0));
    for picture in pictures(&mut with_ramp(), Scaling::Crisp, draw) {
        assert_pixels(&picture, &[(2, 1, texel(0, 0)), (3, 2, texel(1, 1))]);
        assert_pixels(&picture, &[(44, 29, texel(14, 14)), (45, 29, BLACK)]);
    }
}

#[test]
fn a_nine_slice_keeps_its_border_at_the_sprites_scale() {
    let doubled = Sprite {
        scale: Vec2::splat(2.0),
        ..ramp()
    };
    let border = Border::new(3.0, 2.0, 4.0, 1.0);
    let draw = |canvas: &mut Canvas| canvas.nine_slice(doubled, vec2(90.0, 60.0), border);
    let expected = [
        (5, 3, texel(2, 1)),
        (6, 4, texel(3, 2)),
        (81, 57, texel(10, 13)),
        (82, 58, texel(11, 14)),
        (89, 59, texel(14, 14)),
        (90, 59, BLACK),
    ];
    for picture in pictures(&mut with_ramp(), Scaling::Crisp, draw) {
        assert_pixels(&picture, &expected);
    }
}

#[test]
fn a_nine_slice_that_is_smaller_than_its_border_shrinks_it() {
    let draw = |canvas: &mut Canvas| canvas.nine_slice(ramp(), vec2(4.0, 4.0), 5.0);
    for picture in pictures(&mut with_ramp(), Scaling::Crisp, draw) {
        assert_pixels(&picture, &[(1, 1, texel(3, 3)), (2, 2, texel(11, 11))]);
        assert_pixels(&picture, &[(4, 3, BLACK)]);
    }
}

#[test]
fn a_repeated_sprite_begins_again_and_is_cut_at_the_end() {
    let draw = |canvas: &mut Canvas| canvas.repeated_sprite(ramp(), vec2(40.0, 20.0));
    for picture in pictures(&mut with_ramp(), Scaling::Crisp, draw) {
        assert_pixels(&picture, &[(14, 14, texel(14, 14)), (15, 15, texel(0, 0))]);
        assert_pixels(&picture, &[(39, 19, texel(9, 4)), (40, 19, BLACK)]);
    }
}
