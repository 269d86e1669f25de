//! Finds out whether a picture is drawn at less than its full size, in which case it needs mipmaps.

use kit::abi::SpritePlacement;

use super::mesh::Mesh;
use crate::paint::Corner;

/// A scale of less than this counts as shrinking. The limit is just under 1, to allow for rounding
/// in a camera's zoom.
const FULL_SIZE: f32 = 0.999;

/// When a triangle's corners are rounded, a side can get shorter by up to this many pixels.
const ROUNDING: f32 = 0.25;

/// Whether a sprite is shrunk along either axis. This goes by the sprite's `scale` and the camera's
/// zoom, which is quicker than looking at the sprite's triangles.
#[inline(always)]
pub fn is_sprite_shrunk(mesh: &Mesh, placement: &SpritePlacement) -> bool {
    placement.scale.abs().min_element() * mesh.zoom() < FULL_SIZE
}

/// Looks at the mesh's triangles from the index `first` on.
pub fn is_any_triangle_shrunk(mesh: &Mesh, first: usize) -> bool {
    let list = &mesh.list;
    list.triangles[first..].iter().any(|indices| {
        let [a, b, c] = indices.map(|index| &list.corners[index as usize]);
        is_side_shrunk(a, b) || is_side_shrunk(b, c) || is_side_shrunk(c, a)
    })
}

/// Whether a triangle's side spans more texels in the texture than it does pixels when drawn.
#[inline(always)]
fn is_side_shrunk(from: &Corner, to: &Corner) -> bool {
    let texels = ((to.uv - from.uv) * from.cell.size()).length();
    let pixels = from.position.distance(to.position);
    pixels + ROUNDING < texels * FULL_SIZE
}
