//! Paints with OpenGL 3.3, OpenGL ES 3 or WebGL 2.
//!
//! Every call to `glow` is unsafe, since it needs its context to be current. The caller of
//! [`GlPainter::new`] promises that it is. If a call needs anything more, its `SAFETY` comment says so.

mod area;
mod authors_shader;
mod built_in;
mod error_log;
mod program;
mod setup;
mod shading;
mod source;
mod texture;

use std::collections::HashMap;
use std::ops::Range;

use anyhow::Result;
use glow::{HasContext, PixelPackData};
use image::RgbaImage;
use kit::{Color, UVec2};

use super::list::{Batch, DrawList, Paint, ShaderId, Style, TextureId};
use super::painter::{Painter, UniformSlot};
use area::Area;
use authors_shader::AuthorsShader;
use built_in::BuiltIn;
use program::Program;
use shading::{Samplers, Shading};
use source::Language;
use texture::Texture;

/// The back end for a graphics card. Its OpenGL objects are all freed when the context is destroyed.
pub struct GlPainter {
    gl: glow::Context,
    language: Language,
    /// The built-in shaders, in the order of [`BuiltIn::ALL`].
    built_in: Vec<Program>,
    authors_shaders: HashMap<ShaderId, AuthorsShader>,
    textures: HashMap<TextureId, Texture>,
    /// One white texel, which is bound for triangles that have no texture.
    white: Texture,
    samplers: Samplers,
    screen_size: UVec2,
    is_screen_multisampled: bool,
    max_viewport: UVec2,
}

impl GlPainter {
    /// # Safety
    ///
    /// The context must be current whenever the painter is used, and nothing else may use it.
    pub unsafe fn new(gl: glow::Context) -> Result<Self> {
        // SAFETY: the context is current.
        unsafe {
            setup::bind_buffers(&gl)?;
            gl.enable(glow::SCISSOR_TEST);
            gl.disable(glow::DITHER);
        }
        // SAFETY: the context is current. It is new, so its frame buffer is still the screen's.
        let sample_buffers = unsafe { gl.get_parameter_i32(glow::SAMPLE_BUFFERS) };
        // SAFETY: the context is current.
        let white = unsafe { setup::white_texture(&gl) }?;
        // SAFETY: the context is current.
        let (language, built_in) = unsafe { setup::built_in_programs(&gl) }?;
        // SAFETY: the context is current.
        let max_viewport = unsafe { setup::max_viewport(&gl) };
        // SAFETY: the context is current.
        let samplers = unsafe { setup::samplers(&gl) }?;
        Ok(Self {
            gl,
            language,
            built_in,
            authors_shaders: HashMap::new(),
            textures: HashMap::new(),
            white,
            samplers,
            screen_size: UVec2::ONE,
            is_screen_multisampled: sample_buffers > 0,
            max_viewport,
        })
    }

    /// Makes a texture the one to paint on or to read from, and returns its size. `role` is
    /// `DRAW_FRAMEBUFFER` or `READ_FRAMEBUFFER`. Returns `None` if there is no such texture, or if the
    /// driver cannot make a frame buffer for it.
    fn bind_framebuffer(&mut self, role: u32, id: TextureId) -> Option<UVec2> {
        if id == TextureId::Screen {
            // SAFETY: the context is current.
            unsafe { self.gl.bind_framebuffer(role, None) };
            return Some(self.screen_size);
        }
        let texture = self.textures.get_mut(&id)?;
        // SAFETY: the context that made the texture is current.
        let bound = unsafe { texture.bind_framebuffer(&self.gl, role) };
        bound.is_ok().then_some(texture.size)
    }

