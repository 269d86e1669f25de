//! Laying text out, and the texture that its letters are kept in.

use std::collections::HashMap;
use std::sync::Arc;

use ab_glyph::{Font as _, FontVec, ScaleFont};
use font8x8::{BASIC_FONTS, GREEK_FONTS, HIRAGANA_FONTS, LATIN_FONTS, UnicodeFonts};
use image::{Rgba, RgbaImage};
use kit::{Rect, UVec2, Vec2, uvec2, vec2};

use super::list::ATLAS_SIDE;
use crate::assets;

/// Larger letters are drawn at this size and scaled up.
const MAX_RASTER_SIZE: u32 = 256;

/// The height of the built-in font's letters.
const CELL: f32 = 8.0;

/// A font from a file, or with `None` the built-in one.
pub type Font = Option<Arc<FontVec>>;

/// The width and height that a text covers.
pub fn measure(text: &str, font: Font, size: f32) -> Vec2 {
    let widths = text
        .lines()
        .map(|line| lay_out(line, &font, size, |_, _| {}));
    let gaps = text.lines().count().saturating_sub(1) as f32;
    let height = size + gaps * line_height(&font, size);
    vec2(widths.fold(0.0, f32::max), height)
}

/// From the top of one line to the top of the next.
pub fn line_height(font: &Font, size: f32) -> f32 {
    size + font
        .as_ref()
        .map_or(size / 4.0, |font| font.as_scaled(size).line_gap())
}

/// Calls `place` with each letter and its x, and returns the width of the line.
pub fn lay_out(line: &str, font: &Font, size: f32, mut place: impl FnMut(char, f32)) -> f32 {
    let (mut x, mut previous) = (0.0, None);
    for letter in line.chars() {
        let Some(font) = font.as_ref().map(|it| it.as_scaled(size)) else {
            place(letter, x);
            x += size / CELL * (built_in(letter).1 + 1) as f32;
            continue;
        };
        let glyph = font.glyph_id(letter);
        x += previous
            .replace(glyph)
            .map_or(0.0, |previous| font.kern(previous, glyph));
        place(letter, x);
        x += font.h_advance(glyph);
    }
    // The built-in font's last letter needs no gap after it.
    if font.is_none() && x > 0.0 {
        x - size / CELL
    } else {
        x
    }
}

/// A letter's rows of bits and its width. All but digits are trimmed, so that counters stand still.
fn built_in(letter: char) -> ([u8; 8], u32) {
    let known = BASIC_FONTS.get(letter).or_else(|| LATIN_FONTS.get(letter));
    let known = known
        .or_else(|| GREEK_FONTS.get(letter))
        .or_else(|| HIRAGANA_FONTS.get(letter));
    let rows = known.unwrap_or([0x3f, 0x21, 0x21, 0x21, 0x21, 0x21, 0x3f, 0]);
    match rows.iter().fold(0, |all, row| all | row) {
        0 => (rows, 3),
        _ if letter.is_ascii_digit() => (rows, 7),
        ink => (
            rows.map(|row| row >> ink.trailing_zeros()),
            8 - ink.leading_zeros() - ink.trailing_zeros(),
        ),
    }
}

/// Where a letter is in the atlas, and where it goes from the top left of its place at size 1.
#[derive(Clone, Copy, Default)]
pub struct Glyph {
    pub part: Rect,
    pub bounds: Rect,
}

/// The letters drawn so far, in rows.
#[derive(Default)]
pub struct Atlas {
    /// By the font's address, which `fonts` keeps from being used again, and the size.
    glyphs: HashMap<(usize, u32, char), Glyph>,
    fonts: Vec<Font>,
    next: UVec2,
    row_height: u32,
}

impl Atlas {
    /// A letter for text that is `pixels` high on the screen, or `None` if the atlas is full.
    /// The picture of a new letter is added to `new`.
    pub fn glyph(
        &mut self,
        font: &Font,
        pixels: f32,
        letter: char,
        new: &mut Vec<(UVec2, RgbaImage)>,
    ) -> Option<Glyph> {
        let size = font.as_ref().map_or(CELL, |_| {
            (pixels.round() as u32).clamp(1, MAX_RASTER_SIZE) as f32
        });
        let address = font.as_ref().map_or(0, |it| Arc::as_ptr(it).addr());
        let key = (address, size as u32, letter);
        if let Some(glyph) = self.glyphs.get(&key) {
            return Some(*glyph);
        }
        let glyph = match rasterize(font, size, letter) {
            Some((image, offset)) => {
                let (at, extent) = (self.insert(&image, new)?.as_vec2(), assets::size_of(&image));
                let side = ATLAS_SIDE as f32;
                Glyph {
                    part: Rect::at(at / side, extent / side),
                    bounds: Rect::at(offset / size, extent / size),
                }
            }
            None => Glyph::default(),
        };
        self.fonts.push(font.clone());
        Some(*self.glyphs.entry(key).or_insert(glyph))
    }

    fn insert(&mut self, image: &RgbaImage, new: &mut Vec<(UVec2, RgbaImage)>) -> Option<UVec2> {
        // A clear border keeps filtering from bleeding one letter into the next.
        let room = UVec2::from(image.dimensions()) + 2;
        if self.next.x + room.x > ATLAS_SIDE {
            self.next = uvec2(0, self.next.y + std::mem::take(&mut self.row_height));
        }
        let at = Some(self.next).filter(|at| at.y + room.y <= ATLAS_SIDE)?;
        (self.next.x, self.row_height) = (at.x + room.x, self.row_height.max(room.y));
        let mut bordered = RgbaImage::from_pixel(room.x, room.y, ink(0.0));
        image::imageops::replace(&mut bordered, image, 1, 1);
        new.push((at, bordered));
        Some(at + 1)
    }
}

/// A letter's picture, and its offset from the top left of its place.
fn rasterize(font: &Font, size: f32, letter: char) -> Option<(RgbaImage, Vec2)> {
    let Some(font) = font else {
        let (rows, width) = built_in(letter);
        let image = RgbaImage::from_fn(width, 8, |x, y| ink(f32::from(rows[y as usize] >> x & 1)));
        return Some((image, Vec2::ZERO));
    };
    let baseline = font.as_scaled(size).ascent().round();
    let glyph = font.glyph_id(letter);
    let outline = font.outline_glyph(glyph.with_scale_and_position(size, (0.0, baseline)))?;
    let bounds = outline.px_bounds();
    let extent = uvec2(bounds.width() as u32, bounds.height() as u32);
    let extent =
        Some(extent).filter(|it| it.min_element() > 0 && it.max_element() + 2 <= ATLAS_SIDE)?;
    let mut image = RgbaImage::from_pixel(extent.x, extent.y, ink(0.0));
    outline.draw(|x, y, coverage| image.put_pixel(x, y, ink(coverage)));
    Some((image, vec2(bounds.min.x, bounds.min.y)))
}

fn ink(coverage: f32) -> Rgba<u8> {
    Rgba([255, 255, 255, (coverage * 255.0) as u8])
}
