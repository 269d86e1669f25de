//! `Mesh` checks each shape that the game draws, and adds its triangles to a draw list.

use std::ops::Range;

use kit::abi::DrawState;
use kit::{Color, Rect, UVec2, Vec2, Vertex, vec2};

use super::corners::Corners;
use super::cut::cut_to;
use super::regularity;
use super::uv::{NO_CELL, uv_in};
use super::weld::Welder;
use crate::paint::{Corner, DrawList, MARGIN, Regularity};

/// Adds triangles to a list, in the pixels of the picture being painted. A shape that is out of
/// sight, or that has a corner which is not finite, is left out.
pub struct Mesh {
    pub list: DrawList,
    /// See [`Mesh::take_regularity`].
    regularity: Regularity,
    draw_state: DrawState,
    zoom: f32,
    /// The pixels that can be painted.
    clip: Range<UVec2>,
    /// The same area as `clip`, as a `Rect`.
    visible: Rect,
    /// A welder closes the tiny gaps that rounding leaves between tiles, by giving two edges that almost
    /// meet the same coordinate.
    x_welder: Welder,
    y_welder: Welder,
}

impl Default for Mesh {
    fn default() -> Self {
        Self {
            list: DrawList::default(),
            regularity: Regularity::Aligned,
            draw_state: DrawState::PLAIN,
            zoom: 1.0,
            clip: Range::default(),
            visible: Rect::default(),
            x_welder: Welder::default(),
            y_welder: Welder::default(),
        }
    }
}

impl Mesh {
    /// Makes the welders forget the last picture's edges, so that no picture depends on the one before.
    pub fn begin_picture(&mut self) {
        self.x_welder.forget_edges();
        self.y_welder.forget_edges();
    }

    /// Sets the camera and the clip for the shapes that follow.
    pub fn set_draw_state(&mut self, draw_state: DrawState, clip: Range<UVec2>) {
        let size = (clip.end - clip.start).as_vec2();
        let top_left = if size.min_element() > 0.0 {
            clip.start.as_vec2()
        } else {
            // The clip is empty, so `visible` is put where no shape can overlap it.
            Vec2::INFINITY
        };
        self.draw_state = draw_state;
        self.zoom = draw_state.x_axis.length();
        self.clip = clip;
        self.visible = Rect::at(top_left, size);
    }

    pub fn draw_state(&self) -> &DrawState {
        &self.draw_state
    }

    pub fn clip(&self) -> &Range<UVec2> {
        &self.clip
    }

    /// The number of pixels in one of the game's units.
    pub fn zoom(&self) -> f32 {
        self.zoom
    }

    /// From the game's units to pixels.
    pub fn to_pixels(&self, point: Vec2) -> Vec2 {
        self.draw_state.origin + self.draw_state.x_axis * point.x + self.draw_state.y_axis * point.y
    }

    /// From pixels to the game's units.
    pub fn to_units(&self, pixel: Vec2) -> Vec2 {
        let DrawState { x_axis, y_axis, .. } = self.draw_state;
        let point = pixel - self.draw_state.origin;
        // This solves `point = x * x_axis + y * y_axis` for x and y, by Cramer's rule.
        let determinant = x_axis.perp_dot(y_axis);
        vec2(point.perp_dot(y_axis), x_axis.perp_dot(point)) / determinant
    }

    /// Adds a triangle or a convex quad. `cell` is the part of the texture that it shows.
    pub fn add<const N: usize>(&mut self, vertices: [Vertex; N], cell: Rect) {
        let corners = Corners::new(vertices.map(|it| it.position));
        let uvs = vertices.map(|it| it.uv);
        let colors = vertices.map(|it| it.color);
        self.add_in_pixels(self.corners_to_pixels(corners), uvs, colors, cell);
    }

    /// Adds one piece of a shape that has no picture. The `uv` runs from 0 to 1 over `bounds`, which
    /// is the rectangle round the whole shape.
    pub fn fill<const N: usize>(&mut self, corners: [Vec2; N], bounds: Rect, color: Color) {
        let vertex = |position| Vertex {
            position,
            uv: uv_in(bounds, position),
            color,
        };
        self.add(corners.map(vertex), NO_CELL);
    }

