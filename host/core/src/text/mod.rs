//! From a text to its letters: fonts, shaping, wrapping, and the texture that letters are kept in.
//!
//! A layout is for text of size 1, so one serves every size.

pub(crate) mod atlas;
mod font;
mod line;
mod pixel_font;
mod wrap;

use std::collections::HashMap;
use std::rc::Rc;

use kit::{Vec2, vec2};

pub use font::Font;
pub use line::{GlyphShape, Line};

use crate::assets::Assets;
use crate::say::Warnings;
use line::FontList;

/// How many bytes of text have their layouts kept. Then all are forgotten.
const MAX_KEPT: usize = 64 << 10;

/// Lays text out, for drawing and for measuring alike.
#[derive(Default)]
pub struct Typesetter {
    fallbacks: Vec<String>,
    /// By the text, its font, and the bits of the width that it is wrapped to.
    layouts: HashMap<(String, String, u32), Rc<Layout>>,
    kept: usize,
    warnings: Warnings,
}

/// A text's lines.
pub struct Layout {
    /// From the top.
    pub lines: Vec<Line>,
    /// From the top of one to the top of the next.
    pub line_height: f32,
}

impl Typesetter {
    /// Sets the fonts for letters that a text's own font lacks. Returns whether they are new.
    pub fn set_fallbacks(&mut self, names: Vec<String>) -> bool {
        let are_new = names != self.fallbacks;
        if are_new {
            self.fallbacks = names;
            self.forget_layouts();
        }
        are_new
    }

    /// For when a font may have changed.
    pub fn forget_layouts(&mut self) {
        self.layouts.clear();
        self.kept = 0;
    }

    /// Lays out text of this `size`, wrapped to the width `wrap`. No name is the built-in font.
    pub fn lay_out(
        &mut self,
        text: &str,
        font: &str,
        size: f32,
        wrap: f32,
        assets: &mut Assets,
    ) -> Rc<Layout> {
        let width = wrap / size.abs();
        let key = (text.to_owned(), font.to_owned(), width.to_bits());
        if let Some(layout) = self.layouts.get(&key) {
            return layout.clone();
        }
        let own = assets.font(font);
        let fonts = FontList::new(own, self.fallbacks.iter().filter_map(|it| assets.font(it)));
        let lines = text.lines().flat_map(|it| wrap::lines(it, width, &fonts));
        let layout = Rc::new(Layout {
            lines: lines.collect(),
            line_height: fonts.line_height(),
        });
        for letter in layout.lines.iter().flat_map(|it| &it.missing) {
            let (code, font) = (
                u32::from(*letter),
                if font.is_empty() {
                    "the built-in font"
                } else {
                    font
                },
            );
            self.warnings.warn(format!(
                "`{letter}` (U+{code:04X}) is not in {font}; name a font that has it in `cx.set_fallback_fonts`"
            ));
        }
        if self.kept > MAX_KEPT {
            self.forget_layouts();
        }
        // Even an empty text takes some memory.
        self.kept += text.len() + 16;
        self.layouts.insert(key, layout.clone());
        layout
    }
}

impl Layout {
    /// The width and height that it covers at a size.
    pub fn size(&self, size: f32) -> Vec2 {
        let width = self.lines.iter().map(|it| it.width).fold(0.0, f32::max);
        let gaps = self.lines.len().saturating_sub(1) as f32;
        vec2(width, 1.0 + gaps * self.line_height) * size
    }

    /// The text, with a line break wherever it was wrapped.
    pub fn text(&self) -> String {
        let lines: Vec<_> = self.lines.iter().map(|it| it.text.as_str()).collect();
        lines.join("\n")
    }
}
