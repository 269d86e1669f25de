//! The trait `Painter`, which paints a draw list. One painter uses OpenGL, and the other is software.

use anyhow::Result;
use image::RgbaImage;
use kit::UVec2;

use super::list::{DrawList, ShaderId, TextureId};

/// Turns triangles into pixels. It keeps textures and shaders under the ids that it is given, and ignores
/// an id that it does not know. All pixels have premultiplied alpha, and rows run from the top.
pub trait Painter {
    /// Whether [`super::Paint::Copy`] can paint on a target. It usually can. But a driver that forces
    /// antialiasing makes the window multisampled, and OpenGL ES forbids a copy to such a window.
    fn can_copy_to(&self, _target: TextureId) -> bool {
        true
    }

    /// Makes a texture, or gives one a new size. Its pixels are then undefined. A texture that
    /// already has this size is left as it is.
    fn create_texture(&mut self, id: TextureId, size: UVec2) -> Result<()>;

    /// Copies pixels into a texture, with their top left corner at `at`.
    fn upload(&mut self, id: TextureId, at: UVec2, pixels: &RgbaImage);

    /// Uploads a texture's pixels a second time, with straight alpha, so that an author's shader can read
    /// their colours exactly. A painter with no shaders ignores this call.
    fn upload_for_shaders(&mut self, _id: TextureId, _pixels: &RgbaImage) -> Result<()> {
        Ok(())
    }

    /// Frees a texture.
    fn free_texture(&mut self, id: TextureId);

    /// Compiles an author's shader, and lists the uniforms that it uses. If it has errors, they are
    /// returned with their line numbers, and any earlier shader with this id stays in use.
    fn compile(&mut self, id: ShaderId, source: &str) -> Result<Vec<UniformSlot>, String>;

    /// Paints each batch in turn.
    fn paint(&mut self, list: &DrawList);

    /// A texture's pixels.
    fn read(&mut self, id: TextureId) -> RgbaImage;
}

/// A uniform of a shader that has compiled.
#[derive(Clone)]
pub struct UniformSlot {
    /// The name, without the `[0]` that a driver adds for an array.
    pub name: String,
    /// The type's name in GLSL, such as `vec2`.
    pub glsl_type: &'static str,
    /// An array's length, or 1 for a single value.
    pub len: usize,
}

/// How many numbers there are in one value of a GLSL type.
pub(crate) fn numbers_in(glsl_type: &str) -> usize {
    match glsl_type {
        "vec2" => 2,
        "vec3" => 3,
        "vec4" => 4,
        _ => 1,
    }
}
