//! Pixel art comes out right, with OpenGL and without.

use checks::*;
use image::RgbImage;
use shared::picture::Border;
use shared::prelude::*;

use super::*;

/// The middle cell of each sheet is green, and the others are red.
fn with_sheets() -> InProcess {
    let file = |name| (name, fixture_file(&format!("assets/{name}")));
    let mut files = Vec::from(["sheet15.png", "sheet16.png", "white.png", "big2048.png"].map(file));
    files.push((
        "ramp.png",
        png(15, 15, |x, y| [x as u8 * 17, y as u8 * 17, 255]),
    ));
    InProcess::open(&files)
}

/// From each back end, at 320 by 180.
fn pictures(sdl: &mut InProcess, scaling: Scaling, code: impl FnMut(&mut Canvas)) -> [RgbImage; 2] {
    sdl.load(|cx| cx.set_resolution(uvec2(320, 180), scaling));
    sdl.draw(code);
    [sdl.screenshot(), sdl.software_screenshot()]
}

fn count(picture: &RgbImage, color: [u8; 3]) -> usize {
    picture.pixels().filter(|it| it.0 == color).count()
}

#[test]
fn an_odd_sprite_keeps_each_of_its_pixels_wherever_it_is_and_however_it_is_flipped() {
    let mut sdl = with_sheets();
    for (case, offset) in (0..16).flat_map(|it| [0.0, 0.25, 0.5, 0.49].map(|offset| (it, offset))) {
        let (flip_x, flip_y, is_turned, scale) =
            (case & 1 > 0, case & 2 > 0, case & 4 > 0, 1 + 2 * (case / 8));
        let draw = |canvas: &mut Canvas| {
            canvas.sprite(Sprite {
                flip_x,
                flip_y,
                rotation: f32::from(is_turned) * std::f32::consts::FRAC_PI_2,
                scale: Vec2::splat(scale as f32),
                ..Sprite::new("ramp.png", Vec2::splat(50.0 + offset))
            })
        };
        for picture in pictures(&mut sdl, Scaling::Crisp, draw) {
            let (left, top, _) = picture
                .enumerate_pixels()
                .find(|it| it.2.0 != BLACK)
                .unwrap();
            assert_eq!(
                320 * 180 - count(&picture, BLACK),
                (15 * scale * 15 * scale) as usize
            );
            for (x, y) in (0..15 * scale).flat_map(|x| (0..15 * scale).map(move |y| (x, y))) {
                let (across, down) = if is_turned {
                    (y / scale, 14 - x / scale)
                } else {
                    (x / scale, y / scale)
                };
                let shade = |at: u32, is_flipped| 17 * if is_flipped { 14 - at } else { at } as u8;
                let expected = [shade(across, flip_x), shade(down, flip_y), 255];
                assert_eq!(
                    picture[(left + x, top + y)].0,
                    expected,
                    "case {case} at {offset}"
                );
            }
        }
    }
}

#[test]
fn a_cell_shows_no_neighbour_a_clear_pixel_no_fringe_and_a_large_picture_its_corner() {
    let mut sdl = with_sheets();
    for scaling in [Scaling::Crisp, Scaling::Smooth] {
        let cell = Sprite::frame("sheet15.png", Vec2::splat(15.0), 4, vec2(50.0, 50.0));
        for picture in pictures(&mut sdl, scaling, |it| it.sprite(cell)) {
            assert_eq!(
                [count(&picture, GREEN), count(&picture, BLACK)],
                [225, 320 * 180 - 225]
            );
        }
        let on_white = |canvas: &mut Canvas| {
            canvas.clear(Color::WHITE);
            canvas.sprite(Sprite {
                scale: Vec2::splat(4.0),
                ..Sprite::new("white.png", vec2(90.0, 90.0))
            });
        };
        for picture in pictures(&mut sdl, scaling, on_white) {
            assert!(picture.iter().all(|&it| it >= 254));
        }
        let big = Sprite {
            origin: Vec2::ZERO,
            ..Sprite::new("big2048.png", Vec2::ZERO)
        };
        let file = image::load_from_memory(&fixture_file("assets/big2048.png")).unwrap();
        let corner = file.crop_imm(0, 0, 320, 180).into_rgb8();
        assert!(
            pictures(&mut sdl, scaling, |it| it.sprite(big))
                .iter()
                .all(|it| *it == corner)
        );
    }
}

