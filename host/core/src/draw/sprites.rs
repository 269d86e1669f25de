//! Sprites as triangles: plain, stretched round a border, and repeated.

use kit::abi::Quad;
use kit::{Rect, UVec2, Vec2, uvec2, vec2, vec4};

use super::mesh::{Corners, Mesh, NO_CELL};
use super::textures::Sizes;

/// A picture, or a part of one.
#[inline]
pub fn plain(mesh: &mut Mesh, quad: &Quad, sizes: Sizes) {
    let cell = cell_of(quad, sizes);
    let size = cell.size() * quad.scale.abs();
    let corners = corners(quad, size, Vec2::ZERO, size);
    mesh.tile(corners, NO_CELL.corners(), cell, quad.tint);
}

/// The batch's style must repeat.
pub fn repeated(mesh: &mut Mesh, quad: &Quad, sizes: Sizes, size: Vec2) {
    let cell = cell_of(quad, sizes);
    let copies = Rect::at(Vec2::ZERO, size / (cell.size() * quad.scale.abs()));
    let corners = corners(quad, size, Vec2::ZERO, size);
    mesh.tile(corners, copies.corners(), cell, quad.tint);
}

/// A border that does not fit in the size shrinks until it does.
pub fn nine_slice(mesh: &mut Mesh, quad: &Quad, sizes: Sizes, size: Vec2, border: [f32; 4]) {
    let cell = cell_of(quad, sizes);
    let near = vec2(border[0], border[1]).max(Vec2::ZERO).min(cell.size());
    let far = vec2(border[2], border[3])
        .max(Vec2::ZERO)
        .min(cell.size() - near);
    let scale = quad
        .scale
        .abs()
        .min(size.abs() / (near + far).max(Vec2::splat(1e-9)))
        .copysign(size);
    let from = [Vec2::ZERO, near, cell.size() - far, cell.size()];
    let to = [Vec2::ZERO, near * scale, size - far * scale, size];
    for (column, row) in (0..9).map(|it| (it % 3, it / 3)) {
        let piece = |cuts: [Vec2; 4]| [0, 1].map(|it| vec2(cuts[column + it].x, cuts[row + it].y));
        let ([first, last], [start, end]) = (piece(from), piece(to));
        if start.cmpne(end).all() {
            let part = Rect::at(cell.top_left() + first, last - first);
            mesh.tile(
                corners(quad, size, start, end),
                NO_CELL.corners(),
                part,
                quad.tint,
            );
        }
    }
}

#[inline(always)]
fn cell_of(quad: &Quad, sizes: Sizes) -> Rect {
    if quad.source.width < 0.0 {
        return Rect::at(Vec2::ZERO, sizes.frame);
    }
    let cells = (sizes.sheet / quad.source.size())
        .as_uvec2()
        .max(UVec2::ONE);
    let cell = uvec2(quad.frame % cells.x, quad.frame / cells.x % cells.y);
    quad.source.moved(cell.as_vec2() * quad.source.size())
}

/// Where the part from `start` to `end` of a sprite with this size goes, once flipped and turned.
#[inline(always)]
fn corners(quad: &Quad, size: Vec2, start: Vec2, end: Vec2) -> Corners {
    let (flip, origin) = (Vec2::ONE.copysign(quad.scale), size * quad.origin);
    let (start, end) = ((start - origin) * flip, (end - origin) * flip);
    let (mut xs, mut ys) = (
        vec4(start.x, end.x, end.x, start.x),
        vec4(start.y, start.y, end.y, end.y),
    );
    if quad.rotation != 0.0 {
        // A quarter turn must be exact, or tiles that are turned would not quite touch.
        let turn = Vec2::from_angle(quad.rotation);
        let turn = if turn.abs().min_element() < 1e-5 {
            turn.round()
        } else {
            turn
        };
        (xs, ys) = (xs * turn.x - ys * turn.y, xs * turn.y + ys * turn.x);
    }
    [xs + quad.position.x, ys + quad.position.y]
}