    /// Adds a sprite or a rectangle. It may be one of many tiles, so its edges are welded to
    /// those of its neighbours.
    #[inline(always)]
    pub fn tile(&mut self, corners: Corners, uvs: [Vec2; 4], cell: Rect, color: Color) {
        let welded = Corners {
            xs: self.x_welder.weld(corners.xs, self.zoom),
            ys: self.y_welder.weld(corners.ys, self.zoom),
        };
        self.add_in_pixels(self.corners_to_pixels(welded), uvs, [color; 4], cell);
    }

    /// Adds a quad that is in pixels already.
    pub fn quad_in_pixels(&mut self, corners: [Vec2; 4], uvs: [Vec2; 4], cell: Rect, color: Color) {
        self.add_in_pixels(Corners::new(corners), uvs, [color; 4], cell);
    }

    /// Returns the lowest [`Regularity`] of the shapes that have been added since the last call. The more
    /// regular the shapes are, the simpler the shader that can paint them.
    pub fn take_regularity(&mut self) -> Regularity {
        std::mem::replace(&mut self.regularity, Regularity::Aligned)
    }

    /// How many triangles the list has, which is also the index of the next one.
    #[inline(always)]
    pub fn triangle_count(&self) -> usize {
        self.list.triangles.len()
    }

    /// The triangles from the index `first` on.
    pub fn triangles_from(&self, first: usize) -> impl Iterator<Item = [Vec2; 3]> {
        let position = |index: u32| self.list.corners[index as usize].position;
        let triangles = self.list.triangles[first..].iter();
        triangles.map(move |indices| indices.map(position))
    }

    /// Takes out the triangles from the index `first` on.
    pub fn remove_from(&mut self, first: usize) {
        // Their corners are removed too. `push_fan` starts each triangle with its shape's first corner,
        // so the first triangle to be removed says where those corners begin.
        if let Some(&[first_corner, ..]) = self.list.triangles.get(first) {
            self.list.corners.truncate(first_corner as usize);
            self.list.triangles.truncate(first);
        }
    }

    /// Like [`Mesh::to_pixels`], for four corners at once.
    #[inline(always)]
    fn corners_to_pixels(&self, Corners { xs, ys }: Corners) -> Corners {
        let draw_state = &self.draw_state;
        Corners {
            xs: draw_state.origin.x + draw_state.x_axis.x * xs + draw_state.y_axis.x * ys,
            ys: draw_state.origin.y + draw_state.x_axis.y * xs + draw_state.y_axis.y * ys,
        }
    }

    #[inline(always)]
    fn add_in_pixels<const N: usize>(
        &mut self,
        corners: Corners,
        uvs: [Vec2; N],
        colors: [Color; N],
        cell: Rect,
    ) {
        if !corners.overlap(self.visible) {
            return;
        }
        let with_margin = self.visible.grown(MARGIN as f32);
        if corners.are_inside(with_margin) {
            let corners = corners.snapped();
            let regularity = regularity::of_shape(corners, &uvs, &colors, cell);
            self.regularity = self.regularity.min(regularity);
            self.push_fan(&list_corners(corners, uvs, colors, cell));
        } else if corners.are_finite() {
            // The shape reaches so far out that its corners would lose precision, so it is cut.
            let regularity = regularity::of_shape(corners, &uvs, &colors, cell);
            // Cutting rounds the shape's `uv`s, so the shape cannot count as `Aligned`. `OneTint` is the
            // next level down.
            let regularity = regularity.min(Regularity::OneTint);
            self.regularity = self.regularity.min(regularity);
            let uncut = list_corners(corners, uvs, colors, cell);
            self.push_fan(&cut_to(&uncut, with_margin));
        }
    }

    /// Adds a convex shape as triangles that all share its first corner.
    #[inline(always)]
    fn push_fan(&mut self, corners: &[Corner]) {
        if corners.len() >= 3 {
            let first = self.list.corners.len() as u32;
            let end = first + corners.len() as u32;
            self.list.corners.extend_from_slice(corners);
            for last in first + 2..end {
                self.list.triangles.push([first, last - 1, last]);
            }
        }
    }
}

/// A shape's corners as a draw list holds them.
#[inline(always)]
fn list_corners<const N: usize>(
    corners: Corners,
    uvs: [Vec2; N],
    colors: [Color; N],
    cell: Rect,
) -> [Corner; N] {
    let xs = corners.xs.to_array();
    let ys = corners.ys.to_array();
    std::array::from_fn(|index| Corner {
        position: vec2(xs[index], ys[index]),
        uv: uvs[index],
        cell,
        color: colors[index],
    })
}
