//! Paints the game's picture with a painter, and fits the picture into the window.

use anyhow::Result;
use image::RgbImage;
use kit::abi::Drawing;
use kit::picture::Filter;
use kit::viewport::Viewport;
use kit::{Color, Rect, UVec2, Vec2};

use crate::Engine;
use crate::assets::AssetReport;
use crate::draw::{Resources, ScaledCopy, Target, Tessellator};
use crate::paint::{Painter, TextureId, screenshot};

/// A painter, with the textures and shaders that it has been given so far.
pub struct Renderer {
    painter: Box<dyn Painter>,
    resources: Resources,
    last_painted: Option<Painted>,
    /// Whether the last frame also drew straight on the window, at the window's resolution. If so, the
    /// finished frame is in [`TextureId::Window`], and otherwise in [`TextureId::Picture`].
    has_window_layer: bool,
}

/// What a painted picture depends on. While this stays the same, there is no need to paint again.
#[derive(Clone, Copy, PartialEq)]
struct Painted {
    frame_version: u64,
    viewport: Viewport,
}

impl Renderer {
    /// The painter must be new, with no textures or shaders yet.
    pub fn new(painter: Box<dyn Painter>) -> Self {
        Self {
            painter,
            resources: Resources::default(),
            last_painted: None,
            has_window_layer: false,
        }
    }

    /// Lends the painter, for whatever is drawn over the game.
    pub fn painter(&mut self) -> &mut dyn Painter {
        &mut *self.painter
    }

    /// Like [`Engine::poll_assets`], but also compiles each shader that was saved, and reports
    /// its errors.
    pub fn poll_assets(&mut self, engine: &mut Engine) -> Vec<AssetReport> {
        let shaders = &mut self.resources.shaders;
        let painter = &mut *self.painter;
        let mut reports = engine.poll_assets();
        for report in &mut reports {
            // A report with no failure is for a file that was saved and has loaded again.
            if report.failure.is_none() {
                let compiled = shaders.compile_if_used(&report.name, &mut engine.assets, painter);
                report.has_errors = compiled.is_err();
                report.failure = compiled.err();
            }
        }
        reports
    }

    /// Compiles the shaders that the picture uses and checks their uniforms, but paints nothing. This
    /// finds their errors when the game runs headless.
    pub fn check_shaders(&mut self, engine: &mut Engine) {
        let shaders = &mut self.resources.shaders;
        let mut current_shader = None;
        let list = engine.frame.drawings();
        for drawing in list.drawings() {
            match drawing {
                Drawing::Shader { file, .. } => {
                    current_shader =
                        shaders.begin_use(file, &mut engine.assets, &mut *self.painter);
                }
                Drawing::Uniform {
                    name,
                    glsl_type,
                    numbers,
                    ..
                } => {
                    if let Some(shader) = &mut current_shader {
                        shaders.set_numbers(shader, name, glsl_type, numbers);
                    }
                }
                Drawing::Sampler { name, .. } => {
                    if let Some(shader) = &mut current_shader {
                        // Only the uniform's name and type are checked, so no picture is needed.
                        shaders.set_picture(shader, name, None);
                    }
                }
                _ => {}
            }
        }
    }

    /// Paints the game's picture and scales it onto `target`, which is [`TextureId::Screen`] or
    /// [`TextureId::Capture`]. `size` is the target's size in pixels.
    pub fn compose(&mut self, engine: &mut Engine, target: TextureId, size: UVec2) -> Result<()> {
        self.painter.create_texture(target, size)?;
        self.paint(engine);
        let viewport = engine.viewport();
        let source_size;
        // Where the copy goes within the game's area: the part of the window that the tools do not cover.
        let place_in_area;
        if self.has_window_layer {
            source_size = viewport.size();
            place_in_area = Rect::at(Vec2::ZERO, viewport.size());
        } else {
            source_size = engine.frame.size().as_vec2();
            place_in_area = viewport.picture();
        }
        let copy = ScaledCopy {
            source: self.finished_texture(),
            source_size,
            target,
            target_size: size,
            place: place_in_area.moved(engine.game_area().rect.top_left()),
            scaling: engine.frame.filter(),
            can_copy: self.painter.can_copy_to(target),
        };
        self.painter.paint(&copy.to_list());
        Ok(())
    }

    /// The game's picture, at the window's resolution if the game draws on the window. It leaves out the
    /// *ghosts*: the faint copies of moving things that the development tools add to show a trail.
    pub fn screenshot(&mut self, engine: &mut Engine) -> RgbImage {
        let ghosts = engine.frame.set_ghosts(Vec::new());
        self.paint(engine);
        engine.frame.set_ghosts(ghosts);
        let texture = self.finished_texture();
        screenshot::of(self.painter(), texture)
    }

    /// Paints the picture into its texture, unless the texture is up to date.
    pub fn paint(&mut self, engine: &mut Engine) {
        let wanted = Painted {
            frame_version: engine.frame.version(),
            viewport: engine.viewport(),
        };
        if self.last_painted == Some(wanted) {
            return;
        }
        self.last_painted = Some(wanted);
        if let Err(error) = self.paint_anew(engine) {
            self.resources
                .warnings
                .warn(format!("cannot draw: {error}"));
        }
        self.resources.textures.end_frame(&mut *self.painter);
    }

    /// The texture that holds the finished frame.
    fn finished_texture(&self) -> TextureId {
        if self.has_window_layer {
            TextureId::Window
        } else {
            TextureId::Picture
        }
    }

    fn paint_anew(&mut self, engine: &mut Engine) -> Result<()> {
        let viewport = engine.viewport();
        let frame = &engine.frame;
        let target = Target::unnamed(TextureId::Picture, frame.size());
        self.painter.create_texture(target.id, target.size)?;
        // `frame.filter()` scales the whole picture to the window. If that is smooth, then so is the
        // default for sprites.
        let default_filter = match frame.filter() {
            Filter::Smooth => Filter::Smooth,
            _ => Filter::Nearest,
        };
        let mut tessellator = Tessellator::new(
            &mut self.resources,
            &mut *self.painter,
            &mut engine.assets,
            &mut engine.typesetter,
            default_filter,
        );

        let clear = Drawing::Clear {
            color: &Color::BLACK,
        };
        let list = frame.drawings();
        let drawings = std::iter::once(clear).chain(list.drawings());
        tessellator.paint(target, drawings, &frame.ghosts);
        // What `cx.debug` has drawn goes on top, and has no ghosts.
        tessellator.paint(target, frame.debug.drawings(), &[]);

        self.has_window_layer = tessellator.has_calls_for_window();
        if self.has_window_layer {
            // The picture is scaled onto a texture of the window's size, and the draw calls for the
            // window are painted over it.
            let window = Target::unnamed(TextureId::Window, viewport.size().as_uvec2());
            let copy = ScaledCopy {
                source: target.id,
                source_size: target.size.as_vec2(),
                target: window.id,
                target_size: window.size,
                place: viewport.picture(),
                scaling: frame.filter(),
                can_copy: true,
            };
            let painter = tessellator.painter();
            painter.create_texture(window.id, window.size)?;
            painter.paint(&copy.to_list());
            tessellator.paint_window(window);
        }
        Ok(())
    }
}
