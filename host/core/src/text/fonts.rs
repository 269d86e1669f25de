//! The fonts that one text is set in, and which of them has each letter.
//!
//! A *letter* is a character with any accents or joiners that follow it, so it is a `&str` and not a
//! `char`. A text's *own* font is the one that the game has chosen for that text.

use std::sync::Arc;

use super::pixel_font;
use crate::font::Font;

/// The index of a text's own font in a [`FontList`].
pub const OWN_FONT: usize = 0;

/// This invisible character follows a sign such as `❤`, to ask for the sign to be drawn as an emoji.
const AS_EMOJI: char = '\u{fe0f}';

/// The fonts to try for each letter, in order: the text's own, the fallbacks, and the built-in font.
pub struct FontList {
    fonts: Vec<AnyFont>,
}

pub enum AnyFont {
    BuiltIn,
    File(Arc<Font>),
}

/// A font's vertical measures, as fractions of a text's size.
#[derive(Clone, Copy)]
pub struct LineMetrics {
    /// How far below the top of a line the letters stand.
    pub baseline: f32,
    /// From the top of a line to the bottom of its lowest letters.
    pub height: f32,
    /// The space between two lines.
    pub gap: f32,
}

impl FontList {
    /// If `own` is `None`, the built-in font is the text's own, and so comes first instead of last.
    pub fn new(own: Option<Arc<Font>>, fallbacks: Vec<Arc<Font>>) -> Self {
        let has_own = own.is_some();
        let mut fonts = vec![own.map_or(AnyFont::BuiltIn, AnyFont::File)];
        fonts.extend(fallbacks.into_iter().map(AnyFont::File));
        if has_own {
            fonts.push(AnyFont::BuiltIn);
        }
        Self { fonts }
    }

    pub fn get(&self, index: usize) -> &AnyFont {
        &self.fonts[index]
    }

    /// The measures of the text's own font. Letters from the other fonts are placed by these too.
    pub fn metrics(&self) -> LineMetrics {
        match &self.fonts[OWN_FONT] {
            AnyFont::BuiltIn => LineMetrics {
                baseline: pixel_font::BASELINE,
                height: 1.0,
                gap: pixel_font::LINE_GAP,
            },
            AnyFont::File(font) => LineMetrics {
                baseline: font.ascent,
                height: font.ascent + font.descent,
                gap: font.line_gap,
            },
        }
    }

    /// The index of the first font that has this letter, or of the text's own font if none has it.
    pub fn index_for(&self, letter: &str) -> usize {
        if self.fonts.len() == 1 {
            return OWN_FONT;
        }
        // A sign that asks to be an emoji goes to the first colour font that has the sign, if any does.
        let has_emoji = |font: &AnyFont| font.has_colors() && font.has_glyph_for(letter);
        if letter.contains(AS_EMOJI)
            && let Some(index) = self.fonts.iter().position(has_emoji)
        {
            return index;
        }
        let index = self.fonts.iter().position(|it| it.has_glyph_for(letter));
        index.unwrap_or(OWN_FONT)
    }
}

impl AnyFont {
    fn has_glyph_for(&self, letter: &str) -> bool {
        match self {
            // An invisible letter has an empty list of bitmaps, which does not count as a glyph.
            Self::BuiltIn => pixel_font::bitmaps(letter).is_some_and(|it| !it.is_empty()),
            // Only the first character counts, and not the accents or joiners that may follow it.
            Self::File(font) => letter.starts_with(|it| font.has_glyph_for(it)),
        }
    }

    fn has_colors(&self) -> bool {
        matches!(self, Self::File(font) if font.has_colors)
    }
}
