//! A thick line along a shape's edges. It is equally thick everywhere, and paints no pixel twice.
//!
//! Here an *edge* runs between two corners of the shape, and a *border* is one side of the thick line.

use std::f32::consts::TAU;
use std::ops::Range;

use kit::abi::Stroke;
use kit::{Color, Rect, Vec2, uvec2};

use super::mesh::Mesh;
use super::uv::{NO_CELL, uv_in};
use crate::paint::spans;

/// At a corner, the line's outer borders meet in a point, called a mitre. A sharp corner has a long
/// mitre, which is cut off at this many times the line's thickness.
const MITER_LIMIT: f32 = 2.0;

/// The turns at a convex shape's corners add up to one full circle. The 0.01 allows for rounding.
const MAX_CONVEX_TURN: f32 = TAU + 0.01;

/// Adds the outline of a closed shape. The line is centred on the shape's edges.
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
    /// The rectangle round the shape and its line. The texture coordinates, or `uv`, run from 0 to 1
    /// across it.
    bounds: Rect,
}

impl Outline {
    fn new(corners: &[Vec2], Stroke { thickness, color }: Stroke) -> Self {
        let half_thickness = thickness / 2.0;
        let mut corners = corners.to_vec();
        corners.dedup();
        // The first two corners are repeated at the end. Each corner is then the middle of exactly one
        // window of three, with its neighbours on either side.
        let repeated_count = corners.len().min(2);
        corners.extend_from_within(..repeated_count);
        // If the last corner was the same as the first, that corner now comes twice in a row.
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
        // `cycle` makes the last edge lead back to the first joint.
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

    /// Each quad ends on a slant, where it meets the next one as in a picture frame.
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

    /// Works for any shape, but covers some pixels twice. [`merge_overlaps`] then mends that.
    fn add_overlapping_pieces(&self, mesh: &mut Mesh) {
        for (from, to) in self.edges() {
            self.add_edge(mesh, from, to);
            self.add_joint(mesh, from);
        }
    }

    /// Adds an edge as two strips, one on each side of its centre line. A strip's end then matches the
    /// side of a joint's wedge exactly, so no pixel is missed between them.
    fn add_edge(&self, mesh: &mut Mesh, from: &Joint, to: &Joint) {
        let sideways = from.leaves.perp() * self.half_thickness;
        for offset in [sideways, -sideways] {
            let strip = [from.at, to.at, to.at + offset, from.at + offset];
            mesh.fill(strip, self.bounds, self.color);
        }
    }

    /// Fills the wedge that two edges leave open on the outside of a corner.
    fn add_joint(&self, mesh: &mut Mesh, joint: &Joint) {
        // `perp` turns a direction by a right angle. `turn_sign` is 1 if the line turns that same way,
        // and -1 if it turns the other way.
        let turn_sign = joint.arrives.perp_dot(joint.leaves).signum();
        // The outside of a corner is on the side that the line turns away from.
        let outward = -self.half_thickness * turn_sign;
        let start = joint.at + joint.arrives.perp() * outward;
        let end = joint.at + joint.leaves.perp() * outward;
        // Each outer border goes on past the corner, to a tip. The two tips are the same point, unless
        // the mitre is cut off.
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

/// A corner of the shape, where one edge ends and the next begins.
struct Joint {
    at: Vec2,
    /// The direction of the edge that ends here.
    arrives: Vec2,
    /// The direction of the edge that begins here.
    leaves: Vec2,
    /// The mitre's length: how far each outer border goes on past the corner before the two meet.
    miter: f32,
}

impl Joint {
    fn new(before: Vec2, at: Vec2, after: Vec2, half_thickness: f32) -> Self {
        let arrives = (at - before).normalize_or_zero();
        let leaves = (after - at).normalize_or_zero();
        // `difference / sum` is the tangent of half the angle that the line turns by.
        let difference = (arrives - leaves).length();
        let sum = (arrives + leaves).length();
        let miter = half_thickness * difference / sum;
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

    /// The offset from the corner to the point where the borders meet, on one side of the line. Its
    /// negative leads to the point on the other side.
    fn miter_offset(&self, half_thickness: f32) -> Vec2 {
        let across = (self.arrives + self.leaves).perp();
        let cos_of_turn = self.arrives.dot(self.leaves);
        // The divisor makes the offset reach exactly `half_thickness` from each edge.
        across * half_thickness / (1.0 + cos_of_turn)
    }
}

/// The covered parts of one row of pixels. Each is a *span*, which is a range of columns. The spans are
/// in order, and no two touch.
type Row = Vec<Range<u32>>;

/// Removes the triangles from the index `first` on. In their place, it adds rectangles that cover the
/// same pixels and do not overlap.
fn merge_overlaps(mesh: &mut Mesh, first: usize, bounds: Rect, color: Color) {
    let triangles: Vec<_> = mesh.triangles_from(first).collect();
    mesh.remove_from(first);

    let covered = Rect::around(triangles.as_flattened());
    let clip = mesh.clip();
    let top = (covered.y as u32).max(clip.start.y);
    let bottom = (covered.bottom().ceil() as u32).min(clip.end.y);
    let row_count = bottom.saturating_sub(top) as usize;
    let mut rows = vec![Row::new(); row_count];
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
