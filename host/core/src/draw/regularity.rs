//! Finds out how regular a triangle or a quad is, as it goes into a batch.

use kit::glam::Vec4Swizzles;
use kit::{Color, Rect, Vec2, vec4};

use super::mesh::{Corners, NO_CELL, rounded};
use crate::paint::Regularity;

/// A pixel's centre is at least 1/16 of a pixel from the edge of an aligned texel. Up to this scale,
/// that is still two of the 256 steps into which a card divides a texel.
const MAX_SCALE: f32 = 8.0;

/// Of a shape whose corners are in pixels and snapped. Each has a `uv` and a colour.
#[inline(always)]
pub fn of_shape(corners: Corners, looks: &[(Vec2, Color)], cell: Rect) -> Regularity {
    let shows_cell = || looks.iter().map(|it| it.0).eq(NO_CELL.corners());
    let bits = |color: Color| bytemuck::cast::<_, u32>(color);
    if looks.iter().any(|it| bits(it.1) != bits(looks[0].1)) {
        Regularity::Irregular
    } else if shows_cell() && has_whole_texels(corners, cell) {
        Regularity::Aligned
    } else {
        Regularity::OneTint
    }
}

/// Whether the texels are upright, and a whole number of pixels wide and high.
#[inline(always)]
fn has_whole_texels([xs, ys]: Corners, cell: Rect) -> bool {
    let is_upright = (xs.cmpeq(xs.xyyx()) & ys.cmpeq(ys.xxzz())).all();
    // The cell's corner must be whole too, so it is tested as a multiple of 1.
    let given = vec4(xs.z - xs.x, ys.z - ys.x, cell.x, cell.y);
    let unit = vec4(cell.width, cell.height, 1.0, 1.0);
    let multiple = rounded(given * unit.recip(), 1.0);
    let most = vec4(MAX_SCALE, MAX_SCALE, f32::MAX, f32::MAX);
    is_upright && (given.cmpeq(multiple * unit) & multiple.abs().cmple(most)).all()
}

#[cfg(test)]
mod tests {
    use kit::vec2;

    use super::super::mesh::split;
    use super::*;

    #[test]
    fn only_upright_texels_at_a_small_whole_scale_are_aligned() {
        let plain = NO_CELL.corners().map(|uv| (uv, Color::WHITE));
        let of = |left: f32, looks: &[(Vec2, Color)], place: fn(Vec2) -> Vec2| {
            let cell = Rect::new(left, 0.0, 4.0, 6.0);
            let corners = NO_CELL.corners().map(|it| place(it * cell.size()) + 0.25);
            of_shape(split(corners), looks, cell)
        };
        assert_eq!(of(4.0, &plain, |it| it), Regularity::Aligned);
        let flipped = of(4.0, &plain, |it| it * vec2(-3.0, 8.0));
        assert_eq!(flipped, Regularity::Aligned);
        let unaligned = [
            of(4.0, &plain, |it| it * 1.5),
            of(4.0, &plain, |it| it * 9.0),
            of(4.0, &plain, |it| it.perp()),
            of(4.0, &plain, |it| vec2(it.x + it.y, it.y)),
            of(4.25, &plain, |it| it),
            of(4.0, &plain.map(|(uv, color)| (uv * 2.0, color)), |it| it),
            of(4.0, &plain[..3], |it| it),
        ];
        assert_eq!(unaligned, [Regularity::OneTint; _]);
        let mut faded = plain;
        faded[3].1 = Color::RED;
        assert_eq!(of(4.0, &faded, |it| it), Regularity::Irregular);
    }
}
