//! Which pixels a triangle covers, by the rule that graphics cards follow.

use std::ops::Range;

use kit::glam::I64Vec2;
use kit::{UVec2, Vec2};

/// A corner lies on a grid with this many steps to a pixel. Every card is at least this exact.
pub const SUBPIXELS: i64 = 16;

/// Calls `span` with each row that a triangle covers inside `clip`, and the columns.
///
/// A pixel is covered if its centre is inside the triangle, or on its left or top edge. So two
/// triangles that share an edge neither overlap nor part.
pub fn of_triangle(corners: [Vec2; 3], clip: &Range<UVec2>, mut span: impl FnMut(u32, Range<u32>)) {
    const HALF: i64 = SUBPIXELS / 2;
    let mut corners = corners.map(|it| (it * SUBPIXELS as f32).round().as_i64vec2());
    corners.sort_by_key(|it| it.y);
    let [top, middle, bottom] = corners;
    // The first pixel whose centre is at or past `numerator / denominator`.
    let pixel = |numerator: i64, denominator: i64, least: u32, most: u32| {
        let first = -(HALF * denominator - numerator).div_euclid(SUBPIXELS * denominator);
        first.clamp(least.into(), most.into()) as u32
    };
    let row = |y| pixel(y, 1, clip.start.y, clip.end.y);
    for y in row(top.y)..row(bottom.y) {
        let center = i64::from(y) * SUBPIXELS + HALF;
        let column = |from: I64Vec2, to: I64Vec2| {
            let run = to - from;
            let x = from.x * run.y + (center - from.y) * run.x;
            pixel(x, run.y, clip.start.x, clip.end.x)
        };
        let long = column(top, bottom);
        let short = match center < middle.y {
            true => column(top, middle),
            false => column(middle, bottom),
        };
        if long != short {
            span(y, long.min(short)..long.max(short));
        }
    }
}
