//! Shapes one line: which font has each letter, and where each glyph goes.

use std::sync::Arc;

use harfrust::{GlyphId, UnicodeBuffer};
use kit::{Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::pixel_font::{self, Bitmap, PIXEL};
use crate::font::Font;

/// How many spaces apart the tab stops are.
const SPACES_PER_TAB: f32 = 4.0;

/// A tab goes on to the next stop. This is a little over 1, so that text which ends a rounding error
/// short of a stop counts as having reached it.
const TO_NEXT_STOP: f32 = 1.001;

/// Where a text's own font is in a [`FontList`].
const OWN_FONT: usize = 0;

/// The glyph that a font gives for a letter which it lacks.
const MISSING_GLYPH: u32 = 0;

/// One line of text, at size 1.
#[derive(Default)]
pub struct Line {
    /// What it says.
    pub text: String,
    /// From the left.
    pub glyphs: Vec<Glyph>,
    /// The width includes any spaces at the line's ends.
    pub width: f32,
    /// The letters that no font has.
    pub missing: Vec<char>,
}

/// One glyph of a line.
pub struct Glyph {
    /// What it looks like.
    pub shape: GlyphShape,
    /// From the line's top left.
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
        /// The size of the font's em square.
        em: f32,
    },
}

/// A text's own font, then those to fall back on, and last the built-in one.
pub struct FontList {
    fonts: Vec<AnyFont>,
}

enum AnyFont {
    BuiltIn,
    File(Arc<Font>),
}

/// A letter with its accents.
struct Letter<'a> {
    text: &'a str,
    /// Where its font is in the [`FontList`].
    font_index: usize,
}

impl FontList {
    /// A text with no font of its own has the built-in one.
    pub fn new(own: Option<Arc<Font>>, fallbacks: Vec<Arc<Font>>) -> Self {
        let mut fonts = vec![own.map_or(AnyFont::BuiltIn, AnyFont::File)];
        fonts.extend(fallbacks.into_iter().map(AnyFont::File));
        fonts.push(AnyFont::BuiltIn);
        Self { fonts }
    }

    pub fn line_height(&self) -> f32 {
        // The letters are 1.0 high, since a line is laid out at size 1.
        1.0 + self.fonts[OWN_FONT].line_gap()
    }

    pub fn shape(&self, text: &str) -> Line {
        let mut line = Line {
            text: text.to_owned(),
            ..Line::default()
        };
        for (index, column) in text.split('\t').enumerate() {
            if index > 0 {
                line.width = self.next_tab_stop(line.width);
            }
            self.add_column(column, &mut line);
        }
        // The built-in font's last letter needs no gap after it.
        if let Some(last) = line.glyphs.last()
            && matches!(last.shape, GlyphShape::Pixels(_))
        {
            line.width -= PIXEL;
        }
        line
    }

    fn next_tab_stop(&self, x: f32) -> f32 {
        let spacing = (SPACES_PER_TAB * self.space_width()).max(PIXEL);
        (x / spacing + TO_NEXT_STOP).floor() * spacing
    }

    fn space_width(&self) -> f32 {
        let mut line = Line::default();
        self.add_run(" ", OWN_FONT, &mut line);
        line.width
    }

    /// Adds text that has no tabs. Neighbours that share a font are shaped together.
    fn add_column(&self, column: &str, line: &mut Line) {
        let letters: Vec<_> = column
            .graphemes(true)
            .filter(|it| !it.starts_with(char::is_control))
            .map(|text| Letter {
                text,
                font_index: self.font_for(text),
            })
            .collect();
        for run in letters.chunk_by(|a, b| a.font_index == b.font_index) {
            let text: String = run.iter().map(|it| it.text).collect();
            self.add_run(&text, run[0].font_index, line);
        }
    }

    /// The index of the first font that has a letter. If none has it, the text's own font is used.
    fn font_for(&self, letter: &str) -> usize {
        let index = self.fonts.iter().position(|it| it.has(letter));
        index.unwrap_or(OWN_FONT)
    }

    /// Adds text that is all in one font. Every font takes its baseline and its em square from the
    /// text's own font.
    fn add_run(&self, text: &str, font_index: usize, line: &mut Line) {
        let own = &self.fonts[OWN_FONT];
        match &self.fonts[font_index] {
            AnyFont::File(font) => line.add_outlines(text, font, own.baseline(), own.em()),
            AnyFont::BuiltIn => line.add_pixels(text, own.baseline() - pixel_font::BASELINE),
        }
    }
}

impl AnyFont {
    fn has(&self, letter: &str) -> bool {
        match self {
            Self::BuiltIn => pixel_font::bitmaps(letter).is_some_and(|it| !it.is_empty()),
            Self::File(font) => letter.starts_with(|it| font.has(it)),
        }
    }

    fn baseline(&self) -> f32 {
        match self {
            Self::BuiltIn => pixel_font::BASELINE,
            Self::File(font) => font.ascent,
        }
    }

    fn em(&self) -> f32 {
        match self {
            Self::BuiltIn => 1.0,
            Self::File(font) => font.em,
        }
    }

    fn line_gap(&self) -> f32 {
        match self {
            Self::BuiltIn => pixel_font::LINE_GAP,
            Self::File(font) => font.line_gap,
        }
    }
}

impl Line {
    fn add_outlines(&mut self, text: &str, font: &Arc<Font>, baseline: f32, em: f32) {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.guess_segment_properties();
        let shaped = font.shape(buffer);
        let scale = em / font.units_per_em;
        for (info, placement) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            if info.glyph_id == MISSING_GLYPH {
                // A glyph's cluster is the byte at which its letter starts.
                self.note_missing(&text[info.cluster as usize..]);
            }
            let offset = vec2(placement.x_offset as f32, -placement.y_offset as f32) * scale;
            let shape = GlyphShape::Outline {
                font: font.clone(),
                glyph: info.glyph_id.into(),
                em,
            };
            let position = vec2(self.width, baseline) + offset;
            self.glyphs.push(Glyph { shape, position });
            self.width += placement.x_advance as f32 * scale;
        }
    }

    fn add_pixels(&mut self, text: &str, top: f32) {
        for letter in text.graphemes(true) {
            let Some(bitmaps) = pixel_font::bitmaps(letter) else {
                self.note_missing(letter);
                self.add_bitmap(pixel_font::MISSING, top);
                continue;
            };
            for bitmap in bitmaps {
                self.add_bitmap(bitmap, top);
            }
        }
    }

    /// Adds a letter, with a gap of one pixel after it.
    fn add_bitmap(&mut self, bitmap: Bitmap, top: f32) {
        self.glyphs.push(Glyph {
            shape: GlyphShape::Pixels(bitmap),
            position: vec2(self.width, top),
        });
        self.width += (bitmap.width + 1) as f32 * PIXEL;
    }

    /// Notes the first letter of this text.
    fn note_missing(&mut self, text: &str) {
        if let Some(letter) = text.chars().next() {
            self.missing.push(letter);
        }
    }
}
