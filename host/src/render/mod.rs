//! Turns the game's draw calls into a picture, and fits that into the window.
//!
//! Everything is a triangle. `shapes` and `text` make them, `mesh` gathers them, and `painter` hands
//! each run that shares a texture to SDL in one call.

mod mesh;
mod painter;
mod shapes;
mod text;
mod textures;

use std::path::Path;

use anyhow::{Context, Error, Result};
use image::{ImageFormat, RgbImage, RgbaImage};
use sdl2::pixels::{self, PixelFormatEnum};
use sdl2::render::{BlendMode, WindowCanvas};
use shared::{Rect, UVec2, Vec2, uvec2};

pub use text::measure;

use crate::assets::{Assets, MAX_SIDE};
use crate::game::Recording;
use painter::Painter;
use textures::{Texture, Textures};

/// The window's contents.
pub struct Renderer {
    /// The last good picture, as calls. It is painted only when someone is to see it.
    picture: Recording,
    debug: Recording,
    screen: Texture,
    textures: Textures,
    is_painted: bool,
    is_shown: bool,
    headless: bool,
    /// Last, since the textures must go before it does.
    canvas: WindowCanvas,
}

/// What painting one picture handed to SDL.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Calls of `render_geometry`.
    pub batches: usize,
    /// The time spent inside them.
    pub in_sdl: std::time::Duration,
}

impl Renderer {
    /// A black picture of 640 by 360.
    pub fn new(canvas: WindowCanvas, headless: bool) -> Result<Self> {
        Ok(Self {
            picture: Recording::default(),
            debug: Recording::default(),
            screen: Texture::target(&canvas, uvec2(640, 360), false)?,
            textures: Textures::default(),
            is_painted: false,
            is_shown: false,
            headless,
            canvas,
        })
    }

    /// Replaces the picture.
    pub fn set_picture(&mut self, picture: Recording) {
        self.picture = picture;
        self.repaint();
    }

    /// Replaces what is drawn over the picture. It shows with the next one.
    pub fn set_debug(&mut self, debug: Recording) {
        self.debug = debug;
    }

    /// Changes the picture's size and filtering.
    pub fn set_resolution(&mut self, size: UVec2, is_smooth: bool) {
        if (size, is_smooth) == (self.screen.size, self.textures.is_smooth) {
            return;
        }
        match Texture::target(&self.canvas, size, is_smooth) {
            Ok(screen) => (self.screen, self.textures.is_smooth) = (screen, is_smooth),
            Err(error) => self
                .textures
                .warn_once(format!("cannot set the resolution: {error}")),
        }
        self.repaint();
    }

    /// An asset has changed, or SDL has lost its textures.
    pub fn repaint(&mut self) {
        (self.is_painted, self.is_shown) = (false, false);
    }

    /// The window needs showing even though the picture is the same.
    pub fn show_again(&mut self) {
        self.is_shown = false;
    }

    /// Shows the picture, if the window is out of date.
    pub fn present(&mut self, assets: &mut Assets) {
        if self.headless {
            // Nobody is looking, but a missing picture should be reported all the same.
            if !std::mem::replace(&mut self.is_shown, true) {
                painter::touch_assets(&self.picture, assets);
            }
        } else if !std::mem::replace(&mut self.is_shown, true) {
            self.paint(assets);
            self.canvas.set_draw_color(pixels::Color::BLACK);
            self.canvas.clear();
            self.screen.sdl().set_blend_mode(BlendMode::None);
            let place = sdl_rect(self.placement());
            let _ = self.canvas.copy(self.screen.sdl(), None, place);
            self.canvas.present();
        }
    }

    /// The picture's pixels.
    pub fn pixels(&mut self, assets: &mut Assets) -> Result<RgbImage> {
        self.paint(assets);
        let mut pixels = Ok(Vec::new());
        self.canvas
            .with_texture_canvas(self.screen.sdl(), |canvas| {
                pixels = canvas.read_pixels(None, PixelFormatEnum::RGB24);
            })?;
        let UVec2 { x, y } = self.screen.size;
        RgbImage::from_raw(x, y, pixels.map_err(Error::msg)?).context("SDL gave too few pixels")
    }

    /// Writes the picture as a PNG.
    pub fn screenshot(&mut self, assets: &mut Assets, file: &Path) -> Result<()> {
        let saved = self
            .pixels(assets)?
            .save_with_format(file, ImageFormat::Png);
        saved.with_context(|| format!("cannot write {}", file.display()))
    }

    /// Paints the picture, if it has changed.
    pub fn paint(&mut self, assets: &mut Assets) -> Effort {
        if std::mem::replace(&mut self.is_painted, true) {
            return Effort::default();
        }
        Painter::new(
            &mut self.canvas,
            &mut self.screen,
            &mut self.textures,
            assets,
        )
        .paint(&[&self.picture, &self.debug])
    }

    /// From the window's units, which on a high-DPI screen are several pixels, to the picture's.
    pub fn to_picture(&self, point: Vec2) -> Vec2 {
        let pixels_per_unit =
            self.output_size() / UVec2::from(self.canvas.window().size()).as_vec2();
        let place = self.placement();
        (point * pixels_per_unit - place.top_left()) * self.screen.size.as_vec2() / place.size()
    }

    /// Where the picture is in the window, in pixels.
    fn placement(&self) -> Rect {
        let (picture, output) = (self.screen.size.as_vec2(), self.output_size());
        let fit = (output / picture).min_element();
        let scale = if self.textures.is_smooth || fit < 1.0 {
            fit
        } else {
            fit.floor()
        };
        let size = (picture * scale).round().max(Vec2::ONE);
        Rect::at(((output - size) / 2.0).floor(), size)
    }

    fn output_size(&self) -> Vec2 {
        UVec2::from(self.canvas.output_size().unwrap_or((1, 1))).as_vec2()
    }
}

/// A picture's width and height.
pub fn size_of(image: &RgbaImage) -> Vec2 {
    UVec2::from(image.dimensions()).as_vec2()
}

fn sdl_rect(rect: Rect) -> sdl2::rect::Rect {
    let limit = |it: Vec2| {
        it.round()
            .max(Vec2::ZERO)
            .min(Vec2::splat(4.0 * MAX_SIDE as f32))
            .as_ivec2()
    };
    let (min, max) = (limit(rect.top_left()), limit(rect.bottom_right()));
    let size = (max - min).max(shared::IVec2::ZERO).as_uvec2();
    sdl2::rect::Rect::new(min.x, min.y, size.x, size.y)
}
