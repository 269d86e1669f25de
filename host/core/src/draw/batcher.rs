//! Gathers triangles into as few batches as their order allows, and gives them to the painter.
//!
//! A *batch* is a run of triangles that are painted in one go. They share a target, a style and a
//! *clip*, which is the rectangle of pixels that may be painted.

use std::rc::Rc;

use kit::abi::DrawState;
use kit::picture::Filter;
use kit::{Color, UVec2};

use super::mesh::Mesh;
use super::textures::Sizes;
use crate::paint::{
    Batch, Blending, FilteredTexture, Paint, Painter, ShaderUse, Style, TextureId, pixels_in,
};

/// The draw list is painted once it has this many corners. A list of this size stays in the
/// processor's cache, and a longer one would save nothing.
pub const MAX_LIST_CORNERS: usize = 1 << 13;

/// Ends a batch whenever the target, the clip or the style changes.
pub struct Batcher<'a> {
    /// Holds the *list* of the triangles and batches that have not been painted yet.
    pub mesh: &'a mut Mesh,
    pub painter: &'a mut dyn Painter,
    /// The targets that are open, innermost last. Each `draw_to` inside another adds one.
    targets: Vec<Target<'a>>,
    /// The style of the batch that is under way.
    style: Style,
    /// The index of that batch's first triangle.
    batch_start: usize,
    /// The index of the latest draw call's first triangle.
    pub call_start: usize,
    /// The picture that `style.texture` belongs to. If `None`, the next picture must be looked up.
    picture_in_use: Option<PictureInUse<'a>>,
}

/// A texture that is being drawn on.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    /// Only an offscreen picture has a name.
    pub name: Option<&'a str>,
    pub id: TextureId,
    /// Zero for an offscreen picture that could not be made, so that nothing is drawn.
    pub size: UVec2,
}

impl Target<'_> {
    /// A target for the game's picture or for the window, neither of which has a name.
    pub fn unnamed(id: TextureId, size: UVec2) -> Self {
        Self {
            name: None,
            id,
            size,
        }
    }
}

/// Whether a picture is tiled. If so, a texture coordinate past 1 wraps round to 0.
#[derive(Clone, Copy, PartialEq)]
pub enum Repeat {
    No,
    Yes,
}

#[derive(Clone, Copy)]
struct PictureInUse<'a> {
    name: &'a str,
    sizes: Sizes,
}

impl<'a> Batcher<'a> {
    /// Call [`Batcher::set_base_target`] on the new batcher before anything is drawn.
    pub fn new(mesh: &'a mut Mesh, painter: &'a mut dyn Painter) -> Self {
        mesh.begin_picture();
        Self {
            mesh,
            painter,
            targets: Vec::new(),
            style: Style::default(),
            batch_start: 0,
            call_start: 0,
            picture_in_use: None,
        }
    }

    /// Returns the mesh to add one draw call's triangles to. A full list is painted first.
    #[inline(always)]
    pub fn begin_call(&mut self) -> &mut Mesh {
        if self.mesh.list.corners.len() >= MAX_LIST_CORNERS {
            self.flush();
        }
        self.call_start = self.mesh.triangle_count();
        self.mesh
    }

    /// Sets the texture, with no tiling. Pass `None` for plain shapes.
    #[inline(always)]
    pub fn set_texture(&mut self, texture: Option<FilteredTexture>) {
        self.set_texture_and_repeat(texture, Repeat::No);
    }

    /// Sets a picture as the texture, and remembers it for [`Batcher::sizes_if_in_use`].
    #[inline(always)]
    pub fn set_picture(
        &mut self,
        name: &'a str,
        sampler: FilteredTexture,
        sizes: Sizes,
        repeat: Repeat,
    ) {
        self.set_texture_and_repeat(Some(sampler), repeat);
        self.picture_in_use = Some(PictureInUse { name, sizes });
    }

    /// A picture's sizes, if it is already the batch's texture. This saves a look-up for each sprite
    /// when many in a row share one picture.
    #[inline(always)]
    pub fn sizes_if_in_use(&self, name: &str, repeat: Repeat) -> Option<Sizes> {
        let picture = self.picture_in_use?;
        let repeats = repeat == Repeat::Yes;
        let is_in_use = picture.name == name && self.style.repeats == repeats;
        is_in_use.then_some(picture.sizes)
    }

    /// Call this when a picture's name may have come to stand for another texture or filter.
    pub fn forget_picture(&mut self) {
        self.picture_in_use = None;
    }

