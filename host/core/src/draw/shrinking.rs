//! Finds out whether a picture is drawn smaller than it is, so that it needs mipmaps.

use kit::abi::SpritePlacement;

use super::mesh::Mesh;
use crate::paint::Corner;

/// A scale of less than this counts as shrinking. It allows for rounding in a camera's zoom.
const FULL_SIZE: f32 = 0.999;

/// Rounding its corners can shorten a triangle's side by up to this many pixels.
const ROUNDING: f32 = 0.25;

/// For a sprite that is drawn at its `scale`. This is quicker than looking at its triangles.
#[inline(always)]
pub fn is_in_sprite(mesh: &Mesh, placement: &SpritePlacement) -> bool {
    placement.scale.abs().min_element() * mesh.zoom() < FULL_SIZE
}

/// For the mesh's triangles from the index `first` on.
pub fn is_in_triangles(mesh: &Mesh, first: usize) -> bool {
    let list = &mesh.list;
    list.triangles[first..].iter().any(|indices| {
        let [a, b, c] = indices.map(|index| &list.corners[index as usize]);
        is_in_side(a, b) || is_in_side(b, c) || is_in_side(c, a)
    })
}

#[inline(always)]
fn is_in_side(from: &Corner, to: &Corner) -> bool {
    let texels = ((to.uv - from.uv) * from.cell.size()).length();
    let pixels = from.position.distance(to.position);
    pixels + ROUNDING < texels * FULL_SIZE
}
