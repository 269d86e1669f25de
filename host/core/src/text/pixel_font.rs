//! The built-in font. Its letters come from the `font8x8` crate and from `pixel_font.txt`, and an accent
//! can be added to any of them.

use std::collections::HashMap;
use std::sync::LazyLock;

use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use image::{Rgba, RgbaImage};
use kit::vec2;
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};

use crate::font::Raster;

/// One of the font's pixels, as a fraction of a text's size.
pub const PIXEL: f32 = 1.0 / 8.0;

/// How far below the top of a line the letters stand, as a fraction of a text's size.
pub const BASELINE: f32 = CAPITAL_ROWS as f32 * PIXEL;

/// The space between two lines, as a fraction of a text's size.
pub const LINE_GAP: f32 = 2.0 * PIXEL;

/// A letter as the font gives it: one byte for each row of pixels, from the top. The lowest bit of a
/// row is its left pixel.
type Rows = [u8; LETTER_ROWS];

const LETTER_ROWS: usize = 8;
const CAPITAL_ROWS: usize = 7;
const ACCENT_ROWS: usize = 2;

/// The row of a [`Bitmap`] where a capital starts. The rows before it are in the gap between lines,
/// and are for the capital's accent.
const TOP_ROW: usize = ACCENT_ROWS;

/// The first row below the baseline, where an accent such as a cedilla starts.
const BELOW_BASELINE_ROW: usize = TOP_ROW + CAPITAL_ROWS;

// These widths are in pixels.
const SPACE_WIDTH: u32 = 3;
const DIGIT_WIDTH: u32 = 7;

/// Unicode's combining class for an accent that goes above its letter.
const GOES_ABOVE: u8 = 230;

const MIRRORED_PAIRS: [(&str, &str); 5] =
    [("(", ")"), ("[", "]"), ("{", "}"), ("<", ">"), ("«", "»")];

/// A box, for a letter that no font has.
pub const MISSING: Bitmap = Bitmap {
    rows: [0, 0, 0x3f, 0x21, 0x21, 0x21, 0x21, 0x21, 0x3f, 0, 0],
    width: 6,
};

/// The letters of `pixel_font.txt`.
static EXTRA_LETTERS: LazyLock<HashMap<char, Rows>> = LazyLock::new(|| {
    include_str!("pixel_font.txt")
        .lines()
        .filter(|it| !it.starts_with("//"))
        .filter_map(parse_letter)
        .collect()
});

/// One letter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bitmap {
    /// Its [`Rows`], with room for an accent above them and below.
    rows: [u8; BELOW_BASELINE_ROW + ACCENT_ROWS],
    pub width: u32,
}

/// What to draw for one letter with its accents, or `None` if the font lacks it. An invisible letter
/// has no bitmaps. A letter that is drawn in parts has several: an ellipsis has one for each dot.
pub fn bitmaps(letter: &str) -> Option<Vec<Bitmap>> {
    let visible = letter.chars().filter(|it| !is_invisible(*it));
    // Unicode's form NFC joins a letter and its accents into one character, and NFKD splits them apart.
    let joined = visible.clone().nfc();
    ready_made(joined).or_else(|| built_from_parts(visible.nfkd()))
}

/// Whether a character is a soft hyphen, a zero-width space or joiner, a direction mark, or a variation
/// selector. A variation selector chooses between a plain sign and an emoji.
pub fn is_invisible(character: char) -> bool {
    matches!(
        character,
        '\u{ad}'
            | '\u{61c}'
            | '\u{200b}'..='\u{200f}'
            | '\u{202a}'..='\u{202e}'
            | '\u{2060}'
            | '\u{2066}'..='\u{2069}'
            | '\u{fe0e}'
            | '\u{fe0f}'
            | '\u{feff}'
    )
}

/// A letter as it shows in text that runs from right to left, where brackets face the other way.
pub fn mirrored(letter: &str) -> &str {
    for (opening, closing) in MIRRORED_PAIRS {
        if letter == opening {
            return closing;
        }
        if letter == closing {
            return opening;
        }
    }
    letter
}

