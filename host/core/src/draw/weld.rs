//! Closes the gaps between tiles.
//!
//! One tile's right edge and the next one's left are often a rounding error apart, and now and then a
//! pixel's centre would fall in between. Welding gives both edges the same number.

use kit::glam::{Vec4, Vec4Swizzles};

use super::corners::ROUNDER;

/// Edges that are closer than this many pixels are meant to touch.
const MAX_GAP: f32 = 1.0 / 256.0;

/// The length of [`Welder::edges`]. A pixel's number wraps round at this length, to give its index there.
const REMEMBERED_PIXELS: usize = 2048;

/// Two edges are compared only if they round to the same pixel, so a close pair such as 7.499 and 7.501
/// would be missed. Edges often lie at halves and quarters of a pixel. So the border between rounding
/// down and rounding up is shifted by this much, to where edges seldom are.
const BORDER_SHIFT: f32 = 0.13;

/// Welds edges along one axis.
pub struct Welder {
    /// For each pixel, the edge that later edges there are welded to. Edges are in the game's units.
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

    /// Takes the xs or the ys of a quad's corners, and returns them welded. `zoom` is the number of
    /// pixels in one of the game's units.
    #[inline(always)]
    pub fn weld(&mut self, corners: Vec4, zoom: f32) -> Vec4 {
        // Here `.x` and `.z` are not axes, but the first corner and the third. Those two are opposite, so
        // they give both edges of an upright quad.
        let first_edge = self.weld_edge(corners.x, zoom);
        let opposite_edge = self.weld_edge(corners.z, zoom);
        // Each corner that lay on one of those two edges moves with it.
        let is_on_first = corners.cmpeq(corners.xxxx());
        let is_on_opposite = corners.cmpeq(corners.zzzz());
        let welded = Vec4::select(is_on_first, Vec4::splat(first_edge), corners);
        Vec4::select(is_on_opposite, Vec4::splat(opposite_edge), welded)
    }

    /// Returns an earlier edge if one is near enough. Otherwise this remembers `edge`, and returns it.
    #[inline(always)]
    fn weld_edge(&mut self, edge: f32, zoom: f32) -> f32 {
        let in_pixels = edge * zoom - BORDER_SHIFT;
        // This is a quick way to round to an integer. Adding `ROUNDER` leaves no bits for a fraction, so
        // the lowest bits of the sum are those of the pixel's number.
        let pixel = (in_pixels + ROUNDER).to_bits();
        let known = &mut self.edges[pixel as usize % REMEMBERED_PIXELS];
        let is_near = (edge - *known).abs() * zoom < MAX_GAP;
        // Storing a value either way needs no branch.
        *known = if is_near { *known } else { edge };
        *known
    }
}
