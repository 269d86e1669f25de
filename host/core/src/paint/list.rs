//! A picture as triangles, ready for any back end to paint.

use std::ops::Range;
use std::rc::Rc;

use bytemuck::{Pod, Zeroable};
use kit::picture::Filter;
use kit::{Color, Rect, UVec2, Vec2};

/// With [`Filter::Nearest`], a pixel picks its texel at a point just off its centre: this fraction of a
/// pixel to the right, and the same down. The centre itself often lies exactly between two texels, where
/// a rounding error would decide which one shows. The divisor is prime, so that a texel's edge seldom
/// lies on the nudged point.
pub const NUDGE: f32 = 1.0 / 61.0;

/// How many pixels a game's triangle may reach past its batch's clip. Any part beyond that is cut off,
/// since corners that are very far out lose precision.
pub const MARGIN: u32 = 4096;

/// What to paint. A large picture is painted as several lists, one after another.
#[derive(Default)]
pub struct DrawList {
    /// In the order in which to paint them.
    pub batches: Vec<Batch>,
    /// The corners of all the batches' triangles.
    pub corners: Vec<Corner>,
    /// Each is three indices into `corners`.
    pub triangles: Vec<[u32; 3]>,
}

/// A corner of a triangle.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub struct Corner {
    /// In the pixels of its batch's target.
    pub position: Vec2,
    /// Its texture coordinates, which run from 0 to 1 over `cell`.
    pub uv: Vec2,
    /// The part of the texture that the triangle shows, in texels. No texel outside it is ever read.
    pub cell: Rect,
    /// Multiplies the texture's colour.
    pub color: Color,
}

/// One call to the back end.
pub struct Batch {
    /// What it paints on.
    pub target: TextureId,
    /// Nothing outside these pixels changes.
    pub clip: Range<UVec2>,
    /// What to put there.
    pub paint: Paint,
}

impl Batch {
    /// A batch that makes a texture's mipmaps. See [`Paint::Mipmaps`].
    pub fn making_mipmaps(texture: TextureId) -> Self {
        Self {
            target: texture,
            clip: Range::default(),
            paint: Paint::Mipmaps,
        }
    }
}

/// What a batch does.
pub enum Paint {
    /// Replaces the pixels, with no blending.
    Clear(Color),
    /// Replaces the pixels with all of a texture, scaled up to fill the clip. The clip's size must be a
    /// whole multiple of the texture's.
    Copy(TextureId),
    /// Makes the target's mipmaps from its pixels as they are now. The clip is ignored.
    Mipmaps,
    /// Paints some of [`DrawList::triangles`].
    Triangles(Range<usize>, Style),
}

/// How a batch's triangles are coloured.
#[derive(Clone)]
pub struct Style {
    /// With no texture, the triangles have only their corners' colours.
    pub texture: Option<FilteredTexture>,
    /// Whether the cell is tiled. If so, a `uv` past 1 wraps round to 0.
    pub repeats: bool,
    /// Whether to read the texture's mipmaps wherever it is shrunk. If so, they must be up to date.
    pub reads_mipmaps: bool,
    /// How the triangles mix with what is already there.
    pub blending: Blending,
    /// The author's shader, if any.
    pub shader: Option<Rc<ShaderUse>>,
    /// Multiplies the colour and the alpha of every pixel that is painted.
    pub opacity: f32,
    /// Whether the corners' colours are already multiplied by their alpha. This is true for the
    /// development overlay, and false for the game.
    pub has_premultiplied_colors: bool,
    /// The regularity of the least regular triangle.
    pub regularity: Regularity,
}

impl Default for Style {
    fn default() -> Self {
        Self {
            texture: None,
            repeats: false,
            reads_mipmaps: false,
            blending: Blending::Alpha,
            shader: None,
            opacity: 1.0,
            has_premultiplied_colors: false,
            regularity: Regularity::Irregular,
        }
    }
}

/// What some triangles have in common. The variants run from the least regular to the most. The more
/// regular the triangles are, the simpler the shader that can paint them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Regularity {
    /// Nothing is known.
    Irregular,
    /// Each triangle has the same colour at all its corners.
    OneTint,
    /// Like `OneTint`, and the texels also line up with the pixels. The texture is not rotated, and a
    /// texel's width and height are each a small, whole number of pixels.
    Aligned,
}

/// A texture, and how it is read.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub struct FilteredTexture {
    pub texture: TextureId,
    pub filter: Filter,
}

/// How new pixels mix with the target's. `Add` and `Multiply` leave the target's alpha as it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Blending {
    Replace,
    Alpha,
    Add,
    Multiply,
}

/// Pixels to paint on, or with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum TextureId {
    /// What the platform shows. It can only be painted on.
    Screen,
    /// Stands in for the screen while a screenshot is taken.
    Capture,
    /// The game's picture, at its own resolution.
    Picture,
    /// The game's picture, scaled to the window. What the game draws in `Canvas::on_window` goes on top.
    Window,
    /// The letters of all text.
    Glyphs,
    /// An asset, by the address of its decoded `Sheet` in memory.
    Asset(usize),
    /// A picture that `Canvas::draw_to` makes. Each frame numbers them in the order of its calls.
    Offscreen(usize),
    /// One of the development overlay's textures.
    Overlay(u64),
}

/// One of the author's shaders.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct ShaderId(pub usize);

/// A shader with its uniforms.
#[derive(Clone)]
pub struct ShaderUse {
    /// Which one.
    pub id: ShaderId,
    /// A value for each of the shader's [`super::UniformSlot`]s, of the right type and length.
    pub values: Vec<UniformValue>,
}

/// What a uniform is set to.
#[derive(Clone)]
pub enum UniformValue {
    /// All the numbers of a value or of an array, in a row.
    Numbers(Vec<f32>),
    /// A picture for a `sampler2D`. With `None`, the shader reads white.
    Picture(Option<FilteredTexture>),
}

/// The pixels whose centres are in `area`, on a target of this size.
pub fn pixels_in(area: Rect, size: UVec2) -> Range<UVec2> {
    // The first pixel whose centre is at or past a point. Pixel 0 has its centre at 0.5.
    let first_pixel_from = |point: Vec2| (point - 0.5).ceil().as_uvec2().min(size);
    let start = first_pixel_from(area.top_left());
    let end = first_pixel_from(area.bottom_right());
    start..end.max(start)
}
