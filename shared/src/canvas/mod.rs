//! Drawing.

use glam::Vec2;

use crate::statics::{Scope, Sealed};
use crate::{Color, Context, Rect};

/// Given to `draw`. Later calls draw over earlier ones. Units are pixels, and y points down.
pub struct Canvas<'a> {
    cx: &'a Context<'a>,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(cx: &'a Context<'a>) -> Self {
        Self { cx }
    }

    /// Fills the whole picture.
    pub fn clear(&mut self, color: Color) {
        self.cx.host.clear(&color);
    }

    /// Fills a rectangle.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.cx.host.rect(&rect, &color);
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        self.cx.host.circle(&center, &radius, &color);
    }
}

impl<'a> Scope<'a> for Canvas<'a> {
    fn context(&self) -> Sealed<'a> {
        self.cx.context()
    }
}
