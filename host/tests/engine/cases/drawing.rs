//! Cameras, outlines and the window.

use image::RgbImage;
use shared::picture::Filter;
use shared::prelude::*;

use super::{Case, sprite_at};
use crate::support::pictures::*;

/// A camera's places, which include those where rounding tips from one pixel to the next.
fn camera_steps() -> impl Iterator<Item = f32> {
    (-40..=40).map(|step| step as f32 / 40.0)
}

/// The part of a picture that is not black.
fn inked_part(picture: &RgbImage) -> RgbImage {
    let ink = Ink::of(picture);
    let width = ink.right + 1 - ink.left;
    let height = ink.bottom + 1 - ink.top;
    image::imageops::crop_imm(picture, ink.left, ink.top, width, height).to_image()
}

#[test]
fn things_that_stand_still_keep_their_distances_under_a_moving_camera() {
    let mut case = Case::open("jitter");
    let scene = |canvas: &mut Canvas| {
        canvas.sprite(sprite_at("p.png", vec2(10.0, 5.0)));
        canvas.sprite(sprite_at("p.png", vec2(20.3, 5.6)));
        canvas.rect(Rect::new(27.7, 5.2, 3.0, 3.0), Color::RED);
        canvas.text("a", vec2(10.4, 14.8), TextStyle::new(8.0, Color::WHITE));
    };
    for zoom in [1.0, 1.5] {
        let mut seen_from = |target| {
            let camera = Camera {
                zoom,
                ..Camera::new(Vec2::splat(target), Vec2::ZERO)
            };
            case.pictures(|it| it.with_camera(camera, scene))
                .map(|it| inked_part(&it))
        };
        let first = seen_from(0.0);
        for target in camera_steps() {
            assert!(seen_from(target) == first, "at {target}, zoomed by {zoom}");
        }
    }
}

#[test]
fn a_sprite_and_a_text_that_a_camera_follows_stay_on_their_pixels() {
    let mut case = Case::open("jitter");
    let style = TextStyle {
        align: Align::Center,
        ..TextStyle::new(8.0, Color::WHITE)
    };
    let mut following = |position| {
        let camera = Camera::new(position, vec2(32.0, 32.0));
        case.pictures(|canvas| {
            canvas.with_camera(camera, |canvas| {
                canvas.sprite(Sprite::new("p.png", position));
                canvas.text("Ann", position + vec2(0.0, 8.0), style);
            });
        })
    };
    let first = following(Vec2::ZERO);
    for place in camera_steps() {
        assert!(following(Vec2::splat(place)) == first, "at {place}");
    }
}

#[test]
fn a_box_that_is_dragged_any_way_has_the_same_outline() {
    for rect in [
        Rect::new(30.0, 20.0, -20.0, -10.0),
        Rect::new(30.0, 10.0, -20.0, 10.0),
        Rect::new(10.0, 20.0, 20.0, -10.0),
    ] {
        Case::open("outline").assert_right(|canvas| canvas.rect_outline(rect, 2.0, Color::WHITE));
    }
}

fn small_window() -> Case {
    Case::open("window-reuse").after_load(|cx| cx.set_window_size(uvec2(64, 64)))
}

#[test]
fn the_window_shows_an_offscreen_picture_as_it_was_at_each_call() {
    small_window().assert_right(|canvas| {
        for (x, color) in [(0.0, 0xff0000), (32.0, 0x0000ff)] {
            canvas.draw_to("card", uvec2(32, 64), |it| it.clear(Color::hex(color)));
            canvas.on_window(|it| it.sprite(sprite_at("card", vec2(x, 0.0))));
        }
    });
}

#[test]
fn the_window_shows_a_picture_with_the_filter_that_it_had_at_each_call() {
    let stretched = |canvas: &mut Canvas, y| {
        canvas.sized_sprite(sprite_at("pair", vec2(0.0, y)), vec2(64.0, 32.0));
    };
    let pictures = small_window().pictures(|canvas| {
        canvas.draw_to("pair", uvec2(2, 1), |it| {
            it.rect(Rect::new(0.0, 0.0, 1.0, 1.0), Color::WHITE)
        });
        canvas.on_window(|it| stretched(it, 0.0));
        canvas.set_filter("pair", Filter::Smooth);
        canvas.on_window(|it| stretched(it, 32.0));
    });
    for picture in pictures {
        assert_pixels(&picture, &[(31, 0, WHITE), (31, 32, [131; 3])]);
    }
}
