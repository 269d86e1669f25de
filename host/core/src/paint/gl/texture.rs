//! Pixels on the graphics card.

use anyhow::{Error, Result, ensure};
use glow::{Context, HasContext, PixelUnpackData};
use image::RgbaImage;
use kit::UVec2;

/// Each function must be given the context that made the texture, and that must be current.
pub struct Texture {
    pub raw: glow::Texture,
    pub size: UVec2,
    /// Made when it is first painted on, or read.
    framebuffer: Option<glow::Framebuffer>,
}

impl Texture {
    pub unsafe fn new(gl: &Context, size: UVec2) -> Result<Self> {
        use glow::{RGBA, RGBA8, TEXTURE_2D, UNSIGNED_BYTE};
        let ([width, height], pixels) = (size.as_ivec2().into(), PixelUnpackData::Slice(None));
        // SAFETY: the caller's promise. No pixels are read.
        unsafe {
            let limit = gl.get_parameter_i32(glow::MAX_TEXTURE_SIZE) as u32;
            ensure!(
                size.max_element() <= limit,
                "this graphics card's limit is {limit} pixels a side"
            );
            let raw = gl.create_texture().map_err(Error::msg)?;
            gl.bind_texture(TEXTURE_2D, Some(raw));
            gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MAX_LEVEL, 0);
            gl.tex_image_2d(
                TEXTURE_2D,
                0,
                RGBA8 as i32,
                width,
                height,
                0,
                RGBA,
                UNSIGNED_BYTE,
                pixels,
            );
            Ok(Self {
                raw,
                size,
                framebuffer: None,
            })
        }
    }

    pub unsafe fn upload(&self, gl: &Context, at: UVec2, image: &RgbaImage) {
        use glow::{RGBA, TEXTURE_2D, UNSIGNED_BYTE};
        let [x, y, width, height] = [at.x, at.y, image.width(), image.height()].map(|it| it as i32);
        let pixels = PixelUnpackData::Slice(Some(image));
        // SAFETY: the caller's promise. The image has exactly the pixels that are read.
        unsafe {
            gl.bind_texture(TEXTURE_2D, Some(self.raw));
            gl.tex_sub_image_2d(
                TEXTURE_2D,
                0,
                x,
                y,
                width,
                height,
                RGBA,
                UNSIGNED_BYTE,
                pixels,
            );
        }
    }

    /// Makes it the one to paint on or read from.
    pub unsafe fn bind_framebuffer(&mut self, gl: &Context, role: u32) -> Result<(), String> {
        // SAFETY: the caller's promise.
        unsafe {
            if self.framebuffer.is_none() {
                self.framebuffer = Some(gl.create_framebuffer()?);
                gl.bind_framebuffer(role, self.framebuffer);
                let (slot, raw) = (glow::COLOR_ATTACHMENT0, Some(self.raw));
                gl.framebuffer_texture_2d(role, slot, glow::TEXTURE_2D, raw, 0);
            }
            gl.bind_framebuffer(role, self.framebuffer);
        }
        Ok(())
    }

    pub unsafe fn delete(self, gl: &Context) {
        // SAFETY: the caller's promise. Neither is used again.
        unsafe {
            self.framebuffer.inspect(|it| gl.delete_framebuffer(*it));
            gl.delete_texture(self.raw);
        }
    }
}
