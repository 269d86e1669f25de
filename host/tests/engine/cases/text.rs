//! Sizes, directions, scripts, colours and breaks. The fonts' letters are bars of different heights.

use image::RgbImage;
use shared::abi::MAX_TEXT_BYTES;
use shared::prelude::*;

use super::Case;
use crate::support::pictures::*;

const BUILT_IN: TextStyle = TextStyle::new(8.0, Color::WHITE);
const OWN: TextStyle = TextStyle {
    font: Some("own.ttf"),
    ..BUILT_IN
};

const ALEF: char = '\u{5d0}';
const FACE: &str = "\u{1f600}";

impl Case {
    fn with_fallback(name: &'static str, font: &str) -> Self {
        Self::open(name).after_load(|cx| cx.set_fallback_fonts(&[font]))
    }

    #[track_caller]
    fn assert_text_is_right(self, text: &str) {
        self.assert_right(|canvas| canvas.text(text, Vec2::ZERO, OWN));
    }

    fn picture_of(&mut self, text: &str, style: TextStyle) -> RgbImage {
        self.sdl.draw(|canvas| canvas.text(text, Vec2::ZERO, style));
        self.sdl.screenshot()
    }

    fn size_of(&mut self, text: &str, style: TextStyle) -> Vec2 {
        let mut size = Vec2::NAN;
        self.sdl
            .draw(|canvas| size = canvas.assets().text_size(text, style));
        size
    }

    fn wrap(&mut self, text: &str, width: f32, style: TextStyle) -> String {
        let mut lines = String::new();
        self.sdl
            .draw(|canvas| lines = canvas.assets().wrap(text, width, style).into());
        lines
    }
}

/// The heights of the bars on one line of 8 pixels, from the left, with a 0 for each blank column.
fn bars(picture: &RgbImage, line: u32) -> String {
    let rows = 8 * line..8 * (line + 1);
    let height = |x| rows.clone().filter(|&y| picture[(x, y)].0 == WHITE).count();
    let heights: String = (0..64).map(|x| height(x).to_string()).collect();
    heights.trim_end_matches('0').to_owned()
}

#[test]
fn a_pixel_font_is_crisp_at_its_stated_size() {
    Case::open("pixel-font").assert_text_is_right("IIII");
}

#[test]
fn a_line_is_as_high_as_its_font_reaches() {
    // This font reaches a quarter of its em below the baseline.
    let mut case = Case::open("pixel-font");
    assert_eq!(case.size_of("II", OWN), vec2(4.0, 10.0));
    assert_eq!(case.size_of("I\nI", OWN), vec2(2.0, 20.0));
}

#[test]
fn a_number_after_a_hebrew_word_reads_from_the_left() {
    Case::open("rtl-number").assert_text_is_right("\u{5d0} 123");
}

#[test]
fn words_from_a_fallback_font_run_from_the_right() {
    let case = Case::with_fallback("rtl-fallback", "more.ttf");
    case.assert_text_is_right("\u{5d0} \u{5d1} \u{5d2}");
}

#[test]
fn hebrew_words_inside_a_latin_line_run_from_the_right() {
    let mut case = Case::with_fallback("rtl-fallback", "more.ttf");
    let picture = case.picture_of("H \u{5d0} \u{5d1} HH", OWN);
    assert_eq!(bars(&picture, 0), "700040002000707");
}

#[test]
fn a_wrapped_line_keeps_its_paragraphs_direction_also_in_what_wrap_gives() {
    let mut case = Case::with_fallback("rtl-fallback", "more.ttf");
    let text = "\u{5d0}\u{5d0}\u{5d0} H \u{5d1}";
    let [wrapped, _] = case.pictures(|canvas| canvas.wrapped_text(text, Vec2::ZERO, 6.0, OWN));
    assert_eq!(bars(&wrapped, 1), "40007");
    let lines = case.wrap(text, 6.0, OWN);
    assert!(case.picture_of(&lines, OWN) == wrapped);
}

#[test]
fn tab_stops_are_counted_from_the_right_in_a_hebrew_line() {
    let mut case = Case::with_fallback("rtl-fallback", "more.ttf");
    let picture = case.picture_of("\u{5d0}\t\u{5d1}", OWN);
    assert_eq!(bars(&picture, 0), "400000002");
}

#[test]
fn brackets_from_the_built_in_font_face_the_hebrew_word_between_them() {
    let mut case = Case::with_fallback("rtl-fallback", "more.ttf");
    let from_the_right = case.picture_of(&format!("({ALEF})"), BUILT_IN);
    let from_the_left = case.picture_of(&format!("\u{200e}({ALEF})"), BUILT_IN);
    assert!(from_the_right == from_the_left);
}

#[test]
fn a_second_script_in_a_line_is_shaped_by_its_own_rules() {
    Case::open("indic").assert_text_is_right("H \u{915}\u{93f}");
}

#[test]
fn an_emoji_has_its_own_colours() {
    Case::with_fallback("emoji", "more.ttf").assert_text_is_right(FACE);
}

