//! An OpenGL [`Texture`]: making it, uploading its pixels, making its mipmaps and painting on it.

use anyhow::{Error, Result, ensure};
use glow::{
    COLOR_ATTACHMENT0, Context, DRAW_FRAMEBUFFER, HasContext, PixelUnpackData, READ_FRAMEBUFFER,
    RGBA, RGBA8, TEXTURE_2D, UNSIGNED_BYTE,
};
use image::RgbaImage;
use kit::{Color, IVec2, UVec2, Vec4};

use crate::paint::mipmaps;
use crate::paint::pixels::{premultiplied, unpack};

/// A clear pixel is given this alpha in [`Texture::exact_copy`], since premultiplying by zero would erase
/// its colour. So little alpha does not show.
pub const TRACE_OF_ALPHA: f32 = 1.0 / 1024.0;

/// A texture's level 0 holds its pixels at full size. Any further levels are its mipmaps.
const FULL_SIZE: i32 = 0;

/// OpenGL asks for the width of a border, which must be zero.
const BORDER: i32 = 0;

/// A texture, with what is needed to paint on it.
///
/// # Safety
///
/// Each function must be given the context that made the texture, and that context must be current.
pub struct Texture {
    pub raw: glow::Texture,
    pub size: UVec2,
    /// This is made when the texture is first painted on, or read.
    framebuffer: Option<glow::Framebuffer>,
    has_room_for_mipmaps: bool,
    /// The same pixels as floats, for an author's shader. Once made, the copy always has mipmaps.
    pub exact_copy: Option<glow::Texture>,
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
        // SAFETY: the context is current and has just made the texture.
        unsafe {
            gl.bind_texture(TEXTURE_2D, Some(raw));
            add_level(gl, FULL_SIZE, size, None);
        }
        Ok(Self {
            raw,
            size,
            framebuffer: None,
            has_room_for_mipmaps: false,
            exact_copy: None,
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
                FULL_SIZE,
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

    /// Makes [`Texture::exact_copy`] from `image`, which has straight alpha.
    ///
    /// The copy is premultiplied like any texture, so that filtering it leaves no fringe. It holds
    /// floats, since bytes are too coarse for a shader to divide by the alpha and get the colours back.
    pub unsafe fn add_exact_copy(&mut self, gl: &Context, image: &RgbaImage) -> Result<()> {
        let with_trace = |color: Vec4| color.with_w(color.w.max(TRACE_OF_ALPHA));
        let colors = bytemuck::cast_slice::<_, Color>(image).iter();
        let mut texels: Vec<Vec4> = colors
            .map(|it| premultiplied(with_trace(unpack(*it))))
            .collect();
        let mut width = image.width();
        // SAFETY: the context is current.
        let copy = unsafe { gl.create_texture() }.map_err(Error::msg)?;
        self.exact_copy = Some(copy);
        // SAFETY: the context is current and binds what it has just made. `texels` fills the level.
        unsafe {
            gl.bind_texture(TEXTURE_2D, self.exact_copy);
            add_level(gl, FULL_SIZE, image.dimensions().into(), Some(&texels));
        }
        for (level, size) in (1..).zip(mipmaps::sizes(image.dimensions().into())) {
            // `texels` and `width` are still those of the level before.
            let larger_texel = |x: u32, y: u32| texels[(y * width + x) as usize];
            texels = mipmaps::halved(size, larger_texel).collect();
            width = size.x;
            // SAFETY: the context is current, the copy is still bound, and `texels` fills the level.
            unsafe { add_level(gl, level, size, Some(&texels)) };
        }
        Ok(())
    }

    /// Makes the mipmaps from the texture's present pixels. No frame buffer is bound afterwards.
    ///
    /// OpenGL's own `generate_mipmap` stretches a level whose size is odd, which would mix neighbouring
    /// sprites. So each level is scaled down here from an area of exactly twice its size.
    pub unsafe fn make_mipmaps(&mut self, gl: &Context) -> Result<(), String> {
        let levels = || (1..).zip(mipmaps::sizes(self.size));
        if !self.has_room_for_mipmaps {
            // SAFETY: the texture's context is current.
            unsafe { gl.bind_texture(TEXTURE_2D, Some(self.raw)) };
            for (level, size) in levels() {
                // SAFETY: the context is current, and the texture is bound.
                unsafe { add_level(gl, level, size, None) };
            }
            self.has_room_for_mipmaps = true;
        }
        // SAFETY: the context is current.
        let from = unsafe { gl.create_framebuffer() }?;
        // SAFETY: the context is current.
        let to = unsafe { gl.create_framebuffer() }?;
        // SAFETY: the context is current, and has just made both.
        unsafe {
            gl.bind_framebuffer(READ_FRAMEBUFFER, Some(from));
            gl.bind_framebuffer(DRAW_FRAMEBUFFER, Some(to));
        }
        for (level, size) in levels() {
            let IVec2 { x, y } = size.as_ivec2();
            let colors = glow::COLOR_BUFFER_BIT;
            // SAFETY: the texture's context is current, and the copy touches no memory of ours.
            unsafe {
                self.attach(gl, READ_FRAMEBUFFER, level - 1);
                self.attach(gl, DRAW_FRAMEBUFFER, level);
                // The scissor test is always on, and clips a copy too. So let the whole level through.
                gl.scissor(0, 0, x, y);
                // The first four numbers are the source's rectangle, and the next four the target's.
                gl.blit_framebuffer(0, 0, 2 * x, 2 * y, 0, 0, x, y, colors, glow::LINEAR);
            }
        }
        // SAFETY: their context is current, and neither is named again.
        unsafe {
            gl.delete_framebuffer(from);
            gl.delete_framebuffer(to);
        }
        Ok(())
    }

    /// Attaches one level of the texture to the frame buffer that is bound as `role`, which is
    /// `DRAW_FRAMEBUFFER` or `READ_FRAMEBUFFER`.
    unsafe fn attach(&self, gl: &Context, role: u32, level: i32) {
        // SAFETY: the texture's context is current.
        unsafe {
            gl.framebuffer_texture_2d(role, COLOR_ATTACHMENT0, TEXTURE_2D, Some(self.raw), level)
        };
    }

    /// Makes this the texture to paint on or to read from. `role` is `DRAW_FRAMEBUFFER` or
    /// `READ_FRAMEBUFFER`.
    pub unsafe fn bind_framebuffer(&mut self, gl: &Context, role: u32) -> Result<(), String> {
        if self.framebuffer.is_none() {
            // SAFETY: the texture's context is current.
            let framebuffer = unsafe { gl.create_framebuffer() }?;
            self.framebuffer = Some(framebuffer);
            // SAFETY: the texture's context is current, and has just made the framebuffer.
            unsafe {
                gl.bind_framebuffer(role, self.framebuffer);
                self.attach(gl, role, FULL_SIZE);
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
        if let Some(copy) = self.exact_copy {
            // SAFETY: its context is current, and `self` is used up, so nothing names it again.
            unsafe { gl.delete_texture(copy) };
        }
        // SAFETY: its context is current, and `self` is used up, so nothing names it again.
        unsafe { gl.delete_texture(self.raw) };
    }
}

/// Adds a level to the texture that is bound. With `floats`, the level stores those texels as floats.
/// With `None`, it stores bytes, and its content is undefined.
///
/// # Safety
///
/// The context must be current. If `floats` is given, it must have one item for each texel of the level.
unsafe fn add_level(gl: &Context, level: i32, size: UVec2, floats: Option<&[Vec4]>) {
    let (format, number_type) = match floats {
        Some(_) => (glow::RGBA16F, glow::FLOAT),
        None => (RGBA8, UNSIGNED_BYTE),
    };
    let IVec2 { x, y } = size.as_ivec2();
    let pixels = PixelUnpackData::Slice(floats.map(bytemuck::cast_slice));
    // SAFETY: the caller promises that the context is current, and that any floats fill the level.
    unsafe {
        // OpenGL reads mipmaps only if every level up to the maximum exists. Levels are added in order,
        // so this one becomes the maximum.
        gl.tex_parameter_i32(TEXTURE_2D, glow::TEXTURE_MAX_LEVEL, level);
        gl.tex_image_2d(
            TEXTURE_2D,
            level,
            format as i32,
            x,
            y,
            BORDER,
            RGBA,
            number_type,
            pixels,
        );
    }
}