    fn fill_buffers(&self, list: &DrawList) {
        // The indices are checked first, since a driver may follow a bad index and read past the buffer.
        let indices = list.triangles.as_flattened();
        let highest = indices.iter().copied().max();
        assert!(highest.is_none_or(|it| (it as usize) < list.corners.len()));
        let gl = &self.gl;
        let corner_bytes = bytemuck::cast_slice(&list.corners);
        let index_bytes = bytemuck::cast_slice(indices);
        // SAFETY: the context is current, and both buffers are always bound.
        unsafe {
            gl.buffer_data_u8_slice(glow::ARRAY_BUFFER, corner_bytes, glow::STREAM_DRAW);
            gl.buffer_data_u8_slice(glow::ELEMENT_ARRAY_BUFFER, index_bytes, glow::STREAM_DRAW);
        }
    }

    /// `fill_buffers` must have been called first, with the list that this batch belongs to.
    fn paint_batch(&mut self, batch: &Batch) {
        let Some(target_size) = self.bind_framebuffer(glow::DRAW_FRAMEBUFFER, batch.target) else {
            return;
        };
        let area = Area::new(batch, target_size, self.max_viewport);
        self.set_area(&area);
        match &batch.paint {
            Paint::Clear(color) => self.clear(*color),
            Paint::Copy(source) => self.copy(*source, &area),
            Paint::Mipmaps => self.make_mipmaps(batch.target),
            Paint::Triangles(triangles, style) => {
                self.prepare_shader(style);
                self.paint_triangles(triangles, style, &area);
            }
        }
    }

    fn make_mipmaps(&mut self, id: TextureId) {
        if let Some(texture) = self.textures.get_mut(&id) {
            // SAFETY: the context that made the texture is current.
            let made = unsafe { texture.make_mipmaps(&self.gl) };
            if let Err(error) = made {
                say!("cannot make a picture's mipmaps: {error}");
            }
        }
    }

    /// An author's shader has a second version that reads mipmaps. This compiles that version the first
    /// time that a style needs it.
    fn prepare_shader(&mut self, style: &Style) {
        if style.reads_mipmaps
            && let Some(used) = &style.shader
            && let Some(shader) = self.authors_shaders.get_mut(&used.id)
        {
            // SAFETY: the context that made the shader is current.
            unsafe { shader.prepare_for_mipmaps(&self.gl, self.language) };
        }
    }

    fn set_area(&self, area: &Area) {
        let gl = &self.gl;
        let viewport = area.viewport_size;
        let start = area.scissor_start;
        let size = area.scissor_size;
        // SAFETY: the context is current.
        unsafe {
            gl.viewport(-area.margin, -area.margin, viewport.x, viewport.y);
            gl.scissor(start.x, start.y, size.x, size.y);
        }
    }

    fn clear(&self, Color { r, g, b, a }: Color) {
        let [r, g, b, a] = [r, g, b, a].map(|it| f32::from(it) / 255.0);
        // SAFETY: the context is current.
        unsafe {
            // The colour is premultiplied, like all of a texture's pixels.
            self.gl.clear_color(r * a, g * a, b * a, a);
            self.gl.clear(glow::COLOR_BUFFER_BIT);
        }
    }

    /// Stretches all of a texture over the area's scissor, which is the rectangle that the batch paints.
    fn copy(&mut self, source: TextureId, area: &Area) {
        let source_size = self.bind_framebuffer(glow::READ_FRAMEBUFFER, source);
        let source_size = source_size.unwrap_or_default().as_ivec2();
        let mut start = area.scissor_start;
        let mut end = area.scissor_start + area.scissor_size;
        if area.is_upside_down {
            // A blit to a rectangle that runs backwards flips the picture.
            std::mem::swap(&mut start.y, &mut end.y);
        }
        // SAFETY: the context is current, and the copy touches no memory of ours.
        unsafe {
            self.gl.blit_framebuffer(
                0,
                0,
                source_size.x,
                source_size.y,
                start.x,
                start.y,
                end.x,
                end.y,
                glow::COLOR_BUFFER_BIT,
                glow::NEAREST,
            );
        }
    }

