//! Drawing.

mod camera;
mod sprite;
mod text;

use glam::{UVec2, Vec2};

pub use camera::Camera;
pub use sprite::{Source, Sprite};
pub use text::{Align, TextStyle};

use crate::abi::{Host, Pen, Stroke, Vertex};
use crate::statics::{Scope, Sealed};
use crate::{Assets, Color, Context, Rect};

/// Given to `draw`. Later calls draw over earlier ones. Units are pixels, and y points down.
pub struct Canvas<'a> {
    cx: &'a Context<'a>,
    host: &'a Host<'a>,
    pen: Pen,
}

/// How what is drawn mixes with what is there.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Blend {
    /// It covers it, as far as it is opaque.
    Alpha,
    /// It adds its light to it, for glows and sparks.
    Add,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(cx: &'a Context<'a>) -> Self {
        Self {
            cx,
            host: cx.host,
            pen: Pen::PLAIN,
        }
    }

    /// The files in `game/assets/`.
    pub fn assets(&self) -> Assets<'a> {
        self.cx.assets()
    }

    /// Replaces the whole picture with one colour. Each frame starts black.
    pub fn clear(&mut self, color: Color) {
        self.host.clear(&color);
    }

    /// Fills a rectangle.
    pub fn rect(&mut self, rect: Rect, color: Color) {
        self.polygon(&rect.corners(), color);
    }

    /// Draws a border just inside a rectangle.
    pub fn rect_outline(&mut self, rect: Rect, thickness: f32, color: Color) {
        self.polygon_outline(&rect.grown(-thickness / 2.0).corners(), thickness, color);
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        self.host.circle(&center, &radius, &filled(color));
    }

    /// Draws a border just inside a circle.
    pub fn circle_outline(&mut self, center: Vec2, radius: f32, thickness: f32, color: Color) {
        if thickness > 0.0 {
            self.host
                .circle(&center, &radius, &Stroke { thickness, color });
        }
    }

    /// Fills a shape, which may be concave but must not cross itself.
    pub fn polygon(&mut self, corners: &[Vec2], color: Color) {
        self.host.polygon(corners, &filled(color));
    }

    /// Draws a line along a shape's edges.
    pub fn polygon_outline(&mut self, corners: &[Vec2], thickness: f32, color: Color) {
        if thickness > 0.0 {
            self.host.polygon(corners, &Stroke { thickness, color });
        }
    }

    /// Draws a straight line.
    pub fn line(&mut self, from: Vec2, to: Vec2, thickness: f32, color: Color) {
        self.host.line(&[from, to], &Stroke { thickness, color });
    }

    /// Draws one triangle for each three vertices, with a picture if one is named.
    pub fn triangles(&mut self, image: Option<&str>, vertices: &[Vertex]) {
        self.host.triangles(image.unwrap_or_default(), vertices);
    }

    /// Draws a picture, or a part of one.
    #[inline]
    pub fn sprite(&mut self, sprite: Sprite) {
        self.host.sprite(sprite.image, &sprite.quad());
    }

    /// Draws text with its top at `position`. `\n` starts a new line.
    pub fn text(&mut self, text: &str, position: Vec2, style: TextStyle) {
        self.host.text(
            text,
            style.font.unwrap_or_default(),
            &style.lettering(position),
        );
    }

    /// Draws in the world, as a camera sees it.
    pub fn with_camera(&mut self, camera: Camera, draw: impl FnOnce(&mut Self)) {
        let x_axis = camera.x_axis();
        let pen = Pen {
            x_axis,
            y_axis: x_axis.perp(),
            origin: camera.to_screen(Vec2::ZERO),
            ..self.pen
        };
        self.with_pen(pen, draw);
    }

    /// Draws only inside a rectangle of the screen.
    pub fn with_clip(&mut self, area: Rect, draw: impl FnOnce(&mut Self)) {
        let clip = self.pen.clip.intersection(area).unwrap_or_default();
        self.with_pen(Pen { clip, ..self.pen }, draw);
    }

    /// Draws with another kind of blending.
    pub fn with_blend(&mut self, blend: Blend, draw: impl FnOnce(&mut Self)) {
        let is_additive = u32::from(blend == Blend::Add);
        self.with_pen(
            Pen {
                is_additive,
                ..self.pen
            },
            draw,
        );
    }

    /// Draws into an offscreen picture, which starts transparent. For the rest of this frame, `name`
    /// can be used like that of any picture.
    pub fn draw_to(&mut self, name: &str, size: UVec2, draw: impl FnOnce(&mut Self)) {
        assert!(!name.is_empty(), "an offscreen picture needs a name");
        self.host.target(name, &size);
        self.with_pen(Pen::PLAIN, draw);
        self.host.target("", &UVec2::ZERO);
    }

    fn with_pen(&mut self, pen: Pen, draw: impl FnOnce(&mut Self)) {
        let before = std::mem::replace(&mut self.pen, pen);
        self.host.pen(&pen);
        draw(self);
        self.pen = before;
        self.host.pen(&before);
    }
}

impl<'a> Scope<'a> for Canvas<'a> {
    fn context(&self) -> Sealed<'a> {
        self.cx.context()
    }
}

fn filled(color: Color) -> Stroke {
    Stroke {
        thickness: 0.0,
        color,
    }
}
