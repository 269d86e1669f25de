//! Shaping, wrapping, fallback fonts and the built-in font.

use std::collections::HashSet;

use epaint_default_fonts::{EMOJI_ICON, HACK_REGULAR, UBUNTU_LIGHT};
use image::RgbImage;
use shared::prelude::*;

use crate::support::in_process::InProcess;
use crate::support::pictures::*;

const PIXELS: TextStyle = TextStyle::new(16.0, Color::WHITE);
/// It has kerning only in its GPOS table.
const UBUNTU: TextStyle = TextStyle {
    font: Some("ubuntu.ttf"),
    ..PIXELS
};

const CORNER: Vec2 = vec2(4.0, 4.0);
const IN_NO_FONT: &str = "\u{10fffd}";
const STORY: &str = "AVAST! The office wolf\tjumps over To Ye lazy dogs, again and again.";
const WIDTHS: [f32; 4] = [33.0, 100.0, 171.5, 300.0];

fn with_fonts() -> InProcess {
    InProcess::open(&[
        ("ubuntu.ttf", UBUNTU_LIGHT.to_vec()),
        ("emoji.ttf", EMOJI_ICON.to_vec()),
        ("mono.ttf", HACK_REGULAR.to_vec()),
    ])
}

fn picture_of(sdl: &mut InProcess, text: &str, style: TextStyle) -> RgbImage {
    sdl.draw(|canvas| canvas.text(text, CORNER, style));
    sdl.screenshot()
}

fn size_of(sdl: &mut InProcess, text: &str, style: TextStyle) -> Vec2 {
    let mut size = Vec2::NAN;
    sdl.draw(|canvas| size = canvas.assets().text_size(text, style));
    size
}

/// The text, with a line break wherever it wraps.
fn wrap(sdl: &mut InProcess, text: &str, width: f32, style: TextStyle) -> String {
    let mut lines = String::new();
    sdl.draw(|canvas| lines = canvas.assets().wrap(text, width, style).to_owned());
    lines
}

#[test]
fn text_covers_what_measuring_says_in_either_font() {
    let mut sdl = with_fonts();
    let text = "HÖHE\nH";
    for font in [None, Some("mono.ttf")] {
        for (align, share_to_the_left) in [
            (Align::Left, 0.0),
            (Align::Center, 0.5),
            (Align::Right, 1.0),
        ] {
            let style = TextStyle {
                font,
                align,
                ..TextStyle::new(32.0, Color::WHITE)
            };
            let width = size_of(&mut sdl, text, style).x;
            let left = 300.0 - width * share_to_the_left;
            let right = left + width;
            sdl.draw(|canvas| canvas.text(text, vec2(300.0, 100.0), style));
            let ink = Ink::of(&sdl.screenshot());
            assert_within(3.0, ink.left, left);
            assert_within(3.0, ink.right, right);
            assert!(ink.bottom > 145, "there is no second line");
        }
    }
}

#[track_caller]
fn assert_within(pixels: f32, found: u32, expected: f32) {
    let error = (found as f32 - expected).abs();
    assert!(error <= pixels, "{found} is not {expected}");
}

#[test]
fn text_is_measured_in_its_own_font() {
    let mut sdl = with_fonts();
    let mut style = TextStyle::new(32.0, Color::WHITE);
    let built_in = size_of(&mut sdl, "HÖHE\nH", style);
    style.font = Some("mono.ttf");
    assert_ne!(size_of(&mut sdl, "HÖHE\nH", style).x, built_in.x);
}

#[test]
fn small_text_under_a_zoomed_camera_looks_as_large_text_does() {
    let mut sdl = with_fonts();
    let text = "Hello, wide\nworld";
    let position = vec2(7.0, 7.0);
    let camera = Camera {
        zoom: 32.0,
        ..Camera::new(position, CORNER)
    };
    for style in [PIXELS, UBUNTU] {
        let expected = picture_of(&mut sdl, text, style);
        assert!(expected.iter().any(|&channel| channel > 0));
        let small = TextStyle { size: 0.5, ..style };
        sdl.draw(|canvas| canvas.with_camera(camera, |it| it.text(text, position, small)));
        assert!(sdl.screenshot() == expected);
    }
}

#[test]
fn text_wraps_where_its_language_allows() {
    let mut sdl = with_fonts();
    for (text, widest, expected) in [
        ("one two three-four", "one two", "one two\nthree-\nfour"),
        ("one two\n\n  three", "one two", "one two\n\n  three"),
        ("a 10\u{a0}km walk", "10 km", "a\n10\u{a0}km\nwalk"),
        ("aaaaaaa b", "aaa", "aaa\naaa\na b"),
        ("abc", "", "a\nb\nc"),
        // Between any two kana, but never before a full stop.
        ("ああああああ。ああ", "あああ", "あああ\nああ\nあ。あ\nあ"),
    ] {
        let width = size_of(&mut sdl, widest, PIXELS).x;
        assert_eq!(wrap(&mut sdl, text, width, PIXELS), expected);
    }
}

