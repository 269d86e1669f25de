//! The *atlas* is the texture that letters are kept in, each in a rectangle called its *cell*. A letter
//! here is any glyph of a font, so it may also be a digit or an emoji.

use std::collections::HashMap;

use harfrust::GlyphId;
use image::RgbaImage;
use kit::{Color, Rect, UVec2, Vec2, uvec2};

use super::line::GlyphShape;
use super::pixel_font::{Bitmap, PIXEL};
use crate::assets;
use crate::font::{Coloring, Font, Raster};
use crate::paint::{Painter, TextureId};

/// The width and height of [`TextureId::Glyphs`].
const SIDE: u32 = 1024;

/// The largest font size that is rasterised, in pixels. Larger letters are scaled up from this size.
const MAX_EM: f32 = 256.0;

/// A font size is rounded to steps of `1 / STEPS_PER_PIXEL` pixels, so that close sizes share a cell.
const STEPS_PER_PIXEL: f32 = 4.0;

/// Each letter has this many clear pixels round it, which give it a soft edge when scaled or turned.
const BORDER: u32 = 1;

/// A letter that is wider or taller than this would not fit even in an empty atlas.
const MAX_GLYPH_SIDE: u32 = SIDE - 2 * BORDER;

/// The letters that have been drawn so far. They are packed into the texture row by row.
#[derive(Default)]
pub struct Atlas {
    /// Every letter is looked up in every frame, so this map has a quicker hasher than the usual one.
    stored: HashMap<Key, Stored, foldhash::fast::FixedState>,
    /// Where the next letter goes, if it fits in this row.
    next: UVec2,
    row_height: u32,
}

#[derive(PartialEq, Eq, Hash)]
enum Key {
    Pixels(Bitmap),
    Outline {
        /// The font's id.
        font: u64,
        glyph: GlyphId,
        /// The font size in pixels, times [`STEPS_PER_PIXEL`].
        em_steps: u32,
        /// The *ink*, packed in a `u32`. That is the colour given to the glyph's uncoloured parts.
        ink_bits: u32,
    },
}

#[derive(Clone, Copy)]
struct Stored {
    /// Its part of the texture.
    cell: Rect,
    /// From the letter's position to the top left of its cell, in texels.
    offset: Vec2,
}

/// A letter that is in the atlas.
pub struct AtlasGlyph {
    /// Its part of the texture.
    pub cell: Rect,
    /// Where the cell is drawn, in pixels from the letter's position.
    pub bounds: Rect,
}

impl Atlas {
    /// Finds or adds a letter, for text of this size on screen and this colour. `None` means the
    /// atlas is full.
    #[inline(always)]
    pub fn glyph(
        &mut self,
        shape: &GlyphShape,
        size_in_pixels: f32,
        color: Color,
        painter: &mut dyn Painter,
    ) -> Option<AtlasGlyph> {
        match shape {
            GlyphShape::Pixels(bitmap) => {
                let key = Key::Pixels(*bitmap);
                let stored = self.find_or_add(key, || bitmap.rasterize(), painter)?;
                // A texel is one of the built-in font's pixels. `PIXEL` is its share of the text's size.
                let pixels_per_texel = size_in_pixels * PIXEL;
                Some(stored.scaled(pixels_per_texel))
            }
            GlyphShape::Outline {
                font,
                glyph,
                coloring,
            } => {
                // A plain glyph is kept in white and tinted as it is drawn, so it serves every colour.
                // A mixed glyph has some parts in its own colours, which tinting would change too. So it
                // is kept with its other parts already in the text's colour.
                let ink = match coloring {
                    Coloring::Mixed => Color::rgb(color.r, color.g, color.b),
                    _ => Color::WHITE,
                };
                self.outline_glyph(font, *glyph, size_in_pixels, ink, painter)
            }
        }
    }

    #[inline(always)]
    fn outline_glyph(
        &mut self,
        font: &Font,
        glyph: GlyphId,
        em_in_pixels: f32,
        ink: Color,
        painter: &mut dyn Painter,
    ) -> Option<AtlasGlyph> {
        // Adding 0.5 before the cast rounds to the nearest step, and is quicker than `round`.
        let em_steps = (em_in_pixels.min(MAX_EM) * STEPS_PER_PIXEL + 0.5) as u32;
        let key = Key::Outline {
            font: font.id,
            glyph,
            em_steps,
            ink_bits: bytemuck::cast(ink),
        };
        let rasterize = || {
            let em = em_steps as f32 / STEPS_PER_PIXEL;
            let raster = font.rasterize(glyph, em, ink, MAX_GLYPH_SIDE as f32);
            // A blank letter gets an empty picture, which still takes room for its border. Even blank
            // letters therefore fill the atlas in the end, and `self.stored` cannot grow without limit.
            raster.unwrap_or_default()
        };
        let stored = self.find_or_add(key, rasterize, painter)?;
        // Only a letter that is larger than `MAX_EM` needs to be scaled up.
        let scale = (em_in_pixels / MAX_EM).max(1.0);
        Some(stored.scaled(scale))
    }

    #[inline(always)]
    fn find_or_add(
        &mut self,
        key: Key,
        rasterize: impl FnOnce() -> Raster,
        painter: &mut dyn Painter,
    ) -> Option<Stored> {
        match self.stored.get(&key) {
            Some(stored) => Some(*stored),
            None => self.add(key, rasterize(), painter),
        }
    }

    #[cold]
    fn add(&mut self, key: Key, raster: Raster, painter: &mut dyn Painter) -> Option<Stored> {
        let image = with_border(&raster.image);
        let top_left = self.make_room(image.dimensions().into())?;
        let atlas_size = UVec2::splat(SIDE);
        // This does nothing once the texture exists.
        painter.create_texture(TextureId::Glyphs, atlas_size).ok()?;
        painter.upload(TextureId::Glyphs, top_left, &image);
        let stored = Stored {
            cell: Rect::at(top_left.as_vec2(), assets::picture_size(&image)),
            offset: raster.offset - BORDER as f32,
        };
        self.stored.insert(key, stored);
        Some(stored)
    }

    /// Takes a free part of the texture, and returns its top left. `None` means the texture is full.
    fn make_room(&mut self, size: UVec2) -> Option<UVec2> {
        if self.next.x + size.x > SIDE {
            self.next = uvec2(0, self.next.y + self.row_height);
            self.row_height = 0;
        }
        if self.next.y + size.y > SIDE {
            return None;
        }
        let top_left = self.next;
        self.next.x += size.x;
        self.row_height = self.row_height.max(size.y);
        Some(top_left)
    }
}

impl AtlasGlyph {
    /// Whether its cell has only the clear border, with nothing inside to draw.
    pub fn is_blank(&self) -> bool {
        self.cell.width <= 2.0 * BORDER as f32
    }
}

impl Stored {
    fn scaled(self, scale: f32) -> AtlasGlyph {
        AtlasGlyph {
            cell: self.cell,
            bounds: Rect::at(self.offset * scale, self.cell.size() * scale),
        }
    }
}

fn with_border(image: &RgbaImage) -> RgbaImage {
    let mut bordered = RgbaImage::new(image.width() + 2 * BORDER, image.height() + 2 * BORDER);
    image::imageops::replace(&mut bordered, image, BORDER.into(), BORDER.into());
    bordered
}
