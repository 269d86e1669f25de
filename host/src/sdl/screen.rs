//! Shows the game's picture in the window, and writes the picture or the whole window as a PNG.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use host_core::assets::AssetReport;
use host_core::draw::GameArea;
use host_core::paint::{Painter, SoftwarePainter, TextureId, screenshot};
use host_core::window::WindowSettings;
use host_core::{Engine, Renderer};
use image::RgbImage;
use kit::{Rect, UVec2, Vec2};
use sdl2::video::{SwapInterval, Window, WindowBuilder};
use sdl2::{EventPump, VideoSubsystem};

use super::opengl::OpenGl;
use super::window::surface_of;

/// The window's contents.
pub struct Screen {
    /// When headless, this is `None` until it is needed, since opening a back end takes 0.1 seconds.
    back_end: Option<BackEnd>,
    /// `None` if headless.
    window: Option<Window>,
    video: VideoSubsystem,
    /// The part of the window that the game may use, in pixels. `None` means the whole window.
    area: Option<Rect>,
    /// The version of the picture that is in the window, or `None` if the window must be repainted.
    shown: Option<u64>,
}

/// The renderer, and the OpenGL context that it paints with.
struct BackEnd {
    renderer: Renderer,
    /// `None` if the renderer paints in software.
    opengl: Option<OpenGl>,
}

impl Screen {
    /// Makes the screen and its window, which starts hidden. A window is returned even when headless,
    /// but the screen never paints it.
    pub(super) fn open(
        video: &VideoSubsystem,
        settings: &WindowSettings,
        headless: bool,
    ) -> Result<(Self, Window)> {
        // This is a closure, since each kind of OpenGL that is tried needs a new window.
        let new_builder = || {
            let mut builder = video.window(&settings.title, settings.size.x, settings.size.y);
            builder
                .position_centered()
                .resizable()
                .allow_highdpi()
                .hidden();
            builder
        };
        let back_end = if headless {
            None
        } else {
            Some(BackEnd::open(video, new_builder))
        };
        let window = match back_end.as_ref().and_then(|it| it.opengl.as_ref()) {
            Some(opengl) => {
                // An error is ignored: without vsync, the clock still sets the pace.
                let _ = video.gl_set_swap_interval(SwapInterval::VSync);
                opengl.window.clone()
            }
            None => new_builder().build()?,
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

    /// Keeps the game within a part of the window, in pixels. The next `present` repaints the window.
    pub fn set_area(&mut self, area: Option<Rect>) {
        self.area = area;
        self.show_again();
    }

    /// The part of the window that the game has, or `None` if headless.
    pub(super) fn game_area(&self) -> Option<GameArea> {
        let size = self.size()?;
        let whole = Rect::at(Vec2::ZERO, size.as_vec2());
        Some(GameArea {
            rect: self.area.unwrap_or(whole),
            shares_window: self.area.is_some(),
        })
    }

    /// Makes the next `present` paint the window, even if the picture is the same.
    pub(super) fn show_again(&mut self) {
        self.shown = None;
    }

    /// Like [`Engine::poll_assets`]. If there is a renderer, this also compiles each shader that was
    /// saved, and reports its errors.
    pub fn poll_assets(&mut self, engine: &mut Engine) -> Vec<AssetReport> {
        match &mut self.back_end {
            Some(back_end) => back_end.renderer.poll_assets(engine),
            None => engine.poll_assets(),
        }
    }

    /// Shows the game's picture in the window, with whatever `on_top` paints over it. Does nothing if the
    /// window is up to date.
    pub(super) fn present(
        &mut self,
        engine: &mut Engine,
        events: &EventPump,
        on_top: impl FnOnce(&mut dyn Painter, TextureId),
    ) {
        let version = Some(engine.frame.version());
        if self.shown == version {
            return;
        }
        self.shown = version;

        if let Some(size) = self.size()
            && let Some(window) = &self.window
            && let Some(back_end) = &mut self.back_end
        {
            // This cannot fail: both OpenGL and software accept any size for `TextureId::Screen`.
            let _ = back_end.renderer.compose(engine, TextureId::Screen, size);
            on_top(back_end.renderer.painter(), TextureId::Screen);
            back_end.show_in(window, events);
        } else {
            self.check_picture(engine);
        }
    }

    /// Reports a missing asset or a broken shader when headless, where nothing is painted.
    fn check_picture(&mut self, engine: &mut Engine) {
        let picture = &engine.frame;
        // Loading reports any missing asset. Shaders need a renderer, so one is opened only for them.
        let has_shaders = picture.load_assets(&mut engine.assets, &mut engine.typesetter);
        if has_shaders {
            self.renderer().check_shaders(engine);
        }
    }

    /// Writes the game's picture as a PNG.
    pub fn screenshot(&mut self, engine: &mut Engine, file: &Path) -> Result<()> {
        write_png(&self.renderer().screenshot(engine), file)
    }

    /// Writes a PNG of the whole window: the picture, with whatever `on_top` paints over it.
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
        let image = screenshot::of(painter, TextureId::Capture);
        painter.free_texture(TextureId::Capture);
        write_png(&image, file)
    }

    /// The renderer. When headless, the first call opens it.
    pub fn renderer(&mut self) -> &mut Renderer {
        let open = || BackEnd::open_headless(&self.video);
        let back_end = self.back_end.get_or_insert_with(open);
        &mut back_end.renderer
    }

    /// The window's size in pixels, or `None` if headless.
    fn size(&self) -> Option<UVec2> {
        let window = self.window.as_ref()?;
        Some(UVec2::from(window.drawable_size()).max(UVec2::ONE))
    }
}

impl BackEnd {
    fn open(video: &VideoSubsystem, window_builder: impl Fn() -> WindowBuilder) -> Self {
        // SAFETY: the context lasts as long as the painter, since the back end holds both. Neither
        // can leave this thread, since SDL's types are not `Send`. No other context is made, since
        // there is one screen at a time, and it has one back end.
        match unsafe { OpenGl::open(video, window_builder) } {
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

    /// Even headless, OpenGL needs a window. It gets a hidden one of one pixel.
    fn open_headless(video: &VideoSubsystem) -> Self {
        Self::open(video, || {
            let mut builder = video.window("", 1, 1);
            builder.hidden();
            builder
        })
    }

    /// Shows what has been painted on [`TextureId::Screen`].
    fn show_in(&mut self, window: &Window, events: &EventPump) {
        if self.opengl.is_some() {
            window.gl_swap_window();
        } else {
            // Copying fails only during a resize, and the window is repainted after that anyway.
            let _ = copy_to_window(self.renderer.painter(), window, events);
        }
    }
}

fn copy_to_window(
    painter: &mut dyn Painter,
    window: &Window,
    events: &EventPump,
) -> Result<(), String> {
    let mut image = painter.read(TextureId::Screen);
    let source = surface_of(&mut image)?;
    let mut target = window.surface(events)?;
    source.blit(None, &mut target, None)?;
    target.finish()
}

fn write_png(image: &RgbImage, file: &Path) -> Result<()> {
    let written = fs::write(file, screenshot::to_png(image)?);
    written.with_context(|| format!("cannot write {}", file.display()))
}