    #[inline(always)]
    fn set_texture_and_repeat(&mut self, texture: Option<FilteredTexture>, repeat: Repeat) {
        let repeats = repeat == Repeat::Yes;
        if texture != self.style.texture || repeats != self.style.repeats {
            self.end_batch();
            self.style.texture = texture;
            self.style.repeats = repeats;
            self.style.reads_mipmaps = false;
            self.picture_in_use = None;
        }
    }

    pub fn texture(&self) -> Option<FilteredTexture> {
        self.style.texture
    }

    pub fn has_shader(&self) -> bool {
        self.style.shader.is_some()
    }

    /// Whether the batch could read mipmaps, but does not yet. Every filter except `Nearest` can read
    /// them.
    #[inline(always)]
    pub fn lacks_mipmaps(&self) -> bool {
        let mixes_texels = self
            .style
            .texture
            .is_some_and(|it| it.filter != Filter::Nearest);
        mixes_texels && !self.style.reads_mipmaps
    }

    /// Adds a batch that makes a texture's mipmaps. The batch that is under way can use them: it joins
    /// the list only when it ends, and so is painted later.
    pub fn make_mipmaps(&mut self, texture: TextureId) {
        self.mesh.list.batches.push(Batch::making_mipmaps(texture));
    }

    /// Lets the batch that is under way read its texture's mipmaps.
    pub fn use_mipmaps(&mut self) {
        self.style.reads_mipmaps = true;
    }

    /// Sets the camera, the clip and the blending. `shader` is the one that the draw state names.
    pub fn set_draw_state(&mut self, draw_state: DrawState, shader: Option<Rc<ShaderUse>>) {
        let clip = pixels_in(draw_state.clip, self.target().size);
        let blending = match draw_state.blend {
            DrawState::ADD => Blending::Add,
            DrawState::MULTIPLY => Blending::Multiply,
            _ => Blending::Alpha,
        };
        // Shaders are compared by address, which is quicker than comparing all their uniforms.
        let address = |shader: &Option<Rc<ShaderUse>>| shader.as_ref().map(Rc::as_ptr);
        let fits_batch = clip == *self.mesh.clip()
            && blending == self.style.blending
            && address(&shader) == address(&self.style.shader);
        if !fits_batch {
            self.end_batch();
            self.style.blending = blending;
            self.style.shader = shader;
            // A picture is prepared for a shader when it is looked up, so it must be looked up again.
            self.forget_picture();
        }
        self.mesh.set_draw_state(draw_state, clip);
    }

    pub fn set_opacity(&mut self, opacity: f32) {
        self.end_batch();
        self.style.opacity = opacity;
    }

    /// Fills every pixel inside the clip with a colour.
    pub fn clear(&mut self, mut color: Color) {
        self.end_batch();
        // Only an offscreen picture can be transparent.
        let is_offscreen = self.target().name.is_some();
        if !is_offscreen {
            color.a = u8::MAX;
        }
        self.push_batch(Paint::Clear(color));
    }

    /// What is being drawn on now.
    pub fn target(&self) -> Target<'a> {
        *self.targets.last().expect("the base is never removed")
    }

    /// The outermost target, which is the game's picture or the window.
    pub fn base_target(&self) -> Target<'a> {
        self.targets[0]
    }

    pub fn set_base_target(&mut self, target: Target<'a>) {
        self.targets = vec![target];
    }

    pub fn has_inner_target(&self) -> bool {
        self.targets.len() > 1
    }

    pub fn push_target(&mut self, target: Target<'a>) {
        self.end_batch();
        self.targets.push(target);
    }

    /// Goes back to the target before, if there is one.
    pub fn pop_target(&mut self) {
        self.end_batch();
        if self.has_inner_target() {
            self.targets.pop();
        }
    }

    /// Paints all that is in the list, and empties the list.
    pub fn flush(&mut self) {
        self.end_batch();
        let list = &mut self.mesh.list;
        self.painter.paint(list);
        list.batches.clear();
        list.corners.clear();
        list.triangles.clear();
        self.batch_start = 0;
    }

    fn end_batch(&mut self) {
        let triangles = self.batch_start..self.mesh.triangle_count();
        self.batch_start = triangles.end;
        self.style.regularity = self.mesh.take_regularity();
        if !triangles.is_empty() {
            self.push_batch(Paint::Triangles(triangles, self.style.clone()));
        }
    }

    fn push_batch(&mut self, paint: Paint) {
        let batch = Batch {
            target: self.target().id,
            clip: self.mesh.clip().clone(),
            paint,
        };
        self.mesh.list.batches.push(batch);
    }
}
