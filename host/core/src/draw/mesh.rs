//! Triangles on their way into a draw list. Nothing that the game sends gets past here unchecked.

use std::ops::Range;

use kit::abi::Pen;
use kit::glam::{Vec4, Vec4Swizzles};
use kit::{Color, Rect, UVec2, Vec2, Vertex, vec2};

use super::regularity;
use crate::paint::spans::SUBPIXELS;
use crate::paint::{Corner, DrawList, MARGIN, Regularity};

/// The cell of a shape that has no picture.
pub const NO_CELL: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// Edges that are closer than this many pixels are meant to touch.
const WELD: f32 = 1.0 / 256.0;

/// The floats round this one are exactly 1 apart, so adding it rounds. That is quicker than `round`
/// or `as`.
const COARSE: f32 = 1.5 * (1 << 23) as f32;

/// The xs of four corners, and their ys. So each step is one SIMD operation.
pub type Corners = [Vec4; 2];

/// Adds triangles to a list, in the pixels of the picture being painted.
pub struct Mesh {
    pub list: DrawList,
    /// See [`Mesh::take_regularity`].
    regularity: Regularity,
    pen: Pen,
    zoom: f32,
    /// The pixels that can be painted.
    clip: Range<UVec2>,
    visible: Rect,
    /// For each axis, the last edge that was seen in each pixel, in the game's units.
    edges: Box<[[f32; 2048]; 2]>,
}

impl Default for Mesh {
    fn default() -> Self {
        Self {
            list: DrawList::default(),
            regularity: Regularity::Aligned,
            pen: Pen::PLAIN,
            zoom: 1.0,
            clip: Range::default(),
            visible: Rect::default(),
            edges: Box::new([[0.0; _]; _]),
        }
    }
}

impl Mesh {
    /// So that no picture depends on the one before.
    pub fn begin_picture(&mut self) {
        self.edges.as_flattened_mut().fill(0.0);
    }

    pub fn aim(&mut self, pen: Pen, clip: Range<UVec2>) {
        let [start, size] = [clip.start, clip.end - clip.start].map(|it| it.as_vec2());
        let corner = if size.min_element() > 0.0 {
            start
        } else {
            Vec2::INFINITY
        };
        (self.pen, self.zoom) = (pen, pen.x_axis.length());
        (self.clip, self.visible) = (clip, Rect::at(corner, size));
    }

    pub fn pen(&self) -> &Pen {
        &self.pen
    }

    pub fn clip(&self) -> &Range<UVec2> {
        &self.clip
    }

    /// How many pixels one of the game's units is.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// From the game's units to pixels.
    pub fn to_pixels(&self, point: Vec2) -> Vec2 {
        self.pen.origin + self.pen.x_axis * point.x + self.pen.y_axis * point.y
    }

    /// The reverse.
    pub fn to_units(&self, pixel: Vec2) -> Vec2 {
        let Pen { x_axis, y_axis, .. } = self.pen;
        let point = pixel - self.pen.origin;
        vec2(point.perp_dot(y_axis), x_axis.perp_dot(point)) / x_axis.perp_dot(y_axis)
    }

    /// Adds a triangle or a convex quad, unless it is out of sight or not made of numbers.
    pub fn add<const N: usize>(&mut self, corners: [Vertex; N], cell: Rect) {
        let [xs, ys] = self.moved(split(corners.map(|it| it.position)));
        self.add_in_pixels(xs, ys, corners.map(|it| (it.uv, it.color)), cell);
    }

    /// The same for a piece of a shape with no picture, over whose `bounds` the `uv` runs.
    pub fn fill<const N: usize>(&mut self, corners: [Vec2; N], bounds: Rect, color: Color) {
        let corner = |position| Vertex {
            position,
            uv: uv_in(bounds, position),
            color,
        };
        self.add(corners.map(corner), NO_CELL);
    }

