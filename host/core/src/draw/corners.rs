//! The corners of a triangle or a quad, and the grid that they are rounded to.

use kit::glam::Vec4;
use kit::{Rect, Vec2};

use crate::paint::spans::SUBPIXELS;

/// Add this to a number and subtract it again, and the number is rounded to a whole one. That works
/// because an `f32` of 2^23 or more has no bits left for a fraction, and it is quicker than `round` or
/// `as`. The factor of 1.5 keeps the sum above 2^23 even when the number is negative.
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

    /// Whether their bounding box overlaps an area.
    #[inline(always)]
    pub fn overlap(self, area: Rect) -> bool {
        // Each of these four tests needs only one corner to pass it.
        // `cmpgt` is `>` and `cmplt` is `<`, for all four numbers at once.
        let is_right_of_left_side = self.xs.cmpgt(Vec4::splat(area.x)).any();
        let is_below_top = self.ys.cmpgt(Vec4::splat(area.y)).any();
        let is_left_of_right_side = self.xs.cmplt(Vec4::splat(area.right())).any();
        let is_above_bottom = self.ys.cmplt(Vec4::splat(area.bottom())).any();
        // Unlike `&&`, `&` needs no branches.
        is_right_of_left_side & is_below_top & is_left_of_right_side & is_above_bottom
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

/// Rounds four coordinates so that every graphics card paints the same pixels.
///
/// Each goes to the nearest subpixel, which is a sixteenth of a pixel. Every card is at least that
/// exact, so none rounds further. Cards disagree about a pixel whose centre is exactly on a shape's
/// edge, so a coordinate that lands on a pixel's centre is then moved back by one subpixel.
#[inline(always)]
pub fn snapped(pixels: Vec4) -> Vec4 {
    const STEP: f32 = 1.0 / SUBPIXELS as f32;
    let on_grid = rounded(pixels, STEP);
    let from_whole_pixel = (on_grid - rounded(on_grid, 1.0)).abs();
    let is_on_center = from_whole_pixel.cmpeq(Vec4::splat(0.5));
    Vec4::select(is_on_center, on_grid - STEP, on_grid)
}

/// Rounds a point to whole pixels. The result is where a sprite's corner appears if it is drawn at that
/// point and [`snapped`]. Cameras and text are rounded with this, so that they move in step with sprites.
pub fn to_whole_pixel(point: Vec2) -> Vec2 {
    // A coordinate with at least this fraction is snapped past the pixel's centre, and so rounds up.
    const TIPPING_POINT: f32 = 0.5 + 0.5 / SUBPIXELS as f32;
    // The sum reaches the next whole number exactly when the fraction is at least `TIPPING_POINT`.
    (point + (1.0 - TIPPING_POINT)).floor()
}

/// Rounds each number to the nearest multiple of `step`, which must be a power of two. The result is
/// right for numbers up to four million times `step`.
#[inline(always)]
pub fn rounded(numbers: Vec4, step: f32) -> Vec4 {
    // The two terms do not cancel out, because the sum is rounded. See `ROUNDER`.
    (numbers + ROUNDER * step) - ROUNDER * step
}
