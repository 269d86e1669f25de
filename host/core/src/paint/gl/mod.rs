//! Paints with OpenGL 3.3, OpenGL ES 3 or WebGL 2.
//!
//! Every call to `glow` is unsafe, since it needs its context to be current. [`GlPainter::new`] is
//! promised that, and every other condition is noted where it is met.

mod built_in;
mod program;
mod texture;

use std::collections::HashMap;
use std::mem::offset_of;

use anyhow::{Error, Result};
use glow::{HasContext, PixelPackData};
use image::{Rgba, RgbaImage};
use kit::picture::Filter;
use kit::{IVec2, UVec2, Vec2, vec2};

use super::{
    Batch, Blending, Corner, DrawList, MARGIN, NUDGE, Paint, Painter, Sampler, ShaderId, Style,
    TextureId, UniformSlot, UniformValue,
};
use built_in::BuiltIn;
use program::{Language, Program, Source};
use texture::Texture;

/// The back end for a graphics card. All that it makes is freed with its context.
pub struct GlPainter {
    gl: glow::Context,
    language: Language,
    /// One for each of [`BuiltIn::ALL`].
    built_in: Vec<Program>,
    shaders: HashMap<ShaderId, Program>,
    textures: HashMap<TextureId, Texture>,
    /// Stands in for no texture.
    white: Texture,
    nearest: glow::Sampler,
    linear: glow::Sampler,
    screen_size: UVec2,
    max_viewport: UVec2,
}

