//! What each of a sprite's settings does.

use std::f32::consts::FRAC_PI_2;

use image::RgbImage;
use shared::prelude::*;

use crate::drawing::picture;
use crate::support::in_process::InProcess;
use crate::support::pictures::*;

/// It has red and green above blue and white, and reaches from 12 to 28 each way.
fn sheet() -> Sprite<'static> {
    Sprite::new("sheet.png", vec2(20.0, 20.0))
}

fn picture_of(sprite: Sprite) -> RgbImage {
    picture(|canvas| canvas.sprite(sprite))
}

#[test]
fn a_sprite_is_centred_on_its_position() {
    let picture = picture_of(sheet());
    assert_pixels(&picture, &[(12, 12, RED), (27, 12, GREEN)]);
    assert_pixels(&picture, &[(12, 27, BLUE), (27, 27, WHITE)]);
    assert_pixels(&picture, &[(11, 12, BLACK), (28, 27, BLACK)]);
}

#[test]
fn a_sprite_is_flipped_either_way() {
    let mut sprite = sheet();
    sprite.flip_x = true;
    assert_pixels(&picture_of(sprite), &[(16, 16, GREEN)]);
    sprite.flip_y = true;
    assert_pixels(&picture_of(sprite), &[(16, 16, WHITE), (24, 24, RED)]);
}

#[test]
fn a_sprite_turns_clockwise() {
    let picture = picture_of(Sprite {
        rotation: FRAC_PI_2,
        ..sheet()
    });
    assert_pixels(&picture, &[(16, 16, BLUE), (24, 16, RED)]);
}

#[test]
fn a_sprite_grows_from_its_origin() {
    let picture = picture_of(Sprite {
        scale: vec2(2.0, 2.0),
        origin: Vec2::ZERO,
        ..sheet()
    });
    assert_pixels(&picture, &[(19, 20, BLACK), (35, 35, RED), (51, 51, WHITE)]);
}

#[test]
fn a_tint_multiplies_a_sprites_colours() {
    let picture = picture_of(Sprite {
        tint: Color::GREEN,
        ..sheet()
    });
    assert_pixels(&picture, &[(16, 16, BLACK), (24, 24, GREEN)]);
}

#[test]
fn frames_past_the_last_begin_again() {
    let frame = Sprite::frame("sheet.png", vec2(8.0, 8.0), 4 + 2, vec2(20.0, 20.0));
    assert_pixels(&picture_of(frame), &[(20, 20, BLUE)]);
}

#[test]
fn a_region_is_cut_out_of_its_picture() {
    let picture = picture_of(Sprite {
        source: Source::Region(Rect::new(8.0, 0.0, 8.0, 16.0)),
        ..sheet()
    });
    assert_pixels(&picture, &[(20, 16, GREEN), (20, 24, WHITE)]);
}

#[test]
fn a_triangle_shows_the_part_of_a_picture_that_its_corners_name() {
    let corners = [Vec2::ZERO, Vec2::X, Vec2::Y].map(|uv| Vertex {
        position: vec2(400.0, 0.0) + 40.0 * uv,
        uv,
        color: Color::WHITE,
    });
    let picture = picture(|canvas| canvas.triangles(Some("sheet.png"), &corners));
    assert_pixels(&picture, &[(405, 5, RED), (428, 5, GREEN)]);
    assert_pixels(&picture, &[(435, 35, BLACK)]);
}

#[test]
fn a_colour_after_a_pictures_name_is_not_drawn() {
    let picture = png(2, 1, |x, _| [RED, GREEN][x as usize]);
    let mut game = InProcess::open(&[("a.png", picture)]);
    game.draw(|canvas| {
        canvas.clear(Color::BLUE);
        canvas.sprite(Sprite::new("a.png#ff0000", vec2(1.0, 0.5)));
        canvas.sprite(Sprite::new("a.png", vec2(1.0, 1.5)));
    });
    assert_pixels(
        &game.screenshot(),
        &[(0, 0, BLUE), (1, 0, GREEN), (0, 1, RED)],
    );
}
