//! Turns letters into glyphs, and places the glyphs along a line. This is called *shaping*. A *glyph* is
//! one of a font's drawings, and may stand for several letters or for part of one.

use std::sync::Arc;

use harfrust::GlyphId;
use kit::{Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::fonts::AnyFont;
use super::pixel_font::{self, Bitmap, PIXEL};
use crate::font::{Coloring, Font};

/// The glyph that a font gives for a letter which it lacks.
const MISSING_GLYPH: u32 = 0;

/// One line of text, or a part of one. Its lengths are for text of size 1, and are scaled later.
#[derive(Default)]
pub struct Line {
    /// What the line says. Only a finished line has this: in a part, it is empty.
    pub text: String,
    /// Its glyphs, from left to right.
    pub glyphs: Vec<Glyph>,
    /// The width includes any spaces at the line's ends.
    pub width: f32,
    /// The letters that cannot be drawn as they should be.
    pub flaws: Vec<(char, Flaw)>,
}

/// What is wrong with a letter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Flaw {
    /// No font has the letter, so it is drawn as a box.
    InNoFont,
    /// See [`Coloring::Unsupported`].
    UnsupportedColors,
}

/// One glyph of a line.
pub struct Glyph {
    /// What it looks like.
    pub shape: GlyphShape,
    /// Its offset from the line's top left.
    pub position: Vec2,
}

/// What a glyph looks like.
pub enum GlyphShape {
    /// A glyph of the built-in font. Its position is its top left.
    Pixels(Bitmap),
    /// A glyph from a font file. Its position is on its baseline.
    Outline {
        /// The file.
        font: Arc<Font>,
        /// Which of its glyphs.
        glyph: GlyphId,
        /// Where its colours come from.
        coloring: Coloring,
    },
}

impl Line {
    pub(super) fn blank(width: f32) -> Self {
        Self {
            width,
            ..Self::default()
        }
    }

    /// Shapes a *run*: text that has one font, one writing system and one direction. `baseline` is how
    /// far below the line's top the letters stand.
    pub(super) fn of_run(
        text: &str,
        font: &AnyFont,
        baseline: f32,
        is_right_to_left: bool,
    ) -> Self {
        let mut line = Self::default();
        // A glyph of the built-in font is positioned by its top edge, not by its baseline.
        let top = baseline - pixel_font::BASELINE;
        match font {
            AnyFont::File(font) => line.add_outlines(text, font, baseline, is_right_to_left),
            AnyFont::BuiltIn if is_right_to_left => {
                for letter in text.graphemes(true).rev() {
                    line.add_pixels(pixel_font::mirrored(letter), top);
                }
            }
            AnyFont::BuiltIn => {
                for letter in text.graphemes(true) {
                    line.add_pixels(letter, top);
                }
            }
        }
        line
    }

    /// Adds another line's glyphs at the right end of this one.
    pub(super) fn append(&mut self, mut other: Self) {
        for glyph in &mut other.glyphs {
            glyph.position.x += self.width;
        }
        self.glyphs.append(&mut other.glyphs);
        self.flaws.append(&mut other.flaws);
        self.width += other.width;
    }

    /// Each glyph of the built-in font has a gap after it. If the line ends with such a glyph, this takes
    /// that last gap off the width.
    pub(super) fn trim_last_gap(&mut self) {
        if let Some(last) = self.glyphs.last()
            && matches!(last.shape, GlyphShape::Pixels(_))
        {
            self.width -= PIXEL;
        }
    }

    fn add_outlines(
        &mut self,
        text: &str,
        font: &Arc<Font>,
        baseline: f32,
        is_right_to_left: bool,
    ) {
        let shaped = font.shape(text, is_right_to_left);
        // From the font's own units to a text of size 1.
        let scale = font.units_per_em.recip();
        for (info, placement) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            let glyph: GlyphId = info.glyph_id.into();
            let coloring = font.coloring(glyph);
            // `cluster` is the byte offset in `text` of the letter that this glyph belongs to.
            let text_from_letter = &text[info.cluster as usize..];
            if info.glyph_id == MISSING_GLYPH {
                self.note_flaw(text_from_letter, Flaw::InNoFont);
            } else if coloring == Coloring::Unsupported {
                self.note_flaw(text_from_letter, Flaw::UnsupportedColors);
            }
            // A font's y points up and the kit's points down, so the y offset is negated.
            let offset = vec2(placement.x_offset as f32, -placement.y_offset as f32) * scale;
            let shape = GlyphShape::Outline {
                font: font.clone(),
                glyph,
                coloring,
            };
            let position = vec2(self.width, baseline) + offset;
            self.glyphs.push(Glyph { shape, position });
            self.width += placement.x_advance as f32 * scale;
        }
    }

    /// Adds a letter in the built-in font. It is a `&str`, since its accents may be further `char`s.
    fn add_pixels(&mut self, letter: &str, top: f32) {
        let Some(bitmaps) = pixel_font::bitmaps(letter) else {
            self.note_flaw(letter, Flaw::InNoFont);
            self.add_bitmap(pixel_font::MISSING, top);
            return;
        };
        for bitmap in bitmaps {
            self.add_bitmap(bitmap, top);
        }
    }

    /// Adds one glyph of the built-in font, with a gap of one pixel after it.
    fn add_bitmap(&mut self, bitmap: Bitmap, top: f32) {
        self.glyphs.push(Glyph {
            shape: GlyphShape::Pixels(bitmap),
            position: vec2(self.width, top),
        });
        self.width += (bitmap.width + 1) as f32 * PIXEL;
    }

    /// Notes a flaw in the first letter of this text.
    fn note_flaw(&mut self, text: &str, flaw: Flaw) {
        if let Some(letter) = text.chars().next() {
            self.flaws.push((letter, flaw));
        }
    }
}
