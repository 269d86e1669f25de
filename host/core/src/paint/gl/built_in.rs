//! Chooses the least work that gives a batch the pixels of `fragment.glsl`. Most batches need little
//! of that shader's care, and with no graphics card it is most of a frame.

use kit::Vec2;
use kit::glam::{Vec4, Vec4Swizzles};
use kit::picture::Filter;

use crate::paint::{Corner, Style};

/// A pixel's centre is at least 1/16 of a pixel from the edge of an aligned texel. Up to this scale,
/// that is still two of the 256 steps into which a card divides a texel.
const MAX_SCALE: f32 = 8.0;

/// A shader for batches that have none of the author's.
#[derive(Clone, Copy)]
pub enum BuiltIn {
    /// For any batch.
    Full,
    /// Each triangle has one tint, and its texture is neither repeated nor [`Filter::Sharp`].
    Simple,
    /// The same, and each pixel shows one texel of its own cell, however a card rounds.
    Aligned,
}

impl BuiltIn {
    pub fn choose(style: &Style, corners: &[Corner], triangles: &[[u32; 3]]) -> Self {
        let filter = style.texture.map(|it| it.filter);
        if filter == Some(Filter::Sharp) || style.repeats || style.has_premultiplied_colors {
            return Self::Full;
        }
        let mut is_aligned = filter != Some(Filter::Smooth);
        for triangle in triangles {
            let [a, b, c] = triangle.map(|index| &corners[index as usize]);
            if a.color != b.color || a.color != c.color {
                return Self::Full;
            }
            is_aligned = is_aligned && (filter.is_none() || has_whole_texels([a, b, c]));
        }
        if is_aligned {
            Self::Aligned
        } else {
            Self::Simple
        }
    }
}

/// Whether the texels are upright, and a whole number of pixels wide and high.
#[inline(always)]
fn has_whole_texels([a, b, c]: [&Corner; 3]) -> bool {
    let pair = |first: Vec2, second: Vec2| Vec4::new(first.x, first.y, second.x, second.y);
    let (size, uvs) = (a.cell.size(), pair(b.uv, c.uv));
    let pixels = pair(b.position, c.position) - pair(a.position, a.position);
    let texels = (uvs - pair(a.uv, a.uv)) * pair(size, size);
    let scale = (pixels + pixels.zwxy()) / (texels + texels.zwxy());
    let first_texel = a.cell.top_left() + a.uv * size;
    let is_in_cell = |uvs: Vec4| uvs.cmpge(Vec4::ZERO) & uvs.cmple(Vec4::ONE);
    let is_whole = |it: Vec4| it.cmpeq(it.round());
    let holds = pixels.cmpeq(texels * scale)
        & scale.abs().cmple(Vec4::splat(MAX_SCALE))
        & is_whole(pair(scale.xy(), first_texel))
        & is_in_cell(uvs)
        & is_in_cell(pair(a.uv, a.uv));
    holds.all()
}

#[cfg(test)]
mod tests {
    use kit::{Color, Rect, vec2};

    use super::*;

    #[test]
    fn only_upright_texels_at_a_small_whole_scale_are_aligned() {
        let uvs = [vec2(0.0, 0.0), vec2(1.0, 0.0), vec2(1.0, 1.0)];
        let is_whole = |left: f32, uvs: [Vec2; 3], place: fn(Vec2) -> Vec2| {
            let cell = Rect::new(left, 0.0, 4.0, 6.0);
            let corners = uvs.map(|uv| Corner {
                position: place(uv * cell.size()) + 0.25,
                uv,
                cell,
                color: Color::WHITE,
            });
            has_whole_texels(corners.each_ref())
        };
        assert!(is_whole(4.0, uvs, |it| it));
        assert!(is_whole(4.0, uvs, |it| it * vec2(-3.0, 8.0)));
        assert!(!is_whole(4.0, uvs, |it| it * 1.5));
        assert!(!is_whole(4.0, uvs, |it| it * 9.0));
        assert!(!is_whole(4.0, uvs, |it| it.perp()));
        assert!(!is_whole(4.0, uvs, |it| vec2(it.x + it.y, it.y)));
        assert!(!is_whole(4.25, uvs, |it| it));
        assert!(!is_whole(4.0, uvs.map(|it| it * 2.0), |it| it));
    }
}
