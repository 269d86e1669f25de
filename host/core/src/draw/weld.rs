//! Closes the gaps between tiles.
//!
//! One tile's right edge and the next one's left are often a rounding error apart, and now and then a
//! pixel's centre would fall in between. Welding gives both edges the same number.

use kit::glam::{Vec4, Vec4Swizzles};

use super::corners::ROUNDER;

/// Edges that are closer than this many pixels are meant to touch.
const MAX_GAP: f32 = 1.0 / 256.0;

/// The length of [`Welder::edges`]. Pixels that are this far apart share an entry.
const REMEMBERED_PIXELS: usize = 2048;

/// Two edges are compared only if they round to the same pixel. So a close pair is missed if the border
/// between rounding down and rounding up lies between them. Edges often lie at halves and quarters of a
/// pixel, so the border is shifted by this much, to where edges seldom are.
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

    /// Takes the xs or the ys of a quad's corners, and returns them welded. `zoom` is the number of
    /// pixels in one of the game's units.
    #[inline(always)]
    pub fn weld(&mut self, corners: Vec4, zoom: f32) -> Vec4 {
        // The first corner (`x`) and the third (`z`) are opposite, so they give an upright quad's edges.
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
