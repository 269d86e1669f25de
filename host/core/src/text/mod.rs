//! Lays a text out: chooses and places its glyphs, and wraps it into lines. The module `atlas` has the
//! texture that the glyphs' pixels are kept in.
//!
//! Text is laid out at size 1 and scaled afterwards, so the same layout serves every size.

pub(crate) mod atlas;
mod fonts;
mod line;
mod paragraph;
mod pixel_font;
mod wrap;

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use kit::abi::MAX_TEXT_BYTES;
use kit::{Vec2, vec2};

pub use line::{Flaw, Glyph, GlyphShape, Line};

use crate::assets::Assets;
use crate::say::Warnings;
use fonts::FontList;
use paragraph::Paragraph;

/// The cache of layouts is full once their texts add up to more than this many bytes.
const MAX_KEPT_BYTES: usize = 64 * 1024;

/// Even an empty text's layout takes some memory, so the cache counts this many extra bytes for each.
const BYTES_PER_LAYOUT: usize = 16;

/// Lays text out, for drawing and for measuring alike.
#[derive(Default)]
pub struct Typesetter {
    /// The names of the fonts for letters that a text's own font lacks.
    fallbacks: Vec<String>,
    /// The cache of layouts.
    layouts: HashMap<LayoutKey, Rc<Layout>>,
    /// The total size of the texts in `layouts`, to compare with [`MAX_KEPT_BYTES`].
    kept_bytes: usize,
    /// What `layouts` held when it was last full. A text that keeps changing, such as a score, fills the
    /// cache again and again. Unchanged texts are then found here, and need not be laid out anew.
    older_layouts: HashMap<LayoutKey, Rc<Layout>>,
    warnings: Warnings,
}

#[derive(PartialEq, Eq, Hash)]
struct LayoutKey {
    text: String,
    font: String,
    /// The width that the text is wrapped to. An `f32` cannot be hashed, but its bits can.
    width_bits: u32,
}

/// A text's lines.
pub struct Layout {
    /// The lines, from top to bottom.
    pub lines: Vec<Line>,
    /// The distance from the top of one line to the top of the next.
    pub line_height: f32,
    /// The height of one line, without the gap below it.
    letter_height: f32,
}

impl Typesetter {
    /// Sets the fonts for letters that a text's own font lacks. Returns whether the list has changed.
    pub fn set_fallbacks(&mut self, names: Vec<String>) -> bool {
        let are_new = names != self.fallbacks;
        if are_new {
            self.fallbacks = names;
            self.forget_layouts();
        }
        are_new
    }

    /// Call this when a font may have changed.
    pub fn forget_layouts(&mut self) {
        self.layouts.clear();
        self.older_layouts.clear();
        self.kept_bytes = 0;
    }

    /// Lays out text of this `size`, wrapped to the width `wrap`. An empty `font` means the built-in
    /// font.
    pub fn lay_out(
        &mut self,
        text: &str,
        font: &str,
        size: f32,
        wrap: f32,
        assets: &mut Assets,
    ) -> Rc<Layout> {
        // The kit already refuses a text that is too long, and says so. It is checked again here, since
        // the game's process could send anything.
        let text = if text.len() > MAX_TEXT_BYTES {
            ""
        } else {
            text
        };
        // The layout is for size 1, so the width is scaled to match.
        let width = wrap / size.abs();
        let key = LayoutKey {
            text: text.to_owned(),
            font: font.to_owned(),
            width_bits: width.to_bits(),
        };
        if let Some(layout) = self.layouts.get(&key) {
            return layout.clone();
        }
        let layout = match self.older_layouts.remove(&key) {
            Some(layout) => layout,
            None => {
                let fonts = self.load_fonts(font, assets);
                let layout = Layout::new(text, width, &fonts);
                self.warn_of_flaws(&layout, font);
                Rc::new(layout)
            }
        };
        self.keep(key, layout.clone());
        layout
    }

    fn load_fonts(&self, own_name: &str, assets: &mut Assets) -> FontList {
        let own = assets.font(own_name);
        let mut fallbacks = Vec::new();
        for name in &self.fallbacks {
            if let Some(font) = assets.font(name) {
                fallbacks.push(font);
            }
        }
        FontList::new(own, fallbacks)
    }

    /// Warns of each letter that cannot be drawn as it should be.
    fn warn_of_flaws(&mut self, layout: &Layout, font: &str) {
        let font = if font.is_empty() {
            "the built-in font"
        } else {
            font
        };
        let mut seen = HashSet::new();
        for &(letter, flaw) in layout.lines.iter().flat_map(|it| &it.flaws) {
            let is_new = seen.insert((letter, flaw));
            if !is_new {
                continue;
            }
            let name = format!("`{letter}` (U+{:04X})", u32::from(letter));
            self.warnings.warn(match flaw {
                Flaw::InNoFont => format!(
                    "{name} is not in {font}; name a font that has it in `cx.set_fallback_fonts`"
                ),
                Flaw::UnsupportedColors => format!(
                    "the colours of {name} are in COLR version 1, which cannot be drawn; use a font with version 0"
                ),
            });
        }
    }

    /// Adds a layout to the cache. A full cache first becomes `older_layouts`, and a new one is begun.
    fn keep(&mut self, key: LayoutKey, layout: Rc<Layout>) {
        if self.kept_bytes > MAX_KEPT_BYTES {
            self.older_layouts = std::mem::take(&mut self.layouts);
            self.kept_bytes = 0;
        }
        self.kept_bytes += key.text.len() + BYTES_PER_LAYOUT;
        self.layouts.insert(key, layout);
    }
}

impl Layout {
    fn new(text: &str, width: f32, fonts: &FontList) -> Self {
        let mut lines = Vec::new();
        // Unlike `lines`, `split` gives the empty line that follows a final line break.
        for paragraph in text.split('\n') {
            let paragraph = paragraph.strip_suffix('\r').unwrap_or(paragraph);
            let paragraph = Paragraph::new(paragraph, fonts);
            lines.extend(wrap::lines(&paragraph, width));
        }
        let metrics = fonts.metrics();
        Self {
            lines,
            line_height: metrics.height + metrics.gap,
            letter_height: metrics.height,
        }
    }

    /// The width and height of the whole text, when it is drawn at this font size.
    pub fn size(&self, size: f32) -> Vec2 {
        let width = self.lines.iter().map(|it| it.width).fold(0.0, f32::max);
        let later_lines = self.lines.len().saturating_sub(1) as f32;
        let height = self.letter_height + later_lines * self.line_height;
        vec2(width, height) * size
    }

    /// The text, with a line break wherever it was wrapped.
    pub fn text(&self) -> String {
        let lines: Vec<_> = self.lines.iter().map(|it| it.text.as_str()).collect();
        lines.join("\n")
    }
}