#[test]
fn tiles_of_random_sheets_never_bleed_or_part_under_any_camera() {
    let sizes = |seed| {
        let rng = &mut Rng::new(seed);
        uvec2(rng.int(3..34) as u32, rng.int(3..34) as u32)
    };
    let names: Vec<_> = (0..12).map(|it| format!("{it}.png")).collect();
    let sheet = |(seed, name)| {
        let cell = sizes(seed);
        let color = |x, y| {
            if uvec2(x, y) / cell == UVec2::ONE {
                GREEN
            } else {
                RED
            }
        };
        (name, png(3 * cell.x + seed as u32 % 3, 3 * cell.y, color))
    };
    let mut sdl = InProcess::open(
        &(0..)
            .zip(names.iter().map(String::as_str))
            .map(sheet)
            .collect::<Vec<_>>(),
    );
    for seed in 0..240 {
        let (rng, sheet) = (&mut Rng::new(seed), seed % 12);
        // Round numbers make the most ties.
        let mut number = |range: std::ops::Range<f32>| {
            let steps = [2.0, 10.0, 1e6][seed as usize / 12 % 3];
            (rng.float(range) * steps).ceil() / steps
        };
        let (cell, scale) = (sizes(sheet).as_vec2(), number(0.9..3.0));
        let camera = Camera {
            zoom: number(0.9..4.0),
            rotation: if seed % 5 == 0 { number(0.0..6.0) } else { 0.0 },
            ..Camera::new(
                vec2(number(-999.0..999.0), number(-999.0..999.0)),
                vec2(160.0, 90.0),
            )
        };
        let scaling = [Scaling::Crisp, Scaling::Smooth][seed as usize / 36 % 2];
        let draw = |canvas: &mut Canvas| {
            let (pitch, middle) = (cell * scale, (camera.target / (cell * scale)).floor());
            let reach = (185.0 / camera.zoom / pitch).as_ivec2() + 2;
            canvas.with_camera(camera, |canvas| {
                for (x, y) in
                    (-reach.y..=reach.y).flat_map(|y| (-reach.x..=reach.x).map(move |x| (x, y)))
                {
                    let at = (middle + ivec2(x, y).as_vec2()) * pitch;
                    canvas.sprite(Sprite {
                        scale: Vec2::splat(scale),
                        flip_x: x % 3 == 0,
                        // So that a pixel which is painted twice shows too.
                        tint: Color::rgba(255, 255, 255, 51),
                        ..Sprite::frame(&names[sheet as usize], cell, 4, at)
                    });
                }
            });
        };
        for (back_end, picture) in pictures(&mut sdl, scaling, draw).iter().enumerate() {
            assert_eq!(
                count(picture, [0, 51, 0]),
                320 * 180,
                "seed {seed}, back end {back_end}"
            );
        }
    }
}

/// Gives each texel another colour than its neighbours.
fn shades(x: u32, y: u32) -> [u8; 3] {
    [(x * 37) as u8, (y * 59) as u8, (x + y) as u8]
}

/// A place in the picture, to a sixteenth of a pixel.
fn anywhere(rng: &mut Rng) -> Vec2 {
    ivec2(rng.int(0..320 * 16), rng.int(0..180 * 16)).as_vec2() / 16.0
}

