//! The [`Canvas`], with which a game draws shapes, sprites and text.

mod between;
mod camera;
mod scopes;
mod sprite;
mod text;

use glam::Vec2;

use between::BetweenState;
pub use camera::Camera;
pub use scopes::Blend;
pub use sprite::{Source, Sprite};
pub(crate) use text::within_limit;
pub use text::{Align, TextStyle};

use crate::abi::{DrawState, Host, Stroke, Vertex};
use crate::picture::{Border, Filter};
use crate::statics::{Scope, Sealed};
use crate::viewport::Viewport;
use crate::{Assets, Color, Context, Mouse, Rect};
use scopes::Surface;

/// Given to `draw`. Later calls draw over earlier ones. Units are pixels, and y points down.
pub struct Canvas<'a> {
    cx: &'a Context<'a>,
    host: &'a Host<'a>,
    draw_state: DrawState,
    /// The camera that `draw_state` was made from.
    camera: Option<Camera>,
    surface: Surface,
    /// How many `with_shader` calls are under way.
    shader_depth: u32,
    /// What [`Canvas::between`] needs to remember during this frame.
    smoothing: BetweenState,
}

impl<'a> Canvas<'a> {
    pub(crate) fn new(cx: &'a Context<'a>) -> Self {
        Self {
            cx,
            host: cx.host,
            draw_state: DrawState::PLAIN,
            camera: None,
            surface: Surface::Picture,
            shader_depth: 0,
            smoothing: BetweenState::default(),
        }
    }

    /// The files in `game/assets/`.
    pub fn assets(&self) -> Assets<'a> {
        self.cx.assets()
    }

    /// Where the mouse is and which buttons are held. Use this to highlight whatever is under the mouse.
    /// Only `update` is told of clicks and the wheel.
    pub fn mouse(&self) -> Mouse {
        // This tells the host to draw again whenever the mouse or the window changes.
        self.host.read_input(&());
        self.host.input.mouse
    }

    /// The window's size, and where the game's picture is in the window.
    pub fn viewport(&self) -> Viewport {
        // This tells the host to draw again whenever the mouse or the window changes.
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
        // Make the size positive. It can be negative, as when a box is dragged up or to the left.
        let top_left = rect.top_left().min(rect.bottom_right());
        let rect = Rect::at(top_left, rect.size().abs());
        let shorter_side = rect.size().min_element();
        let border_fills_it = 2.0 * thickness >= shorter_side;
        if border_fills_it {
            self.rect(rect, color);
        } else {
            let middle_of_border = rect.grown(-thickness / 2.0);
            self.polygon_outline(&middle_of_border.corners(), thickness, color);
        }
    }

    /// Fills a circle.
    pub fn circle(&mut self, center: Vec2, radius: f32, color: Color) {
        self.host.circle(&center, &radius, &filled(color));
    }

    /// Draws a border just inside a circle.
    pub fn circle_outline(&mut self, center: Vec2, radius: f32, thickness: f32, color: Color) {
        // The host would take a thickness of 0 to mean a filled shape.
        if thickness > 0.0 {
            let stroke = Stroke { thickness, color };
            self.host.circle(&center, &radius, &stroke);
        }
    }

    /// Fills a shape, which may be concave but must not cross itself.
    pub fn polygon(&mut self, corners: &[Vec2], color: Color) {
        self.host.polygon(corners, &filled(color));
    }

    /// Draws a line along a shape's edges.
    pub fn polygon_outline(&mut self, corners: &[Vec2], thickness: f32, color: Color) {
        // The host would take a thickness of 0 to mean a filled shape.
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
        // To the host, an empty name means no picture.
        self.host.triangles(image.unwrap_or_default(), vertices);
    }

    /// Draws a picture, or a part of one.
    #[inline]
    pub fn sprite(&mut self, sprite: Sprite) {
        self.host.sprite(sprite.image, &sprite.placement());
    }

    /// Draws an animation as it looks after playing for `seconds`. `tag` is the animation's name in an
    /// Aseprite file. The tag `""` stands for all the frames, and works for a GIF too.
    pub fn animated_sprite(&mut self, sprite: Sprite, tag: &str, seconds: f32) {
        let animation = self.assets().animation(sprite.image, tag);
        let source = animation.source_at(seconds);
        self.sprite(Sprite { source, ..sprite });
    }

    /// Draws a sprite stretched to a size in pixels, whatever its `scale`.
    pub fn sized_sprite(&mut self, sprite: Sprite, size: Vec2) {
        // With no border, all of the sprite is stretched.
        self.nine_slice(sprite, size, 0.0);
    }

    /// Draws a panel or a button stretched to a size in pixels. Its border is not stretched, and is
    /// only scaled by the sprite's `scale`.
    pub fn nine_slice(&mut self, sprite: Sprite, size: Vec2, border: impl Into<Border>) {
        let placement = sprite.placement();
        let widths = border.into().widths();
        self.host
            .nine_slice(sprite.image, &placement, &size, &widths);
    }

    /// Fills an area of `size` pixels with copies of a sprite, starting at the top left. The sprite's
    /// `scale` applies to each copy.
    pub fn repeated_sprite(&mut self, sprite: Sprite, size: Vec2) {
        self.host.repeated(sprite.image, &sprite.placement(), &size);
    }

    /// Sets how the picture named `image` is scaled for the rest of this frame. Each frame starts with
    /// `Nearest`, or with `Smooth` if `set_resolution` was given `Scaling::Smooth`.
    pub fn set_filter(&mut self, image: &str, filter: Filter) {
        self.host.filter(image, &(filter as u32));
    }

    /// Draws text with its top at `position`. `\n` starts a new line.
    pub fn text(&mut self, text: &str, position: Vec2, style: TextStyle) {
        self.wrapped_text(text, position, f32::INFINITY, style);
    }

    /// Like [`Canvas::text`], with a new line wherever the text would be wider than `width`.
    pub fn wrapped_text(&mut self, text: &str, position: Vec2, width: f32, style: TextStyle) {
        let font = style.font.unwrap_or_default();
        let placement = style.placement(position, width);
        let text = within_limit(text, self.host);
        self.host.text(text, font, &placement);
    }
}

impl<'a> Scope<'a> for Canvas<'a> {
    fn statics(&self) -> Sealed<'a> {
        Scope::statics(self.cx)
    }
}

/// To the host, a thickness of 0 means that the shape is filled.
fn filled(color: Color) -> Stroke {
    Stroke {
        thickness: 0.0,
        color,
    }
}