impl GlPainter {
    /// # Safety
    ///
    /// The context must be current whenever the painter is used, and nothing else may use it.
    pub unsafe fn new(gl: glow::Context) -> Result<Self> {
        // SAFETY: the caller's promise. The attributes are the fields of a `Corner`, and both
        // buffers stay bound for good.
        unsafe {
            gl.bind_vertex_array(Some(gl.create_vertex_array().map_err(Error::msg)?));
            for kind in [glow::ARRAY_BUFFER, glow::ELEMENT_ARRAY_BUFFER] {
                gl.bind_buffer(kind, Some(gl.create_buffer().map_err(Error::msg)?));
            }
            let attributes = [
                (2, glow::FLOAT, offset_of!(Corner, position)),
                (2, glow::FLOAT, offset_of!(Corner, uv)),
                (4, glow::FLOAT, offset_of!(Corner, cell)),
                (4, glow::UNSIGNED_BYTE, offset_of!(Corner, color)),
            ];
            for (index, (count, kind, offset)) in (0..).zip(attributes) {
                let (is_fraction, stride) = (kind != glow::FLOAT, size_of::<Corner>() as i32);
                gl.vertex_attrib_pointer_f32(
                    index,
                    count,
                    kind,
                    is_fraction,
                    stride,
                    offset as i32,
                );
                gl.enable_vertex_attrib_array(index);
            }
            gl.enable(glow::SCISSOR_TEST);
            gl.disable(glow::DITHER);
            let sampler = |filter: u32| {
                let sampler = gl.create_sampler().map_err(Error::msg)?;
                for (name, value) in [
                    (glow::TEXTURE_MIN_FILTER, filter),
                    (glow::TEXTURE_MAG_FILTER, filter),
                    (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
                    (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
                ] {
                    gl.sampler_parameter_i32(sampler, name, value as i32);
                }
                anyhow::Ok(sampler)
            };
            let white = Texture::new(&gl, UVec2::ONE)?;
            white.upload(
                &gl,
                UVec2::ZERO,
                &RgbaImage::from_pixel(1, 1, Rgba([255; 4])),
            );
            let compile = |language| {
                let program = |it| Program::new(&gl, language, Source::BuiltIn(it)).map(|it| it.0);
                let programs = BuiltIn::ALL.into_iter().map(program);
                Ok((language, programs.collect::<Result<_, _>>()?))
            };
            let compiled = compile(Language::Es).or_else(|_: String| compile(Language::Desktop));
            let (language, built_in) = compiled.map_err(Error::msg)?;
            let mut max_viewport = [0; 2];
            gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut max_viewport);
            Ok(Self {
                language,
                built_in,
                shaders: HashMap::new(),
                textures: HashMap::new(),
                white,
                nearest: sampler(glow::NEAREST)?,
                linear: sampler(glow::LINEAR)?,
                screen_size: UVec2::ONE,
                max_viewport: IVec2::from(max_viewport).as_uvec2(),
                gl,
            })
        }
    }

    /// Makes a texture the one to paint on or read from, and returns its size.
    fn bind(&mut self, role: u32, id: TextureId) -> Option<UVec2> {
        let gl = &self.gl;
        // SAFETY: the context is current, and the texture is its own.
        unsafe {
            if id == TextureId::Screen {
                gl.bind_framebuffer(role, None);
                return Some(self.screen_size);
            }
            let texture = self.textures.get_mut(&id)?;
            texture.bind_framebuffer(gl, role).ok()?;
            Some(texture.size)
        }
    }

    /// Its list's triangles must be in the buffers.
    fn paint_batch(&mut self, batch: &Batch) {
        let Some(size) = self.bind(glow::DRAW_FRAMEBUFFER, batch.target) else {
            return;
        };
        let (gl, whole) = (&self.gl, size.as_ivec2());
        let (mut corner, end) = (batch.clip.start.as_ivec2(), batch.clip.end.as_ivec2());
        let (extent, mut up) = (end - corner, Vec2::ONE);
        // A texture's first row is its top, as in a file. The screen's first row is its bottom.
        if batch.target == TextureId::Screen {
            (corner.y, up) = (whole.y - end.y, vec2(1.0, -1.0));
        }
        // A driver may cut a triangle that leaves the viewport, which is slow and moves its edges.
        // So the viewport has room for every corner, and the scissor does the cutting.
        let spare = self.max_viewport.saturating_sub(size) / 2;
        let margin = spare.min_element().min(MARGIN) as i32;
        let viewport = whole + 2 * margin;
        // SAFETY: the context is current, and `paint` has checked each index.
        unsafe {
            gl.viewport(-margin, -margin, viewport.x, viewport.y);
            gl.scissor(corner.x, corner.y, extent.x, extent.y);
            match &batch.paint {
                Paint::Clear(color) => {
                    let [r, g, b, a] =
                        [color.r, color.g, color.b, color.a].map(|it| f32::from(it) / 255.0);
                    gl.clear_color(r * a, g * a, b * a, a);
                    gl.clear(glow::COLOR_BUFFER_BIT);
                }
                Paint::Copy(source) => {
                    let source = self.bind(glow::READ_FRAMEBUFFER, *source);
                    let [width, height] = source.unwrap_or_default().as_ivec2().into();
                    let (left, right) = (corner.x, corner.x + extent.x);
                    let (low, high) = (corner.y, corner.y + extent.y);
                    let (top, bottom) = if up.y > 0.0 { (low, high) } else { (high, low) };
                    let (mask, filter) = (glow::COLOR_BUFFER_BIT, glow::NEAREST);
                    self.gl.blit_framebuffer(
                        0, 0, width, height, left, top, right, bottom, mask, filter,
                    );
                }
                Paint::Triangles(triangles, style) => {
                    let program = self.program_for(style);
                    self.use_style(program, style);
                    let factor = 2.0 * up / viewport.as_vec2();
                    let projection = [factor, -factor * size.as_vec2() / 2.0];
                    gl.uniform_4_f32_slice(
                        program.projection.as_ref(),
                        bytemuck::cast_slice(&projection),
                    );
                    let (count, offset) =
                        (3 * triangles.len(), size_of::<[u32; 3]>() * triangles.start);
                    gl.draw_elements(
                        glow::TRIANGLES,
                        count as i32,
                        glow::UNSIGNED_INT,
                        offset as i32,
                    );
                }
            }
        }
    }

    fn program_for(&self, style: &Style) -> &Program {
        let built_in = |it: BuiltIn| &self.built_in[it as usize];
        match &style.shader {
            Some(shader) => self
                .shaders
                .get(&shader.id)
                .unwrap_or(built_in(BuiltIn::Full)),
            None => built_in(BuiltIn::choose(style)),
        }
    }

    fn use_style(&self, program: &Program, style: &Style) {
        use glow::{DST_COLOR, ONE, ONE_MINUS_SRC_ALPHA, ZERO};
        let (gl, shader) = (&self.gl, style.shader.as_deref());
        let has_filter = |filter| style.texture.is_some_and(|it| it.filter == filter);
        let texel_size = self.bind_texture(0, style.texture).as_vec2().recip();
        // SAFETY: the context is current, and each location is of the program that is in use.
        unsafe {
            gl.enable(glow::BLEND);
            match style.blending {
                Blending::Replace => gl.disable(glow::BLEND),
                Blending::Alpha => gl.blend_func(ONE, ONE_MINUS_SRC_ALPHA),
                Blending::Add => gl.blend_func_separate(ONE, ONE, ZERO, ONE),
                Blending::Multiply => {
                    gl.blend_func_separate(DST_COLOR, ONE_MINUS_SRC_ALPHA, ZERO, ONE)
                }
            }
            gl.use_program(Some(program.raw));
            gl.uniform_2_f32(program.texel_size.as_ref(), texel_size.x, texel_size.y);
            gl.uniform_1_f32(
                program.nudge.as_ref(),
                NUDGE * f32::from(has_filter(Filter::Nearest)),
            );
            gl.uniform_1_f32(program.opacity.as_ref(), style.opacity);
            for (location, is_on) in [
                (&program.is_sharp, has_filter(Filter::Sharp)),
                (&program.repeats, style.repeats),
                (
                    &program.has_premultiplied_colors,
                    style.has_premultiplied_colors,
                ),
            ] {
                gl.uniform_1_i32(location.as_ref(), is_on.into());
            }
        }
        self.set_uniforms(program, shader.map_or(&[], |it| &it.values));
    }

    /// The program must be in use.
    fn set_uniforms(&self, program: &Program, values: &[UniformValue]) {
        let (gl, mut unit) = (&self.gl, 0);
        for ((location, glsl_type), value) in program.uniforms.iter().zip(values) {
            let location = location.as_ref();
            // SAFETY: the context is current, and `glow` takes each count from its slice.
            unsafe {
                match (value, *glsl_type) {
                    (UniformValue::Picture(sampler), _) => {
                        unit += 1;
                        self.bind_texture(unit, *sampler);
                        gl.uniform_1_i32(location, unit as i32);
                    }
                    (UniformValue::Numbers(it), "float" | "bool") => {
                        gl.uniform_1_f32_slice(location, it)
                    }
                    (UniformValue::Numbers(it), "vec2") => gl.uniform_2_f32_slice(location, it),
                    (UniformValue::Numbers(it), "vec3") => gl.uniform_3_f32_slice(location, it),
                    (UniformValue::Numbers(it), "vec4") => gl.uniform_4_f32_slice(location, it),
                    (UniformValue::Numbers(it), "int") => {
                        let whole: Vec<_> = it.iter().map(|&it| it as i32).collect();
                        gl.uniform_1_i32_slice(location, &whole);
                    }
                    _ => {}
                }
            }
        }
    }

    /// Returns the texture's size.
    fn bind_texture(&self, unit: u32, sampler: Option<Sampler>) -> UVec2 {
        let texture = sampler
            .and_then(|it| self.textures.get(&it.texture))
            .unwrap_or(&self.white);
        let is_nearest = sampler.is_none_or(|it| it.filter == Filter::Nearest);
        // SAFETY: the context is current, and these are its own.
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + unit);
            self.gl.bind_texture(glow::TEXTURE_2D, Some(texture.raw));
            self.gl.bind_sampler(
                unit,
                Some(if is_nearest {
                    self.nearest
                } else {
                    self.linear
                }),
            );
        }
        texture.size
    }
}

