//! Fits the game's picture into the window, and writes either as a PNG.

use std::path::Path;

use anyhow::{Context, Error, Result};
use host_core::Engine;
use host_core::draw::Picture;
use image::{ImageFormat, RgbImage};
use kit::{Rect, UVec2, Vec2};
use sdl2::pixels::{self, PixelFormatEnum};
use sdl2::render::{BlendMode, WindowCanvas};

use super::painter::{Painter, sdl_rect, set_target};

/// The window's contents.
pub struct Renderer {
    painter: Painter,
    /// The part of the window that the picture may use, in pixels, unless that is all of it.
    area: Option<Rect>,
    /// The versions of the picture that its texture, and the window, have.
    painted: Option<u64>,
    shown: Option<u64>,
    headless: bool,
    /// Last, since the textures must go before it does.
    canvas: WindowCanvas,
}

impl Renderer {
    pub(super) fn new(canvas: WindowCanvas, headless: bool) -> Self {
        Self {
            painter: Painter::default(),
            area: None,
            painted: None,
            shown: None,
            headless,
            canvas,
        }
    }

    /// Keeps the picture within a part of the window, in pixels, and has the window shown again.
    pub fn set_area(&mut self, area: Option<Rect>) {
        (self.area, self.shown) = (area, None);
    }

    /// For whatever draws over the picture.
    pub fn canvas(&self) -> &WindowCanvas {
        &self.canvas
    }

    /// The window needs showing even though the picture is the same.
    pub(super) fn show_again(&mut self) {
        self.shown = None;
    }

    /// Shows the picture and then what `on_top` draws, if the window is out of date.
    pub fn present(&mut self, engine: &mut Engine, on_top: impl FnOnce(&mut WindowCanvas)) {
        match self.shown.replace(engine.picture.version()) == self.shown {
            true => {}
            false if self.headless => engine.picture.load_assets(&mut engine.assets),
            false => {
                self.compose(engine, on_top);
                self.canvas.present();
            }
        }
    }

    /// Writes the game's picture as a PNG.
    pub fn screenshot(&mut self, engine: &mut Engine, file: &Path) -> Result<()> {
        let ghosts = engine.picture.set_ghosts(Vec::new());
        self.paint(engine);
        engine.picture.set_ghosts(ghosts);
        set_target(&mut self.canvas, self.painter.picture());
        let written = self.write_png(file);
        set_target(&mut self.canvas, None);
        written
    }

    /// Writes all that [`Renderer::present`] would show as a PNG.
    pub fn capture(
        &mut self,
        engine: &mut Engine,
        on_top: impl FnOnce(&mut WindowCanvas),
        file: &Path,
    ) -> Result<()> {
        self.compose(engine, on_top);
        self.write_png(file)
    }

    /// From the window's units, which on a high-DPI screen are several pixels, to the picture's.
    pub(super) fn to_picture(&self, point: Vec2, picture: &Picture) -> Vec2 {
        let pixels = self.output_size().as_vec2();
        let pixels_per_unit = pixels / UVec2::from(self.canvas.window().size()).as_vec2();
        let place = picture.placement(pixels, self.area);
        (point * pixels_per_unit - place.top_left()) * picture.size().as_vec2() / place.size()
    }

    fn paint(&mut self, engine: &mut Engine) {
        if self.painted.replace(engine.picture.version()) != self.painted {
            self.painter.paint(&mut self.canvas, engine);
        }
    }

    fn compose(&mut self, engine: &mut Engine, on_top: impl FnOnce(&mut WindowCanvas)) {
        self.paint(engine);
        self.canvas.set_draw_color(pixels::Color::BLACK);
        self.canvas.clear();
        let place = engine
            .picture
            .placement(self.output_size().as_vec2(), self.area);
        if let Some(texture) = self.painter.picture() {
            texture.set_smooth(engine.picture.is_smooth());
            texture.sdl().set_blend_mode(BlendMode::None);
            let _ = self.canvas.copy(texture.sdl(), None, sdl_rect(place));
        }
        on_top(&mut self.canvas);
    }

    /// Of whatever is being drawn into.
    fn output_size(&self) -> UVec2 {
        self.canvas.output_size().unwrap_or((1, 1)).into()
    }

    fn write_png(&self, file: &Path) -> Result<()> {
        let size = self.output_size();
        let pixels = self.canvas.read_pixels(None, PixelFormatEnum::RGB24);
        let image = RgbImage::from_raw(size.x, size.y, pixels.map_err(Error::msg)?);
        let image = image.context("SDL gave too few pixels")?;
        image
            .save_with_format(file, ImageFormat::Png)
            .with_context(|| format!("cannot write {}", file.display()))
    }
}
