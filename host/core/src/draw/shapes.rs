//! Filled shapes, rings and straight lines as triangles.

use std::f32::consts::TAU;

use kit::abi::Stroke;
use kit::{Color, Rect, Vec2};

use super::mesh::{Mesh, NO_CELL, bounds_of, split, uv_in};

/// Filling a concave shape can take time that grows with the square of this.
pub const MAX_CORNERS: usize = 10_000;

/// A closed shape.
pub fn polygon(mesh: &mut Mesh, corners: &[Vec2], color: Color) {
    let bounds = bounds_of(corners);
    match *corners {
        _ if !corners.iter().all(|it| it.is_finite()) => {}
        // A parallelogram, which every rectangle is.
        [a, b, c, d] if (a + c).abs_diff_eq(b + d, 0.01 / mesh.zoom()) => {
            let uvs = [a, b, c, d].map(|it| uv_in(bounds, it));
            mesh.tile(split([a, b, c, d]), uvs, NO_CELL, color);
        }
        _ => {
            let mut indices: Vec<u32> = Vec::new();
            let points = corners.iter().map(|it| it.as_dvec2().to_array());
            earcut::Earcut::new().earcut(points, &[], &mut indices);
            for triangle in indices.as_chunks::<3>().0 {
                mesh.fill(triangle.map(|index| corners[index as usize]), bounds, color);
            }
        }
    }
}

/// Its `uv` runs along it and across it.
pub fn line(mesh: &mut Mesh, from: Vec2, to: Vec2, stroke: Stroke) {
    let half = (to - from).normalize_or_zero().perp() * stroke.thickness / 2.0;
    let corners = [from - half, to - half, to + half, from + half];
    mesh.tile(split(corners), NO_CELL.corners(), NO_CELL, stroke.color);
}

/// A disc or a ring, with enough sides to look round.
pub fn circle(mesh: &mut Mesh, center: Vec2, radius: f32, stroke: Stroke) {
    if radius.is_nan() || radius <= 0.0 {
        return;
    }
    let sides = 4 * (2.0 * (radius * mesh.zoom()).sqrt()).clamp(2.0, 64.0) as u32;
    let inner = if stroke.thickness > 0.0 {
        (radius - stroke.thickness).max(0.0)
    } else {
        0.0
    };
    let bounds = Rect::centered(center, Vec2::splat(2.0 * radius));
    let direction = |side: u32| Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32);
    for (from, to) in (0..sides).map(|side| (direction(side), direction(side + 1))) {
        let (a, b) = (center + from * radius, center + to * radius);
        let (c, d) = (center + to * inner, center + from * inner);
        match inner > 0.0 {
            true => mesh.fill([a, b, c, d], bounds, stroke.color),
            false => mesh.fill([a, b, center], bounds, stroke.color),
        }
    }
}