/// Looks up each of a letter's characters as it is. Returns `None` if the font lacks one, or if an
/// accent is still a separate character.
fn ready_made(characters: impl Iterator<Item = char>) -> Option<Vec<Bitmap>> {
    let mut bitmaps = Vec::new();
    for character in characters {
        if is_combining_mark(character) {
            return None;
        }
        bitmaps.push(Bitmap::of(character)?);
    }
    Some(bitmaps)
}

/// Puts each accent on the letter before it. Returns `None` if the font lacks a letter or an accent.
// Few letters come this way. Keeping this code apart makes laying out new text a tenth quicker.
#[cold]
fn built_from_parts(parts: impl Iterator<Item = char>) -> Option<Vec<Bitmap>> {
    let parts: Vec<char> = parts.collect();
    let mut bitmaps = Vec::new();
    for letter_and_accents in parts.chunk_by(|_, &next| is_combining_mark(next)) {
        let (&letter, accents) = letter_and_accents.split_first()?;
        bitmaps.push(with_accents(letter, accents)?);
    }
    Some(bitmaps)
}

/// Returns `None` if the font lacks the letter or an accent, or if more than two accents go above.
fn with_accents(letter: char, accents: &[char]) -> Option<Bitmap> {
    let mut bitmap = Bitmap::of(letter)?;
    let mut above = Vec::new();
    for &accent in accents {
        let accent_bitmap = Bitmap::of(accent)?;
        if canonical_combining_class(accent) == GOES_ABOVE {
            above.push(accent_bitmap);
        } else {
            bitmap.add_accent(accent_bitmap, BELOW_BASELINE_ROW);
        }
    }
    match above[..] {
        [] => {}
        [accent] => {
            let top_row = bitmap.make_room_for_one_accent();
            bitmap.add_accent(accent, top_row);
        }
        [lower, upper] => {
            bitmap.make_room_for_two_accents();
            bitmap.add_accent(lower, ACCENT_ROWS);
            bitmap.add_accent(upper, 0);
        }
        _ => return None,
    }
    Some(bitmap)
}

fn from_font8x8(letter: char) -> Option<Rows> {
    BASIC_FONTS
        .get(letter)
        .or_else(|| LATIN_FONTS.get(letter))
        .or_else(|| GREEK_FONTS.get(letter))
        .or_else(|| HIRAGANA_FONTS.get(letter))
}

/// Reads one line of `pixel_font.txt`.
fn parse_letter(line: &str) -> Option<(char, Rows)> {
    let (name, picture) = line.split_once(' ')?;
    // The file writes an accent after a dotted circle, so only the name's last character counts.
    let letter = name.chars().last()?;
    // In place of its rows, a letter may name another that looks the same.
    if let Some(twin) = picture.strip_prefix("= ") {
        let twin = twin.chars().next()?;
        return Some((letter, from_font8x8(twin)?));
    }
    let mut rows = Rows::default();
    for (row, text) in rows.iter_mut().zip(picture.split(' ')) {
        *row = parse_row(text);
    }
    Some((letter, rows))
}

/// Reads a row such as `.##.`, in which each `#` is ink. The left pixel becomes the lowest bit.
fn parse_row(text: &str) -> u8 {
    let mut row = 0;
    for pixel in text.bytes().rev() {
        row = (row << 1) | u8::from(pixel == b'#');
    }
    row
}

impl Bitmap {
    /// Looks up a letter or an accent, and trims the blank columns at its sides. Digits are not trimmed:
    /// they all have the same width, so that a score does not jiggle as it changes.
    fn of(letter: char) -> Option<Self> {
        let extra = EXTRA_LETTERS.get(&letter).copied();
        let rows = extra.or_else(|| from_font8x8(letter))?;
        // This has a bit set for each column that has ink in any row.
        let inked_columns = rows.iter().fold(0, |all, row| all | row);
        if inked_columns == 0 {
            return Some(Self::new(rows, SPACE_WIDTH));
        }
        if letter.is_ascii_digit() {
            return Some(Self::new(rows, DIGIT_WIDTH));
        }
        // The lowest bit is the left pixel, so `>>` moves a row to the left.
        let blank_left = inked_columns.trailing_zeros();
        let blank_right = inked_columns.leading_zeros();
        let width = u8::BITS - blank_left - blank_right;
        Some(Self::new(rows.map(|row| row >> blank_left), width))
    }

