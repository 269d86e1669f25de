//! Chooses the least work that gives a batch the pixels of `fragment.glsl`. Most batches need little
//! of that shader's care, and with no graphics card it is most of a frame.

use kit::picture::Filter;

use crate::paint::{Regularity, Style};

/// A shader for batches that have none of the author's.
#[derive(Clone, Copy)]
pub enum BuiltIn {
    /// For any batch.
    Full,
    /// Each triangle has one tint, and its texture is not repeated and has [`Filter::Smooth`].
    Smooth,
    /// The same with [`Filter::Nearest`].
    Nearest,
    /// The same, and each pixel shows one texel of its own cell, however a card rounds.
    Aligned,
}

impl BuiltIn {
    /// In the order of their numbers.
    pub const ALL: [Self; 4] = [Self::Full, Self::Smooth, Self::Nearest, Self::Aligned];

    pub fn choose(style: &Style) -> Self {
        match (style.regularity, style.texture.map(|it| it.filter)) {
            _ if style.repeats || style.has_premultiplied_colors => Self::Full,
            (Regularity::Irregular, _) => Self::Full,
            (Regularity::Aligned, Some(Filter::Nearest)) | (_, None) => Self::Aligned,
            (_, Some(Filter::Nearest)) => Self::Nearest,
            (_, Some(Filter::Smooth)) => Self::Smooth,
            _ => Self::Full,
        }
    }
}
