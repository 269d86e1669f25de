//! What each draw call puts on the screen.

use checks::*;
use image::RgbImage;
use shared::prelude::*;

use super::*;

/// A game whose `draw` runs `code` on black.
fn drawing(code: &str) -> Project {
    let project = Project::fixture();
    project.add(LIB, "draw", &format!("canvas.clear(Color::BLACK);\n{code}"));
    project
}

/// `sheet.png` has red, green, blue and white cells of 8.
fn with_assets() -> InProcess {
    let cell = |x, y| [RED, GREEN, BLUE, WHITE][(x / 8 + y / 8 * 2) as usize];
    let font = epaint_default_fonts::HACK_REGULAR.to_vec();
    InProcess::open(&[("sheet.png", png(16, 16, cell)), ("mono.ttf", font)])
}

fn picture(code: impl FnMut(&mut Canvas)) -> RgbImage {
    let mut sdl = with_assets();
    sdl.draw(code);
    sdl.screenshot()
}

#[test]
fn shapes_are_filled_or_outlined_in_call_order() {
    let picture = picture(|canvas| {
        canvas.rect(Rect::new(10.0, 10.0, 20.0, 20.0), Color::RED);
        canvas.sprite(Sprite::frame(
            "sheet.png",
            vec2(8.0, 8.0),
            1,
            vec2(20.0, 20.0),
        ));
        canvas.rect(Rect::new(20.0, 20.0, 2.0, 2.0), Color::BLUE);
        canvas.rect_outline(Rect::new(50.0, 10.0, 20.0, 20.0), 2.0, Color::RED);
        canvas.circle(vec2(100.0, 20.0), 10.0, Color::GREEN);
        canvas.circle_outline(vec2(140.0, 20.0), 10.0, 3.0, Color::GREEN);
        canvas.line(vec2(160.0, 10.0), vec2(180.0, 30.0), 4.0, Color::BLUE);
        let notched =
            [(0, 0), (20, 30), (40, 0), (40, 40), (0, 40)].map(|it| IVec2::from(it).as_vec2());
        canvas.polygon(&notched.map(|it| it + vec2(200.0, 10.0)), Color::WHITE);
        canvas.polygon_outline(&notched.map(|it| it + vec2(300.0, 10.0)), 2.0, Color::WHITE);
    });
    #[rustfmt::skip]
    assert_pixels(&picture, &[
        (9, 10, BLACK), (10, 10, RED), (29, 29, RED), (30, 29, BLACK), (17, 17, GREEN), (20, 20, BLUE),
        (50, 10, RED), (51, 20, RED), (52, 20, BLACK), (69, 29, RED), (70, 29, BLACK),
        (100, 20, GREEN), (108, 20, GREEN), (108, 28, BLACK), (140, 20, BLACK), (148, 20, GREEN),
        (170, 20, BLUE), (178, 12, BLACK),
        (220, 20, BLACK), (220, 45, WHITE), (202, 25, WHITE), (320, 45, BLACK), (320, 49, WHITE),
    ]);
}

#[test]
fn sprites_are_cut_placed_turned_scaled_flipped_and_tinted() {
    let picture = picture(|canvas| {
        let at = |x: f32| Sprite::new("sheet.png", vec2(x, 20.0));
        canvas.sprite(at(20.0));
        canvas.sprite(Sprite {
            flip_x: true,
            ..at(60.0)
        });
        canvas.sprite(Sprite {
            flip_x: true,
            flip_y: true,
            ..at(100.0)
        });
        canvas.sprite(Sprite {
            rotation: std::f32::consts::FRAC_PI_2,
            ..at(140.0)
        });
        canvas.sprite(Sprite {
            scale: vec2(2.0, 2.0),
            origin: Vec2::ZERO,
            ..at(180.0)
        });
        canvas.sprite(Sprite {
            tint: Color::GREEN,
            ..at(240.0)
        });
        canvas.sprite(Sprite::frame(
            "sheet.png",
            vec2(8.0, 8.0),
            4 + 2,
            vec2(280.0, 20.0),
        ));
        canvas.sprite(Sprite {
            source: Source::Region(Rect::new(8.0, 0.0, 8.0, 16.0)),
            ..at(320.0)
        });
        let corner = |x, y| Vertex {
            position: vec2(400.0 + 40.0 * x, 40.0 * y),
            uv: vec2(x, y),
            color: Color::WHITE,
        };
        canvas.triangles(
            Some("sheet.png"),
            &[corner(0.0, 0.0), corner(1.0, 0.0), corner(0.0, 1.0)],
        );
    });
    #[rustfmt::skip]
    assert_pixels(&picture, &[
        (11, 12, BLACK), (12, 12, RED), (27, 12, GREEN), (12, 27, BLUE), (27, 27, WHITE), (28, 27, BLACK),
        (56, 16, GREEN), (96, 16, WHITE), (104, 24, RED), (136, 16, BLUE), (144, 16, RED),
        (179, 20, BLACK), (195, 35, RED), (211, 51, WHITE),
        (236, 16, BLACK), (244, 24, GREEN), (280, 20, BLUE), (320, 16, GREEN), (320, 24, WHITE),
        (405, 5, RED), (428, 5, GREEN), (435, 35, BLACK),
    ]);
}

