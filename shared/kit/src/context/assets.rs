//! Asking about the files in `game/assets/`.

use glam::Vec2;

use crate::TextStyle;
use crate::abi::Host;

/// From `cx.assets()` or `canvas.assets()`. Answers are cached, so ask every frame: then a saved
/// file shows at once. A missing file gets one warning in the terminal.
#[derive(Clone, Copy)]
pub struct Assets<'a>(pub(super) &'a Host<'a>);

impl<'a> Assets<'a> {
    /// A text file, such as a level, or nothing if it is missing. However it was saved, its lines
    /// end in `\n`, and it has no byte-order mark and no blank lines or line break at its end.
    pub fn text(self, name: &str) -> &'a str {
        str::from_utf8(self.0.text_file(name).unwrap_or_default()).unwrap_or_default()
    }

    /// Any file, as it is.
    pub fn bytes(self, name: &str) -> Option<&'a [u8]> {
        self.0.file(name)
    }

    /// A picture's width and height, or the placeholder's if it is missing.
    pub fn image_size(self, name: &str) -> Vec2 {
        size(self.0.image_size(name))
    }

    /// The width and height that `Canvas::text` would cover.
    pub fn text_size(self, text: &str, style: TextStyle) -> Vec2 {
        self.wrapped_text_size(text, f32::INFINITY, style)
    }

    /// The width and height that `Canvas::wrapped_text` would cover.
    pub fn wrapped_text_size(self, text: &str, width: f32, style: TextStyle) -> Vec2 {
        let font = style.font.unwrap_or_default();
        size(self.0.text_size(text, font, &style.size, &width))
    }

    /// A text with a `\n` wherever `Canvas::wrapped_text` would start a new line: to split it into
    /// pages, or to type it out with no word jumping down a line.
    pub fn wrap(self, text: &str, width: f32, style: TextStyle) -> &'a str {
        let font = style.font.unwrap_or_default();
        let wrapped = self.0.wrapped(text, font, &style.size, &width);
        str::from_utf8(wrapped.unwrap_or_default()).unwrap_or_default()
    }
}

fn size(answer: Option<&[u8]>) -> Vec2 {
    bytemuck::try_pod_read_unaligned(answer.unwrap_or_default()).unwrap_or_default()
}
