//! Shapes one line: which font has each letter, and where each glyph goes.

use std::sync::Arc;

use harfrust::{GlyphId, UnicodeBuffer};
use kit::{Vec2, vec2};
use unicode_segmentation::UnicodeSegmentation;

use super::font::Font;
use super::pixel_font::{self, Bitmap, PIXEL};

/// How many spaces apart the tab stops are.
const TAB: f32 = 4.0;

/// One line of text, at size 1.
#[derive(Default)]
pub struct Line {
    /// What it says.
    pub text: String,
    /// Each with the point that it is placed by, from the line's top left.
    pub glyphs: Vec<(GlyphShape, Vec2)>,
    /// With any spaces at its ends.
    pub width: f32,
    /// The letters that no font has.
    pub missing: Vec<char>,
}

/// What a glyph looks like.
pub enum GlyphShape {
    /// One of the built-in font's, placed by its top left.
    Pixels(Bitmap),
    /// One from a file, placed by its baseline, with the size of the font's em square.
    Outline(Arc<Font>, GlyphId, f32),
}

/// A text's own font, and then those to fall back on. `None` is the built-in one.
pub struct FontList(Vec<Option<Arc<Font>>>);

impl FontList {
    pub fn new(own: Option<Arc<Font>>, fallbacks: impl Iterator<Item = Arc<Font>>) -> Self {
        Self(
            [own]
                .into_iter()
                .chain(fallbacks.map(Some))
                .chain([None])
                .collect(),
        )
    }

    pub fn line_height(&self) -> f32 {
        1.0 + self.0[0].as_ref().map_or(2.0 * PIXEL, |it| it.line_gap)
    }

    pub fn shape(&self, text: &str) -> Line {
        let mut line = Line {
            text: text.to_owned(),
            ..Line::default()
        };
        for (index, column) in text.split('\t').enumerate() {
            if index > 0 {
                let stop = (TAB * self.space_width()).max(PIXEL);
                line.width = (line.width / stop + 1.001).floor() * stop;
            }
            let letters = column
                .graphemes(true)
                .filter(|it| !it.starts_with(char::is_control));
            let letters: Vec<_> = letters.map(|it| (self.font_for(it), it)).collect();
            for run in letters.chunk_by(|a, b| a.0 == b.0) {
                let text: String = run.iter().map(|it| it.1).collect();
                self.add(run[0].0, &text, &mut line);
            }
        }
        // The built-in font's last letter needs no gap after it.
        if let Some((GlyphShape::Pixels(_), _)) = line.glyphs.last() {
            line.width -= PIXEL;
        }
        line
    }

    fn space_width(&self) -> f32 {
        let mut line = Line::default();
        self.add(0, " ", &mut line);
        line.width
    }

    /// The first that has a letter, or else the text's own.
    fn font_for(&self, letter: &str) -> usize {
        let has_it = |font: &Option<Arc<Font>>| match font {
            Some(font) => letter.starts_with(|it| font.has(it)),
            None => pixel_font::bitmaps(letter).is_some_and(|it| !it.is_empty()),
        };
        self.0.iter().position(has_it).unwrap_or(0)
    }

    /// Every font shares the baseline and the em square of the text's own.
    fn add(&self, font: usize, text: &str, line: &mut Line) {
        let own = self.0[0].as_ref();
        let (baseline, em) = own.map_or((pixel_font::BASELINE, 1.0), |it| (it.ascent, it.em));
        match &self.0[font] {
            Some(font) => line.add_outlines(text, font, baseline, em),
            None => line.add_pixels(text, baseline - pixel_font::BASELINE),
        }
    }
}

impl Line {
    fn add_outlines(&mut self, text: &str, font: &Arc<Font>, baseline: f32, em: f32) {
        let mut buffer = UnicodeBuffer::new();
        buffer.push_str(text);
        buffer.guess_segment_properties();
        let (shaped, scale) = (font.shape(buffer), em / font.units_per_em);
        for (glyph, place) in shaped.glyph_infos().iter().zip(shaped.glyph_positions()) {
            if glyph.glyph_id == 0 {
                self.missing
                    .extend(text[glyph.cluster as usize..].chars().next());
            }
            let offset = vec2(place.x_offset as f32, -place.y_offset as f32) * scale;
            let shape = GlyphShape::Outline(font.clone(), glyph.glyph_id.into(), em);
            self.glyphs
                .push((shape, vec2(self.width, baseline) + offset));
            self.width += place.x_advance as f32 * scale;
        }
    }

    fn add_pixels(&mut self, text: &str, top: f32) {
        for letter in text.graphemes(true) {
            let bitmaps = pixel_font::bitmaps(letter).unwrap_or_else(|| {
                self.missing.extend(letter.chars().next());
                vec![pixel_font::MISSING]
            });
            for bitmap in bitmaps {
                self.glyphs
                    .push((GlyphShape::Pixels(bitmap), vec2(self.width, top)));
                self.width += (bitmap.width + 1) as f32 * PIXEL;
            }
        }
    }
}
