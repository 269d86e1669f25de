//! A number that makes no sense spoils only the draw call that it is in.

use shared::prelude::*;

use crate::drawing::with_assets;
use crate::support::pictures::*;

const INK: Color = Color::RED;

/// Makes the call with each bad number, between two good calls that share its batch.
#[track_caller]
fn assert_harmless(call: fn(&mut Canvas, f32)) {
    let mut sdl = with_assets();
    let left = vec2(580.0, 310.0);
    let right = vec2(620.0, 310.0);
    let cell = |index, at| Sprite::frame("sheet.png", Vec2::splat(8.0), index, at);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, -1e30] {
        for is_textured in [false, true] {
            sdl.draw(|canvas| {
                if is_textured {
                    canvas.sprite(cell(2, left));
                    call(canvas, bad);
                    canvas.sprite(cell(1, right));
                } else {
                    canvas.circle(left, 4.0, Color::BLUE);
                    call(canvas, bad);
                    canvas.rect(Rect::new(-1e9, 308.0, 2e9, 1.0), Color::GREEN);
                }
            });
            let picture = sdl.screenshot();
            let found = [(580, 310), (620, 308), (300, 200)].map(|place| picture[place].0);
            // A number that is only huge may well cover the picture.
            let is_covered = bad.is_finite() && found == [RED, GREEN, RED];
            let is_untouched = found == [BLUE, GREEN, BLACK];
            assert!(is_untouched || is_covered, "{bad} gives {found:?}");
        }
    }
}

#[test]
fn a_bad_rectangle_is_harmless() {
    assert_harmless(|canvas, bad| canvas.rect(Rect::new(bad, 0.0, bad, 9.0), INK));
}

#[test]
fn a_bad_circle_is_harmless() {
    assert_harmless(|canvas, bad| canvas.circle(Vec2::ONE, bad, INK));
    assert_harmless(|canvas, bad| canvas.circle_outline(Vec2::splat(bad), 5.0, bad, INK));
}

#[test]
fn a_bad_line_is_harmless() {
    assert_harmless(|canvas, bad| canvas.line(Vec2::ZERO, Vec2::splat(bad), bad, INK));
}

#[test]
fn a_bad_polygon_is_harmless() {
    assert_harmless(|canvas, bad| {
        let far = Vec2::splat(bad);
        canvas.polygon(&[Vec2::ZERO, far, Vec2::Y, -far, Vec2::X], INK);
    });
    assert_harmless(|canvas, bad| canvas.polygon_outline(&[Vec2::splat(bad)], 1.0, INK));
    assert_harmless(|canvas, _| canvas.polygon(&[], INK));
}

#[test]
fn a_bad_sprite_is_harmless() {
    assert_harmless(|canvas, bad| {
        let far = Vec2::splat(bad);
        canvas.sprite(Sprite {
            rotation: bad,
            scale: far,
            ..Sprite::frame("sheet.png", far, u32::MAX, far)
        });
    });
}

#[test]
fn bad_triangles_are_harmless() {
    assert_harmless(|canvas, bad| {
        let positions = [Vec2::ZERO, 9.0 * Vec2::X, 9.0 * Vec2::Y, Vec2::ONE];
        let corners = positions.map(|position| Vertex {
            position,
            uv: Vec2::splat(bad),
            color: INK,
        });
        canvas.triangles(Some("sheet.png"), &corners);
    });
}

#[test]
fn bad_text_is_harmless() {
    assert_harmless(|canvas, bad| {
        for font in [None, Some("mono.ttf"), Some("sheet.png")] {
            let style = TextStyle {
                font,
                ..TextStyle::new(bad, INK)
            };
            canvas.text("a\0\u{10ffff}", Vec2::ONE, style);
        }
    });
}

#[test]
fn a_bad_clip_is_harmless() {
    assert_harmless(|canvas, bad| {
        canvas.with_clip(Rect::new(bad, bad, bad, bad), |it| it.clear(INK));
    });
}

#[test]
fn a_bad_camera_is_harmless() {
    assert_harmless(|canvas, bad| {
        let camera = Camera {
            zoom: bad,
            ..Camera::new(Vec2::splat(bad), Vec2::splat(bad))
        };
        canvas.with_camera(camera, |it| it.circle(Vec2::ONE, 9.0, INK));
    });
}

#[test]
fn an_offscreen_picture_that_is_too_large_is_harmless() {
    assert_harmless(|canvas, _| canvas.draw_to("huge", UVec2::MAX, |it| it.clear(INK)));
}
