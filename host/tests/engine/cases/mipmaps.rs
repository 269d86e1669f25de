//! A smooth picture at a fraction of its size. In `p.png`, two of every eight columns are white.

use image::RgbImage;
use shared::prelude::*;

use super::{Case, sprite_at};
use crate::support::pictures::*;

const GREY: [u8; 3] = [64; 3];

pub fn smooth(case: Case) -> Case {
    case.after_load(|cx| cx.set_resolution(uvec2(64, 64), Scaling::Smooth))
}

fn stripes() -> Case {
    smooth(Case::open("shrink"))
}

pub fn an_eighth(image: &str) -> Sprite<'_> {
    Sprite {
        scale: Vec2::splat(0.125),
        ..sprite_at(image, Vec2::ZERO)
    }
}

#[test]
fn thin_lines_at_an_eighth_of_their_size_are_grey() {
    stripes().assert_right(|canvas| canvas.sprite(an_eighth("p.png")));
}

#[test]
fn they_are_grey_whichever_call_shrinks_them() {
    let whole = sprite_at("p.png", Vec2::ZERO);
    let size = Vec2::splat(32.0);
    let camera = Camera {
        zoom: 0.125,
        ..Camera::new(Vec2::ZERO, Vec2::ZERO)
    };
    let corners = [
        Vec2::ZERO,
        Vec2::X,
        Vec2::ONE,
        Vec2::ZERO,
        Vec2::ONE,
        Vec2::Y,
    ];
    let vertices = corners.map(|uv| Vertex {
        position: uv * size,
        uv,
        color: Color::WHITE,
    });
    stripes().assert_right(|canvas| canvas.with_camera(camera, |it| it.sprite(whole)));
    stripes().assert_right(|canvas| canvas.sized_sprite(whole, size));
    stripes().assert_right(|canvas| canvas.repeated_sprite(an_eighth("p.png"), size));
    stripes().assert_right(|canvas| canvas.triangles(Some("p.png"), &vertices));
}

#[test]
fn they_do_not_sparkle_as_they_move() {
    let mut case = stripes();
    for step in 0..16 {
        let position = Vec2::splat(step as f32 / 16.0);
        let sprite = Sprite {
            position,
            scale: Vec2::splat(0.11),
            ..an_eighth("p.png")
        };
        for picture in case.pictures(|canvas| canvas.sprite(sprite)) {
            let row: Vec<_> = (2..26).map(|x| (x, 9, GREY)).collect();
            assert_pixels(&picture, &row);
        }
    }
}

#[test]
fn an_offscreen_picture_has_the_mipmaps_of_what_it_shows_now() {
    let mut case = stripes();
    let shrunk_copy = |canvas: &mut Canvas, tint| {
        let original = Sprite {
            tint,
            ..sprite_at("p.png", Vec2::ZERO)
        };
        canvas.draw_to("copy", uvec2(256, 256), |it| it.sprite(original));
        canvas.sprite(an_eighth("copy"));
    };
    case.pictures(|canvas| shrunk_copy(canvas, Color::RED));
    case.assert_right(|canvas| shrunk_copy(canvas, Color::WHITE));
}

#[test]
fn a_picture_that_is_squeezed_one_way_stays_sharp_the_other() {
    let squeezed =
        |it: &mut Canvas| it.sized_sprite(sprite_at("p.png", Vec2::ZERO), vec2(256.0, 32.0));
    for picture in stripes().pictures(squeezed) {
        assert_pixels(
            &picture,
            &[(7, 9, BLACK), (8, 9, WHITE), (9, 9, WHITE), (10, 9, BLACK)],
        );
    }
}

#[test]
fn a_picture_with_hard_pixels_keeps_them_when_it_is_shrunk() {
    let sprite = Sprite {
        scale: Vec2::splat(0.3),
        ..an_eighth("p.png")
    };
    for picture in Case::open("shrink").pictures(|canvas| canvas.sprite(sprite)) {
        assert!(count(&picture, WHITE) > 0);
        assert_eq!(count(&picture, WHITE) + count(&picture, BLACK), 64 * 64);
    }
}

#[test]
fn a_shrunk_cell_of_any_size_shows_no_neighbour() {
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        let cell = uvec2(rng.int(1..90) as u32, rng.int(1..90) as u32);
        let color = |x, y| {
            if uvec2(x, y) / cell == UVec2::ONE {
                GREEN
            } else {
                RED
            }
        };
        let sheet = png(3 * cell.x + seed as u32 % 3, 3 * cell.y, color);
        let mut case = smooth(Case::with_files("shrink", &[("sheet.png", sheet)]));
        let pictures = case.pictures(|canvas| {
            for _ in 0..30 {
                let position = vec2(rng.float(0.0..64.0), rng.float(0.0..64.0));
                canvas.sprite(Sprite {
                    scale: vec2(rng.float(0.01..0.5), rng.float(0.01..0.5)),
                    rotation: rng.float(0.0..6.0),
                    ..Sprite::frame("sheet.png", cell.as_vec2(), 4, position)
                });
            }
        });
        for picture in pictures {
            assert!(count(&picture, GREEN) > 0, "seed {seed}");
            assert_eq!(
                count(&picture, GREEN) + count(&picture, BLACK),
                64 * 64,
                "seed {seed}"
            );
        }
    }
}

fn largest_difference(a: &RgbImage, b: &RgbImage) -> u8 {
    let differences = a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b));
    differences.max().unwrap()
}

#[test]
fn both_painters_shrink_a_picture_alike() {
    let shades = |x: u32, y: u32| [(x * 37) as u8, (y * 59) as u8, (x + y) as u8];
    let mut case = smooth(Case::with_files(
        "shrink",
        &[("shades.png", png(201, 147, shades))],
    ));
    for seed in 0..40 {
        let rng = &mut Rng::new(seed);
        let sprite = Sprite {
            scale: vec2(rng.float(0.05..0.9), rng.float(0.05..0.9)),
            rotation: rng.float(0.0..6.0),
            ..Sprite::new("shades.png", vec2(32.0, 32.0))
        };
        let [opengl, software] = case.pictures(|canvas| canvas.sprite(sprite));
        assert!(largest_difference(&opengl, &software) <= 4, "seed {seed}");
    }
}

#[test]
fn a_picture_that_would_be_over_the_limit_with_its_mipmaps_gets_none() {
    let mut case = stripes();
    // A card keeps even untouched textures in memory, so only software paints this.
    case.sdl.draw(|canvas| {
        let original = sprite_at("p.png", Vec2::ZERO);
        canvas.draw_to("huge", uvec2(8192, 6200), |it| it.sprite(original));
        canvas.sprite(an_eighth("huge"));
    });
    assert_pixels(&case.sdl.software_screenshot(), &[(9, 9, BLACK)]);
}

#[test]
fn a_frame_that_is_much_larger_than_the_window_is_averaged() {
    let case = stripes().after_load(|cx| {
        cx.set_resolution(uvec2(512, 512), Scaling::Smooth);
        cx.set_window_size(uvec2(64, 64));
    });
    case.assert_right(|canvas| {
        canvas.sprite(sprite_at("p.png", Vec2::ZERO));
        canvas.on_window(|_| {});
    });
}
