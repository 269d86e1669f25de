//! Filled shapes, rings and straight lines as triangles.

use std::f32::consts::TAU;

use kit::abi::Stroke;
use kit::{Color, Rect, Vec2};

use super::corners::Corners;
use super::mesh::Mesh;
use super::uv::{NO_CELL, WHOLE_CELL, uv_in};

/// The most corners that a polygon may have. The time to fill a concave polygon can grow with the
/// square of the number of corners.
pub const MAX_CORNERS: usize = 10_000;

/// A quad still counts as a parallelogram if a corner is this many pixels out of place.
const PARALLELOGRAM_TOLERANCE: f32 = 0.01;

/// The fewest and the most sides that a quarter of a circle has.
const MIN_SIDES_PER_QUARTER: f32 = 2.0;
const MAX_SIDES_PER_QUARTER: f32 = 64.0;

/// A filled polygon, which may be concave.
pub fn polygon(mesh: &mut Mesh, corners: &[Vec2], color: Color) {
    if !corners.iter().all(|it| it.is_finite()) {
        return;
    }
    let bounds = Rect::around(corners);
    // A rectangle, or any other parallelogram, is added with `Mesh::tile`. That closes the tiny gaps
    // between it and its neighbours.
    if let Ok(quad) = <[Vec2; 4]>::try_from(corners)
        && is_parallelogram(quad, mesh.zoom())
    {
        let uvs = quad.map(|it| uv_in(bounds, it));
        mesh.tile(Corners::new(quad), uvs, NO_CELL, color);
        return;
    }
    // `earcut` splits the polygon into triangles, as three indices for each.
    let mut indices: Vec<u32> = Vec::new();
    let points = corners.iter().map(|it| it.as_dvec2().to_array());
    let holes = [];
    earcut::Earcut::new().earcut(points, &holes, &mut indices);
    let (triangles, _) = indices.as_chunks::<3>();
    for triangle in triangles {
        mesh.fill(triangle.map(|index| corners[index as usize]), bounds, color);
    }
}

/// A parallelogram's two diagonals have the same midpoint, so `a + c` equals `b + d`.
#[inline]
fn is_parallelogram([a, b, c, d]: [Vec2; 4], zoom: f32) -> bool {
    (a + c).abs_diff_eq(b + d, PARALLELOGRAM_TOLERANCE / zoom)
}

/// A straight line. It has no picture, but a shader can still read its texture coordinates: `uv.x` runs
/// from 0 to 1 along the line, and `uv.y` across it.
pub fn line(mesh: &mut Mesh, from: Vec2, to: Vec2, stroke: Stroke) {
    let direction = (to - from).normalize_or_zero();
    let to_side = direction.perp() * stroke.thickness / 2.0;
    let corners = [from - to_side, to - to_side, to + to_side, from + to_side];
    mesh.tile(Corners::new(corners), WHOLE_CELL, NO_CELL, stroke.color);
}

/// A ring, or a disc if the stroke's thickness is 0.
pub fn circle(mesh: &mut Mesh, center: Vec2, radius: f32, stroke: Stroke) {
    if radius.is_nan() || radius <= 0.0 {
        return;
    }
    let hole_radius = if stroke.thickness > 0.0 {
        (radius - stroke.thickness).max(0.0)
    } else {
        0.0
    };
    let bounds = Rect::centered(center, Vec2::splat(2.0 * radius));
    let sides = sides_to_look_round(radius * mesh.zoom());
    // The `%` makes the last side end exactly where the first one starts.
    let direction = |corner: u32| Vec2::from_angle(TAU * (corner % sides) as f32 / sides as f32);
    for side in 0..sides {
        let from = direction(side);
        let to = direction(side + 1);
        let outer_from = center + from * radius;
        let outer_to = center + to * radius;
        if hole_radius > 0.0 {
            let inner_from = center + from * hole_radius;
            let inner_to = center + to * hole_radius;
            let quad = [outer_from, outer_to, inner_to, inner_from];
            mesh.fill(quad, bounds, stroke.color);
        } else {
            mesh.fill([outer_from, outer_to, center], bounds, stroke.color);
        }
    }
}

/// The number of sides grows with the square root of the radius. That keeps the gap between a side and
/// the true circle the same at any size. The factor of 2 makes that gap about 0.1 of a pixel.
fn sides_to_look_round(radius_in_pixels: f32) -> u32 {
    let per_quarter = 2.0 * radius_in_pixels.sqrt();
    let per_quarter = per_quarter.clamp(MIN_SIDES_PER_QUARTER, MAX_SIDES_PER_QUARTER);
    4 * per_quarter as u32
}