/// OpenGL has one shader for upright sprites at a small, whole scale, and another for the rest.
#[test]
fn both_back_ends_choose_the_same_texels_at_and_near_whole_scales() {
    let mut sdl = InProcess::open(&[("wide.png", png(2041, 23, shades))]);
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let cell = ivec2(rng.int(1..24), rng.int(1..24)).as_vec2();
        let scale = ivec2(rng.int(1..11), rng.int(1..11)).as_vec2();
        let scale = scale + [0.0, 0.0, 0.0, 0.5][seed as usize % 4];
        let sprite = |index: u32| {
            let at = anywhere(rng);
            Sprite {
                scale,
                flip_x: index & 1 > 0,
                flip_y: index & 2 > 0,
                ..Sprite::frame("wide.png", cell, rng.int(0..2041) as u32, at)
            }
        };
        let sprites: Vec<_> = (0..16).map(sprite).collect();
        let draw = |canvas: &mut Canvas| sprites.iter().for_each(|it| canvas.sprite(*it));
        let [picture, software] = pictures(&mut sdl, Scaling::Crisp, draw);
        assert!(count(&picture, BLACK) < 320 * 180, "seed {seed}");
        assert!(picture == software, "seed {seed}");
    }
}

#[test]
fn both_back_ends_choose_the_same_texels_of_the_usual_sizes_at_any_scale() {
    let mut sdl = InProcess::open(&[("sheet.png", png(256, 256, shades))]);
    for seed in 0..700 {
        let rng = &mut Rng::new(seed);
        let side = [8.0, 10.0, 16.0, 24.0, 32.0, 64.0, 128.0][seed as usize % 7];
        let at = anywhere(rng);
        let sprite = Sprite {
            scale: Vec2::splat(rng.int(50..400) as f32 / 100.0),
            ..Sprite::frame("sheet.png", Vec2::splat(side), seed as u32, at)
        };
        let [picture, software] = pictures(&mut sdl, Scaling::Crisp, |it| it.sprite(sprite));
        assert!(picture == software, "seed {seed}");
    }
}

#[test]
fn both_back_ends_cover_the_same_pixels_with_a_triangle_that_leaves_the_picture() {
    let mut sdl = InProcess::open(&[]);
    for seed in 0..200 {
        let rng = &mut Rng::new(seed);
        let reach = [20, 400, 3000, 100_000][seed as usize % 4] * 16;
        let mut outside = || {
            let (x, y) = (
                rng.int(-reach..320 * 16 + reach),
                rng.int(-reach..180 * 16 + reach),
            );
            ivec2(x, y).as_vec2() / 16.0
        };
        let corners = [vec2(160.0, 90.0), outside(), outside()];
        let draw = |canvas: &mut Canvas| canvas.polygon(&corners, Color::WHITE);
        let [picture, software] = pictures(&mut sdl, Scaling::Crisp, draw);
        assert!(count(&picture, WHITE) > 0, "seed {seed}");
        assert!(picture == software, "seed {seed}");
    }
}

#[test]
fn a_triangle_that_fades_out_keeps_its_colours_on_the_way() {
    let corner = |x, y, color| shared::Vertex {
        position: vec2(x, y),
        uv: Vec2::ZERO,
        color,
    };
    let (red, clear_green) = (Color::rgb(255, 0, 0), Color::rgba(0, 255, 0, 0));
    let corners = [
        corner(0.0, 0.0, red),
        corner(0.0, 180.0, red),
        corner(201.0, 90.0, clear_green),
    ];
    let draw = |canvas: &mut Canvas| canvas.triangles(None, &corners);
    for picture in pictures(&mut with_sheets(), Scaling::Crisp, draw) {
        assert_pixels(&picture, &[(100, 90, [64, 64, 0])]);
    }
}

#[test]
fn edges_that_are_a_rounding_error_apart_touch() {
    let mut sdl = with_sheets();
    // Where snapping to the card's grid tips from one pixel to the next.
    let tipping: f32 = 100.0 + 17.0 / 32.0;
    let draw = |canvas: &mut Canvas| {
        canvas.rect(
            Rect::new(0.0, 0.0, tipping.next_down(), 180.0),
            Color::GREEN,
        );
        canvas.rect(
            Rect::new(tipping.next_up(), 0.0, 300.0, 180.0),
            Color::GREEN,
        );
    };
    assert!(
        pictures(&mut sdl, Scaling::Crisp, draw)
            .iter()
            .all(|it| count(it, BLACK) == 0)
    );
}