#[test]
fn wrapped_text_covers_what_measuring_says() {
    let mut sdl = with_fonts();
    for style in [PIXELS, UBUNTU] {
        for width in WIDTHS {
            let mut size = Vec2::NAN;
            sdl.draw(|canvas| {
                size = canvas.assets().wrapped_text_size(STORY, width, style);
                canvas.wrapped_text(STORY, CORNER, width, style);
            });
            assert!(size.x <= width, "{size} is wider than {width}");
            let last_column = CORNER.x + size.x - 1.0;
            assert_within(2.0, Ink::of(&sdl.screenshot()).right, last_column);
        }
    }
}

#[test]
fn wrapped_text_is_the_lines_that_wrap_gives() {
    let mut sdl = with_fonts();
    for style in [PIXELS, UBUNTU] {
        for width in WIDTHS {
            let lines = wrap(&mut sdl, STORY, width, style);
            assert!(lines.contains('\n'));
            let expected = picture_of(&mut sdl, &lines, style);
            sdl.draw(|canvas| {
                let size = canvas.assets().wrapped_text_size(STORY, width, style);
                assert_eq!(size, canvas.assets().text_size(&lines, style));
                canvas.wrapped_text(STORY, CORNER, width, style);
            });
            assert!(sdl.screenshot() == expected, "{lines:?}");
        }
    }
}

#[test]
fn pairs_are_kerned() {
    let mut sdl = with_fonts();
    let mut width = |text| size_of(&mut sdl, text, UBUNTU).x;
    assert!(width("AV") < width("A") + width("V") - 0.3);
}

#[test]
fn tabs_line_up() {
    let mut sdl = with_fonts();
    for style in [PIXELS, UBUNTU] {
        let mut width = |text| size_of(&mut sdl, text, style).x;
        assert_eq!(width("i\tx"), width("\tx"));
        assert!(width("\t\tx") > width("\tx"));
        assert!(width("\tx") > width("  x"));
    }
}

#[test]
fn a_letter_that_a_font_lacks_comes_from_a_fallback() {
    let mut sdl = with_fonts();
    let missing = picture_of(&mut sdl, IN_NO_FONT, UBUNTU);
    assert!(picture_of(&mut sdl, "☃", UBUNTU) == missing);
    sdl.load(|cx| cx.set_fallback_fonts(&["emoji.ttf"]));
    assert!(picture_of(&mut sdl, "☃", UBUNTU) != missing);
}

#[test]
fn settings_from_before_a_fallback_was_set_take_it_away_again() {
    let mut sdl = with_fonts();
    let missing = picture_of(&mut sdl, "☃", UBUNTU);
    let earlier = sdl.engine.settings().clone();
    sdl.load(|cx| cx.set_fallback_fonts(&["emoji.ttf"]));
    sdl.engine.replace_settings(&earlier);
    assert!(picture_of(&mut sdl, "☃", UBUNTU) == missing);
}

#[test]
fn with_no_fallback_it_comes_from_the_built_in_font() {
    let mut sdl = with_fonts();
    let missing = picture_of(&mut sdl, IN_NO_FONT, UBUNTU);
    assert!(picture_of(&mut sdl, "あ", UBUNTU) != missing);
}

#[test]
fn the_built_in_font_has_a_picture_of_its_own_for_each_european_letter() {
    let mut sdl = with_fonts();
    sdl.load(|cx| cx.set_resolution(uvec2(48, 28), Scaling::Crisp));
    let latin: String = ('\u{100}'..='\u{17e}')
        .chain("ȘșȚțẞ‘’“”„–—…€'\"-".chars())
        .chain('A'..='Z')
        .chain('a'..='z')
        .collect();
    let cyrillic: String = ('Ё'..='џ').chain(['Ґ', 'ґ']).collect();
    let greek: String = ('ά'..='ώ').collect();
    for alphabet in [latin, cyrillic, greek] {
        let mut seen = HashSet::from([picture_of(&mut sdl, IN_NO_FONT, PIXELS)]);
        for letter in alphabet.chars() {
            let picture = picture_of(&mut sdl, &letter.to_string(), PIXELS);
            let is_new = seen.insert(picture);
            assert!(is_new, "{letter}");
        }
    }
}

#[test]
fn a_letter_and_a_separate_accent_look_as_the_accented_letter_does() {
    let mut sdl = with_fonts();
    // As macOS may store them, and as they may be pasted.
    let separate = picture_of(&mut sdl, "e\u{301}\u{200b}c\u{30c}", PIXELS);
    assert!(separate == picture_of(&mut sdl, "éč", PIXELS));
}

#[test]
fn more_letters_than_their_texture_holds_are_all_drawn() {
    let mut sdl = with_fonts();
    let expected = picture_of(&mut sdl, "Wm", UBUNTU);
    let outside_the_picture = vec2(700.0, 0.0);
    let after_the_w = Rect::new(17.0, 0.0, 99.0, 99.0);
    // The W is drawn before the texture fills up, and the m afterwards.
    sdl.draw(|canvas| {
        canvas.text("W", CORNER, UBUNTU);
        for size in 100..200 {
            let size = size as f32;
            canvas.text("ABCDEF", outside_the_picture, TextStyle { size, ..UBUNTU });
        }
        canvas.with_clip(after_the_w, |it| it.clear(Color::BLACK));
        canvas.with_clip(after_the_w, |it| it.text("Wm", CORNER, UBUNTU));
    });
    assert!(sdl.screenshot() == expected);
}