/// In `layers.ttf` the face is a red square, with a middle in the text's colour.
#[test]
fn a_layer_of_an_emoji_can_have_the_texts_colour() {
    let mut case = Case::with_fallback("emoji", "layers.ttf");
    for (color, middle) in [(Color::rgb(0, 255, 0), GREEN), (Color::WHITE, WHITE)] {
        let picture = case.picture_of(FACE, TextStyle { color, ..OWN });
        assert_pixels(&picture, &[(0, 2, RED), (2, 4, middle)]);
    }
}

#[test]
fn an_emoji_fades_as_one_picture() {
    let mut case = Case::with_fallback("emoji", "layers.ttf");
    let color = Color::rgba(0, 255, 0, 128);
    let picture = case.picture_of(FACE, TextStyle { color, ..OWN });
    assert_pixels(&picture, &[(0, 2, [128, 0, 0]), (2, 4, [0, 128, 0])]);
}

/// Both fonts have an `H`, and that of `layers.ttf` has a blue middle.
#[test]
fn a_sign_that_asks_to_be_an_emoji_comes_from_the_colour_font() {
    let mut case = Case::with_fallback("emoji", "layers.ttf");
    assert_pixels(&case.picture_of("H", OWN), &[(2, 4, BLACK)]);
    assert_pixels(&case.picture_of("H\u{fe0f}", OWN), &[(2, 4, BLUE)]);
}

#[test]
fn an_emoji_in_a_later_version_of_the_format_is_noted_for_a_warning() {
    let mut case = Case::with_fallback("emoji", "version1.ttf");
    let engine = &mut case.sdl.engine;
    let layout = engine
        .typesetter
        .lay_out(FACE, "", 8.0, 64.0, &mut engine.assets);
    assert!(layout.lines[0].flaws == [('\u{1f600}', host_core::text::Flaw::UnsupportedColors)]);
}

#[test]
fn a_word_that_is_broken_at_a_soft_hyphen_shows_one() {
    let draw = |it: &mut Canvas| it.wrapped_text("Zauber\u{ad}trank", Vec2::ZERO, 60.0, BUILT_IN);
    Case::open("soft-hyphen").assert_right(draw);
}

#[test]
fn a_soft_hyphen_that_is_not_needed_does_not_show() {
    let mut case = Case::open("rtl-fallback");
    for style in [BUILT_IN, OWN] {
        assert!(case.picture_of("H\u{ad}H\u{ad}", style) == case.picture_of("HH", style));
    }
}

#[test]
fn a_word_is_broken_earlier_if_its_hyphen_would_not_fit() {
    let mut case = Case::open("soft-hyphen");
    let width = case.size_of("Zauber", BUILT_IN).x;
    assert_eq!(
        case.wrap("Zau\u{ad}ber\u{ad}ei", width, BUILT_IN),
        "Zau-\nber\u{ad}ei"
    );
}

#[test]
fn a_final_line_break_starts_a_line() {
    Case::open("last-newline").assert_right(|canvas| {
        let size = canvas.assets().text_size("a\n", BUILT_IN);
        canvas.rect(Rect::new(0.0, 0.0, 8.0, size.y), Color::WHITE);
    });
}

#[test]
fn a_line_break_from_windows_is_one_line_break() {
    let mut case = Case::open("last-newline");
    assert_eq!(case.wrap("a\r\nb\r\n", 64.0, BUILT_IN), "a\nb\n");
}

#[test]
fn a_space_at_the_end_counts_in_a_width() {
    let mut case = Case::open("rtl-number");
    for (text, style) in [("1", BUILT_IN), ("1", OWN), ("\u{5d0}", OWN)] {
        let with_space = case.size_of(&format!("{text} "), style);
        assert!(with_space.x > case.size_of(text, style).x);
    }
}

#[test]
fn a_text_over_the_limit_is_not_even_sent() {
    let mut case = Case::open("last-newline");
    let text = "a".repeat(MAX_TEXT_BYTES + 1);
    assert_eq!(case.size_of(&text, BUILT_IN).x, 0.0);
    assert_eq!(count(&case.picture_of(&text, BUILT_IN), WHITE), 0);
    let mut drawings = case.sdl.engine.frame.drawings().drawings();
    assert!(matches!(
        drawings.next(),
        Some(shared::abi::Drawing::Text { text: "", .. })
    ));
}

#[test]
fn a_text_at_the_limit_is_drawn() {
    let picture = Case::open("last-newline").picture_of(&"a".repeat(MAX_TEXT_BYTES), BUILT_IN);
    assert!(count(&picture, WHITE) > 0);
}

#[test]
#[should_panic = "use `Context::for_test_with::<host_core::Measurer>()`"]
fn a_unit_test_that_cannot_measure_says_how_to() {
    Context::for_test().assets().text_size("Play", BUILT_IN);
}

#[test]
fn a_unit_test_with_a_measurer_gets_the_true_size() {
    let cx = Context::for_test_with::<host_core::Measurer>();
    let true_size = Case::open("last-newline").size_of("Play\non", BUILT_IN);
    assert_eq!(cx.assets().text_size("Play\non", BUILT_IN), true_size);
    assert_eq!(
        cx.assets().wrap("Play on", true_size.x, BUILT_IN),
        "Play\non"
    );
}
