//! Where a batch of triangles paints on its *target*, which is the screen or a texture.

use kit::{IVec2, UVec2, vec2};

use crate::paint::list::{Batch, MARGIN, TextureId};

/// A batch's two rectangles in OpenGL. The *viewport* is the one that OpenGL's coordinates are mapped to.
/// The *scissor* limits the painting: no pixel outside it changes.
///
/// A driver may cut a triangle that leaves the viewport, which is slow and moves its edges. So the
/// viewport reaches past the target, with room for whole triangles, and the scissor does the cutting.
pub struct Area {
    /// How many pixels the viewport reaches past each side of the target.
    pub margin: i32,
    pub viewport_size: IVec2,
    pub scissor_start: IVec2,
    pub scissor_size: IVec2,
    /// True for the screen, where row 0 is at the bottom. In a texture, row 0 is at the top, as it
    /// is in a picture file.
    pub is_upside_down: bool,
    target_size: UVec2,
}

impl Area {
    pub fn new(batch: &Batch, target_size: UVec2, max_viewport: UVec2) -> Self {
        // How far the driver's largest viewport could reach past each side of the target.
        let spare = max_viewport.saturating_sub(target_size) / 2;
        let margin = spare.min_element().min(MARGIN) as i32;
        let clip_start = batch.clip.start.as_ivec2();
        let clip_end = batch.clip.end.as_ivec2();
        let is_upside_down = batch.target == TextureId::Screen;
        let mut scissor_start = clip_start;
        if is_upside_down {
            scissor_start.y = target_size.y as i32 - clip_end.y;
        }
        Self {
            margin,
            viewport_size: target_size.as_ivec2() + 2 * margin,
            scissor_start,
            scissor_size: clip_end - clip_start,
            is_upside_down,
            target_size,
        }
    }

    /// The numbers that convert the target's pixels to OpenGL's coordinates, which run from -1 to 1
    /// across the viewport. The first two are factors for x and y, and the last two are offsets.
    pub fn projection(&self) -> [f32; 4] {
        let y_direction = if self.is_upside_down { -1.0 } else { 1.0 };
        let factor = 2.0 * vec2(1.0, y_direction) / self.viewport_size.as_vec2();
        // The offset moves the target's centre to 0, which is the middle of the viewport.
        let centre = self.target_size.as_vec2() / 2.0;
        let offset = -factor * centre;
        [factor.x, factor.y, offset.x, offset.y]
    }
}
