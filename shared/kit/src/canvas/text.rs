//! How text looks.

use glam::Vec2;

use crate::abi::{Host, MAX_TEXT_BYTES, TextPlacement};
use crate::{Color, Live};

/// What `Canvas::text` draws with.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let title = TextStyle { align: Align::Center, ..TextStyle::new(24.0, Color::YELLOW) };
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TextStyle<'a> {
    /// A TTF or OTF in `game/assets/`, or `None` for the built-in pixel font.
    pub font: Option<&'a str>,
    /// The font size in pixels. As in other programs, this is the font's *em size*. A pixel font is
    /// crisp at multiples of the size that it was designed for, which is 8 for the built-in font.
    pub size: f32,
    /// The text's colour.
    pub color: Color,
    /// Whether each line has its left end, its middle or its right end at the text's position.
    pub align: Align,
}

/// Which part of each line lies at the position that a text is drawn at.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Live)]
#[repr(u8)]
#[allow(missing_docs)]
pub enum Align {
    Left,
    Center,
    Right,
}

impl TextStyle<'_> {
    /// The built-in font, aligned left.
    pub const fn new(size: f32, color: Color) -> Self {
        Self {
            font: None,
            size,
            color,
            align: Align::Left,
        }
    }

    /// `wrap` is the width that lines are wrapped to.
    pub(super) fn placement(&self, position: Vec2, wrap: f32) -> TextPlacement {
        // How far along each line `position` is, as a fraction of the line's width.
        let anchor = match self.align {
            Align::Left => 0.0,
            Align::Center => 0.5,
            Align::Right => 1.0,
        };
        TextPlacement {
            position,
            anchor,
            size: self.size,
            wrap,
            color: self.color,
        }
    }
}

impl Default for TextStyle<'_> {
    fn default() -> Self {
        Self::new(16.0, Color::WHITE)
    }
}

/// Returns `text`. If it is longer than [`MAX_TEXT_BYTES`], this warns and returns `""` instead. The
/// check is made here, so that a huge text is never copied to the host.
#[inline]
pub(crate) fn within_limit<'a>(text: &'a str, host: &Host) -> &'a str {
    if text.len() <= MAX_TEXT_BYTES {
        return text;
    }
    let limit = MAX_TEXT_BYTES / 1024;
    host.warn(&format!(
        "a text is over the limit of {limit} KiB, so it counts as empty; draw and measure it in parts"
    ));
    ""
}
