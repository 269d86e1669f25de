//! A picture as triangles, ready for any back end to paint.

use std::ops::Range;
use std::sync::Arc;

use image::RgbaImage;
use kit::{Blend, Color, Rect, UVec2, Vertex};

/// The width and height of [`TextureId::Glyphs`].
pub const ATLAS_SIDE: u32 = 1024;

/// A picture, or one part after another of a large one.
#[derive(Default)]
pub struct DrawList {
    /// In the order in which to paint them.
    pub batches: Vec<Batch>,
    /// In the pixels of their batch's target, and with each `uv` from 0 to 1.
    pub vertices: Vec<Vertex>,
    /// Each counts from the first vertex of its batch.
    pub triangles: Vec<[u32; 3]>,
    /// Pictures to copy into [`TextureId::Glyphs`] first, each with its top left corner there.
    pub new_glyphs: Vec<(UVec2, RgbaImage)>,
    /// What [`TextureId::Image`] counts through. The address of each tells it from any other.
    pub images: Vec<Arc<RgbaImage>>,
    /// The size of each offscreen picture so far.
    pub offscreens: Vec<UVec2>,
}

/// One call to the back end.
pub struct Batch {
    /// The offscreen picture to paint on, or `None` for the game's own.
    pub target: Option<usize>,
    /// Nothing outside this changes.
    pub clip: Rect,
    /// What to put there.
    pub paint: Paint,
}

/// What a batch does.
#[allow(missing_docs)]
pub enum Paint {
    /// Replaces the pixels, with no blending.
    Clear(Color),
    Triangles {
        texture: Option<TextureId>,
        blend: Blend,
        vertices: Range<usize>,
        triangles: Range<usize>,
    },
}

/// What triangles are filled with.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextureId {
    /// The letters of all text. The back end keeps this from one list to the next.
    Glyphs,
    /// One of [`DrawList::images`].
    Image(usize),
    /// One of [`DrawList::offscreens`].
    Offscreen(usize),
}
