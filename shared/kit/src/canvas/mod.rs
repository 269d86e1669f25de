//! Drawing.

mod camera;
mod sprite;
mod text;

use glam::{UVec2, Vec2};

pub use camera::Camera;
pub use sprite::{Source, Sprite};
pub use text::{Align, TextStyle};

use crate::abi::{Host, Pen, Stroke, Vertex};
use crate::picture::{Border, Filter};
use crate::shader::Shader;
use crate::statics::{Scope, Sealed};
use crate::viewport::Viewport;
use crate::{Assets, Color, Context, Mouse, Rect};

/// Given to `draw`. Later calls draw over earlier ones. Units are pixels, and y points down.
pub struct Canvas<'a> {
    cx: &'a Context<'a>,
    host: &'a Host<'a>,
    pen: Pen,
    /// How many `with_shader` calls are under way.
    shader_depth: u32,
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
            shader_depth: 0,
        }
    }

    /// The files in `game/assets/`.
    pub fn assets(&self) -> Assets<'a> {
        self.cx.assets()
    }

    /// Where the mouse is and which buttons are held, to show what it is over. Clicks and the wheel
    /// reach only `update`.
    pub fn mouse(&self) -> Mouse {
        self.host.read_input(&());
        self.host.input.mouse
    }

    /// The window's size, and where the picture is in it.
    pub fn viewport(&self) -> Viewport {
        self.host.read_input(&());
        self.host.input.viewport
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
        if 2.0 * thickness >= rect.size().abs().min_element() {
            return self.rect(rect, color);
        }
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
        self.host.line(&from, &to, &Stroke { thickness, color });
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

    /// Draws the frame that a tag of an Aseprite file shows after some seconds. The tag `""` is all
    /// the frames, also those of a GIF.
    pub fn animated_sprite(&mut self, sprite: Sprite, tag: &str, seconds: f32) {
        let frame = self.assets().animation(sprite.image, tag).frame_at(seconds);
        let source = frame.map_or(Source::Whole, Source::Region);
        self.sprite(Sprite { source, ..sprite });
    }

    /// Draws a sprite stretched to a size in pixels, whatever its `scale`.
    pub fn sized_sprite(&mut self, sprite: Sprite, size: Vec2) {
        self.nine_slice(sprite, size, 0.0);
    }

    /// The same for a panel or a button, whose border keeps its width. `scale` scales the border.
    pub fn nine_slice(&mut self, sprite: Sprite, size: Vec2, border: impl Into<Border>) {
        let Border(border) = border.into();
        self.host
            .nine_slice(sprite.image, &sprite.quad(), &size, &border);
    }

    /// Covers a size in pixels with copies of a sprite, from the top left. `scale` scales each copy.
    pub fn repeated_sprite(&mut self, sprite: Sprite, size: Vec2) {
        self.host.repeated(sprite.image, &sprite.quad(), &size);
    }

    /// How a picture is scaled for the rest of this frame. Until then it is `Nearest`, or `Smooth`
    /// if the resolution is.
    pub fn set_filter(&mut self, image: &str, filter: Filter) {
        self.host.filter(image, &(filter as u32));
    }

    /// Draws text with its top at `position`. `\n` starts a new line.
    pub fn text(&mut self, text: &str, position: Vec2, style: TextStyle) {
        self.wrapped_text(text, position, f32::INFINITY, style);
    }

    /// The same, with a new line wherever the text would be wider than `width`.
    pub fn wrapped_text(&mut self, text: &str, position: Vec2, width: f32, style: TextStyle) {
        let font = style.font.unwrap_or_default();
        self.host
            .text(text, font, &style.lettering(position, width));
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
        let blend = match blend {
            Blend::Alpha => Pen::ALPHA,
            Blend::Add => Pen::ADD,
        };
        self.with_pen(Pen { blend, ..self.pen }, draw);
    }

    /// Multiplies what is there by what is drawn, for shadows and light maps: white changes nothing,
    /// and black gives black.
    pub fn with_multiply(&mut self, draw: impl FnOnce(&mut Self)) {
        let blend = Pen::MULTIPLY;
        self.with_pen(Pen { blend, ..self.pen }, draw);
    }

    /// Has a shader colour each pixel that is drawn.
    pub fn with_shader(&mut self, shader: Shader, draw: impl FnOnce(&mut Self)) {
        self.shader_depth += 1;
        shader.send(self.shader_depth, self.host);
        let shader = self.shader_depth;
        self.with_pen(Pen { shader, ..self.pen }, draw);
        self.shader_depth -= 1;
    }

    /// Draws in the window's own pixels, over the whole picture and the bars round it: for fine text
    /// over a coarse world. [`Canvas::viewport`] has the size.
    pub fn on_window(&mut self, draw: impl FnOnce(&mut Self)) {
        self.host.window(&());
        self.with_pen(Pen::PLAIN, draw);
        self.host.target("", &UVec2::ZERO);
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
