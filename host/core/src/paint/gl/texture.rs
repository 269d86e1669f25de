//! Pixels on the graphics card.

use anyhow::{Error, Result, ensure};
use glow::{Context, HasContext, PixelUnpackData, RGBA, RGBA8, TEXTURE_2D, UNSIGNED_BYTE};
use image::RgbaImage;
use kit::{IVec2, UVec2};

/// A texture has only its full-size level, and no mipmaps.
const LEVEL: i32 = 0;

/// OpenGL asks for the width of a border, which must be zero.
const BORDER: i32 = 0;

/// # Safety
///
/// Each function must be given the context that made the texture, and that must be current.
pub struct Texture {
    pub raw: glow::Texture,
    pub size: UVec2,
    /// This is made when the texture is first painted on, or read.
    framebuffer: Option<glow::Framebuffer>,
}

impl Texture {
    pub unsafe fn new(gl: &Context, size: UVec2) -> Result<Self> {
        // SAFETY: the context is current.
        let limit = unsafe { gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) } as u32;
        ensure!(
            size.max_element() <= limit,
            "this graphics card's limit is {limit} pixels a side"
        );
        // SAFETY: the context is current.
        let raw = unsafe { gl.create_texture() }.map_err(Error::msg)?;
        let IVec2 {
            x: width,
            y: height,
        } = size.as_ivec2();
        let no_pixels = PixelUnpackData::Slice(None);
        // SAFETY: the context is current and has just made the texture. No pixels are read.
        unsafe {
            gl.bind_texture(TEXTURE_2D, Some(raw));
            gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MAX_LEVEL, LEVEL);
            gl.tex_image_2d(
                TEXTURE_2D,
                LEVEL,
                RGBA8 as i32,
                width,
                height,
                BORDER,
                RGBA,
                UNSIGNED_BYTE,
                no_pixels,
            );
        }
        Ok(Self {
            raw,
            size,
            framebuffer: None,
        })
    }

    pub unsafe fn upload(&self, gl: &Context, at: UVec2, image: &RgbaImage) {
        let at = at.as_ivec2();
        let size = UVec2::from(image.dimensions()).as_ivec2();
        let pixels = PixelUnpackData::Slice(Some(image));
        // SAFETY: the texture's context is current. The image has exactly the pixels that are read.
        unsafe {
            gl.bind_texture(TEXTURE_2D, Some(self.raw));
            gl.tex_sub_image_2d(
                TEXTURE_2D,
                LEVEL,
                at.x,
                at.y,
                size.x,
                size.y,
                RGBA,
                UNSIGNED_BYTE,
                pixels,
            );
        }
    }

    /// Makes this the texture to paint on or to read from. `role` is `DRAW_FRAMEBUFFER` or
    /// `READ_FRAMEBUFFER`.
    pub unsafe fn bind_framebuffer(&mut self, gl: &Context, role: u32) -> Result<(), String> {
        if self.framebuffer.is_none() {
            let attachment = glow::COLOR_ATTACHMENT0;
            // SAFETY: the texture's context is current.
            unsafe {
                self.framebuffer = Some(gl.create_framebuffer()?);
                gl.bind_framebuffer(role, self.framebuffer);
                gl.framebuffer_texture_2d(role, attachment, TEXTURE_2D, Some(self.raw), LEVEL);
            }
        }
        // SAFETY: the context that made the framebuffer is current.
        unsafe { gl.bind_framebuffer(role, self.framebuffer) };
        Ok(())
    }

    pub unsafe fn delete(self, gl: &Context) {
        if let Some(framebuffer) = self.framebuffer {
            // SAFETY: its context is current, and `self` is used up, so nothing names it again.
            unsafe { gl.delete_framebuffer(framebuffer) };
        }
        // SAFETY: its context is current, and `self` is used up, so nothing names it again.
        unsafe { gl.delete_texture(self.raw) };
    }
}
