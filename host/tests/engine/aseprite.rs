//! Aseprite files and GIFs, as pictures and as animations.

use host_core::assets::{Decode, Sheet};
use shared::prelude::*;

use crate::support::aseprite_file::*;
use crate::support::asset;
use crate::support::in_process::InProcess;
use crate::support::messages::assert_says;
use crate::support::pictures::*;

/// `colors` has a letter for each tenth of the first second, and `seconds` is the animation's length.
#[track_caller]
fn assert_plays(name: &str, tag: &str, colors: &str, seconds: f32) {
    let mut sdl = InProcess::open(&[
        ("hero.aseprite", hero(BLUE)),
        ("two.gif", asset("two-frames.gif")),
    ]);
    let mut length = f32::NAN;
    sdl.draw(|canvas| {
        length = canvas.assets().animation_seconds(name, tag);
        for tenth in 0..10 {
            let tenth = tenth as f32;
            let sprite = Sprite {
                origin: Vec2::ZERO,
                ..Sprite::new(name, vec2(10.0 * tenth, 0.0))
            };
            canvas.animated_sprite(sprite, tag, tenth / 10.0 + 0.05);
        }
    });
    let picture = sdl.screenshot();
    let letter = |tenth: u32| match picture[(10 * tenth, 0)].0 {
        RED => 'r',
        GREEN => 'g',
        BLUE => 'b',
        _ => '?',
    };
    assert_eq!((0..10).map(letter).collect::<String>(), colors);
    assert!((length - seconds).abs() < 1e-5, "it lasts {length} s");
}

#[test]
fn a_tag_shows_each_frame_for_its_duration() {
    assert_plays("hero.aseprite", "run", "rggbrggbrg", 0.4);
}

#[test]
fn with_no_tag_every_frame_plays() {
    assert_plays("hero.aseprite", "", "rggbrggbrg", 0.4);
}

#[test]
fn a_tag_plays_in_its_direction() {
    assert_plays("hero.aseprite", "back", "bggbggbggb", 0.3);
    assert_plays("hero.aseprite", "sway", "rggbggrggb", 0.6);
}

#[test]
fn a_tag_stops_after_its_repeats() {
    assert_plays("hero.aseprite", "fall", "rggggggggg", 0.3);
    assert_plays("hero.aseprite", "nod", "ggrggggggg", 0.5);
}

#[test]
fn a_misspelt_tag_shows_the_first_frame() {
    assert_plays("hero.aseprite", "misspelt", "rrrrrrrrrr", 0.0);
}

#[test]
fn a_gif_plays_with_its_durations() {
    assert_plays("two.gif", "", "rggrggrggr", 0.3);
}

#[test]
fn a_frame_looks_as_its_export_would() {
    let chunks = [
        layer(HIDDEN, LayerKind::Plain, 0),
        layer(HIDDEN, LayerKind::Group, 0),
        layer(SHOWN, LayerKind::Plain, 1),
        layer(SHOWN, LayerKind::Group, 0),
        layer(SHOWN, LayerKind::Plain, 1),
        layer(SHOWN | REFERENCE, LayerKind::Plain, 0),
        layer(SHOWN, LayerKind::Plain, 0),
        cel(0, 0, RED, 255),
        cel(2, 1, RED, 255),
        cel(4, 2, GREEN, 255),
        cel(5, 3, RED, 255),
        cel(6, 4, BLUE, 128),
    ];
    let bytes = file(5, 1, &[frame(100, &chunks)]);
    let sheet = Sheet::decode(bytes.into()).unwrap();
    let clear = [0; 4];
    let expected = [clear, clear, [0, 255, 0, 255], clear, [0, 0, 255, 128]];
    assert_eq!(*sheet.pixels, *expected.as_flattened());
}

#[track_caller]
pub fn refusal(bytes: Vec<u8>) -> String {
    Sheet::decode(bytes.into()).err().unwrap().to_string()
}

fn empty_frames(count: usize) -> Vec<Vec<u8>> {
    vec![frame(100, &[]); count]
}

#[test]
fn a_file_that_is_too_wide_is_refused() {
    let bytes = file(60_000, 9, &empty_frames(1));
    assert_says(refusal(bytes), "the limit is 8192 pixels a side");
}

#[test]
fn frames_that_do_not_fit_on_one_sheet_are_refused() {
    let bytes = file(4096, 4096, &empty_frames(5));
    assert_says(refusal(bytes), "do not fit in the limit");
}

#[test]
fn a_cel_that_would_fill_the_memory_is_refused() {
    let chunks = [layer(SHOWN, LayerKind::Plain, 0), huge_cel()];
    let bytes = file(9, 9, &[frame(100, &chunks)]);
    assert_says(refusal(bytes), "over the limit of 256 MiB");
}

#[test]
fn very_many_layers_in_very_many_frames_are_refused() {
    let layers = vec![layer(SHOWN, LayerKind::Plain, 0); 60_000];
    let mut frames = vec![frame(100, &layers)];
    frames.extend(empty_frames(60_000));
    assert_says(refusal(file(1, 1, &frames)), "its layers times its frames");
}

/// The frames that the first of some tags plays, in a file of five.
fn order_of(all: &[Vec<u8>]) -> String {
    let mut frames = empty_frames(5);
    frames[0] = frame(100, &[tags(all)]);
    let sheet = Sheet::decode(file(1, 1, &frames).into()).unwrap();
    let played = sheet.animation("outer").unwrap();
    played.iter().map(|it| it.region.x.to_string()).collect()
}

#[test]
fn a_tag_inside_another_plays_there_with_its_own_direction_and_repeats() {
    use Direction::{Forward, PingPong, Reverse};
    for (outer, inner, repeats, expected) in [
        (Forward, Forward, 2, "01231234"),
        (Forward, Reverse, 0, "03214"),
        (Forward, PingPong, 3, "012321234"),
        (Reverse, Forward, 2, "43213210"),
        (PingPong, Forward, 2, "01231234321321"),
    ] {
        let all = [
            tag("outer", 0, 4, outer, 0),
            tag("inner", 1, 3, inner, repeats),
        ];
        assert_eq!(order_of(&all), expected);
    }
}

#[test]
fn repeats_inside_repeats_multiply() {
    let forward = |name, first, last, repeats| tag(name, first, last, Direction::Forward, repeats);
    let all = [
        forward("outer", 0, 2, 1),
        forward("core", 0, 0, 3),
        forward("middle", 0, 1, 2),
    ];
    assert_eq!(order_of(&all), "000100012");
}

#[test]
fn the_greatest_repeats_inside_each_other_do_not_fill_the_memory() {
    let endless = |name, last| tag(name, 0, last, Direction::PingPong, u16::MAX);
    let all = [
        endless("outer", 4),
        endless("a", 3),
        endless("b", 2),
        endless("c", 1),
    ];
    assert!(order_of(&all).len() < 1 << 18);
}

#[test]
fn half_a_file_is_said_to_be_cut_short() {
    assert_says(refusal(hero(BLUE)[..200].to_vec()), "cut short");
}
