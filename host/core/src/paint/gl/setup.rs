//! Prepares a new painter's OpenGL context: its buffers, samplers, white texture and built-in shaders.
//!
//! # Safety
//!
//! Each function must be given a context that is current.

use std::mem::offset_of;

use anyhow::{Error, Result};
use glow::{Context, HasContext};
use image::{Rgba, RgbaImage};
use kit::{IVec2, UVec2};

use super::built_in::BuiltIn;
use super::program::Program;
use super::shading::Samplers;
use super::source::{Language, ShaderSource};
use super::texture::Texture;
use crate::paint::list::Corner;

/// One field of a [`Corner`], as an input of `corner.glsl`.
struct Attribute {
    /// The number by which the shader knows this input.
    location: u32,
    /// How many numbers the field has.
    count: i32,
    number_type: u32,
    offset: usize,
}

const ATTRIBUTES: [Attribute; 4] = [
    Attribute {
        location: 0,
        count: 2,
        number_type: glow::FLOAT,
        offset: offset_of!(Corner, position),
    },
    Attribute {
        location: 1,
        count: 2,
        number_type: glow::FLOAT,
        offset: offset_of!(Corner, uv),
    },
    Attribute {
        location: 2,
        count: 4,
        number_type: glow::FLOAT,
        offset: offset_of!(Corner, cell),
    },
    Attribute {
        location: 3,
        count: 4,
        number_type: glow::UNSIGNED_BYTE,
        offset: offset_of!(Corner, color),
    },
];

/// Makes one buffer for a draw list's corners and one for its triangles, and tells OpenGL how a corner
/// is laid out. Both buffers stay bound from then on.
pub unsafe fn bind_buffers(gl: &Context) -> Result<()> {
    // SAFETY: the context is current, and binds what it has just made.
    unsafe {
        let vertex_array = gl.create_vertex_array().map_err(Error::msg)?;
        gl.bind_vertex_array(Some(vertex_array));
    }
    for kind in [glow::ARRAY_BUFFER, glow::ELEMENT_ARRAY_BUFFER] {
        // SAFETY: the context is current, and binds what it has just made.
        unsafe {
            let buffer = gl.create_buffer().map_err(Error::msg)?;
            gl.bind_buffer(kind, Some(buffer));
        }
    }
    let stride = size_of::<Corner>() as i32;
    for attribute in ATTRIBUTES {
        // A colour's bytes reach the shader as numbers from 0 to 1.
        let is_normalized = attribute.number_type == glow::UNSIGNED_BYTE;
        // SAFETY: the context is current, the corners' buffer is bound, and the attribute lies within a
        // `Corner`.
        unsafe {
            gl.vertex_attrib_pointer_f32(
                attribute.location,
                attribute.count,
                attribute.number_type,
                is_normalized,
                stride,
                attribute.offset as i32,
            );
            gl.enable_vertex_attrib_array(attribute.location);
        }
    }
    Ok(())
}

pub unsafe fn samplers(gl: &Context) -> Result<Samplers> {
    // SAFETY: the context is current.
    let make = |shrinking, growing| unsafe { sampler(gl, shrinking, growing) };
    Ok(Samplers {
        nearest: make(glow::NEAREST, glow::NEAREST)?,
        linear: make(glow::LINEAR, glow::LINEAR)?,
        with_mipmaps: make(glow::LINEAR_MIPMAP_NEAREST, glow::LINEAR)?,
    })
}

/// `shrinking` is the filter for a texture that is drawn smaller than it is, and `growing` for one that
/// is drawn larger.
unsafe fn sampler(gl: &Context, shrinking: u32, growing: u32) -> Result<glow::Sampler> {
    // SAFETY: the context is current.
    let sampler = unsafe { gl.create_sampler() }.map_err(Error::msg)?;
    let parameters = [
        (glow::TEXTURE_MIN_FILTER, shrinking),
        (glow::TEXTURE_MAG_FILTER, growing),
        (glow::TEXTURE_WRAP_S, glow::CLAMP_TO_EDGE),
        (glow::TEXTURE_WRAP_T, glow::CLAMP_TO_EDGE),
    ];
    for (name, value) in parameters {
        // SAFETY: the context is current, and has just made the sampler.
        unsafe { gl.sampler_parameter_i32(sampler, name, value as i32) };
    }
    Ok(sampler)
}

/// A texture of one white texel.
pub unsafe fn white_texture(gl: &Context) -> Result<Texture> {
    let texel = RgbaImage::from_pixel(1, 1, Rgba([255; 4]));
    // SAFETY: the context is current.
    let texture = unsafe { Texture::new(gl, UVec2::ONE) }?;
    // SAFETY: the context is current, and has just made the texture.
    unsafe { texture.upload(gl, UVec2::ZERO, &texel) };
    Ok(texture)
}

/// Compiles a program for each of [`BuiltIn::ALL`], in the web's GLSL if the driver takes it, and
/// otherwise in the desktop's. Also returns which language that was.
pub unsafe fn built_in_programs(gl: &Context) -> Result<(Language, Vec<Program>)> {
    // SAFETY: the context is current.
    if let Ok(programs) = unsafe { compile_built_in(gl, Language::Es) } {
        return Ok((Language::Es, programs));
    }
    // SAFETY: the context is current.
    let programs = unsafe { compile_built_in(gl, Language::Desktop) }?;
    Ok((Language::Desktop, programs))
}

unsafe fn compile_built_in(gl: &Context, language: Language) -> Result<Vec<Program>> {
    let mut programs = Vec::new();
    for built_in in BuiltIn::ALL {
        // SAFETY: the context is current.
        let program = unsafe { Program::new(gl, language, ShaderSource::BuiltIn(built_in)) };
        programs.push(program.map_err(Error::msg)?);
    }
    Ok(programs)
}

pub unsafe fn max_viewport(gl: &Context) -> UVec2 {
    let mut size = [0; 2];
    // SAFETY: the context is current. The driver writes two numbers, and `size` has room for both.
    unsafe { gl.get_parameter_i32_slice(glow::MAX_VIEWPORT_DIMS, &mut size) };
    IVec2::from(size).as_uvec2()
}
