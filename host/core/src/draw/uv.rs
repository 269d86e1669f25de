//! Texture coordinates. A *cell* is the part of a texture that a triangle shows, measured in texels.
//! Each corner of the triangle has a `uv`, which runs from 0 to 1 across that cell.

use kit::{Rect, Vec2};

/// The cell of a shape that has no picture. It is the one texel of a plain white texture.
pub const NO_CELL: Rect = Rect::new(0.0, 0.0, 1.0, 1.0);

/// The `uv`s of a quad that shows all of its cell once, clockwise from the top left.
pub const WHOLE_CELL: [Vec2; 4] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];

/// The `uv` of a point: (0, 0) at the top left of `bounds`, and (1, 1) at the bottom right.
pub fn uv_in(bounds: Rect, point: Vec2) -> Vec2 {
    (point - bounds.top_left()) / bounds.size()
}
