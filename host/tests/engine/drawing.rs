//! What shapes and the `with_` calls put on the screen.

use image::RgbImage;
use shared::prelude::*;

use crate::support::in_process::InProcess;
use crate::support::pictures::*;

/// `sheet.png` has red, green, blue and white cells of 8, and `mono.ttf` is a font.
pub fn with_assets() -> InProcess {
    let cells = [[RED, GREEN], [BLUE, WHITE]];
    let sheet = png(16, 16, |x, y| cells[y as usize / 8][x as usize / 8]);
    let font = epaint_default_fonts::HACK_REGULAR.to_vec();
    InProcess::open(&[("sheet.png", sheet), ("mono.ttf", font)])
}

/// What this code draws with those assets.
pub fn picture(code: impl FnMut(&mut Canvas)) -> RgbImage {
    let mut sdl = with_assets();
    sdl.draw(code);
    sdl.screenshot()
}

fn square(x: f32) -> Rect {
    Rect::new(x, 0.0, 20.0, 20.0)
}

/// A square of 40 with a notch in its top.
fn notched(corner: Vec2) -> [Vec2; 5] {
    let points = [(0, 0), (20, 30), (40, 0), (40, 40), (0, 40)];
    points.map(|(x, y)| corner + ivec2(x, y).as_vec2())
}

#[test]
fn a_rectangle_is_filled_up_to_its_edges() {
    let picture = picture(|it| it.rect(Rect::new(10.0, 10.0, 20.0, 20.0), Color::RED));
    assert_pixels(&picture, &[(10, 10, RED), (29, 29, RED)]);
    assert_pixels(&picture, &[(9, 10, BLACK), (30, 29, BLACK)]);
}

#[test]
fn a_rectangles_outline_lies_inside_it() {
    let rect = Rect::new(50.0, 10.0, 20.0, 20.0);
    let picture = picture(|it| it.rect_outline(rect, 2.0, Color::RED));
    assert_pixels(&picture, &[(50, 10, RED), (51, 20, RED), (69, 29, RED)]);
    assert_pixels(&picture, &[(52, 20, BLACK), (70, 29, BLACK)]);
}

#[test]
fn a_circle_is_filled_and_round() {
    let picture = picture(|it| it.circle(vec2(100.0, 20.0), 10.0, Color::GREEN));
    assert_pixels(&picture, &[(100, 20, GREEN), (108, 20, GREEN)]);
    assert_pixels(&picture, &[(108, 28, BLACK)]);
}

#[test]
fn a_circles_outline_is_hollow() {
    let picture = picture(|it| it.circle_outline(vec2(140.0, 20.0), 10.0, 3.0, Color::GREEN));
    assert_pixels(&picture, &[(140, 20, BLACK), (148, 20, GREEN)]);
}

#[test]
fn a_line_joins_its_ends() {
    let picture = picture(|it| it.line(vec2(160.0, 10.0), vec2(180.0, 30.0), 4.0, Color::BLUE));
    assert_pixels(&picture, &[(170, 20, BLUE), (178, 12, BLACK)]);
}

#[test]
fn a_polygon_may_be_concave() {
    let picture = picture(|it| it.polygon(&notched(vec2(200.0, 10.0)), Color::WHITE));
    assert_pixels(&picture, &[(220, 45, WHITE), (202, 25, WHITE)]);
    assert_pixels(&picture, &[(220, 20, BLACK)]);
}

#[test]
fn a_polygons_outline_is_hollow() {
    let corners = notched(vec2(300.0, 10.0));
    let picture = picture(|it| it.polygon_outline(&corners, 2.0, Color::WHITE));
    assert_pixels(&picture, &[(320, 45, BLACK), (320, 49, WHITE)]);
}

#[test]
fn shapes_and_sprites_are_drawn_in_call_order() {
    let green = Sprite::frame("sheet.png", vec2(8.0, 8.0), 1, vec2(20.0, 20.0));
    let picture = picture(|canvas| {
        canvas.rect(Rect::new(10.0, 10.0, 20.0, 20.0), Color::RED);
        canvas.sprite(green);
        canvas.rect(Rect::new(20.0, 20.0, 2.0, 2.0), Color::BLUE);
    });
    assert_pixels(&picture, &[(10, 10, RED), (17, 17, GREEN), (20, 20, BLUE)]);
}