    /// The same for a sprite or a rectangle, which may be one of many tiles.
    #[inline(always)]
    pub fn tile(&mut self, [xs, ys]: Corners, uvs: [Vec2; 4], cell: Rect, color: Color) {
        let welded = [self.weld(0, xs), self.weld(1, ys)];
        let [xs, ys] = self.moved(welded);
        self.add_in_pixels(xs, ys, uvs.map(|uv| (uv, color)), cell);
    }

    /// The same for a quad that is in pixels already.
    pub fn quad_in_pixels(&mut self, corners: [Vec2; 4], uvs: [Vec2; 4], cell: Rect, color: Color) {
        let [xs, ys] = split(corners);
        self.add_in_pixels(xs, ys, uvs.map(|uv| (uv, color)), cell);
    }

    /// What holds for all that has been added since this was last asked.
    pub fn take_regularity(&mut self) -> Regularity {
        std::mem::replace(&mut self.regularity, Regularity::Aligned)
    }

    /// The triangles from one of them on.
    pub fn triangles_from(&self, first: usize) -> impl Iterator<Item = [Vec2; 3]> {
        let triangles = self.list.triangles[first..].iter();
        triangles.map(|it| it.map(|index| self.list.corners[index as usize].position))
    }

    /// Takes those out again.
    pub fn remove_from(&mut self, first: usize) {
        if let Some(&[corner, ..]) = self.list.triangles.get(first) {
            self.list.corners.truncate(corner as usize);
            self.list.triangles.truncate(first);
        }
    }

    /// One tile's right edge and the next one's left are often a rounding error apart, and now and
    /// then a pixel's centre would fall in between. This gives both the same number.
    #[inline(always)]
    fn weld(&mut self, axis: usize, given: Vec4) -> Vec4 {
        let mut weld = |edge: f32| {
            // Round numbers are the most common, so a pixel here does not start at one.
            let pixel = (edge * self.zoom - 0.13 + COARSE).to_bits();
            let known = &mut self.edges[axis][pixel as usize % self.edges[axis].len()];
            let is_near = (edge - *known).abs() * self.zoom < WELD;
            *known = if is_near { *known } else { edge };
            Vec4::splat(*known)
        };
        let welded = Vec4::select(given.cmpeq(given.xxxx()), weld(given.x), given);
        Vec4::select(given.cmpeq(given.zzzz()), weld(given.z), welded)
    }

    #[inline(always)]
    fn moved(&self, [xs, ys]: Corners) -> Corners {
        let pen = &self.pen;
        [
            pen.origin.x + pen.x_axis.x * xs + pen.y_axis.x * ys,
            pen.origin.y + pen.x_axis.y * xs + pen.y_axis.y * ys,
        ]
    }

    #[inline(always)]
    fn add_in_pixels<const N: usize>(
        &mut self,
        xs: Vec4,
        ys: Vec4,
        looks: [(Vec2, Color); N],
        cell: Rect,
    ) {
        let (seen, safe) = (self.visible, self.visible.grown(MARGIN as f32));
        let is_past = |values: Vec4, edge| values.cmpgt(Vec4::splat(edge));
        let is_before = |values: Vec4, edge| values.cmplt(Vec4::splat(edge));
        let is_seen = is_past(xs, seen.x).any()
            & is_past(ys, seen.y).any()
            & is_before(xs, seen.right()).any()
            & is_before(ys, seen.bottom()).any();
        let is_safe = is_past(xs, safe.x)
            & is_past(ys, safe.y)
            & is_before(xs, safe.right())
            & is_before(ys, safe.bottom());
        let corners = |xs: Vec4, ys: Vec4| -> [Corner; N] {
            let (xs, ys) = (xs.to_array(), ys.to_array());
            std::array::from_fn(|at| Corner {
                position: vec2(xs[at], ys[at]),
                uv: looks[at].0,
                cell,
                color: looks[at].1,
            })
        };
        if is_seen && is_safe.all() {
            let (xs, ys) = (snapped(xs), snapped(ys));
            let found = regularity::of_shape([xs, ys], &looks, cell);
            self.regularity = self.regularity.min(found);
            self.fan(&corners(xs, ys));
        } else if is_seen && xs.is_finite() && ys.is_finite() {
            // Cutting it rounds its texels.
            let found = regularity::of_shape([xs, ys], &looks, cell).min(Regularity::OneTint);
            self.regularity = self.regularity.min(found);
            self.fan(&clipped(&corners(xs, ys), safe));
        }
    }

