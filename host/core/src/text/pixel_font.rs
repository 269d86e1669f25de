//! The built-in font: the `font8x8` crate's letters, those of `pixel_font.txt`, and any of them with
//! an accent.

use std::collections::HashMap;
use std::sync::LazyLock;

use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use image::{Rgba, RgbaImage};
use kit::{Vec2, vec2};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::{canonical_combining_class, is_combining_mark};

/// One of its pixels, as a fraction of a text's size.
pub const PIXEL: f32 = 1.0 / 8.0;

/// How far below the top its letters stand.
pub const BASELINE: f32 = 7.0 * PIXEL;

/// A capital's accent needs this many rows of the gap above the line.
const ABOVE: usize = 2;

/// Unicode's class for an accent that goes above its letter.
const GOES_ABOVE: u8 = 230;

/// A box, for a letter that no font has.
pub const MISSING: Bitmap = Bitmap {
    rows: [0, 0, 0x3f, 0x21, 0x21, 0x21, 0x21, 0x21, 0x3f, 0, 0],
    width: 6,
};

/// One letter. The lowest bit of a row is its left.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Bitmap {
    /// Eight rows, with room for an accent above them and below.
    rows: [u8; ABOVE + 9],
    pub width: u32,
}

/// What to draw for one letter with its accents. That is nothing for an invisible one, and several
/// bitmaps for the likes of `…`.
pub fn bitmaps(letter: &str) -> Option<Vec<Bitmap>> {
    let is_invisible = |it: &char| {
        matches!(
            it,
            '\u{ad}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{fe0f}' | '\u{feff}'
        )
    };
    let visible = || letter.chars().filter(|it| !is_invisible(it));
    let whole = visible()
        .nfc()
        .map(|it| drawn(it).filter(|_| !is_combining_mark(it)));
    whole.collect::<Option<_>>().or_else(|| {
        let mut bitmaps: Vec<Bitmap> = Vec::new();
        for part in visible().nfkd() {
            match bitmaps.last_mut().filter(|_| is_combining_mark(part)) {
                Some(last) => {
                    last.add_accent(drawn(part)?, canonical_combining_class(part) == GOES_ABOVE)
                }
                None => bitmaps.push(drawn(part)?),
            }
        }
        Some(bitmaps)
    })
}

/// All but digits are trimmed, so that counters stand still.
fn drawn(letter: char) -> Option<Bitmap> {
    let eight = OURS.get(&letter).copied().or_else(|| from_crate(letter))?;
    let ink = eight.iter().fold(0, |all, row| all | row);
    let (left, width) = match ink {
        0 => (0, 3),
        _ if letter.is_ascii_digit() => (0, 7),
        _ => (
            ink.trailing_zeros(),
            8 - ink.leading_zeros() - ink.trailing_zeros(),
        ),
    };
    let mut rows = [0; _];
    rows[ABOVE..][..8].copy_from_slice(&eight.map(|row| row >> left));
    Some(Bitmap { rows, width })
}

fn from_crate(letter: char) -> Option<[u8; 8]> {
    let western = BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter));
    western
        .or_else(|| GREEK_FONTS.get(letter))
        .or_else(|| HIRAGANA_FONTS.get(letter))
}

static OURS: LazyLock<HashMap<char, [u8; 8]>> = LazyLock::new(|| {
    let bits = |row: &str| {
        row.bytes()
            .rev()
            .fold(0, |bits, it| bits << 1 | u8::from(it == b'#'))
    };
    let entry = |line: &str| {
        let (name, picture) = line.split_once(' ')?;
        let (letter, mut rows) = (name.chars().last()?, picture.split(' '));
        match picture.strip_prefix("= ") {
            Some(twin) => Some((letter, from_crate(twin.chars().next()?)?)),
            None => Some((letter, std::array::from_fn(|_| rows.next().map_or(0, bits)))),
        }
    };
    let lines = include_str!("pixel_font.txt").lines();
    lines
        .filter(|it| !it.starts_with("//"))
        .filter_map(entry)
        .collect()
});

impl Bitmap {
    /// Its picture, and that picture's offset from its top left.
    pub fn rasterize(self) -> (RgbaImage, Vec2) {
        let pixel = |x, y| Rgba([255 * (self.rows[y as usize] >> x & 1); 4]);
        let image = RgbaImage::from_fn(self.width, self.rows.len() as u32, pixel);
        (image, vec2(0.0, -(ABOVE as f32)))
    }

    /// An accent is the first two rows of its bitmap.
    fn add_accent(&mut self, accent: Self, is_above: bool) {
        let rows = &mut self.rows;
        let top = match rows[ABOVE..] {
            _ if !is_above => ABOVE + 7,
            // A small letter has room, once an `i` or a `j` has lost its dot.
            [_, 0, ..] => {
                rows[ABOVE] = 0;
                ABOVE - 1
            }
            // A tall one gives up a row, for the gap below the accent.
            _ => {
                let double = (ABOVE..ABOVE + 6).find(|&it| rows[it] == rows[it + 1]);
                rows.copy_within(ABOVE - 1..double.unwrap_or(ABOVE + 5), ABOVE);
                0
            }
        };
        let width = self.width.max(accent.width);
        *rows = rows.map(|row| row << ((width - self.width) / 2));
        for row in 0..2 {
            rows[top + row] |= accent.rows[ABOVE + row] << ((width - accent.width) / 2);
        }
        self.width = width;
    }
}
