//! Drawing pictures.

use glam::{Vec2, vec2};

use crate::abi::SpritePlacement;
use crate::{Color, Live, Rect};

/// What `Canvas::sprite` draws.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// fn draw_bat(canvas: &mut Canvas, at: Vec2, seconds: f32) {
///     let wingbeat = (seconds * 8.0) as u32 % 4;
///     canvas.sprite(Sprite { flip_x: true, ..Sprite::frame("bat.png", vec2(16.0, 16.0), wingbeat, at) });
/// }
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sprite<'a> {
    /// The name of a picture in `game/assets/`. To keep a name in the state, store it as a `String`.
    pub image: &'a str,
    /// Where the sprite's `origin` is placed.
    pub position: Vec2,
    /// Which part of the picture to draw.
    pub source: Source,
    /// The point of the sprite that lies at `position`. The sprite also turns round this point. (0, 0) is
    /// the top left and (1, 1) is the bottom right. [`Sprite::new`] puts the origin in the middle.
    pub origin: Vec2,
    /// 1.0 is the picture's own size.
    pub scale: Vec2,
    /// In radians, clockwise.
    pub rotation: f32,
    /// Mirrors the sprite left to right, about its origin.
    pub flip_x: bool,
    /// Mirrors the sprite top to bottom, about its origin.
    pub flip_y: bool,
    /// Multiplies the sprite's colours, so white changes nothing.
    pub tint: Color,
}

/// A part of a picture.
#[derive(Clone, Copy, Debug, PartialEq, Live)]
pub enum Source {
    /// The whole picture, or its first frame if it is animated.
    Whole,
    /// These pixels.
    Region(Rect),
    /// One cell of a sprite sheet, which is a grid of cells of `size` pixels. `index` counts the cells
    /// from 0, row by row. An index past the last cell wraps round to the first.
    #[allow(missing_docs)]
    Frame { size: Vec2, index: u32 },
}

impl<'a> Sprite<'a> {
    /// A whole picture, with its middle at `position`.
    #[inline]
    pub fn new(image: &'a str, position: Vec2) -> Self {
        Self {
            image,
            position,
            source: Source::Whole,
            origin: vec2(0.5, 0.5),
            scale: Vec2::ONE,
            rotation: 0.0,
            flip_x: false,
            flip_y: false,
            tint: Color::WHITE,
        }
    }

    /// One cell of a sprite sheet, with its middle at `position`. See [`Source::Frame`].
    #[inline]
    pub fn frame(image: &'a str, size: Vec2, index: u32, position: Vec2) -> Self {
        Self {
            source: Source::Frame { size, index },
            ..Self::new(image, position)
        }
    }

    #[inline]
    pub(super) fn placement(&self) -> SpritePlacement {
        let sign = |is_flipped| if is_flipped { -1.0 } else { 1.0 };
        // To the host a negative width means the whole picture. A region or a frame must not be
        // mistaken for that, so a negative size there is raised to zero.
        let source = match self.source {
            Source::Whole => Rect::new(0.0, 0.0, -1.0, -1.0),
            Source::Region(rect) => Rect::at(rect.top_left(), rect.size().max(Vec2::ZERO)),
            Source::Frame { size, .. } => Rect::at(Vec2::ZERO, size.max(Vec2::ZERO)),
        };
        let frame = match self.source {
            Source::Frame { index, .. } => index,
            Source::Whole | Source::Region(_) => 0,
        };
        SpritePlacement {
            position: self.position,
            source,
            frame,
            origin: self.origin,
            scale: self.scale * vec2(sign(self.flip_x), sign(self.flip_y)),
            rotation: self.rotation,
            tint: self.tint,
        }
    }
}
