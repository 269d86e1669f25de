//! A thick line along a shape's edges. It is equally thick everywhere, and paints no pixel twice.

use std::f32::consts::TAU;
use std::ops::Range;

use kit::abi::Stroke;
use kit::{Color, Rect, Vec2, uvec2};

use super::mesh::Mesh;
use super::uv::{NO_CELL, uv_in};
use crate::paint::spans;

/// A sharp corner is cut off where it sticks out this far, in thicknesses.
const MITER_LIMIT: f32 = 2.0;

/// The corners of a convex shape turn by one full circle in all. The 0.01 allows for rounding.
const MAX_CONVEX_TURN: f32 = TAU + 0.01;

/// The line is centred on the edges.
pub fn outline(mesh: &mut Mesh, corners: &[Vec2], stroke: Stroke) {
    if !corners.iter().all(|it| it.is_finite()) {
        return;
    }
    let outline = Outline::new(corners, stroke);
    if outline.fits_one_quad_per_edge() {
        outline.add_one_quad_per_edge(mesh);
    } else {
        let first = mesh.triangle_count();
        outline.add_overlapping_pieces(mesh);
        merge_overlaps(mesh, first, outline.bounds, outline.color);
    }
}

struct Outline {
    joints: Vec<Joint>,
    thickness: f32,
    half_thickness: f32,
    color: Color,
    /// The `uv` runs from 0 to 1 over this rectangle.
    bounds: Rect,
}

impl Outline {
    fn new(corners: &[Vec2], Stroke { thickness, color }: Stroke) -> Self {
        let half_thickness = thickness / 2.0;
        let mut corners = corners.to_vec();
        corners.dedup();
        // With the first two again at the end, each corner comes once between its two neighbours.
        corners.extend_from_within(..corners.len().min(2));
        // The last corner may have been the same as the first.
        corners.dedup();
        let joints = corners
            .array_windows()
            .map(|&[before, at, after]| Joint::new(before, at, after, half_thickness))
            .collect();
        Self {
            joints,
            thickness,
            half_thickness,
            color,
            bounds: Rect::around(&corners).grown(half_thickness),
        }
    }

    /// The joints at the start and at the end of each edge.
    fn edges(&self) -> impl Iterator<Item = (&Joint, &Joint)> {
        let next_joints = self.joints.iter().cycle().skip(1);
        self.joints.iter().zip(next_joints)
    }

    /// Whether the edges' quads would touch without overlapping, as in most convex shapes.
    fn fits_one_quad_per_edge(&self) -> bool {
        let total_turn: f32 = self.joints.iter().map(Joint::turn).sum();
        let has_room_for_miters = |(from, to): (&Joint, &Joint)| {
            let is_within_limit = from.miter <= MITER_LIMIT * self.thickness;
            let is_long_enough = from.miter + to.miter <= from.at.distance(to.at);
            is_within_limit && is_long_enough
        };
        total_turn < MAX_CONVEX_TURN && self.edges().all(has_room_for_miters)
    }

    /// Each quad is mitred at both ends.
    fn add_one_quad_per_edge(&self, mesh: &mut Mesh) {
        for (from, to) in self.edges() {
            let from_offset = from.miter_offset(self.half_thickness);
            let to_offset = to.miter_offset(self.half_thickness);
            let quad = [
                from.at + from_offset,
                from.at - from_offset,
                to.at - to_offset,
                to.at + to_offset,
            ];
            mesh.fill(quad, self.bounds, self.color);
        }
    }

    fn add_overlapping_pieces(&self, mesh: &mut Mesh) {
        for (from, to) in self.edges() {
            self.add_edge(mesh, from, to);
            self.add_joint(mesh, from);
        }
    }

    /// Adds an edge as two strips, one on each side of its centre line. Each strip then shares whole
    /// sides with the joints, so no pixel slips through.
    fn add_edge(&self, mesh: &mut Mesh, from: &Joint, to: &Joint) {
        let sideways = from.leaves.perp() * self.half_thickness;
        for offset in [sideways, -sideways] {
            let strip = [from.at, to.at, to.at + offset, from.at + offset];
            mesh.fill(strip, self.bounds, self.color);
        }
    }

