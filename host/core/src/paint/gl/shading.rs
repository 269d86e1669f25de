//! Sets the blending, the textures and the uniforms that a batch's [`Style`] asks for.

use std::collections::HashMap;

use glow::{Context, DST_COLOR, HasContext, ONE, ONE_MINUS_SRC_ALPHA, ZERO};
use kit::UVec2;
use kit::picture::Filter;

use super::program::{AuthorsUniform, Program};
use super::texture::Texture;
use crate::paint::list::{Blending, FilteredTexture, NUDGE, Style, TextureId, UniformValue};

/// A shader reads each texture through a numbered slot, called a texture unit. This one is for a style's
/// own texture. Any further pictures that an author's shader reads get the units after it.
const MAIN_UNIT: u32 = 0;

/// The parts of a painter that are needed to apply a style.
pub struct Shading<'a> {
    pub gl: &'a Context,
    pub program: &'a Program,
    pub textures: &'a HashMap<TextureId, Texture>,
    /// One white texel, which is bound wherever there is no other texture.
    pub white: &'a Texture,
    pub samplers: Samplers,
}

/// OpenGL's sampler objects: one for each way to filter a texture.
#[derive(Clone, Copy)]
pub struct Samplers {
    pub nearest: glow::Sampler,
    pub linear: glow::Sampler,
    /// Like `linear`, but it reads the mipmap level that the shader asks for.
    pub with_mipmaps: glow::Sampler,
}

impl Shading<'_> {
    /// Puts the program in use, and sets OpenGL up to paint in this style.
    ///
    /// # Safety
    ///
    /// The context must be current, and must have made the program, the textures and the samplers.
    pub unsafe fn apply(&self, style: &Style) {
        let texture_size = self.bind_texture(MAIN_UNIT, style.texture, style);
        self.set_blending(style.blending);
        // SAFETY: the program's context is current.
        unsafe { self.gl.use_program(Some(self.program.raw)) };
        self.set_kit_uniforms(style, texture_size);
        if let Some(shader) = &style.shader {
            self.set_authors_uniforms(&shader.values, style);
        }
    }

    fn set_blending(&self, blending: Blending) {
        let gl = self.gl;
        // SAFETY: the context is current.
        unsafe {
            gl.enable(glow::BLEND);
            // The first argument multiplies the new colour, and the second multiplies the old colour.
            // `blend_func_separate` takes two more for the alpha, where `ZERO, ONE` keeps the old alpha.
            match blending {
                Blending::Replace => gl.disable(glow::BLEND),
                Blending::Alpha => gl.blend_func(ONE, ONE_MINUS_SRC_ALPHA),
                Blending::Add => gl.blend_func_separate(ONE, ONE, ZERO, ONE),
                Blending::Multiply => {
                    gl.blend_func_separate(DST_COLOR, ONE_MINUS_SRC_ALPHA, ZERO, ONE)
                }
            }
        }
    }

    fn set_kit_uniforms(&self, style: &Style, texture_size: UVec2) {
        let Self { gl, program, .. } = self;
        let texel_size = texture_size.as_vec2().recip();
        let filter = style.texture.map(|it| it.filter);
        let nudge = if filter == Some(Filter::Nearest) {
            NUDGE
        } else {
            0.0
        };
        let is_sharp = i32::from(filter == Some(Filter::Sharp));
        let repeats = i32::from(style.repeats);
        let is_premultiplied = i32::from(style.has_premultiplied_colors);
        // SAFETY: the context is current, and each location belongs to the program in use.
        unsafe {
            gl.uniform_2_f32(program.texel_size.as_ref(), texel_size.x, texel_size.y);
            gl.uniform_1_f32(program.nudge.as_ref(), nudge);
            gl.uniform_1_f32(program.opacity.as_ref(), style.opacity);
            gl.uniform_1_i32(program.is_sharp.as_ref(), is_sharp);
            gl.uniform_1_i32(program.repeats.as_ref(), repeats);
            gl.uniform_1_i32(program.has_premultiplied_colors.as_ref(), is_premultiplied);
        }
    }

    fn set_authors_uniforms(&self, values: &[UniformValue], style: &Style) {
        let mut unit = MAIN_UNIT;
        for (uniform, value) in self.program.authors_uniforms.iter().zip(values) {
            match value {
                UniformValue::Numbers(numbers) => self.set_numbers(uniform, numbers),
                UniformValue::Picture(sampler) => {
                    unit += 1;
                    self.bind_texture(unit, *sampler, style);
                    let location = uniform.location.as_ref();
                    // SAFETY: the context is current, and the location belongs to the program in use.
                    unsafe { self.gl.uniform_1_i32(location, unit as i32) };
                }
            }
        }
    }

    fn set_numbers(&self, uniform: &AuthorsUniform, numbers: &[f32]) {
        let gl = self.gl;
        let location = uniform.location.as_ref();
        // SAFETY: the context is current, the location belongs to the program in use, and `glow`
        // takes each count from its slice.
        unsafe {
            match uniform.slot.glsl_type {
                // OpenGL lets a `bool` be set with a float, where 0 is false.
                "float" | "bool" => gl.uniform_1_f32_slice(location, numbers),
                "vec2" => gl.uniform_2_f32_slice(location, numbers),
                "vec3" => gl.uniform_3_f32_slice(location, numbers),
                "vec4" => gl.uniform_4_f32_slice(location, numbers),
                "int" => gl.uniform_1_i32_slice(location, &to_integers(numbers)),
                // A game cannot set numbers of any other type.
                _ => {}
            }
        }
    }

    /// Binds a texture to a unit, and returns the texture's size. `sampler` names the texture and its
    /// filter. If `sampler` is `None` or its texture is missing, the white texture stands in.
    fn bind_texture(&self, unit: u32, sampler: Option<FilteredTexture>, style: &Style) -> UVec2 {
        let texture = sampler.and_then(|it| self.textures.get(&it.texture));
        let texture = texture.unwrap_or(self.white);
        let is_nearest = sampler.is_none_or(|it| it.filter == Filter::Nearest);
        let gl_sampler = if is_nearest {
            self.samplers.nearest
        } else if unit == MAIN_UNIT && style.reads_mipmaps {
            self.samplers.with_mipmaps
        } else {
            self.samplers.linear
        };
        // An author's shader reads the texture's copy in floats, if there is one. The ordinary texture
        // holds premultiplied bytes, which lose the colours of nearly clear pixels.
        let raw = match texture.exact_copy {
            Some(copy) if style.shader.is_some() => copy,
            _ => texture.raw,
        };
        // SAFETY: the context that made the texture and the sampler is current.
        unsafe {
            self.gl.active_texture(glow::TEXTURE0 + unit);
            self.gl.bind_texture(glow::TEXTURE_2D, Some(raw));
            self.gl.bind_sampler(unit, Some(gl_sampler));
        }
        texture.size
    }
}

fn to_integers(numbers: &[f32]) -> Vec<i32> {
    numbers.iter().map(|&it| it as i32).collect()
}