    #[inline(always)]
    fn fan(&mut self, corners: &[Corner]) {
        if corners.len() >= 3 {
            let first = self.list.corners.len() as u32;
            self.list.corners.extend_from_slice(corners);
            for last in first + 2..first + corners.len() as u32 {
                self.list.triangles.push([first, last - 1, last]);
            }
        }
    }
}

/// Where a point is in some bounds, from 0 to 1.
pub fn uv_in(bounds: Rect, point: Vec2) -> Vec2 {
    (point - bounds.top_left()) / bounds.size()
}

/// The smallest rectangle round some points.
pub fn bounds_of(points: &[Vec2]) -> Rect {
    let min = points.iter().copied().fold(Vec2::INFINITY, Vec2::min);
    let max = points.iter().copied().fold(Vec2::NEG_INFINITY, Vec2::max);
    Rect::at(min, max - min)
}

/// A triangle repeats a corner.
#[inline(always)]
pub fn split<const N: usize>(corners: [Vec2; N]) -> Corners {
    let [a, b, c, d] = [corners[0], corners[1], corners[2], corners[N - 1]];
    [Vec4::new(a.x, b.x, c.x, d.x), Vec4::new(a.y, b.y, c.y, d.y)]
}

/// Rounds to the grid that every card has, so that none rounds in a way of its own. Cards also differ
/// on a pixel whose centre is exactly on an edge, so no edge is left on a centre.
#[inline(always)]
fn snapped(pixels: Vec4) -> Vec4 {
    const STEP: f32 = 1.0 / SUBPIXELS as f32;
    let on_grid = rounded(pixels, STEP);
    let is_on_center = (on_grid - rounded(on_grid, 1.0))
        .abs()
        .cmpeq(Vec4::splat(0.5));
    Vec4::select(is_on_center, on_grid - STEP, on_grid)
}

/// The nearest multiples of a power of two, for numbers up to four million times that.
#[inline(always)]
pub fn rounded(numbers: Vec4, step: f32) -> Vec4 {
    (numbers + COARSE * step) - COARSE * step
}

/// The part of a convex shape that is inside `area`, cut one edge at a time, and snapped.
#[cold]
fn clipped(corners: &[Corner], area: Rect) -> Vec<Corner> {
    let mut corners = corners.to_vec();
    for (axis, edge, inward) in [
        (0, area.x, 1.0),
        (0, area.right(), -1.0),
        (1, area.y, 1.0),
        (1, area.bottom(), -1.0),
    ] {
        let depth = |it: &Corner| (f64::from(it.position[axis]) - f64::from(edge)) * inward;
        let mut kept = Vec::new();
        for (from, to) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            let (inside, outside) = if depth(from) >= 0.0 {
                (from, to)
            } else {
                (to, from)
            };
            kept.extend((depth(from) >= 0.0).then_some(*from));
            if depth(inside) >= 0.0 && depth(outside) < 0.0 {
                let along = depth(inside) / (depth(inside) - depth(outside));
                let [start, end] = [inside, outside].map(|it| it.position.as_dvec2());
                let mut position = start.lerp(end, along).as_vec2();
                position[axis] = edge;
                kept.push(Corner {
                    position,
                    uv: inside.uv.lerp(outside.uv, along as f32),
                    color: inside.color.lerp(outside.color, along as f32),
                    ..*inside
                });
            }
        }
        corners = kept;
    }
    for corner in &mut corners {
        corner.position = snapped(corner.position.extend(0.0).extend(0.0)).xy();
    }
    corners
}
