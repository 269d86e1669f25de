//! A thick line along a shape's edges. It is equally thick everywhere, and paints no pixel twice.

use std::f32::consts::TAU;
use std::ops::Range;

use kit::abi::Stroke;
use kit::{Color, Rect, Vec2, uvec2};

use super::mesh::{Mesh, NO_CELL, bounds_of, uv_in};
use crate::paint::spans;

/// A sharp corner is cut off where it sticks out this far, in thicknesses.
const MITER_LIMIT: f32 = 2.0;

/// A corner, with the directions of the edges that arrive there and leave.
struct Joint {
    at: Vec2,
    arrives: Vec2,
    leaves: Vec2,
    /// How far past the corner the line's outer edges meet.
    miter: f32,
}

/// The line is centred on the edges.
pub fn outline(mesh: &mut Mesh, corners: &[Vec2], Stroke { thickness, color }: Stroke) {
    let (mut corners, half) = (corners.to_vec(), thickness / 2.0);
    corners.dedup();
    corners.extend_from_within(..corners.len().min(2));
    corners.dedup();
    let joint = |&[before, at, after]: &[Vec2; 3]| {
        let [arrives, leaves] = [at - before, after - at].map(Vec2::normalize_or_zero);
        let miter = half * (arrives - leaves).length() / (arrives + leaves).length();
        Joint {
            at,
            arrives,
            leaves,
            miter,
        }
    };
    let joints: Vec<_> = corners.array_windows().map(joint).collect();
    let edges = || joints.iter().zip(joints.iter().cycle().skip(1));
    let bounds = bounds_of(&corners).grown(half);
    if !corners.iter().all(|it| it.is_finite()) {
        return;
    }

    // Round most convex shapes the pieces only touch, if each is mitred at both ends.
    let turned: f32 = joints
        .iter()
        .map(|it| it.arrives.angle_to(it.leaves).abs())
        .sum();
    let has_room = |(from, to): (&Joint, &Joint)| {
        from.miter <= MITER_LIMIT * thickness && from.miter + to.miter <= from.at.distance(to.at)
    };
    if turned < TAU + 0.01 && edges().all(has_room) {
        let sides = |it: &Joint| {
            let out = (it.arrives + it.leaves).perp() * half / (1.0 + it.arrives.dot(it.leaves));
            [it.at + out, it.at - out]
        };
        for ([a, b], [d, c]) in edges().map(|(from, to)| (sides(from), sides(to))) {
            mesh.fill([a, b, c, d], bounds, color);
        }
        return;
    }

    let first = mesh.list.triangles.len();
    for (from, to) in edges() {
        let side = from.leaves.perp() * half;
        // In two halves, so that each shares whole edges with the joints, and no pixel slips through.
        for side in [side, -side] {
            mesh.fill(
                [from.at, to.at, to.at + side, from.at + side],
                bounds,
                color,
            );
        }
        let Joint {
            at,
            arrives,
            leaves,
            miter,
        } = *from;
        let outward = -half * arrives.perp_dot(leaves).signum();
        let (start, end) = (at + arrives.perp() * outward, at + leaves.perp() * outward);
        let reach = miter.min(MITER_LIMIT * thickness);
        let tips = [start + arrives * reach, end - leaves * reach];
        mesh.fill([at, start, tips[0], tips[1]], bounds, color);
        mesh.fill([at, tips[1], end], bounds, color);
    }
    merge_overlaps(mesh, first, bounds, color);
}

/// Replaces the triangles from `first` on with the rows of pixels that they cover.
fn merge_overlaps(mesh: &mut Mesh, first: usize, bounds: Rect, color: Color) {
    let corners: Vec<_> = mesh.triangles_from(first).flatten().collect();
    let (covered, clip) = (bounds_of(&corners), mesh.clip());
    let top = (covered.y as u32).max(clip.start.y);
    let bottom = (covered.bottom().ceil() as u32).min(clip.end.y);
    let mut rows: Vec<Vec<Range<u32>>> = (top..bottom).map(|_| Vec::new()).collect();
    for triangle in corners.as_chunks().0 {
        spans::of_triangle(*triangle, clip, |y, new| {
            add_span(&mut rows[(y - top) as usize], new)
        });
    }
    mesh.remove_from(first);
    let mut y = top;
    for alike in rows.chunk_by(|a, b| a == b) {
        let height = alike.len() as u32;
        for span in &alike[0] {
            let size = uvec2(span.end - span.start, height).as_vec2();
            let corners = Rect::at(uvec2(span.start, y).as_vec2(), size).corners();
            let uvs = corners.map(|it| uv_in(bounds, mesh.to_units(it)));
            mesh.quad_in_pixels(corners, uvs, NO_CELL, color);
        }
        y += height;
    }
}

/// A row's spans stay in order, and apart.
fn add_span(row: &mut Vec<Range<u32>>, new: Range<u32>) {
    let touched =
        row.partition_point(|it| it.end < new.start)..row.partition_point(|it| it.start <= new.end);
    let join = |a: Range<u32>, b: &Range<u32>| a.start.min(b.start)..a.end.max(b.end);
    let joined = row[touched.clone()].iter().fold(new, join);
    row.splice(touched, [joined]);
}
