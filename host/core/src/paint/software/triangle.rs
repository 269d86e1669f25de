//! Colours a triangle's pixels, as `main` does in `gl/fragment.glsl`.
//!
//! A *texel* is one pixel of a texture, and a *cell* is the part of the texture that a triangle shows.
//! A `uv` is a position in the cell, from 0 to 1 each way.

use std::ops::{Add, Mul, Range, Sub};

use image::RgbaImage;
use kit::picture::Filter;
use kit::{UVec2, Vec2, Vec4, uvec2};

use super::cell_reader::CellReader;
use super::shrunk_reader::ShrunkReader;
use crate::paint::list::{Blending, Corner, NUDGE, Style};
use crate::paint::pixels::{pack, premultiplied, row, unpack};
use crate::paint::spans;

pub fn paint(
    target: &mut RgbaImage,
    clip: &Range<UVec2>,
    corners: [Corner; 3],
    style: &Style,
    texture: Option<&RgbaImage>,
    mipmaps: Option<&[RgbaImage]>,
) {
    let positions = corners.map(|it| it.position);
    let uvs = Gradient::new(positions, corners.map(|it| it.uv));
    let tints = Gradient::new(positions, corners.map(|it| unpack(it.color)));
    // All three corners have the same cell.
    let cell = corners[0].cell;
    let filter = style.texture.map_or(Filter::Smooth, |it| it.filter);
    // A pixel's centre often lies exactly between two texels. So `Nearest`, which picks just one texel,
    // looks slightly to the right of the centre and below it.
    let nudge_in_pixels = if filter == Filter::Nearest {
        NUDGE
    } else {
        0.0
    };
    // The same nudge, as a change of `uv`.
    let nudge = (uvs.across + uvs.down) * nudge_in_pixels;
    let uv_per_pixel = uvs.across.abs() + uvs.down.abs();
    // How many texels one pixel spans, up to 1.
    let footprint = (uv_per_pixel * cell.size()).min(Vec2::ONE);
    let reader = texture.map(|it| CellReader::new(it, cell, filter, footprint));
    // This reader is for a shrunk texture, where a pixel spans more than one texel. It is `None` if the
    // texture is not shrunk or has no mipmaps.
    let shrunk_reader = texture.zip(mipmaps).and_then(|(texture, mipmaps)| {
        let across = uvs.across * cell.size();
        let down = uvs.down * cell.size();
        ShrunkReader::new(texture, mipmaps, cell, across, down)
    });

    spans::of_triangle(positions, clip, |y, columns| {
        let pixels = row(target, y, columns.clone());
        for (x, pixel) in columns.zip(pixels) {
            let center = uvec2(x, y).as_vec2() + 0.5;
            let from_first_corner = center - positions[0];
            let mut uv = uvs.at(from_first_corner) + nudge;
            if style.repeats {
                uv = uv.fract_gl();
            }
            let mut tint = tints.at(from_first_corner);
            if !style.has_premultiplied_colors {
                tint = premultiplied(tint);
            }
            let texel = match (&reader, &shrunk_reader) {
                // With no texture, the texel is white, so only the tint shows.
                (None, _) => Vec4::ONE,
                (Some(reader), None) => reader.read_at(reader.locate(uv)),
                (Some(reader), Some(shrunk_reader)) => shrunk_reader.read(reader.locate(uv)),
            };
            let color = texel * tint * style.opacity;
            *pixel = pack(blend(style.blending, color, unpack(*pixel)));
        }
    });
}

/// Paints the colour `new` over `old`. Both are premultiplied, and their alpha is in `w`.
#[inline(always)]
fn blend(blending: Blending, new: Vec4, old: Vec4) -> Vec4 {
    match blending {
        Blending::Replace => new,
        Blending::Alpha => new + old * (1.0 - new.w),
        Blending::Add => (new + old).with_w(old.w),
        // Adding `1.0 - new.w` makes a transparent colour count as white, so it leaves `old` as it is.
        Blending::Multiply => (old * (new + 1.0 - new.w)).with_w(old.w),
    }
}

/// A value that changes evenly over a triangle.
struct Gradient<T> {
    /// The value at the first corner.
    first: T,
    /// The change from one pixel to the next on its right.
    across: T,
    /// The change from one pixel to the next below it.
    down: T,
}

impl<T: Copy + Add<Output = T> + Sub<Output = T> + Mul<f32, Output = T>> Gradient<T> {
    fn new(corners: [Vec2; 3], values: [T; 3]) -> Self {
        let edge_1 = corners[1] - corners[0];
        let edge_2 = corners[2] - corners[0];
        let change_1 = values[1] - values[0];
        let change_2 = values[2] - values[0];
        // The change along each edge is known. Cramer's rule gives the change along x and along y.
        let determinant = edge_1.perp_dot(edge_2);
        let scale = determinant.recip();
        Self {
            first: values[0],
            across: (change_1 * edge_2.y - change_2 * edge_1.y) * scale,
            down: (change_2 * edge_1.x - change_1 * edge_2.x) * scale,
        }
    }

    fn at(&self, from_first_corner: Vec2) -> T {
        self.first + self.across * from_first_corner.x + self.down * from_first_corner.y
    }
}
