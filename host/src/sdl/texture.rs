//! A picture on the graphics card.

use std::mem::ManuallyDrop;

use anyhow::Result;
use image::RgbaImage;
use kit::UVec2;
use sdl2::pixels::PixelFormatEnum;
use sdl2::render::{self, ScaleMode, WindowCanvas};

/// An SDL texture that is freed when dropped. It must not outlive its canvas.
pub struct Texture {
    sdl: ManuallyDrop<render::Texture>,
    pub size: UVec2,
}

impl Texture {
    /// One to draw into.
    pub fn target(canvas: &WindowCanvas, size: UVec2) -> Result<Self> {
        let sdl = canvas.create_texture_target(PixelFormatEnum::ARGB8888, size.x, size.y)?;
        let sdl = ManuallyDrop::new(sdl);
        Ok(Self { sdl, size })
    }

    /// One to copy pictures into.
    pub fn blank(canvas: &WindowCanvas, size: UVec2) -> Result<Self> {
        let sdl = canvas.create_texture_static(PixelFormatEnum::RGBA32, size.x, size.y)?;
        let sdl = ManuallyDrop::new(sdl);
        Ok(Self { sdl, size })
    }

    pub fn copy(&mut self, image: &RgbaImage, to: UVec2) -> Result<()> {
        let place = sdl2::rect::Rect::new(to.x as i32, to.y as i32, image.width(), image.height());
        Ok(self.sdl.update(place, image, 4 * image.width() as usize)?)
    }

    pub fn sdl(&mut self) -> &mut render::Texture {
        &mut self.sdl
    }

    pub fn set_smooth(&mut self, is_smooth: bool) {
        let mode = if is_smooth {
            ScaleMode::Linear
        } else {
            ScaleMode::Nearest
        };
        self.sdl.set_scale_mode(mode);
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: `Renderer` drops its textures before its canvas, and `sdl` is not used again.
        unsafe { ManuallyDrop::take(&mut self.sdl).destroy() };
    }
}
