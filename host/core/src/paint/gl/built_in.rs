//! Chooses the least work that gives a batch the pixels of `fragment.glsl`. Most batches need little
//! of that shader's care, and with no graphics card it is most of a frame.

use kit::picture::Filter;

use crate::paint::{Regularity, Style};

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
    pub fn choose(style: &Style) -> Self {
        match (style.regularity, style.texture.map(|it| it.filter)) {
            _ if style.repeats || style.has_premultiplied_colors => Self::Full,
            (Regularity::Irregular, _) | (_, Some(Filter::Sharp)) => Self::Full,
            (Regularity::Aligned, Some(Filter::Nearest)) | (_, None) => Self::Aligned,
            _ => Self::Simple,
        }
    }
}
