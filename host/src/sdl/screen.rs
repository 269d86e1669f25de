//! Shows the game's picture in the window, and writes either as a PNG.

use std::path::Path;

use anyhow::{Context, Error, Result};
use host_core::Engine;
use host_core::assets::AssetReport;
use host_core::draw::{Renderer, Room};
use host_core::paint::{Painter, SoftwarePainter, TextureId};
use host_core::window::WindowSettings;
use image::buffer::ConvertBuffer;
use image::{ImageFormat, RgbImage};
use kit::{Rect, UVec2, Vec2};
use sdl2::pixels::PixelFormatEnum;
use sdl2::surface::Surface;
use sdl2::video::{SwapInterval, Window, WindowBuilder};
use sdl2::{EventPump, VideoSubsystem};

use super::opengl::OpenGl;

/// The window's contents.
pub struct Screen {
    /// Headless, it is opened only once something needs it, since that takes a tenth of a second.
    back_end: Option<BackEnd>,
    /// The one that people see, unless headless.
    window: Option<Window>,
    video: VideoSubsystem,
    /// The part of the window that the game may use, in pixels, unless that is all of it.
    area: Option<Rect>,
    /// The version of the picture that the window has.
    shown: Option<u64>,
}

struct BackEnd {
    renderer: Renderer,
    /// Without it, the renderer paints in software.
    opengl: Option<OpenGl>,
}

impl Screen {
    /// Also makes the window, which is hidden.
    pub(super) fn open(
        video: &VideoSubsystem,
        settings: &WindowSettings,
        headless: bool,
    ) -> Result<(Self, Window)> {
        let builder = || {
            let mut builder = video.window(&settings.title, settings.size.x, settings.size.y);
            builder
                .position_centered()
                .resizable()
                .allow_highdpi()
                .hidden();
            builder
        };
        let back_end = (!headless).then(|| BackEnd::open(video, builder));
        let window = match back_end.as_ref().and_then(|it| it.opengl.as_ref()) {
            Some(opengl) => {
                // Where a driver cannot wait for the screen, the clock still sets the pace.
                let _ = video.gl_set_swap_interval(SwapInterval::VSync);
                opengl.window.clone()
            }
            None => builder().build()?,
        };
        let screen = Self {
            back_end,
            window: (!headless).then(|| window.clone()),
            video: video.clone(),
            area: None,
            shown: None,
        };
        Ok((screen, window))
    }

    /// Keeps the game within a part of the window, in pixels, and has the window shown again.
    pub fn set_area(&mut self, area: Option<Rect>) {
        (self.area, self.shown) = (area, None);
    }

    /// The part of the window that the game has, unless headless.
    pub(super) fn room(&self) -> Option<Room> {
        let whole = Rect::at(Vec2::ZERO, self.size()?.as_vec2());
        Some(Room {
            area: self.area.unwrap_or(whole),
            is_cramped: self.area.is_some(),
        })
    }

    /// The window needs showing even though the picture is the same.
    pub(super) fn show_again(&mut self) {
        self.shown = None;
    }

    /// [`Engine::poll_assets`], where a shader that was saved must also compile.
    pub fn poll_assets(&mut self, engine: &mut Engine) -> Vec<AssetReport> {
        match &mut self.back_end {
            Some(back_end) => back_end.renderer.poll_assets(engine),
            None => engine.poll_assets(),
        }
    }

    pub(super) fn present(
        &mut self,
        engine: &mut Engine,
        events: &EventPump,
        on_top: impl FnOnce(&mut dyn Painter, TextureId),
    ) {
        if self.shown.replace(engine.picture.version()) == self.shown {
            return;
        }
        let (Some(size), Some(window), Some(back_end)) =
            (self.size(), &self.window, &mut self.back_end)
        else {
            if engine
                .picture
                .load_assets(&mut engine.assets, &mut engine.typesetter)
            {
                self.renderer().check_shaders(engine);
            }
            return;
        };
        let renderer = &mut back_end.renderer;
        // Neither back end can refuse the screen's own size.
        let _ = renderer.compose(engine, TextureId::Screen, size);
        on_top(renderer.painter(), TextureId::Screen);
        match back_end.opengl {
            Some(_) => window.gl_swap_window(),
            // That fails only while the window is being resized, and it is shown again after that.
            None => drop(copy_to_window(renderer.painter(), window, events)),
        }
    }

    /// Writes the game's picture as a PNG.
    pub fn screenshot(&mut self, engine: &mut Engine, file: &Path) -> Result<()> {
        write_png(&self.renderer().screenshot(engine), file)
    }

    /// Writes all that the window would show as a PNG.
    pub fn capture(
        &mut self,
        engine: &mut Engine,
        file: &Path,
        on_top: impl FnOnce(&mut dyn Painter, TextureId),
    ) -> Result<()> {
        let size = self.size().unwrap_or(engine.window.size);
        let renderer = self.renderer();
        renderer.compose(engine, TextureId::Capture, size)?;
        let painter = renderer.painter();
        on_top(painter, TextureId::Capture);
        let image = painter.read(TextureId::Capture).convert();
        painter.free_texture(TextureId::Capture);
        write_png(&image, file)
    }

    /// What paints the picture.
    pub fn renderer(&mut self) -> &mut Renderer {
        let hidden = || {
            let mut builder = self.video.window("", 1, 1);
            builder.hidden();
            builder
        };
        &mut self
            .back_end
            .get_or_insert_with(|| BackEnd::open(&self.video, hidden))
            .renderer
    }

    /// In pixels.
    fn size(&self) -> Option<UVec2> {
        Some(UVec2::from(self.window.as_ref()?.drawable_size()).max(UVec2::ONE))
    }
}

impl BackEnd {
    fn open(video: &VideoSubsystem, window: impl Fn() -> WindowBuilder) -> Self {
        // SAFETY: a screen has one back end, which holds the context beside the painter. SDL's types
        // keep it on this thread, and there is one screen at a time.
        match unsafe { OpenGl::open(video, window) } {
            Ok((opengl, painter)) => Self {
                renderer: Renderer::new(Box::new(painter)),
                opengl: Some(opengl),
            },
            Err(error) => {
                say!(
                    "warning: there is no OpenGL 3.3 here, so the game is drawn more slowly and without its shaders ({error})"
                );
                Self {
                    renderer: Renderer::new(Box::<SoftwarePainter>::default()),
                    opengl: None,
                }
            }
        }
    }
}

fn copy_to_window(painter: &mut dyn Painter, window: &Window, events: &EventPump) -> Result<()> {
    let mut image = painter.read(TextureId::Screen);
    let (width, height) = image.dimensions();
    let mut copy = || {
        let pixels = Surface::from_data(
            &mut image,
            width,
            height,
            4 * width,
            PixelFormatEnum::RGBA32,
        )?;
        let mut surface = window.surface(events)?;
        pixels.blit(None, &mut surface, None)?;
        surface.finish()
    };
    copy().map_err(Error::msg)
}

fn write_png(image: &RgbImage, file: &Path) -> Result<()> {
    let written = image.save_with_format(file, ImageFormat::Png);
    written.with_context(|| format!("cannot write {}", file.display()))
}
