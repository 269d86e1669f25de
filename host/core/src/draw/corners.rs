//! The corners of a triangle or a quad, and the grid that they are rounded to.

use kit::glam::Vec4;
use kit::{Rect, Vec2};

use crate::paint::spans::SUBPIXELS;

/// An `f32` this large has no bits left for a fraction, so adding this to a number rounds the sum to a
/// whole number. Rounding in that way is quicker than `round` or `as`.
pub const ROUNDER: f32 = 1.5 * (1 << 23) as f32;

/// Four corners. Their xs are kept together, and so are their ys, so that each step on them is one
/// SIMD operation.
#[derive(Clone, Copy)]
pub struct Corners {
    pub xs: Vec4,
    pub ys: Vec4,
}

impl Corners {
    /// Takes three points or four. A triangle repeats its last corner.
    #[inline(always)]
    pub fn new<const N: usize>(points: [Vec2; N]) -> Self {
        let last = points[N - 1];
        Self {
            xs: Vec4::new(points[0].x, points[1].x, points[2].x, last.x),
            ys: Vec4::new(points[0].y, points[1].y, points[2].y, last.y),
        }
    }

    /// Whether the smallest rectangle round them overlaps an area.
    #[inline(always)]
    pub fn overlap(self, area: Rect) -> bool {
        self.xs.cmpgt(Vec4::splat(area.x)).any()
            & self.ys.cmpgt(Vec4::splat(area.y)).any()
            & self.xs.cmplt(Vec4::splat(area.right())).any()
            & self.ys.cmplt(Vec4::splat(area.bottom())).any()
    }

    /// Whether all of them are inside an area.
    #[inline(always)]
    pub fn are_inside(self, area: Rect) -> bool {
        let is_inside = self.xs.cmpgt(Vec4::splat(area.x))
            & self.ys.cmpgt(Vec4::splat(area.y))
            & self.xs.cmplt(Vec4::splat(area.right()))
            & self.ys.cmplt(Vec4::splat(area.bottom()));
        is_inside.all()
    }

    #[inline(always)]
    pub fn are_finite(self) -> bool {
        self.xs.is_finite() && self.ys.is_finite()
    }

    /// See [`snapped`].
    #[inline(always)]
    pub fn snapped(self) -> Self {
        Self {
            xs: snapped(self.xs),
            ys: snapped(self.ys),
        }
    }
}

/// Rounds to the nearest subpixel. Every graphics card is at least that exact, so none rounds further.
/// Cards also disagree about a pixel whose centre is exactly on an edge, so a number that lands on
/// a centre is moved one step back.
#[inline(always)]
pub fn snapped(pixels: Vec4) -> Vec4 {
    const STEP: f32 = 1.0 / SUBPIXELS as f32;
    let on_grid = rounded(pixels, STEP);
    let from_whole_pixel = (on_grid - rounded(on_grid, 1.0)).abs();
    let is_on_center = from_whole_pixel.cmpeq(Vec4::splat(0.5));
    Vec4::select(is_on_center, on_grid - STEP, on_grid)
}

/// Rounds to the whole pixel at which an edge at this point is seen, once it has been [`snapped`].
/// Cameras and text are rounded by this same rule, so that they move in step with sprites.
pub fn to_whole_pixel(point: Vec2) -> Vec2 {
    // A fraction from here up is snapped past the pixel's centre, and so rounds up.
    const TIPPING_POINT: f32 = 0.5 + 0.5 / SUBPIXELS as f32;
    (point + (1.0 - TIPPING_POINT)).floor()
}

/// The nearest multiples of `step`, which must be a power of two. It is right for numbers up to four
/// million steps.
#[inline(always)]
pub fn rounded(numbers: Vec4, step: f32) -> Vec4 {
    // The two terms do not cancel out, because the sum is rounded. See `ROUNDER`.
    (numbers + ROUNDER * step) - ROUNDER * step
}
