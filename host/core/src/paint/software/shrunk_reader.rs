//! Reads a cell that is drawn smaller than it is, as `kindling_read_shrunk` does in `gl/fragment.glsl`.
//!
//! A *cell* is the part of a texture that is drawn. *Level* 0 is the texture itself, and each further
//! level is a mipmap half as wide and high as the level before.

use image::RgbaImage;
use kit::picture::Filter;
use kit::{Rect, Vec2, Vec4};

use super::cell_reader::CellReader;

/// The most reads, or *taps*, for one pixel. A cell may be shrunk more in one direction than in the
/// other. A pixel is then the mean of several taps, spread along the direction that is shrunk more.
const MAX_TAPS: f32 = 8.0;

/// Mixes the two mipmap levels whose texels are nearest to a pixel's size.
pub struct ShrunkReader<'a> {
    /// The level with the larger picture, and so with the finer texels.
    larger: Level<'a>,
    smaller: Level<'a>,
    /// How much the smaller level counts, from 0 to 1.
    share: f32,
    taps: u32,
    /// From one tap to the next, in texels.
    step: Vec2,
}

struct Level<'a> {
    reader: CellReader<'a>,
    /// The side of one of this level's texels, measured in the full-size texture's texels.
    side: f32,
}

impl<'a> ShrunkReader<'a> {
    /// `across` is the step from a pixel to the one on its right, and `down` is the step to the one
    /// below. Both are in texels. Returns `None` if the cell is not shrunk.
    pub fn new(
        texture: &'a RgbaImage,
        mipmaps: &'a [RgbaImage],
        cell: Rect,
        across: Vec2,
        down: Vec2,
    ) -> Option<Self> {
        let longer = if across.length() > down.length() {
            across
        } else {
            down
        };
        let shorter_length = across.length().min(down.length());
        let is_shrunk = longer.length() > 1.0;
        if !is_shrunk {
            return None;
        }
        // How many times more the cell is shrunk in one direction than in the other.
        let ratio = longer.length() / shorter_length.max(1.0);
        // This rounds the ratio to a whole number. With 0.5 in place of 0.49, a tiny error could make a
        // common ratio such as 1.5 round either way.
        let taps = (ratio + 0.49).floor().min(MAX_TAPS);

        let start = cell.top_left().floor();
        let end = cell.bottom_right().ceil();
        let cell_side = (end - start).min_element();
        // The highest level that is sure to have a texel wholly inside the cell. A texel is sure to fit
        // if its side is at most `(cell_side + 1) / 2`, which gives the level `log2(cell_side + 1) - 1`.
        // Adding 1.5 in place of 1 allows for rounding in `log2`.
        let top_level = (cell_side + 1.5).log2().floor() - 1.0;
        let top_level = top_level.min(mipmaps.len() as f32);
        // A texel's side doubles with each level, so `log2` finds the level that fits one tap.
        let texels_per_tap = longer.length() / taps;
        let level = texels_per_tap.log2().min(top_level).max(0.0);
        let level_at = |level: f32| {
            let image = match level as usize {
                0 => texture,
                number => &mipmaps[number - 1],
            };
            let side = level.exp2();
            // Only those of the level's texels that lie wholly inside the cell are read.
            let inner_start = (start / side).ceil();
            let inner_end = (end / side).floor();
            let inner_cell = Rect::at(inner_start, inner_end - inner_start);
            // Only `Filter::Sharp` uses the footprint.
            let footprint = Vec2::ONE;
            let reader = CellReader::new(image, inner_cell, Filter::Smooth, footprint);
            Level { reader, side }
        };
        Some(Self {
            larger: level_at(level.floor()),
            smaller: level_at(level.ceil()),
            share: level.fract(),
            taps: taps as u32,
            step: longer / taps,
        })
    }

    /// The mean colour of the taps round `at`, which is given in the full-size texture's texels.
    pub fn read(&self, at: Vec2) -> Vec4 {
        let taps = self.taps as f32;
        let mut sum = Vec4::ZERO;
        for tap in 0..self.taps {
            let steps_from_middle = tap as f32 + 0.5 - taps / 2.0;
            let point = at + self.step * steps_from_middle;
            let larger = self.larger.read(point);
            let smaller = self.smaller.read(point);
            sum += larger.lerp(smaller, self.share);
        }
        sum / taps
    }
}

impl Level<'_> {
    fn read(&self, at: Vec2) -> Vec4 {
        self.reader.read_at(at / self.side)
    }
}
