//! Closes the gaps between tiles.
//!
//! One tile's right edge and the next one's left are often a rounding error apart, and now and then a
//! pixel's centre would fall in between. Welding gives both edges the same number.

use kit::glam::{Vec4, Vec4Swizzles};

use super::corners::ROUNDER;

/// Edges that are closer than this many pixels are meant to touch.
const MAX_GAP: f32 = 1.0 / 256.0;

/// How many pixels have a slot for an edge. Pixels that are this far apart share a slot.
const REMEMBERED_PIXELS: usize = 2048;

/// Two edges are only compared if they round to the same pixel. Most edges lie at round numbers, so
/// this shift moves the border between two pixels to where edges seldom are.
const BORDER_SHIFT: f32 = 0.13;

/// Welds edges along one axis.
pub struct Welder {
    /// The last edge that was seen in each pixel, in the game's units.
    edges: Box<[f32; REMEMBERED_PIXELS]>,
}

impl Default for Welder {
    fn default() -> Self {
        Self {
            edges: Box::new([0.0; _]),
        }
    }
}

impl Welder {
    pub fn forget_edges(&mut self) {
        self.edges.fill(0.0);
    }

    /// Takes the xs or the ys of a quad's corners. The first and the third corner are opposite, so an
    /// upright quad has one of its two edges at each. `zoom` is in pixels to one of the game's units.
    #[inline(always)]
    pub fn weld(&mut self, corners: Vec4, zoom: f32) -> Vec4 {
        let first_edge = self.weld_edge(corners.x, zoom);
        let opposite_edge = self.weld_edge(corners.z, zoom);
        let is_on_first = corners.cmpeq(corners.xxxx());
        let is_on_opposite = corners.cmpeq(corners.zzzz());
        let welded = Vec4::select(is_on_first, Vec4::splat(first_edge), corners);
        Vec4::select(is_on_opposite, Vec4::splat(opposite_edge), welded)
    }

    /// An earlier edge if one is near enough, or else this one, which is then remembered.
    #[inline(always)]
    fn weld_edge(&mut self, edge: f32, zoom: f32) -> f32 {
        // Adding `ROUNDER` gives a whole number, and the lowest bits of that float count pixels.
        let pixel = (edge * zoom - BORDER_SHIFT + ROUNDER).to_bits();
        let known = &mut self.edges[pixel as usize % REMEMBERED_PIXELS];
        let is_near = (edge - *known).abs() * zoom < MAX_GAP;
        *known = if is_near { *known } else { edge };
        *known
    }
}