    fn paint_triangles(&self, triangles: &Range<usize>, style: &Style, area: &Area) {
        let gl = &self.gl;
        let program = self.program_for(style);
        let shading = Shading {
            gl,
            program,
            textures: &self.textures,
            white: &self.white,
            samplers: self.samplers,
        };
        // SAFETY: the context is current, and it made the program, the textures and the samplers.
        unsafe { shading.apply(style) };
        // SAFETY: the context is current, and the location belongs to the program that is now in use.
        unsafe { gl.uniform_4_f32_slice(program.projection.as_ref(), &area.projection()) };
        let index_count = (3 * triangles.len()) as i32;
        let byte_offset = (size_of::<[u32; 3]>() * triangles.start) as i32;
        // SAFETY: the context is current. `fill_buffers` has checked each index, so the driver
        // reads only corners that are in the buffer.
        unsafe {
            gl.draw_elements(
                glow::TRIANGLES,
                index_count,
                glow::UNSIGNED_INT,
                byte_offset,
            )
        };
    }

    fn program_for(&self, style: &Style) -> &Program {
        let used = style.shader.as_ref();
        match used.and_then(|it| self.authors_shaders.get(&it.id)) {
            Some(shader) => shader.program(style.reads_mipmaps),
            None => &self.built_in[BuiltIn::choose(style) as usize],
        }
    }
}

impl Painter for GlPainter {
    fn can_copy_to(&self, target: TextureId) -> bool {
        // OpenGL ES forbids a copy to a multisampled screen.
        target != TextureId::Screen || !self.is_screen_multisampled
    }

    fn create_texture(&mut self, id: TextureId, size: UVec2) -> Result<()> {
        if id == TextureId::Screen {
            self.screen_size = size;
        } else if self.textures.get(&id).is_none_or(|it| it.size != size) {
            self.free_texture(id);
            // SAFETY: the context is current.
            let texture = unsafe { Texture::new(&self.gl, size) }?;
            self.textures.insert(id, texture);
        }
        Ok(())
    }

    fn upload(&mut self, id: TextureId, at: UVec2, pixels: &RgbaImage) {
        if let Some(texture) = self.textures.get(&id) {
            // SAFETY: the context that made the texture is current.
            unsafe { texture.upload(&self.gl, at, pixels) };
        }
    }

    fn upload_for_shaders(&mut self, id: TextureId, pixels: &RgbaImage) -> Result<()> {
        match self.textures.get_mut(&id) {
            // SAFETY: the context that made the texture is current.
            Some(texture) => unsafe { texture.add_exact_copy(&self.gl, pixels) },
            None => Ok(()),
        }
    }

    fn free_texture(&mut self, id: TextureId) {
        if let Some(texture) = self.textures.remove(&id) {
            // SAFETY: the context that made the texture is current.
            unsafe { texture.delete(&self.gl) };
        }
    }

    fn compile(&mut self, id: ShaderId, source: &str) -> Result<Vec<UniformSlot>, String> {
        // SAFETY: the context is current.
        let shader = unsafe { AuthorsShader::new(&self.gl, self.language, source) }?;
        let uniforms = shader.plain.slots();
        let replaced = self.authors_shaders.insert(id, shader);
        if let Some(replaced) = replaced {
            // SAFETY: the context that made it is current.
            unsafe { replaced.delete(&self.gl) };
        }
        Ok(uniforms)
    }

    fn paint(&mut self, list: &DrawList) {
        self.fill_buffers(list);
        for batch in &list.batches {
            self.paint_batch(batch);
        }
        // Flushing lets the card paint this list while the next is being made.
        // SAFETY: the context is current.
        unsafe { self.gl.flush() };
    }

    fn read(&mut self, id: TextureId) -> RgbaImage {
        let size = self.bind_framebuffer(glow::READ_FRAMEBUFFER, id);
        let size = size.unwrap_or_default();
        let mut image = RgbaImage::new(size.x, size.y);
        let pixels = PixelPackData::Slice(Some(&mut image));
        // SAFETY: the context is current, and the image has room for exactly these pixels.
        unsafe {
            self.gl.read_pixels(
                0,
                0,
                size.x as i32,
                size.y as i32,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                pixels,
            );
        }
        image
    }
}
