//! Reads a cell that is drawn smaller than it is, as `kindling_read_shrunk` does in `gl/fragment.glsl`.

use image::RgbaImage;
use kit::picture::Filter;
use kit::{Rect, Vec2, Vec4};

use super::cell_reader::CellReader;

/// The most reads along a pixel, where a picture is shrunk more one way than the other.
const MAX_TAPS: f32 = 8.0;

/// Mixes the two levels whose texels are nearest to a pixel's size.
pub struct ShrunkReader<'a> {
    larger: Level<'a>,
    smaller: Level<'a>,
    /// How much the smaller level counts.
    share: f32,
    taps: u32,
    /// From one read to the next, in texels.
    step: Vec2,
}

struct Level<'a> {
    reader: CellReader<'a>,
    /// How many of the texture's texels one of this level's spans.
    side: f32,
}

impl<'a> ShrunkReader<'a> {
    /// `across` and `down` lead to the next pixel each way, in texels. Returns `None` if the cell is
    /// not shrunk.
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
        let taps = (longer.length() / shorter_length.max(1.0) + 0.49)
            .floor()
            .min(MAX_TAPS);

        let start = cell.top_left().floor();
        let end = cell.bottom_right().ceil();
        // Up to this level, at least one texel lies wholly inside the cell.
        let top_level = ((end - start).min_element() + 1.5).log2().floor() - 1.0;
        let top_level = top_level.min(mipmaps.len() as f32);
        let level = (longer.length() / taps).log2().min(top_level).max(0.0);
        let level_at = |level: f32| {
            let image = (level as usize)
                .checked_sub(1)
                .map_or(texture, |index| &mipmaps[index]);
            let side = level.exp2();
            let inner_start = (start / side).ceil();
            let inner_cell = Rect::at(inner_start, (end / side).floor() - inner_start);
            let reader = CellReader::new(image, inner_cell, Filter::Smooth, Vec2::ONE);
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

    /// `at` is in the texture's texels.
    pub fn read(&self, at: Vec2) -> Vec4 {
        let taps = self.taps as f32;
        let mut sum = Vec4::ZERO;
        for tap in 0..self.taps {
            let at = at + self.step * (tap as f32 + 0.5 - taps / 2.0);
            sum += self.larger.read(at).lerp(self.smaller.read(at), self.share);
        }
        sum / taps
    }
}

impl Level<'_> {
    fn read(&self, at: Vec2) -> Vec4 {
        self.reader.read_at(at / self.side)
    }
}
