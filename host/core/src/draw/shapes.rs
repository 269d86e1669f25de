//! Shapes and sprites as triangles.

use std::f32::consts::TAU;

use kit::abi::{Quad, Stroke};
use kit::{Rect, Vec2, uvec2};

use super::mesh::Mesh;

/// How far a sharp corner of a line may stick out, in thicknesses.
const MITER_LIMIT: f32 = 2.0;

/// Filling a concave shape can take time that grows with the square of this.
pub const MAX_CORNERS: usize = 10_000;

/// A closed shape, filled or outlined.
pub fn polygon(mesh: &mut Mesh, corners: &[Vec2], stroke: Stroke) {
    match *corners {
        _ if !corners.iter().all(|it| it.is_finite()) => {}
        _ if stroke.thickness != 0.0 => outline(mesh, corners, stroke, Ends::Joined),
        // A parallelogram, which every rectangle is.
        [a, b, c, d] if (a + c).abs_diff_eq(b + d, 0.01) => mesh.fill([a, b, c, d], stroke.color),
        _ => {
            let mut indices: Vec<u32> = Vec::new();
            let points = corners.iter().map(|it| it.as_dvec2().to_array());
            earcut::Earcut::new().earcut(points, &[], &mut indices);
            for triangle in indices.as_chunks::<3>().0 {
                mesh.fill(triangle.map(|index| corners[index as usize]), stroke.color);
            }
        }
    }
}

/// Whether a line's last point leads back to its first.
#[derive(Clone, Copy, PartialEq)]
pub enum Ends {
    Open,
    Joined,
}

/// A thick line whose pieces meet without overlapping, so that it can be translucent.
pub fn outline(mesh: &mut Mesh, points: &[Vec2], stroke: Stroke, ends: Ends) {
    let count = points.len();
    let pieces = count.saturating_sub(usize::from(ends == Ends::Open));
    let normal = |piece: usize| match piece < pieces {
        true => (points[(piece + 1) % count] - points[piece])
            .normalize_or_zero()
            .perp(),
        false => Vec2::ZERO,
    };
    let sides = |at: usize| {
        let (before, after) = (normal((at + count - 1) % count), normal(at));
        let middle = (before + after).normalize_or(after);
        let cosine = middle.dot(before).max(middle.dot(after));
        let stretch = 1.0 / cosine.max(0.5 / MITER_LIMIT);
        let half = middle * stretch * stroke.thickness / 2.0;
        [points[at] + half, points[at] - half]
    };
    for piece in 0..pieces {
        let ([a, b], [d, c]) = (sides(piece), sides((piece + 1) % count));
        mesh.fill([a, b, c, d], stroke.color);
    }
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
    let direction = |side: u32| Vec2::from_angle(TAU * (side % sides) as f32 / sides as f32);
    for (from, to) in (0..sides).map(|side| (direction(side), direction(side + 1))) {
        let (a, b) = (center + from * radius, center + to * radius);
        let (c, d) = (center + to * inner, center + from * inner);
        match inner > 0.0 {
            true => mesh.fill([a, b, c, d], stroke.color),
            false => mesh.fill([a, b, center], stroke.color),
        }
    }
}

/// A part of a picture of this size.
pub fn sprite(mesh: &mut Mesh, quad: &Quad, sheet: Vec2) {
    let mut source = if quad.source.width < 0.0 {
        Rect::at(Vec2::ZERO, sheet)
    } else {
        quad.source
    };
    if quad.frame > 0 {
        let cells = (sheet / source.size()).as_uvec2().max(kit::UVec2::ONE);
        let cell = uvec2(quad.frame, quad.frame / cells.x) % cells;
        source = source.moved(cell.as_vec2() * source.size());
    }
    let size = source.size() * quad.scale;
    let turn = if quad.rotation == 0.0 {
        Vec2::X
    } else {
        Vec2::from_angle(quad.rotation)
    };
    let (across, down) = (turn * size.x, turn.perp() * size.y);
    let corner = quad.position - across * quad.origin.x - down * quad.origin.y;
    let part = Rect::at(source.top_left() / sheet, source.size() / sheet);
    let right = corner + across;
    let corners = [corner, right, right + down, corner + down];
    mesh.textured(corners, part, quad.tint);
}