#[test]
fn a_faded_colour_mixes_with_what_is_below() {
    let picture = picture(|canvas| {
        canvas.rect(square(0.0), Color::RED);
        canvas.rect(square(0.0), Color::BLUE.faded(0.5));
    });
    assert_pixels(&picture, &[(5, 5, [127, 0, 128])]);
}

#[test]
fn a_blend_lasts_for_its_closure() {
    let picture = picture(|canvas| {
        canvas.rect(Rect::new(0.0, 0.0, 60.0, 20.0), Color::RED);
        canvas.with_blend(Blend::Add, |it| it.rect(square(20.0), Color::BLUE));
        canvas.rect(square(40.0), Color::BLUE);
    });
    assert_pixels(&picture, &[(25, 5, [255, 0, 255]), (45, 5, BLUE)]);
}

#[test]
fn a_clip_narrows_the_one_around_it_for_its_closure() {
    let picture = picture(|canvas| {
        canvas.with_clip(square(100.0), |canvas| {
            canvas.with_clip(square(110.0), |it| it.clear(Color::GREEN));
        });
        canvas.rect(square(300.0), Color::RED);
    });
    assert_pixels(&picture, &[(110, 5, GREEN), (119, 5, GREEN)]);
    assert_pixels(&picture, &[(109, 5, BLACK), (120, 5, BLACK)]);
    assert_pixels(&picture, &[(305, 5, RED)]);
}

#[test]
fn a_camera_lasts_for_its_closure() {
    let camera = Camera {
        zoom: 2.0,
        ..Camera::new(vec2(1000.0, 0.0), vec2(200.0, 0.0))
    };
    let picture = picture(|canvas| {
        canvas.with_camera(camera, |it| it.rect(square(1000.0), Color::WHITE));
        canvas.rect(square(300.0), Color::RED);
    });
    assert_pixels(&picture, &[(239, 39, WHITE), (240, 39, BLACK)]);
    assert_pixels(&picture, &[(305, 5, RED)]);
}

#[test]
fn an_offscreen_picture_holds_only_what_its_closure_draws() {
    let picture = picture(|canvas| {
        let size = uvec2(40, 20);
        canvas.draw_to("stamp", size, |it| it.rect(square(20.0), Color::GREEN));
        canvas.rect(square(300.0), Color::RED);
        canvas.sprite(Sprite {
            origin: Vec2::ZERO,
            ..Sprite::new("stamp", vec2(300.0, 0.0))
        });
    });
    assert_pixels(&picture, &[(305, 5, RED), (325, 5, GREEN), (25, 5, BLACK)]);
}

#[test]
fn an_offscreen_picture_looks_as_its_calls_would_if_drawn_directly() {
    let picture = picture(|canvas| {
        canvas.clear(Color::rgb(100, 0, 0));
        canvas.draw_to("copy", uvec2(40, 10), |canvas| {
            canvas.rect(Rect::new(0.0, 0.0, 20.0, 9.0), Color::WHITE.faded(0.5));
            canvas.with_blend(Blend::Add, |canvas| {
                canvas.rect(Rect::new(10.0, 0.0, 20.0, 9.0), Color::rgb(0, 60, 0));
            });
        });
        canvas.sprite(Sprite::new("copy", vec2(20.0, 5.0)));
        canvas.with_blend(Blend::Multiply, |canvas| {
            canvas.rect(Rect::new(0.0, 5.0, 40.0, 9.0), Color::rgb(255, 128, 0));
        });
    });
    let expected = [
        (5, 0, [178, 128, 128]),
        (15, 0, [178, 188, 128]),
        (25, 0, [100, 60, 0]),
        (5, 6, [178, 64, 0]),
    ];
    assert_pixels(&picture, &expected);
}
