//! Reads a texture's colour through a filter, as `kindling_read` does in `gl/fragment.glsl`.

use image::RgbaImage;
use kit::picture::Filter;
use kit::{Rect, UVec2, Vec2, Vec4, vec2};

use crate::paint::pixels::{color_at, unpack};

/// Reads one cell of a texture, and nothing round it. A *cell* is the rectangle of the texture that a
/// triangle may show, such as one sprite in a sheet. A *texel* is one of the texture's own pixels.
pub struct CellReader<'a> {
    texture: &'a RgbaImage,
    cell: Rect,
    filter: Filter,
    /// How many texels one painted pixel spans, up to 1. Only [`Filter::Sharp`] uses this.
    footprint: Vec2,
    /// The centre of the cell's top left texel.
    first_center: Vec2,
    /// The centre of its bottom right texel.
    last_center: Vec2,
}

impl<'a> CellReader<'a> {
    #[inline]
    pub fn new(texture: &'a RgbaImage, cell: Rect, filter: Filter, footprint: Vec2) -> Self {
        Self {
            texture,
            cell,
            filter,
            footprint,
            first_center: cell.top_left().floor() + 0.5,
            last_center: cell.bottom_right().ceil() - 0.5,
        }
    }

    /// The point of the texture to read for a `uv`, in texels. A `uv` runs from 0 to 1 across the cell.
    #[inline]
    pub fn locate(&self, uv: Vec2) -> Vec2 {
        let at = self.cell.top_left() + uv * self.cell.size();
        if self.filter == Filter::Sharp {
            self.sharpened(at)
        } else {
            at
        }
    }

    /// The colour at a point, which is given in texels. The point is kept inside the cell, so that no
    /// neighbouring sprite bleeds in.
    #[inline]
    pub fn read_at(&self, at: Vec2) -> Vec4 {
        let at = at.max(self.first_center).min(self.last_center);
        if self.filter == Filter::Nearest {
            self.texel(at)
        } else {
            self.mix_of_four_texels(at)
        }
    }

    /// Moves a point to its texel's centre, unless the seam between two texels runs through the pixel
    /// being painted. Texels are therefore mixed only in a pixel that lies on a seam.
    #[inline]
    fn sharpened(&self, at: Vec2) -> Vec2 {
        // Seams lie at whole numbers, and this is the nearest one.
        let seam = (at + 0.5).floor();
        let pixels_past_seam = (at - seam) / self.footprint;
        // The centres of the two texels lie half a texel to each side of the seam.
        let half = Vec2::splat(0.5);
        seam + pixels_past_seam.max(-half).min(half)
    }

    #[inline]
    fn mix_of_four_texels(&self, at: Vec2) -> Vec4 {
        // Take a square of one texel's size, centred on `at`. Its corners lie in the four texels to mix.
        let min = at - 0.5;
        let max = at + 0.5;
        // `min` is never negative, so converting it to integers rounds it down.
        let whole = min.as_uvec2().as_vec2();
        let fraction = min - whole;
        let mix_across = |y| {
            let left = self.texel(vec2(min.x, y));
            let right = self.texel(vec2(max.x, y));
            left.lerp(right, fraction.x)
        };
        mix_across(min.y).lerp(mix_across(max.y), fraction.y)
    }

    #[inline]
    fn texel(&self, at: Vec2) -> Vec4 {
        let last = UVec2::from(self.texture.dimensions()) - 1;
        let UVec2 { x, y } = at.as_uvec2().min(last);
        unpack(color_at(self.texture, x, y))
    }
}