    fn new(letter_rows: Rows, width: u32) -> Self {
        let mut rows = [0; _];
        rows[TOP_ROW..TOP_ROW + LETTER_ROWS].copy_from_slice(&letter_rows);
        Self { rows, width }
    }

    /// Turns the bits into a picture.
    pub fn rasterize(self) -> Raster {
        let pixel = |x: u32, y: u32| {
            let bit = (self.rows[y as usize] >> x) & 1;
            // Ink is opaque white, and all else is clear.
            Rgba([255 * bit; 4])
        };
        Raster {
            image: RgbaImage::from_fn(self.width, self.rows.len() as u32, pixel),
            offset: vec2(0.0, -(TOP_ROW as f32)),
        }
    }

    /// Makes room above the letter for an accent and a blank row. Returns the row where the accent starts.
    fn make_room_for_one_accent(&mut self) -> usize {
        if self.is_short() {
            self.remove_dot();
            // The accent is two rows high, and ends where the dot was.
            return TOP_ROW - 1;
        }
        self.shorten(TOP_ROW);
        // The accent starts in the bitmap's very first row.
        0
    }

    /// Frees the bitmap's first four rows, two for each accent. There is no room for a blank row between
    /// the accents and the letter.
    fn make_room_for_two_accents(&mut self) {
        if self.is_short() {
            self.remove_dot();
        } else {
            self.shorten(TOP_ROW);
            self.shorten(TOP_ROW + 1);
        }
    }

    /// A short letter, such as `a` or `i`, has no ink in a capital's second row.
    fn is_short(&self) -> bool {
        self.rows[TOP_ROW + 1] == 0
    }

    /// Removes the dot of an `i` or a `j`. No other short letter has ink in that row.
    fn remove_dot(&mut self) {
        self.rows[TOP_ROW] = 0;
    }

    /// Makes a letter that starts at `top_row` one row shorter. A row is removed, and the rows above it
    /// move down.
    fn shorten(&mut self, top_row: usize) {
        // A row that is the same as the next is the best to remove, since that changes the shape least.
        let second_lowest_row = BELOW_BASELINE_ROW - 2;
        let is_doubled = |&row: &usize| self.rows[row] == self.rows[row + 1];
        let doubled_row = (top_row..second_lowest_row).find(is_doubled);
        let removed_row = doubled_row.unwrap_or(second_lowest_row);
        self.rows.copy_within(top_row..removed_row, top_row + 1);
        self.rows[top_row] = 0;
    }

    /// Draws an accent, starting at `top_row`. The accent and the letter are centred on each other.
    fn add_accent(&mut self, accent: Self, top_row: usize) {
        let width = self.width.max(accent.width);
        let letter_shift = (width - self.width) / 2;
        let accent_shift = (width - accent.width) / 2;
        // The lowest bit is the left pixel, so `<<` moves a row to the right.
        self.rows = self.rows.map(|row| row << letter_shift);
        // An accent's own bitmap has its ink from `TOP_ROW` on, even if the accent goes below a letter.
        for row in 0..ACCENT_ROWS {
            self.rows[top_row + row] |= accent.rows[TOP_ROW + row] << accent_shift;
        }
        self.width = width;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rows_of(letter: &str) -> Vec<u8> {
        bitmaps(letter).unwrap()[0].rows.to_vec()
    }

    fn ink(rows: &[u8]) -> u32 {
        rows.iter().map(|row| row.count_ones()).sum()
    }

    #[test]
    fn two_accents_above_a_letter_are_both_whole() {
        let acute = ink(&rows_of("\u{301}"));
        for (letter, lower) in [("ǘ", "\u{308}"), ("ế", "\u{302}"), ("Ế", "\u{302}")] {
            let rows = rows_of(letter);
            assert_eq!(ink(&rows[0..2]), acute, "{letter}");
            assert_eq!(ink(&rows[2..4]), ink(&rows_of(lower)), "{letter}");
        }
    }
}
