//! A map is drawn entirely as [`Piece`]s. Each is a rectangle, filled with a picture or a colour.

use std::rc::Rc;

use shared::glam::BVec2;
use shared::{Canvas, Color, Rect, Source, Sprite, Vec2, vec2};

/// A [`Fill::Endless`] counts as this many pixels long, on each axis along which it repeats.
const ENDLESS: f32 = 1e9;

/// A part of a picture in `game/assets/`.
#[derive(Clone, Debug, PartialEq)]
pub struct Picture {
    /// The picture's name.
    pub image: Rc<str>,
    /// The part of the picture, in pixels.
    pub region: Rect,
}

#[derive(Clone)]
pub struct Piece {
    pub fill: Fill,
    pub center: Vec2,
    /// Its size before it is turned.
    pub size: Vec2,
    /// Whether it is flipped in x and in y. It is flipped first, and then turned about its middle.
    pub flips: BVec2,
    /// In radians, clockwise.
    pub rotation: f32,
    pub opacity: f32,
}

#[derive(Clone)]
pub enum Fill {
    Color(Color),
    Stretched(Picture),
    Animated(Rc<[Frame]>),
    /// Copies of the picture at its own size, from the top left.
    Repeated(Picture),
    /// Copies that go on for ever in both directions, along each axis that is true in the `BVec2`.
    Endless(Picture, BVec2),
}

pub struct Frame {
    pub picture: Picture,
    /// When the frame ends, in seconds from the animation's start.
    pub ends_at: f32,
}

/// The settings for drawing that all the pieces of a layer share.
#[derive(Clone, Copy)]
pub struct Placing {
    /// Added to each piece's position.
    pub shift: Vec2,
    pub tint: Color,
    /// What the camera sees.
    pub view: Rect,
    /// The time, for animations.
    pub seconds: f32,
}

impl Picture {
    /// A sprite of it, with its middle at `position`.
    pub fn sprite(&self, position: Vec2) -> Sprite<'_> {
        Sprite {
            source: Source::Region(self.region),
            ..Sprite::new(&self.image, position)
        }
    }

    /// Another region of the same picture.
    pub(crate) fn part(&self, region: Rect) -> Self {
        Self {
            image: self.image.clone(),
            region,
        }
    }
}

impl Piece {
    /// An upright, opaque piece.
    pub fn new(fill: Fill, area: Rect) -> Self {
        Self {
            fill,
            center: area.center(),
            size: area.size(),
            flips: BVec2::FALSE,
            rotation: 0.0,
            opacity: 1.0,
        }
    }

    /// The smallest upright rectangle that holds the piece.
    pub fn area(&self) -> Rect {
        let size = match self.fill {
            Fill::Endless(_, axes) => Vec2::select(axes, Vec2::splat(ENDLESS), self.size),
            _ if self.rotation == 0.0 => self.size,
            _ => {
                let Vec2 { x: cos, y: sin } = unit_vector(self.rotation).abs();
                let width = self.size.x * cos + self.size.y * sin;
                let height = self.size.x * sin + self.size.y * cos;
                vec2(width, height)
            }
        };
        Rect::centered(self.center, size)
    }

    /// Where a point of its picture ends up, once it is flipped and turned. The point is given as a
    /// fraction, from (0, 0) at the picture's top left to (1, 1) at its bottom right.
    pub fn place(&self, point: Vec2) -> Vec2 {
        let from_center = (point - 0.5) * self.size;
        let flipped = Vec2::select(self.flips, -from_center, from_center);
        self.center + unit_vector(self.rotation).rotate(flipped)
    }

    pub fn draw(&self, canvas: &mut Canvas, placing: Placing) {
        let tint = placing.tint.faded(self.opacity);
        let center = self.center + placing.shift;
        let area = Rect::centered(center, self.size);
        match &self.fill {
            Fill::Color(color) => canvas.rect(area, multiply(*color, tint)),
            Fill::Repeated(picture) => draw_repeated(canvas, picture, area, tint),
            Fill::Endless(picture, axes) => {
                let in_view = copies_over(placing.view, area, *axes);
                draw_repeated(canvas, picture, in_view, tint);
            }
            Fill::Stretched(picture) => self.draw_stretched(canvas, picture, center, tint),
            Fill::Animated(frames) => {
                let picture = frame_at(frames, placing.seconds);
                self.draw_stretched(canvas, picture, center, tint);
            }
        }
    }

    fn draw_stretched(&self, canvas: &mut Canvas, picture: &Picture, center: Vec2, tint: Color) {
        canvas.sprite(Sprite {
            scale: self.size / picture.region.size(),
            rotation: self.rotation,
            flip_x: self.flips.x,
            flip_y: self.flips.y,
            tint,
            ..picture.sprite(center)
        });
    }
}

fn draw_repeated(canvas: &mut Canvas, picture: &Picture, area: Rect, tint: Color) {
    let sprite = Sprite {
        origin: Vec2::ZERO,
        tint,
        ..picture.sprite(area.top_left())
    };
    canvas.repeated_sprite(sprite, area.size());
}

/// The unit vector `(cos, sin)` of an angle. The result is the same on every system, so that a
/// recording plays anywhere, and is exact for quarter turns.
pub fn unit_vector(angle: f32) -> Vec2 {
    // Systems differ in the last bit of a sine. Working in `f64` and rounding to `f32` hides that.
    let (sine, cosine) = f64::from(angle).sin_cos();
    let unit = vec2(cosine as f32, sine as f32);
    let is_quarter_turn = unit.abs().min_element() < 1e-5;
    if is_quarter_turn { unit.round() } else { unit }
}

pub fn multiply(a: Color, b: Color) -> Color {
    let channel = |a: u8, b: u8| (f32::from(a) * f32::from(b) / 255.0).round() as u8;
    Color {
        r: channel(a.r, b.r),
        g: channel(a.g, b.g),
        b: channel(a.b, b.b),
        a: channel(a.a, b.a),
    }
}

/// The area to fill with an endless picture. `first` is the area of one copy. Along `axes`, the result
/// covers the view with whole copies. Along an axis that does not repeat, it covers only `first`.
fn copies_over(view: Rect, first: Rect, axes: BVec2) -> Rect {
    // How far the copy under the view's top left corner sticks out of the view.
    let overhang = (view.top_left() - first.top_left()).rem_euclid(first.size());
    // `select` takes its first value on the axes that repeat, and its second on any other.
    let top_left = Vec2::select(axes, view.top_left() - overhang, first.top_left());
    let copies_to_fill_view = ((view.size() + overhang) / first.size()).ceil();
    let copies = Vec2::select(axes, copies_to_fill_view, Vec2::ONE);
    Rect::at(top_left, copies * first.size())
}

/// The picture that a looping animation shows at this time. `frames` must not be empty.
fn frame_at(frames: &[Frame], seconds: f32) -> &Picture {
    let last = &frames[frames.len() - 1];
    let seconds = seconds.rem_euclid(last.ends_at);
    let current = frames.partition_point(|it| it.ends_at <= seconds);
    &frames.get(current).unwrap_or(last).picture
}
