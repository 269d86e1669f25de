//! The texture that letters are kept in.

use std::collections::HashMap;

use harfrust::GlyphId;
use image::RgbaImage;
use kit::{Rect, UVec2, Vec2, uvec2};

use super::line::GlyphShape;
use super::pixel_font::{Bitmap, PIXEL};
use crate::assets;
use crate::paint::{Painter, TextureId};

/// The width and height of [`TextureId::Glyphs`].
const SIDE: u32 = 1024;

/// Larger letters are drawn with an em square of this many pixels, and scaled up.
const MAX_EM: f32 = 256.0;

/// Sizes that differ by less than a pixel over this share their pictures.
const STEPS: f32 = 4.0;

/// The letters drawn so far, in rows.
#[derive(Default)]
pub struct Atlas {
    /// Each with its part of the texture, and that part's offset from its place.
    glyphs: HashMap<Key, (Rect, Vec2)>,
    next: UVec2,
    row_height: u32,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Pixels(Bitmap),
    Outline {
        font: u64,
        glyph: GlyphId,
        steps: u32,
    },
}

/// A letter that is in the atlas.
pub struct Glyph {
    /// Its part of the texture.
    pub cell: Rect,
    /// Where that goes, in pixels from the letter's place.
    pub bounds: Rect,
}

impl Atlas {
    /// A letter of a text that is `pixels` high on the screen, or `None` if the atlas is full.
    pub fn glyph(
        &mut self,
        shape: &GlyphShape,
        pixels: f32,
        painter: &mut dyn Painter,
    ) -> Option<Glyph> {
        let (scale, (cell, offset)) = match shape {
            GlyphShape::Pixels(bitmap) => {
                let found = self.find(Key::Pixels(*bitmap), || Some(bitmap.rasterize()), painter);
                (pixels * PIXEL, found?)
            }
            GlyphShape::Outline(font, glyph, em) => {
                let steps = ((em * pixels).min(MAX_EM) * STEPS).round() as u32;
                let key = Key::Outline {
                    font: font.id,
                    glyph: *glyph,
                    steps,
                };
                let rasterize = || font.rasterize(*glyph, steps as f32 / STEPS, (SIDE - 2) as f32);
                (
                    (em * pixels / MAX_EM).max(1.0),
                    self.find(key, rasterize, painter)?,
                )
            }
        };
        let bounds = Rect::at(offset * scale, cell.size() * scale);
        Some(Glyph { cell, bounds })
    }

    fn find(
        &mut self,
        key: Key,
        rasterize: impl FnOnce() -> Option<(RgbaImage, Vec2)>,
        painter: &mut dyn Painter,
    ) -> Option<(Rect, Vec2)> {
        if let Some(found) = self.glyphs.get(&key) {
            return Some(*found);
        }
        // A blank letter takes a little room too, so that there cannot be ever more of them.
        let (image, offset) = rasterize().unwrap_or_default();
        // A clear border gives a letter that is scaled or turned a soft edge.
        let mut bordered = RgbaImage::new(image.width() + 2, image.height() + 2);
        image::imageops::replace(&mut bordered, &image, 1, 1);
        let at = self.make_room(bordered.dimensions().into())?;
        painter
            .create_texture(TextureId::Glyphs, UVec2::splat(SIDE))
            .ok()?;
        painter.upload(TextureId::Glyphs, at, &bordered);
        let cell = Rect::at(at.as_vec2(), assets::size_of(&bordered));
        Some(*self.glyphs.entry(key).or_insert((cell, offset - 1.0)))
    }

    fn make_room(&mut self, size: UVec2) -> Option<UVec2> {
        if self.next.x + size.x > SIDE {
            self.next = uvec2(0, self.next.y + std::mem::take(&mut self.row_height));
        }
        let at = Some(self.next).filter(|at| at.y + size.y <= SIDE)?;
        (self.next.x, self.row_height) = (at.x + size.x, self.row_height.max(size.y));
        Some(at)
    }
}