#[test]
fn blending_clipping_cameras_and_offscreen_pictures_end_with_their_closures() {
    let picture = picture(|canvas| {
        let square = |x: f32| Rect::new(x, 0.0, 20.0, 20.0);
        canvas.rect(Rect::new(0.0, 0.0, 60.0, 20.0), Color::RED);
        canvas.rect(square(0.0), Color::BLUE.faded(0.5));
        canvas.with_blend(Blend::Add, |canvas| canvas.rect(square(20.0), Color::BLUE));
        canvas.rect(square(40.0), Color::BLUE);
        canvas.with_clip(square(100.0), |canvas| {
            canvas.with_clip(square(110.0), |canvas| canvas.clear(Color::GREEN));
        });
        let camera = Camera {
            zoom: 2.0,
            ..Camera::new(vec2(1000.0, 0.0), vec2(200.0, 0.0))
        };
        canvas.with_camera(camera, |canvas| canvas.rect(square(1000.0), Color::WHITE));
        canvas.draw_to("stamp", uvec2(40, 20), |canvas| {
            canvas.rect(square(20.0), Color::GREEN)
        });
        canvas.rect(square(300.0), Color::RED);
        canvas.sprite(Sprite {
            origin: Vec2::ZERO,
            ..Sprite::new("stamp", vec2(300.0, 0.0))
        });
    });
    #[rustfmt::skip]
    assert_pixels(&picture, &[
        (5, 5, [127, 0, 128]), (25, 5, [255, 0, 255]), (45, 5, BLUE),
        (109, 5, BLACK), (110, 5, GREEN), (119, 5, GREEN), (120, 5, BLACK),
        (239, 39, WHITE), (240, 39, BLACK), (305, 5, RED), (325, 5, GREEN),
    ]);
}

#[test]
fn text_covers_what_measuring_says_in_either_font() {
    let mut widths = Vec::new();
    for font in [None, Some("mono.ttf")] {
        for (align, halves) in [
            (Align::Left, 0.0),
            (Align::Center, 1.0),
            (Align::Right, 2.0),
        ] {
            let (style, mut width) = (
                TextStyle {
                    font,
                    align,
                    ..TextStyle::new(32.0, Color::WHITE)
                },
                0.0,
            );
            let picture = picture(|canvas| {
                width = f64::from(canvas.assets().text_size("HÖHE\nH", style).x);
                canvas.text("HÖHE\nH", vec2(300.0, 100.0), style);
            });
            let ink = || picture.enumerate_pixels().filter(|it| it.2.0 != BLACK);
            let (left, right) = (
                ink().map(|it| it.0).min().unwrap(),
                ink().map(|it| it.0).max().unwrap(),
            );
            let start = 300.0 - width * halves / 2.0;
            assert!(
                (f64::from(left) - start).abs() <= 3.0,
                "{left} is not {start}"
            );
            assert!(
                (f64::from(right) - start - width).abs() <= 3.0,
                "{right} is not {start} + {width}"
            );
            assert!(ink().any(|it| it.1 > 145), "there is no second line");
            widths.push(width);
        }
    }
    assert_ne!(widths[0], widths[3]);
}

