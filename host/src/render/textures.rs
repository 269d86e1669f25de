//! Pictures on the graphics card.

use std::collections::{HashMap, HashSet};
use std::mem::ManuallyDrop;
use std::sync::Arc;

use anyhow::{Result, ensure};
use image::RgbaImage;
use sdl2::pixels::PixelFormatEnum;
use sdl2::render::{self, ScaleMode, TextureAccess, WindowCanvas};
use shared::UVec2;

use super::mesh::Mesh;
use super::text::Atlas;
use crate::assets::MAX_SIDE;

/// An SDL texture that is freed when dropped. It must not outlive its canvas.
pub struct Texture {
    sdl: ManuallyDrop<render::Texture>,
    pub size: UVec2,
}

impl Texture {
    /// One to draw into.
    pub fn target(canvas: &WindowCanvas, size: UVec2, is_smooth: bool) -> Result<Self> {
        let mut texture = Self::new(
            canvas,
            size,
            TextureAccess::Target,
            PixelFormatEnum::ARGB8888,
        )?;
        texture.set_smooth(is_smooth);
        Ok(texture)
    }

    /// A copy of a picture.
    pub fn of(canvas: &WindowCanvas, image: &RgbaImage) -> Result<Self> {
        let mut texture = Self::new(
            canvas,
            image.dimensions().into(),
            TextureAccess::Static,
            PixelFormatEnum::RGBA32,
        )?;
        texture
            .sdl
            .update(None, image, 4 * image.width() as usize)?;
        Ok(texture)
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

    fn new(
        canvas: &WindowCanvas,
        size: UVec2,
        access: TextureAccess,
        format: PixelFormatEnum,
    ) -> Result<Self> {
        let fits = size.min_element() >= 1 && size.max_element() <= MAX_SIDE;
        ensure!(
            fits,
            "it is {} by {}, and the limit is 1 to {MAX_SIDE} pixels a side",
            size.x,
            size.y
        );
        let sdl = ManuallyDrop::new(canvas.create_texture(format, access, size.x, size.y)?);
        Ok(Self { sdl, size })
    }
}

impl Drop for Texture {
    fn drop(&mut self) {
        // SAFETY: `Renderer` drops its textures before its canvas, and `sdl` is not used again.
        unsafe { ManuallyDrop::take(&mut self.sdl).destroy() };
    }
}

/// What painting keeps from one frame to the next.
#[derive(Default)]
pub struct Textures {
    pub is_smooth: bool,
    /// By the address of the picture, which the `Arc` keeps from being used again.
    pub images: HashMap<usize, (Arc<RgbaImage>, Texture)>,
    /// The last frame's offscreen pictures, to be used again.
    pub spare: Vec<Texture>,
    pub atlas: Atlas,
    pub mesh: Mesh,
    warned: HashSet<String>,
}

impl Textures {
    /// The same mistake comes with every frame.
    pub fn warn_once(&mut self, warning: String) {
        if self.warned.len() < 100 && self.warned.insert(warning.clone()) {
            say!("{warning}");
        }
    }
}
