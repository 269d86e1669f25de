//! Turns sprites into triangles. A sprite is plain, repeated, or stretched in nine slices.
//!
//! A sprite's *cell* is the part of its picture that it shows. In each function, `sizes` has the
//! picture's sizes in texels, and `size` is how large the sprite is drawn.

use kit::abi::SpritePlacement;
use kit::{Rect, UVec2, Vec2, uvec2, vec2, vec4};

use super::corners::Corners;
use super::mesh::Mesh;
use super::textures::Sizes;
use super::uv::WHOLE_CELL;

/// Stands in for a border of no width, to avoid a division by zero.
const MIN_BORDER: f32 = 1e-9;

/// A rotation is made exact if it is within this many radians of a multiple of a quarter turn.
const QUARTER_TURN_TOLERANCE: f32 = 1e-5;

/// Adds a sprite that shows a picture, or a part of one, as a single quad.
#[inline]
pub fn plain(mesh: &mut Mesh, placement: &SpritePlacement, sizes: Sizes) {
    let cell = cell_of(placement, sizes);
    let size = cell.size() * placement.scale.abs();
    let corners = place(placement, size, Vec2::ZERO, size);
    mesh.tile(corners, WHOLE_CELL, cell, placement.tint);
}

/// Fills `size` with copies of the cell. The caller must have set the texture with `Repeat::Yes`.
pub fn repeated(mesh: &mut Mesh, placement: &SpritePlacement, sizes: Sizes, size: Vec2) {
    let cell = cell_of(placement, sizes);
    let copies = size / (cell.size() * placement.scale.abs());
    // A `uv` of 1 is the cell's far edge, and larger ones repeat the cell.
    let uvs = Rect::at(Vec2::ZERO, copies).corners();
    let corners = place(placement, size, Vec2::ZERO, size);
    mesh.tile(corners, uvs, cell, placement.tint);
}

/// Stretches a picture to a size, without stretching its border. A border that does not fit in the
/// size shrinks until it does.
pub fn nine_slice(
    mesh: &mut Mesh,
    placement: &SpritePlacement,
    sizes: Sizes,
    size: Vec2,
    border: [f32; 4],
) {
    let cell = cell_of(placement, sizes);
    let [left, top, right, bottom] = border;
    // The near border is at the left and the top. The far one is at the right and the bottom.
    let near_border = vec2(left, top).max(Vec2::ZERO).min(cell.size());
    let rest_of_cell = cell.size() - near_border;
    let far_border = vec2(right, bottom).max(Vec2::ZERO).min(rest_of_cell);
    let both_borders = (near_border + far_border).max(Vec2::splat(MIN_BORDER));
    let scale_that_fits = size.abs() / both_borders;
    // A sprite with a negative size extends left or up, so its borders' widths must be negative too.
    let scale = placement.scale.abs().min(scale_that_fits).copysign(size);

    // Four cuts each way make the nine pieces. In each entry, `x` is a vertical cut and `y` a
    // horizontal one.
    let cell_cuts = [
        Vec2::ZERO,
        near_border,
        cell.size() - far_border,
        cell.size(),
    ];
    let drawn_cuts = [
        Vec2::ZERO,
        near_border * scale,
        size - far_border * scale,
        size,
    ];
    for row in 0..3 {
        for column in 0..3 {
            let start = crossing(&drawn_cuts, column, row);
            let end = crossing(&drawn_cuts, column + 1, row + 1);
            let is_empty = start.x == end.x || start.y == end.y;
            if is_empty {
                continue;
            }
            let cell_start = crossing(&cell_cuts, column, row);
            let cell_end = crossing(&cell_cuts, column + 1, row + 1);
            let piece = Rect::at(cell.top_left() + cell_start, cell_end - cell_start);
            mesh.tile(
                place(placement, size, start, end),
                WHOLE_CELL,
                piece,
                placement.tint,
            );
        }
    }
}

/// Where a vertical cut meets a horizontal one.
fn crossing(cuts: &[Vec2; 4], column: usize, row: usize) -> Vec2 {
    vec2(cuts[column].x, cuts[row].y)
}

/// The part of its picture that a sprite shows, in texels.
#[inline(always)]
fn cell_of(placement: &SpritePlacement, sizes: Sizes) -> Rect {
    // The kit sends a negative width for a sprite that shows its whole picture. If the picture is
    // animated, that means its first frame.
    let is_whole_picture = placement.source.width < 0.0;
    if is_whole_picture {
        return Rect::at(Vec2::ZERO, sizes.frame);
    }
    // The whole picture, or sheet, is a grid of cells, which `placement.frame` counts row by row.
    let cell_size = placement.source.size();
    let grid = (sizes.sheet / cell_size).as_uvec2().max(UVec2::ONE);
    let column = placement.frame % grid.x;
    // A frame past the last one wraps round to the first row.
    let row = (placement.frame / grid.x) % grid.y;
    let offset = uvec2(column, row).as_vec2() * cell_size;
    placement.source.moved(offset)
}

/// Returns the corners of a piece of a sprite, once it is flipped, turned and moved into place. `start`
/// and `end` are opposite corners of the piece within the sprite, and `size` is the whole sprite's size.
#[inline(always)]
fn place(placement: &SpritePlacement, size: Vec2, start: Vec2, end: Vec2) -> Corners {
    // On each axis, this is -1 if the scale is negative, and otherwise 1.
    let flip = Vec2::ONE.copysign(placement.scale);
    let origin = size * placement.origin;
    let start = (start - origin) * flip;
    let end = (end - origin) * flip;
    let mut corners = Corners {
        xs: vec4(start.x, end.x, end.x, start.x),
        ys: vec4(start.y, start.y, end.y, end.y),
    };
    if placement.rotation != 0.0 {
        corners = turned(corners, placement.rotation);
    }
    Corners {
        xs: corners.xs + placement.position.x,
        ys: corners.ys + placement.position.y,
    }
}

#[inline(always)]
fn turned(Corners { xs, ys }: Corners, angle: f32) -> Corners {
    let mut direction = Vec2::from_angle(angle);
    // A quarter turn must be exact, or tiles that are turned would not quite touch.
    let is_along_an_axis = direction.abs().min_element() < QUARTER_TURN_TOLERANCE;
    if is_along_an_axis {
        direction = direction.round();
    }
    let Vec2 { x: cos, y: sin } = direction;
    Corners {
        xs: xs * cos - ys * sin,
        ys: xs * sin + ys * cos,
    }
}