#[test]
fn nonsense_in_a_draw_call_spoils_only_that_call() {
    const INK: Color = Color::RED;
    let calls: [fn(&mut Canvas, f32); 13] = [
        |it, bad| it.rect(Rect::new(bad, 0.0, bad, 9.0), INK),
        |it, bad| it.circle(Vec2::ONE, bad, INK),
        |it, bad| it.circle_outline(Vec2::splat(bad), 5.0, bad, INK),
        |it, bad| it.line(Vec2::ZERO, Vec2::splat(bad), bad, INK),
        |it, bad| {
            it.polygon(
                &[
                    Vec2::ZERO,
                    Vec2::splat(bad),
                    Vec2::Y,
                    -Vec2::splat(bad),
                    Vec2::X,
                ],
                INK,
            )
        },
        |it, bad| it.polygon_outline(&[Vec2::splat(bad)], 1.0, INK),
        |it, bad| {
            let at = Vec2::splat(bad);
            it.sprite(Sprite {
                rotation: bad,
                scale: at,
                ..Sprite::frame("sheet.png", at, u32::MAX, at)
            });
        },
        |it, bad| {
            let corner = |position| Vertex {
                position,
                uv: Vec2::splat(bad),
                color: INK,
            };
            it.triangles(
                Some("sheet.png"),
                &[Vec2::ZERO, 9.0 * Vec2::X, 9.0 * Vec2::Y, Vec2::ONE].map(corner),
            );
        },
        |it, bad| {
            for font in [None, Some("mono.ttf"), Some("sheet.png")] {
                it.text(
                    "a\0\u{10ffff}",
                    Vec2::ONE,
                    TextStyle {
                        font,
                        ..TextStyle::new(bad, INK)
                    },
                );
            }
        },
        |it, bad| it.with_clip(Rect::new(bad, bad, bad, bad), |it| it.clear(INK)),
        |it, bad| {
            let camera = Camera {
                zoom: bad,
                ..Camera::new(Vec2::splat(bad), Vec2::splat(bad))
            };
            it.with_camera(camera, |it| it.circle(Vec2::ONE, 9.0, INK));
        },
        |it, _| it.polygon(&[], INK),
        |it, _| it.draw_to("huge", UVec2::MAX, |it| it.clear(INK)),
    ];
    let mut sdl = with_assets();
    for (index, call) in calls.into_iter().enumerate() {
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30] {
            // A bad call shares a batch with its neighbours, either the plain or the textured ones.
            let (left, right) = (vec2(580.0, 310.0), vec2(620.0, 310.0));
            let cell = |index, at| Sprite::frame("sheet.png", Vec2::splat(8.0), index, at);
            for is_textured in [false, true] {
                sdl.draw(|canvas| {
                    match is_textured {
                        true => canvas.sprite(cell(2, left)),
                        false => canvas.circle(left, 4.0, Color::BLUE),
                    }
                    call(canvas, bad);
                    match is_textured {
                        true => canvas.sprite(cell(1, right)),
                        false => canvas.rect(Rect::new(-1e9, 308.0, 2e9, 1.0), Color::GREEN),
                    }
                });
                let picture = sdl.screenshot();
                let found = [(580, 310), (620, 308), (300, 200)].map(|it| picture[it].0);
                // A number that is only huge may well cover the picture.
                let is_covered = bad.is_finite() && found == [RED, GREEN, RED];
                let is_right = found == [BLUE, GREEN, BLACK] || is_covered;
                assert!(is_right, "call {index} with {bad} gives {found:?}");
            }
        }
    }
}

#[test]
fn an_offscreen_picture_that_is_too_large_is_refused_by_name() {
    let project = drawing(r#"canvas.draw_to("huge", UVec2::MAX, |it| it.clear(Color::RED));"#);
    let mut host = project.start(&[]);
    assert_pixels(&host.screenshot(), &[(9, 9, BLACK)]);
    host.wait_until_it_says("cannot draw to `huge`");
}

#[test]
fn invalid_text_in_a_callback_is_a_fault_of_the_game() {
    let project = drawing(
        "if state.is_lit {
            let text = unsafe { str::from_utf8_unchecked(std::hint::black_box(&[0xff, 0xfe])) };
            canvas.text(text, Vec2::ZERO, TextStyle::default());
        }",
    );
    let mut host = project.start(&[]);
    host.ok("set is_lit true");
    assert_says(&host.wait_for("fault")["message"], "invalid text");
}

#[test]
fn debug_shapes_last_until_the_next_update() {
    let project = drawing("");
    let code =
        "if state.updates == 1 { cx.debug(|it| it.circle(vec2(9.0, 9.0), 5.0, Color::RED)); }";
    project.add(LIB, "update", code);
    let mut host = project.start(&[]);
    for color in [RED, BLACK] {
        host.ok("step");
        assert_pixels(&host.screenshot(), &[(9, 9, color)]);
    }
}

#[test]
fn the_game_sets_its_resolution_and_may_quit() {
    let project = drawing("");
    project.add(
        LIB,
        "load",
        "cx.set_resolution(uvec2(100, 50), Scaling::Smooth);",
    );
    project.add(LIB, "update", "cx.quit();");
    let mut host = project.start(&[]);
    assert_eq!(host.screenshot().dimensions(), (100, 50));
    host.ok("resume");
    assert!(host.wait_for_exit().success());
}
