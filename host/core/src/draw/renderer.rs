//! Has a painter paint the game's picture, and fit it into the window.

use anyhow::Result;
use image::{RgbImage, buffer::ConvertBuffer};
use kit::abi::Drawing;
use kit::picture::Filter;
use kit::viewport::Viewport;
use kit::{Color, Rect, UVec2, Vec2};

use super::mesh::NO_CELL;
use super::tessellate::{Reused, Tessellator};
use crate::Engine;
use crate::assets::AssetReport;
use crate::paint::{
    Batch, Blending, Corner, DrawList, Paint, Painter, Regularity, Sampler, Style, TextureId,
};

/// A painter, and what it has been given so far.
pub struct Renderer {
    painter: Box<dyn Painter>,
    reused: Reused,
    /// The version of the picture that was last painted, and the window that it was for.
    painted: Option<(u64, Viewport)>,
    /// Whether that drew on the window, and so is in [`TextureId::Window`].
    has_window_layer: bool,
}

impl Renderer {
    /// The painter must be new.
    pub fn new(painter: Box<dyn Painter>) -> Self {
        Self {
            painter,
            reused: Reused::default(),
            painted: None,
            has_window_layer: false,
        }
    }

    /// For whatever is drawn over the game.
    pub fn painter(&mut self) -> &mut dyn Painter {
        &mut *self.painter
    }

    /// [`Engine::poll_assets`], where a shader that was saved must also compile.
    pub fn poll_assets(&mut self, engine: &mut Engine) -> Vec<AssetReport> {
        let mut reports = engine.poll_assets();
        for report in reports.iter_mut().filter(|it| it.failure.is_none()) {
            report.failure =
                self.reused
                    .shaders
                    .compile(&report.name, &mut engine.assets, &mut *self.painter);
            report.has_errors = report.failure.is_some();
        }
        reports
    }

    /// Compiles the picture's shaders and checks their uniforms, for when nobody is looking at it.
    pub fn check_shaders(&mut self, engine: &mut Engine) {
        let (shaders, mut last) = (&mut self.reused.shaders, None);
        for drawing in engine.picture.drawings().drawings() {
            match (drawing, &mut last) {
                (Drawing::Shader { file, .. }, _) => {
                    last = shaders.begin_use(file, &mut engine.assets, &mut *self.painter)
                }
                (
                    Drawing::Uniform {
                        name,
                        glsl_type,
                        numbers,
                        ..
                    },
                    Some(shader),
                ) => shaders.set_numbers(shader, name, glsl_type, numbers),
                (Drawing::Sampler { name, .. }, Some(shader)) => {
                    shaders.set_picture(shader, name, None)
                }
                _ => {}
            }
        }
    }

    /// Fills [`TextureId::Screen`] or [`TextureId::Capture`], which has this size, with the game.
    pub fn compose(&mut self, engine: &mut Engine, target: TextureId, size: UVec2) -> Result<()> {
        self.painter.create_texture(target, size)?;
        self.paint(engine);
        let (viewport, corner) = (engine.viewport(), engine.room().area.top_left());
        let (source, place) = match self.has_window_layer {
            true => (
                (TextureId::Window, viewport.size()),
                Rect::at(Vec2::ZERO, viewport.size()),
            ),
            false => (
                (TextureId::Picture, engine.picture.size().as_vec2()),
                viewport.picture(),
            ),
        };
        let list = scaled(
            source,
            engine.picture.filter(),
            (target, size),
            place.moved(corner),
        );
        self.painter.paint(&list);
        Ok(())
    }

    /// The game's picture with no ghosts, at the window's resolution if it draws on the window.
    pub fn screenshot(&mut self, engine: &mut Engine) -> RgbImage {
        let ghosts = engine.picture.set_ghosts(Vec::new());
        self.paint(engine);
        engine.picture.set_ghosts(ghosts);
        let id = if self.has_window_layer {
            TextureId::Window
        } else {
            TextureId::Picture
        };
        self.painter.read(id).convert()
    }

    /// Paints the picture into its texture, unless that has it already.
    pub fn paint(&mut self, engine: &mut Engine) {
        let wanted = Some((engine.picture.version(), engine.viewport()));
        if std::mem::replace(&mut self.painted, wanted) != wanted {
            if let Err(error) = self.paint_anew(engine) {
                self.reused.warnings.warn(format!("cannot draw: {error}"));
            }
            self.reused.textures.end_frame(&mut *self.painter);
        }
    }

    fn paint_anew(&mut self, engine: &mut Engine) -> Result<()> {
        let (viewport, picture) = (engine.viewport(), &engine.picture);
        let (target, scaling) = ((TextureId::Picture, picture.size()), picture.filter());
        self.painter.create_texture(target.0, target.1)?;
        let filter = if scaling == Filter::Smooth {
            scaling
        } else {
            Filter::Nearest
        };
        let (assets, typesetter) = (&mut engine.assets, &mut engine.typesetter);
        let mut tessellator = Tessellator::new(
            &mut self.reused,
            &mut *self.painter,
            assets,
            typesetter,
            filter,
        );
        let black = [Drawing::Clear {
            color: &Color::BLACK,
        }];
        let mut on_window = tessellator.paint(
            target,
            black.into_iter().chain(picture.drawings().drawings()),
            &picture.ghosts,
        );
        on_window.extend(tessellator.paint(target, picture.debug.drawings(), &[]));

        self.has_window_layer = !on_window.is_empty();
        if self.has_window_layer {
            let (window, painter) = (
                (TextureId::Window, viewport.size().as_uvec2()),
                tessellator.painter(),
            );
            painter.create_texture(window.0, window.1)?;
            painter.paint(&scaled(
                (target.0, target.1.as_vec2()),
                scaling,
                window,
                viewport.picture(),
            ));
            tessellator.paint(window, on_window.into_iter(), &[]);
        }
        Ok(())
    }
}

/// Puts a whole texture in a place on a target, with black round it. Each comes with its size.
fn scaled(
    (texture, size): (TextureId, Vec2),
    scaling: Filter,
    (target, whole): (TextureId, UVec2),
    place: Rect,
) -> DrawList {
    let batch = |clip, paint| Batch {
        target,
        clip,
        paint,
    };
    let black = batch(UVec2::ZERO..whole, Paint::Clear(Color::BLACK));
    let filter = match scaling {
        Filter::Smooth if place.size() != size => Filter::Smooth,
        _ if place.size() % size != Vec2::ZERO => Filter::Sharp,
        _ => {
            let clip = place.top_left().as_uvec2()..place.bottom_right().as_uvec2();
            let border = (clip != black.clip).then_some(black);
            return DrawList {
                batches: border
                    .into_iter()
                    .chain([batch(clip, Paint::Copy(texture))])
                    .collect(),
                ..DrawList::default()
            };
        }
    };
    let style = Style {
        texture: Some(Sampler { texture, filter }),
        blending: Blending::Replace,
        regularity: Regularity::OneTint,
        ..Style::default()
    };
    let corner = |(position, uv)| Corner {
        position,
        uv,
        cell: Rect::at(Vec2::ZERO, size),
        color: Color::WHITE,
    };
    DrawList {
        batches: vec![
            black,
            batch(UVec2::ZERO..whole, Paint::Triangles(0..2, style)),
        ],
        corners: place
            .corners()
            .into_iter()
            .zip(NO_CELL.corners())
            .map(corner)
            .collect(),
        triangles: vec![[0, 1, 2], [0, 2, 3]],
    }
}