impl Painter for GlPainter {
    fn create_texture(&mut self, id: TextureId, size: UVec2) -> Result<()> {
        if id == TextureId::Screen {
            self.screen_size = size;
        } else if self.textures.get(&id).is_none_or(|it| it.size != size) {
            self.free_texture(id);
            // SAFETY: the context is current.
            self.textures
                .insert(id, unsafe { Texture::new(&self.gl, size) }?);
        }
        Ok(())
    }

    fn upload(&mut self, id: TextureId, at: UVec2, pixels: &RgbaImage) {
        if let Some(texture) = self.textures.get(&id) {
            // SAFETY: the context is current, and the texture is its own.
            unsafe { texture.upload(&self.gl, at, pixels) };
        }
    }

    fn free_texture(&mut self, id: TextureId) {
        if let Some(texture) = self.textures.remove(&id) {
            // SAFETY: the context is current, and the texture is its own.
            unsafe { texture.delete(&self.gl) };
        }
    }

    fn compile(&mut self, id: ShaderId, source: &str) -> Result<Vec<UniformSlot>, String> {
        // SAFETY: the context is current, and the old program is not used again.
        unsafe {
            let (program, slots) = Program::new(&self.gl, self.language, Source::Author(source))?;
            let old = self.shaders.insert(id, program);
            old.inspect(|it| self.gl.delete_program(it.raw));
            Ok(slots)
        }
    }

    fn paint(&mut self, list: &DrawList) {
        // A driver may read wherever an index points.
        let indices = list.triangles.as_flattened();
        let last = indices.iter().copied().max();
        assert!(last.is_none_or(|it| (it as usize) < list.corners.len()));
        for (kind, bytes) in [
            (glow::ARRAY_BUFFER, bytemuck::cast_slice(&list.corners)),
            (glow::ELEMENT_ARRAY_BUFFER, bytemuck::cast_slice(indices)),
        ] {
            // SAFETY: the context is current.
            unsafe { self.gl.buffer_data_u8_slice(kind, bytes, glow::STREAM_DRAW) };
        }
        for batch in &list.batches {
            self.paint_batch(batch);
        }
        // The card can paint this list while the next is being made.
        // SAFETY: the context is current.
        unsafe { self.gl.flush() };
    }

    fn read(&mut self, id: TextureId) -> RgbaImage {
        let size = self.bind(glow::READ_FRAMEBUFFER, id).unwrap_or_default();
        let (mut image, size) = (RgbaImage::new(size.x, size.y), size.as_ivec2());
        let pixels = PixelPackData::Slice(Some(&mut image));
        // SAFETY: the context is current, and the image has room for exactly these pixels.
        unsafe {
            self.gl.read_pixels(
                0,
                0,
                size.x,
                size.y,
                glow::RGBA,
                glow::UNSIGNED_BYTE,
                pixels,
            )
        };
        image
    }
}
