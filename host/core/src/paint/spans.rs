//! Which pixels a triangle covers, by the rule that graphics cards follow.

use std::ops::Range;

use kit::glam::I64Vec2;
use kit::{UVec2, Vec2};

/// A triangle's corners are rounded to *subpixels*, of which there are this many across a pixel. Every
/// graphics card is at least this exact.
pub const SUBPIXELS: i64 = 16;

/// From the edge of a pixel to its centre, in subpixels.
const HALF_PIXEL: i64 = SUBPIXELS / 2;

/// Calls `span` for each row that a triangle covers inside `clip`, with the covered columns.
///
/// A pixel is covered if its centre is inside the triangle, or on its left or top edge. So two
/// triangles that share an edge neither overlap nor leave a gap.
pub fn of_triangle(corners: [Vec2; 3], clip: &Range<UVec2>, mut span: impl FnMut(u32, Range<u32>)) {
    let mut corners = corners.map(|it| (it * SUBPIXELS as f32).round().as_i64vec2());
    corners.sort_by_key(|it| it.y);
    let [top, middle, bottom] = corners;
    let rows = clip.start.y..clip.end.y;
    let columns = clip.start.x..clip.end.x;
    // `first_pixel_from` takes a fraction. A corner's y is a whole number, so the denominator is 1.
    let first_row = first_pixel_from(top.y, 1, &rows);
    let end_row = first_pixel_from(bottom.y, 1, &rows);
    for y in first_row..end_row {
        let center_y = i64::from(y) * SUBPIXELS + HALF_PIXEL;
        // The long edge runs from the top corner to the bottom one. The row's span lies between that
        // edge and one of the two short edges.
        let on_long_edge = column_on_edge(top, bottom, center_y, &columns);
        let on_short_edge = if center_y < middle.y {
            column_on_edge(top, middle, center_y, &columns)
        } else {
            column_on_edge(middle, bottom, center_y, &columns)
        };
        let left = on_long_edge.min(on_short_edge);
        let right = on_long_edge.max(on_short_edge);
        if left < right {
            span(y, left..right);
        }
    }
}

/// Finds where the edge between `from` and `to` crosses the height `y`. Returns the first column whose
/// centre is at that point or to the right of it. `from`, `to` and `y` are in subpixels.
#[inline(always)]
fn column_on_edge(from: I64Vec2, to: I64Vec2, y: i64, columns: &Range<u32>) -> u32 {
    let step = to - from;
    // The edge's x is `numerator / step.y`. It stays a fraction, so that nothing is rounded.
    let numerator = from.x * step.y + (y - from.y) * step.x;
    first_pixel_from(numerator, step.y, columns)
}

/// The first pixel whose centre is at or past `numerator / denominator` subpixels. The result is clamped
/// to `limits`.
#[inline(always)]
fn first_pixel_from(numerator: i64, denominator: i64, limits: &Range<u32>) -> u32 {
    // The answer is the distance from pixel 0's centre, in pixels and rounded up. This is that
    // distance in subpixels, multiplied by `denominator`.
    let past_first_center = numerator - HALF_PIXEL * denominator;
    // `div_euclid` rounds down, so negating before and after it rounds up.
    let negated_pixel = (-past_first_center).div_euclid(SUBPIXELS * denominator);
    let pixel = -negated_pixel;
    pixel.clamp(limits.start.into(), limits.end.into()) as u32
}
