//! Blend modes, groups, palettes and tags within tags.

use shared::prelude::*;

use super::{Case, sprite_at};

#[track_caller]
fn assert_first_frame_is_right(case: &'static str) {
    Case::open(case).assert_right(|canvas| canvas.sprite(sprite_at("a.aseprite", Vec2::ZERO)));
}

#[test]
fn a_layer_can_give_its_colour() {
    assert_first_frame_is_right("ase-blend-color");
}

#[test]
fn a_layer_can_give_its_hue() {
    assert_first_frame_is_right("ase-blend-hue");
}

#[test]
fn a_layer_can_be_a_soft_light() {
    assert_first_frame_is_right("ase-blend-softlight");
}

#[test]
fn a_frame_keeps_its_colours_when_a_later_one_changes_the_palette() {
    assert_first_frame_is_right("ase-framepalette");
}

#[test]
fn a_group_has_its_opacity() {
    assert_first_frame_is_right("ase-group");
}

#[test]
fn a_palette_may_have_over_256_colours() {
    assert_first_frame_is_right("ase-palette");
}

#[test]
fn a_tag_inside_another_repeats_there() {
    let sprite = Sprite::new("a.aseprite", vec2(4.0, 4.0));
    Case::open("ase-nested").assert_right(|canvas| canvas.animated_sprite(sprite, "outer", 0.35));
}

#[test]
fn a_tags_frame_can_be_sliced_sized_and_repeated() {
    let size = Vec2::splat(8.0);
    let frame = |canvas: &Canvas| Sprite {
        source: canvas.assets().animation_frame("a.aseprite", "outer", 0.35),
        ..sprite_at("a.aseprite", Vec2::ZERO)
    };
    Case::open("ase-nested").assert_right(|it| it.nine_slice(frame(it), size, 2.0));
    Case::open("ase-nested").assert_right(|it| it.sized_sprite(frame(it), size));
    Case::open("ase-nested").assert_right(|it| it.repeated_sprite(frame(it), size));
}