#[test]
fn an_outline_is_equally_thick_everywhere_and_paints_no_pixel_twice() {
    let mut sdl = with_sheets();
    for seed in 0..60 {
        let rng = &mut Rng::new(seed);
        let corners: Vec<_> = (0..2 + seed % 6)
            .map(|_| vec2(rng.float(20.0..300.0), rng.float(20.0..160.0)))
            .collect();
        let (corners, thickness) = (
            [&corners[..], &corners[..seed as usize % 2]].concat(),
            rng.float(2.0..24.0),
        );
        let draw =
            |it: &mut Canvas| it.polygon_outline(&corners, thickness, Color::rgba(0, 255, 0, 51));
        let [picture, software] = pictures(&mut sdl, Scaling::Crisp, draw);
        assert!(picture == software, "seed {seed}");
        for (x, y, color) in picture.enumerate_pixels() {
            let point = uvec2(x, y).as_vec2() + 0.5;
            let distance = |(from, to): (&Vec2, &Vec2)| {
                let along = (point - from).dot(to - from) / from.distance_squared(*to);
                point.distance(from.lerp(*to, if along > 0.0 { along.min(1.0) } else { 0.0 }))
            };
            let edges = corners.iter().zip(corners.iter().cycle().skip(1));
            let past = edges.map(distance).fold(f32::MAX, f32::min) - thickness / 2.0;
            let is_near_corner = corners
                .iter()
                .any(|it| it.distance(point) < 2.1 * thickness);
            let is_right = match color.0 {
                BLACK => past > -0.15,
                [0, 51, 0] => past < 0.15 || is_near_corner,
                _ => false,
            };
            assert!(is_right, "seed {seed}: {color:?} at {x}, {y}");
        }
    }
    let too_thick =
        |it: &mut Canvas| it.rect_outline(Rect::new(9.0, 9.0, 30.0, 10.0), 40.0, Color::GREEN);
    assert_eq!(
        count(&pictures(&mut sdl, Scaling::Crisp, too_thick)[0], GREEN),
        300
    );
}

#[test]
fn a_sprite_can_be_sized_sliced_and_repeated() {
    let mut sdl = with_sheets();
    let at = |x: f32| Sprite {
        origin: Vec2::ZERO,
        ..Sprite::new("ramp.png", vec2(x, 0.0))
    };
    let texel = |x: u8, y: u8| [17 * x, 17 * y, 255];
    let draw = |canvas: &mut Canvas| {
        canvas.sized_sprite(at(0.0), vec2(45.0, 30.0));
        canvas.nine_slice(
            Sprite {
                scale: Vec2::splat(2.0),
                ..at(100.0)
            },
            vec2(90.0, 60.0),
            Border::new(3.0, 2.0, 4.0, 1.0),
        );
        canvas.repeated_sprite(at(200.0), vec2(40.0, 20.0));
        canvas.nine_slice(at(300.0), vec2(4.0, 4.0), 5.0);
    };
    for picture in pictures(&mut sdl, Scaling::Crisp, draw) {
        #[rustfmt::skip]
        assert_pixels(&picture, &[
            (2, 1, texel(0, 0)), (3, 2, texel(1, 1)), (44, 29, texel(14, 14)), (45, 29, BLACK),
            (105, 3, texel(2, 1)), (106, 4, texel(3, 2)), (181, 57, texel(10, 13)), (182, 58, texel(11, 14)),
            (189, 59, texel(14, 14)), (190, 59, BLACK),
            (214, 14, texel(14, 14)), (215, 15, texel(0, 0)), (239, 19, texel(9, 4)), (240, 19, BLACK),
            (301, 1, texel(3, 3)), (302, 2, texel(11, 11)), (304, 3, BLACK),
        ]);
    }
}
