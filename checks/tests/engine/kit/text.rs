//! Shaping, wrapping, fallback fonts and the built-in font.

use std::collections::HashSet;

use checks::*;
use epaint_default_fonts::{EMOJI_ICON, UBUNTU_LIGHT};
use shared::prelude::*;

use super::*;

const PIXELS: TextStyle = TextStyle::new(16.0, Color::WHITE);
/// It has kerning only in its GPOS table.
const UBUNTU: TextStyle = TextStyle {
    font: Some("ubuntu.ttf"),
    ..PIXELS
};

fn with_fonts() -> InProcess {
    InProcess::open(&[
        ("ubuntu.ttf", UBUNTU_LIGHT.to_vec()),
        ("emoji.ttf", EMOJI_ICON.to_vec()),
    ])
}

fn picture_of(sdl: &mut InProcess, text: &str, style: TextStyle) -> image::RgbImage {
    sdl.draw(|canvas| canvas.text(text, vec2(4.0, 4.0), style));
    sdl.screenshot()
}

#[test]
fn small_text_under_a_zoomed_camera_looks_as_large_text_does() {
    let mut sdl = with_fonts();
    for style in [PIXELS, UBUNTU] {
        let expected = picture_of(&mut sdl, "Hello, wide\nworld", style);
        let camera = Camera {
            zoom: 32.0,
            ..Camera::new(vec2(7.0, 7.0), vec2(4.0, 4.0))
        };
        sdl.draw(|it| {
            it.with_camera(camera, |it| {
                it.text(
                    "Hello, wide\nworld",
                    vec2(7.0, 7.0),
                    TextStyle { size: 0.5, ..style },
                )
            })
        });
        assert!(sdl.screenshot() == expected && expected.iter().any(|&it| it > 0));
    }
}

#[test]
fn text_wraps_where_its_language_allows() {
    with_fonts().draw(|canvas| {
        let assets = canvas.assets();
        for (text, widest, expected) in [
            ("one two three-four", "one two", "one two\nthree-\nfour"),
            ("one two\n\n  three", "one two", "one two\n\n  three"),
            ("a 10\u{a0}km walk", "10 km", "a\n10\u{a0}km\nwalk"),
            ("aaaaaaa b", "aaa", "aaa\naaa\na b"),
            ("abc", "", "a\nb\nc"),
            // Between any two kana, but never before a full stop.
            ("ああああああ。ああ", "あああ", "あああ\nああ\nあ。あ\nあ"),
        ] {
            let width = assets.text_size(widest, PIXELS).x;
            assert_eq!(assets.wrap(text, width, PIXELS), expected);
        }
    });
}

#[test]
fn wrapped_text_covers_what_measuring_says() {
    let (mut sdl, text) = (
        with_fonts(),
        "AVAST! The office wolf\tjumps over To Ye lazy dogs, again and again.",
    );
    for (style, width) in [PIXELS, UBUNTU]
        .into_iter()
        .flat_map(|it| [33.0, 100.0, 171.5, 300.0].map(|width| (it, width)))
    {
        let (mut size, mut lines) = (Vec2::ZERO, String::new());
        sdl.draw(|canvas| {
            size = canvas.assets().wrapped_text_size(text, width, style);
            lines = canvas.assets().wrap(text, width, style).to_owned();
            assert_eq!(canvas.assets().text_size(&lines, style), size);
            canvas.wrapped_text(text, vec2(4.0, 4.0), width, style);
        });
        let picture = sdl.screenshot();
        let right = picture
            .enumerate_pixels()
            .filter(|it| it.2.0 != BLACK)
            .map(|it| it.0)
            .max();
        assert!(
            size.x <= width && (right.unwrap() as f32 - 3.0 - size.x).abs() <= 2.0,
            "{lines:?}"
        );
        assert!(picture == picture_of(&mut sdl, &lines, style) && lines.contains('\n'));
    }
}

#[test]
fn pairs_are_kerned_and_tabs_line_up() {
    with_fonts().draw(|canvas| {
        let width = |text, style| canvas.assets().text_size(text, style).x;
        assert!(width("AV", UBUNTU) < width("A", UBUNTU) + width("V", UBUNTU) - 0.3);
        for style in [PIXELS, UBUNTU] {
            assert_eq!(width("i\tx", style), width("\tx", style));
            assert!(
                width("\t\tx", style) > width("\tx", style)
                    && width("\tx", style) > width("  x", style)
            );
        }
    });
}

#[test]
fn a_letter_that_a_font_lacks_comes_from_a_fallback_or_else_the_built_in_font() {
    let mut sdl = with_fonts();
    let missing = picture_of(&mut sdl, "\u{10fffd}", UBUNTU);
    assert!(
        picture_of(&mut sdl, "☃", UBUNTU) == missing
            && picture_of(&mut sdl, "あ", UBUNTU) != missing
    );
    sdl.load(|cx| cx.set_fallback_fonts(&["emoji.ttf"]));
    assert!(picture_of(&mut sdl, "☃", UBUNTU) != missing);
}

#[test]
fn the_built_in_font_has_a_picture_of_its_own_for_each_european_letter() {
    let mut sdl = with_fonts();
    sdl.load(|cx| cx.set_resolution(uvec2(48, 28), Scaling::Crisp));
    let latin = ('\u{100}'..='\u{17e}')
        .chain("ȘșȚțẞ‘’“”„–—…€'\"-".chars())
        .chain('A'..='Z')
        .chain('a'..='z');
    let cyrillic = ('Ё'..='џ').chain(['Ґ', 'ґ']);
    for alphabet in [
        Vec::from_iter(latin),
        cyrillic.collect(),
        ('ά'..='ώ').collect(),
    ] {
        let mut seen = HashSet::from([picture_of(&mut sdl, "\u{10fffd}", PIXELS)]);
        for letter in alphabet {
            assert!(
                seen.insert(picture_of(&mut sdl, &letter.to_string(), PIXELS)),
                "{letter}"
            );
        }
    }
    // As macOS may store them, and as they may be pasted.
    assert!(
        picture_of(&mut sdl, "e\u{301}\u{200b}c\u{30c}", PIXELS)
            == picture_of(&mut sdl, "éč", PIXELS)
    );
}

#[test]
fn a_missing_letter_is_named_once() {
    let project = Project::fixture();
    project.add(
        LIB,
        "draw",
        r#"canvas.text(&format!("龍 {}", state.updates), Vec2::ZERO, TextStyle::default());"#,
    );
    let mut host = project.start(&[]);
    for _ in 0..3 {
        host.ok("step");
        host.screenshot();
    }
    host.finish();
    host.wait_until_it_says("`龍` (U+9F8D) is not in the built-in font");
    assert_eq!(host.said().matches("U+").count(), 1);
}

#[test]
fn more_letters_than_their_texture_holds_are_all_drawn() {
    let mut sdl = with_fonts();
    let expected = picture_of(&mut sdl, "Wm", UBUNTU);
    sdl.draw(|canvas| {
        canvas.text("W", vec2(4.0, 4.0), UBUNTU);
        for size in 100..200 {
            canvas.text(
                "ABCDEF",
                vec2(700.0, 0.0),
                TextStyle {
                    size: size as f32,
                    ..UBUNTU
                },
            );
        }
        canvas.with_clip(Rect::new(17.0, 0.0, 99.0, 99.0), |it| {
            it.clear(Color::BLACK)
        });
        canvas.with_clip(Rect::new(17.0, 0.0, 99.0, 99.0), |it| {
            it.text("Wm", vec2(4.0, 4.0), UBUNTU)
        });
    });
    assert!(sdl.screenshot() == expected);
}
