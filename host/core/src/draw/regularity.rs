//! Finds the [`Regularity`] of a triangle or a quad as it goes into a batch: whether it has one colour,
//! and whether its texels line up with the pixels. The more regular a batch is, the simpler the shader
//! that can paint it.

use kit::glam::Vec4Swizzles;
use kit::{Color, Rect, Vec2, vec4};

use super::corners::{Corners, rounded};
use super::uv::WHOLE_CELL;
use crate::paint::Regularity;

/// The largest scale at which texels count as aligned. Corners are snapped to a grid (see `corners.rs`),
/// which keeps a pixel's centre at least 1/16 of a pixel from a texel's edge. At this scale, that gap is
/// 2/256 of a texel. A graphics card is exact to 1/256 of a texel, so it still reads the right one.
const MAX_SCALE: f32 = 8.0;

/// How regular one shape is. `corners` is in pixels, and `uvs` and `colors` have an item for each corner.
/// `cell` is the part of the texture that the shape shows, in texels. A result of `Aligned` can be
/// trusted only if the corners have been snapped.
#[inline(always)]
pub fn of_shape(corners: Corners, uvs: &[Vec2], colors: &[Color], cell: Rect) -> Regularity {
    // A colour is compared as one number, which is quicker than comparing its four bytes.
    let bits = |color: Color| bytemuck::cast::<_, u32>(color);
    let has_one_tint = colors.iter().all(|it| bits(*it) == bits(colors[0]));
    if !has_one_tint {
        return Regularity::Irregular;
    }
    let shows_whole_cell = uvs.iter().copied().eq(WHOLE_CELL);
    if shows_whole_cell && has_whole_texels(corners, cell) {
        Regularity::Aligned
    } else {
        Regularity::OneTint
    }
}

/// Whether the texels are upright, and a whole number of pixels wide and high.
#[inline(always)]
fn has_whole_texels(Corners { xs, ys }: Corners, cell: Rect) -> bool {
    // The fields `x`, `y`, `z` and `w` stand for the four corners, clockwise from the top left.
    // This tests `xs.z == xs.y && xs.w == xs.x`: each lower corner is straight below an upper one.
    let has_vertical_sides = xs.cmpeq(xs.xyyx());
    // This tests `ys.y == ys.x && ys.w == ys.z`: the top and the bottom are level.
    let has_horizontal_sides = ys.cmpeq(ys.xxzz());
    let is_upright = (has_vertical_sides & has_horizontal_sides).all();

    // Four numbers are tested at once. The quad's width and height must be small multiples of the
    // cell's, and the cell's x and y must be whole numbers, which are multiples of 1.
    let width = xs.z - xs.x;
    let height = ys.z - ys.x;
    let numbers = vec4(width, height, cell.x, cell.y);
    let units = vec4(cell.width, cell.height, 1.0, 1.0);
    let max_factors = vec4(MAX_SCALE, MAX_SCALE, f32::MAX, f32::MAX);
    // A number is a multiple of its unit if the rounded quotient gives that number back.
    let factors = rounded(numbers * units.recip(), 1.0);
    let is_multiple = numbers.cmpeq(factors * units);
    let is_small = factors.abs().cmple(max_factors);
    is_upright && (is_multiple & is_small).all()
}

#[cfg(test)]
mod tests {
    use kit::vec2;

    use super::*;

    const CELL: Rect = Rect::new(4.0, 0.0, 4.0, 6.0);
    const WHITE: [Color; 4] = [Color::WHITE; 4];

    /// The corners of a quad of the cell's size, once `transform` has moved each.
    fn quad(transform: fn(Vec2) -> Vec2) -> Corners {
        Corners::new(WHOLE_CELL.map(|uv| transform(uv * CELL.size()) + 0.25))
    }

    fn of_sprite(transform: fn(Vec2) -> Vec2) -> Regularity {
        of_shape(quad(transform), &WHOLE_CELL, &WHITE, CELL)
    }

    #[test]
    fn upright_texels_at_a_small_whole_scale_are_aligned() {
        assert_eq!(of_sprite(|it| it), Regularity::Aligned);
        assert_eq!(of_sprite(|it| it * vec2(-3.0, 8.0)), Regularity::Aligned);
    }

    #[test]
    fn a_scale_that_is_large_or_not_whole_is_not_aligned() {
        assert_eq!(of_sprite(|it| it * 1.5), Regularity::OneTint);
        assert_eq!(of_sprite(|it| it * 9.0), Regularity::OneTint);
    }

    #[test]
    fn a_turned_or_slanted_quad_is_not_aligned() {
        assert_eq!(of_sprite(|it| it.perp()), Regularity::OneTint);
        assert_eq!(of_sprite(|it| vec2(it.x + it.y, it.y)), Regularity::OneTint);
    }

    #[test]
    fn a_cell_that_starts_inside_a_texel_is_not_aligned() {
        let cell = CELL.moved(vec2(0.25, 0.0));
        let found = of_shape(quad(|it| it), &WHOLE_CELL, &WHITE, cell);
        assert_eq!(found, Regularity::OneTint);
    }

    #[test]
    fn a_shape_that_shows_more_or_less_than_its_cell_is_not_aligned() {
        let corners = quad(|it| it);
        let repeated = of_shape(corners, &WHOLE_CELL.map(|uv| uv * 2.0), &WHITE, CELL);
        assert_eq!(repeated, Regularity::OneTint);
        let triangle = of_shape(corners, &WHOLE_CELL[..3], &WHITE[..3], CELL);
        assert_eq!(triangle, Regularity::OneTint);
    }

    #[test]
    fn corners_of_different_colours_are_irregular() {
        let colors = [Color::WHITE, Color::WHITE, Color::WHITE, Color::RED];
        let found = of_shape(quad(|it| it), &WHOLE_CELL, &colors, CELL);
        assert_eq!(found, Regularity::Irregular);
    }
}