    /// Fills the wedge that two edges leave open on the outside of a corner.
    fn add_joint(&self, mesh: &mut Mesh, joint: &Joint) {
        // The sign of `perp_dot` says which way the line turns, and the outside is the other way.
        let outward = -self.half_thickness * joint.arrives.perp_dot(joint.leaves).signum();
        let start = joint.at + joint.arrives.perp() * outward;
        let end = joint.at + joint.leaves.perp() * outward;
        // The two tips are one point, unless the corner is cut off.
        let reach = joint.miter.min(MITER_LIMIT * self.thickness);
        let start_tip = start + joint.arrives * reach;
        let end_tip = end - joint.leaves * reach;
        mesh.fill(
            [joint.at, start, start_tip, end_tip],
            self.bounds,
            self.color,
        );
        mesh.fill([joint.at, end_tip, end], self.bounds, self.color);
    }
}

/// A corner, with the directions of the edges that arrive there and leave.
struct Joint {
    at: Vec2,
    arrives: Vec2,
    leaves: Vec2,
    /// How far past the corner the line's outer edges meet.
    miter: f32,
}

impl Joint {
    fn new(before: Vec2, at: Vec2, after: Vec2, half_thickness: f32) -> Self {
        let arrives = (at - before).normalize_or_zero();
        let leaves = (after - at).normalize_or_zero();
        // The ratio of these two lengths is the tangent of half the turn.
        let miter = half_thickness * (arrives - leaves).length() / (arrives + leaves).length();
        Self {
            at,
            arrives,
            leaves,
            miter,
        }
    }

    /// How far the line turns here, in radians, whichever way that is.
    fn turn(&self) -> f32 {
        self.arrives.angle_to(self.leaves).abs()
    }

    /// From the corner to where the two edges' borders meet, on one side of the line.
    fn miter_offset(&self, half_thickness: f32) -> Vec2 {
        let across = (self.arrives + self.leaves).perp();
        let cos_of_turn = self.arrives.dot(self.leaves);
        // The divisor makes the offset reach exactly `half_thickness` from each edge.
        across * half_thickness / (1.0 + cos_of_turn)
    }
}

/// The columns that are covered in one row of pixels. They are in order, and no two touch.
type Row = Vec<Range<u32>>;

/// Replaces the triangles from `first` on with rectangles that cover the same pixels, each once.
fn merge_overlaps(mesh: &mut Mesh, first: usize, bounds: Rect, color: Color) {
    let triangles: Vec<_> = mesh.triangles_from(first).collect();
    mesh.remove_from(first);

    let covered = Rect::around(triangles.as_flattened());
    let clip = mesh.clip();
    let top = (covered.y as u32).max(clip.start.y);
    let bottom = (covered.bottom().ceil() as u32).min(clip.end.y);
    let mut rows = vec![Row::new(); bottom.saturating_sub(top) as usize];
    for triangle in triangles {
        spans::of_triangle(triangle, clip, |y, columns| {
            add_span(&mut rows[(y - top) as usize], columns);
        });
    }

    // Neighbouring rows that have the same spans share their rectangles.
    let mut y = top;
    for equal_rows in rows.chunk_by(|a, b| a == b) {
        let height = equal_rows.len() as u32;
        for span in &equal_rows[0] {
            let top_left = uvec2(span.start, y).as_vec2();
            let size = uvec2(span.end - span.start, height).as_vec2();
            let corners = Rect::at(top_left, size).corners();
            let uvs = corners.map(|it| uv_in(bounds, mesh.to_units(it)));
            mesh.quad_in_pixels(corners, uvs, NO_CELL, color);
        }
        y += height;
    }
}

/// Joins the new span with each one that it overlaps or touches.
fn add_span(row: &mut Row, new: Range<u32>) {
    let first_touched = row.partition_point(|it| it.end < new.start);
    let past_touched = row.partition_point(|it| it.start <= new.end);
    let mut joined = new;
    for span in &row[first_touched..past_touched] {
        joined.start = joined.start.min(span.start);
        joined.end = joined.end.max(span.end);
    }
    row.splice(first_touched..past_touched, [joined]);
}
