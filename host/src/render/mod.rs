//! Turns the game's draw calls into a picture, and fits that into the window.
//!
//! Everything is a triangle. `shapes` and `text` make them, `mesh` gathers them, and `painter` hands
//! each run that shares a texture to SDL in one call.

mod ghosts;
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

pub use ghosts::{Ghost, Ghosts};
pub use text::measure;

use crate::assets::{Assets, MAX_SIDE};
use crate::game::CallList;
use painter::Painter;
use textures::{Texture, Textures};

/// The window's contents.
pub struct Renderer {
    /// The last good picture, as calls. It is painted only when someone is to see it.
    picture: CallList,
    debug: CallList,
    ghosts: Vec<Ghost>,
    /// The part of the window that the picture may use, in pixels, unless that is all of it.
    area: Option<Rect>,
    screen: Texture,
    textures: Textures,
    is_painted: bool,
    is_shown: bool,
    headless: bool,
    /// Last, since the textures must go before it does.
    canvas: WindowCanvas,
}

/// What painting one picture handed to SDL, for benchmarks.
#[derive(Clone, Copy, Debug, Default)]
pub struct Effort {
    /// Calls of `render_geometry`.
    pub batches: usize,
    /// The time spent inside SDL.
    pub in_sdl: std::time::Duration,
}

impl Renderer {
    /// A black picture of 640 by 360.
    pub fn new(canvas: WindowCanvas, headless: bool) -> Result<Self> {
        Ok(Self {
            picture: CallList::default(),
            debug: CallList::default(),
            ghosts: Vec::new(),
            area: None,
            screen: Texture::target(&canvas, uvec2(640, 360), false)?,
            textures: Textures::default(),
            is_painted: false,
            is_shown: false,
            headless,
            canvas,
        })
    }

    /// Replaces the picture.
    pub fn set_picture(&mut self, picture: CallList) {
        self.picture = picture;
        self.repaint();
    }

    /// Replaces what is drawn over the picture. It shows with the next one.
    pub fn set_debug(&mut self, debug: CallList) {
        self.debug = debug;
    }

    /// The last good picture.
    pub fn picture(&self) -> &CallList {
        &self.picture
    }

    /// Replaces the ghosts, which show in the window but are no part of the game's picture.
    pub fn set_ghosts(&mut self, ghosts: Vec<Ghost>) {
        self.ghosts = ghosts;
        self.repaint();
    }

    /// Keeps the picture within a part of the window, in pixels.
    pub fn set_area(&mut self, area: Option<Rect>) {
        self.area = area;
        self.show_again();
    }

    /// For whatever draws over the picture.
    pub fn canvas(&self) -> &WindowCanvas {
        &self.canvas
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

    /// Shows the picture and then what `on_top` draws, if the window is out of date.
    pub fn present(&mut self, assets: &mut Assets, on_top: impl FnOnce(&mut WindowCanvas)) {
        match std::mem::replace(&mut self.is_shown, true) {
            true => {}
            // Nobody is looking, but a missing picture should be reported all the same.
            false if self.headless => painter::touch_assets(&self.picture, assets),
            false => {
                self.compose(assets, on_top);
                self.canvas.present();
            }
        }
    }

    /// Writes the game's picture as a PNG.
    pub fn screenshot(&mut self, assets: &mut Assets, file: &Path) -> Result<()> {
        let ghosts = std::mem::take(&mut self.ghosts);
        self.is_painted &= ghosts.is_empty();
        self.paint(assets);
        self.is_painted &= ghosts.is_empty();
        self.ghosts = ghosts;
        let (size, mut written) = (self.screen.size, Ok(()));
        self.canvas
            .with_texture_canvas(self.screen.sdl(), |canvas| {
                written = write_png(canvas, size, file)
            })?;
        written
    }

    /// Writes all that [`Renderer::present`] would show as a PNG.
    pub fn capture(
        &mut self,
        assets: &mut Assets,
        on_top: impl FnOnce(&mut WindowCanvas),
        file: &Path,
    ) -> Result<()> {
        self.compose(assets, on_top);
        write_png(&self.canvas, self.output_size().as_uvec2(), file)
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
        .paint(&[&self.picture, &self.debug], &self.ghosts)
    }

    /// From the window's units, which on a high-DPI screen are several pixels, to the picture's.
    pub fn to_picture(&self, point: Vec2) -> Vec2 {
        let pixels_per_unit =
            self.output_size() / UVec2::from(self.canvas.window().size()).as_vec2();
        let place = self.placement();
        (point * pixels_per_unit - place.top_left()) * self.screen.size.as_vec2() / place.size()
    }

    fn compose(&mut self, assets: &mut Assets, on_top: impl FnOnce(&mut WindowCanvas)) {
        self.paint(assets);
        self.canvas.set_draw_color(pixels::Color::BLACK);
        self.canvas.clear();
        self.screen.sdl().set_blend_mode(BlendMode::None);
        let place = sdl_rect(self.placement());
        let _ = self.canvas.copy(self.screen.sdl(), None, place);
        on_top(&mut self.canvas);
    }

    /// Where the picture is in the window, in pixels.
    fn placement(&self) -> Rect {
        let area = self
            .area
            .unwrap_or(Rect::at(Vec2::ZERO, self.output_size()));
        let picture = self.screen.size.as_vec2();
        let fit = (area.size() / picture).min_element();
        let is_crisp = !self.textures.is_smooth && self.area.is_none() && fit >= 1.0;
        let size = (picture * if is_crisp { fit.floor() } else { fit })
            .round()
            .max(Vec2::ONE);
        Rect::at((area.center() - size / 2.0).floor(), size)
    }

    fn output_size(&self) -> Vec2 {
        UVec2::from(self.canvas.output_size().unwrap_or((1, 1))).as_vec2()
    }
}

/// A picture's width and height.
pub fn size_of(image: &RgbaImage) -> Vec2 {
    UVec2::from(image.dimensions()).as_vec2()
}

fn write_png(canvas: &WindowCanvas, size: UVec2, file: &Path) -> Result<()> {
    let pixels = canvas
        .read_pixels(None, PixelFormatEnum::RGB24)
        .map_err(Error::msg)?;
    let image = RgbImage::from_raw(size.x, size.y, pixels).context("SDL gave too few pixels")?;
    image
        .save_with_format(file, ImageFormat::Png)
        .with_context(|| format!("cannot write {}", file.display()))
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
