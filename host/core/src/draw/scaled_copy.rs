//! Copies a finished picture on to a larger or a smaller texture.

use kit::picture::Filter;
use kit::{Color, Rect, UVec2, Vec2};

use super::textures::mipmaps_fit;
use super::uv::WHOLE_CELL;
use crate::paint::{
    Batch, Blending, Corner, DrawList, FilteredTexture, Paint, Regularity, Style, TextureId,
};

/// Down to this scale, bilinear filtering skips no texel, and is sharper and quicker than mipmaps.
const MIN_SCALE_WITHOUT_MIPMAPS: f32 = 0.5;

/// A copy of the whole `source` texture, scaled to fill `place` on the `target`. The rest of the target
/// is painted black.
pub struct ScaledCopy {
    pub source: TextureId,
    pub source_size: Vec2,
    pub target: TextureId,
    pub target_size: UVec2,
    /// In the target's pixels.
    pub place: Rect,
    /// How the game has asked for its picture to be scaled.
    pub scaling: Filter,
    /// Whether the painter can copy pixels straight to the target. See
    /// [`crate::paint::Painter::can_copy_to`].
    pub can_copy: bool,
}

impl ScaledCopy {
    /// The draw list that carries out this copy.
    pub fn to_list(&self) -> DrawList {
        let is_scaled = self.place.size() != self.source_size;
        let has_whole_scale = self.place.size() % self.source_size == Vec2::ZERO;
        if self.scaling == Filter::Smooth && is_scaled {
            self.as_quad(Filter::Smooth)
        } else if has_whole_scale && self.can_copy {
            self.as_plain_copy()
        } else if has_whole_scale {
            self.as_quad(Filter::Nearest)
        } else {
            // At a scale that is not whole, `Nearest` would make some pixels wider than others.
            self.as_quad(Filter::Sharp)
        }
    }

    /// Copies the picture without using a shader. None is needed at a whole scale, where no pixels mix.
    fn as_plain_copy(&self) -> DrawList {
        let mut list = DrawList::default();
        let clip = self.place.top_left().as_uvec2()..self.place.bottom_right().as_uvec2();
        let fills_target = clip.start == UVec2::ZERO && clip.end == self.target_size;
        if !fills_target {
            let black_bars = self.unclipped(Paint::Clear(Color::BLACK));
            list.batches.push(black_bars);
        }
        list.batches.push(Batch {
            target: self.target,
            clip,
            paint: Paint::Copy(self.source),
        });
        list
    }

    /// Draws the picture as two textured triangles.
    fn as_quad(&self, filter: Filter) -> DrawList {
        let scale = (self.place.size() / self.source_size).min_element();
        let reads_mipmaps =
            scale < MIN_SCALE_WITHOUT_MIPMAPS && mipmaps_fit(self.source_size.as_uvec2());
        let style = Style {
            reads_mipmaps,
            texture: Some(FilteredTexture {
                texture: self.source,
                filter,
            }),
            blending: Blending::Replace,
            regularity: Regularity::OneTint,
            ..Style::default()
        };
        let corner = |(position, uv)| Corner {
            position,
            uv,
            cell: Rect::at(Vec2::ZERO, self.source_size),
            color: Color::WHITE,
        };
        let positions = self.place.corners().into_iter();
        let mut batches = vec![self.unclipped(Paint::Clear(Color::BLACK))];
        if reads_mipmaps {
            batches.push(Batch::making_mipmaps(self.source));
        }
        let both_triangles = Paint::Triangles(0..2, style);
        batches.push(self.unclipped(both_triangles));
        DrawList {
            batches,
            corners: positions.zip(WHOLE_CELL).map(corner).collect(),
            triangles: vec![[0, 1, 2], [0, 2, 3]],
        }
    }

    fn unclipped(&self, paint: Paint) -> Batch {
        Batch {
            target: self.target,
            clip: UVec2::ZERO..self.target_size,
            paint,
        }
    }
}
