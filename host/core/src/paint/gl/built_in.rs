//! Chooses the simplest shader that paints a batch of triangles just as the full shader would.
//!
//! The full shader is `fragment.glsl`, and most batches need few of its steps. With no graphics card,
//! OpenGL runs on the processor, where the needless steps would take most of a frame's time.

use kit::picture::Filter;

use crate::paint::list::{Regularity, Style};

/// A shader for batches that do not use one of the author's.
#[derive(Clone, Copy)]
pub enum BuiltIn {
    /// Can paint any batch that does not read mipmaps.
    Full,
    /// For a batch that reads mipmaps, because it shrinks its texture.
    Shrunk,
    /// For a batch that uses [`Filter::Smooth`], does not repeat its texture, and has one tint for each
    /// triangle.
    Smooth,
    /// Like `Smooth`, but with [`Filter::Nearest`].
    Nearest,
    /// Like `Nearest`, and the texels line up with the pixels. No card's rounding can then read the
    /// wrong texel, so the shader needs no guard against that.
    Aligned,
}

impl BuiltIn {
    /// Every variant, in order, so that `as usize` gives its index here.
    pub const ALL: [Self; 5] = [
        Self::Full,
        Self::Shrunk,
        Self::Smooth,
        Self::Nearest,
        Self::Aligned,
    ];

    pub fn choose(style: &Style) -> Self {
        if style.reads_mipmaps {
            return Self::Shrunk;
        }
        let is_irregular = style.regularity == Regularity::Irregular;
        if is_irregular || style.repeats || style.has_premultiplied_colors {
            return Self::Full;
        }
        let Some(sampler) = style.texture else {
            // A white texture of one texel stands in, so no pixel can show the wrong texel.
            return Self::Aligned;
        };
        match sampler.filter {
            Filter::Nearest if style.regularity == Regularity::Aligned => Self::Aligned,
            Filter::Nearest => Self::Nearest,
            Filter::Smooth => Self::Smooth,
            // `Filter::Sharp` has no simpler shader.
            _ => Self::Full,
        }
    }
}
