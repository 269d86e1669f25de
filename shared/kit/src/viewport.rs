//! Where the game's picture is in the window.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, vec2};

use crate::{Live, Rect};

/// The window, in its real pixels. From `canvas.viewport()` or `input.viewport()`.
///
/// While the development tools are open, "the window" means only the part that they do not cover.
#[derive(Clone, Copy, Debug, PartialEq, Live, Pod, Zeroable)]
#[repr(C)]
pub struct Viewport {
    #[live(default = vec2(1280.0, 720.0))]
    size: Vec2,
    #[live(default = Rect::new(0.0, 0.0, 1280.0, 720.0))]
    picture: Rect,
    #[live(default = vec2(640.0, 360.0))]
    resolution: Vec2,
}

impl Viewport {
    /// `size` is the window's size, and `picture` is the part of the window that shows the game's
    /// picture. `resolution` is that picture's size in the game's own pixels.
    pub fn new(size: Vec2, picture: Rect, resolution: Vec2) -> Self {
        Self {
            size,
            picture,
            resolution,
        }
    }

    /// The window's width and height.
    pub fn size(self) -> Vec2 {
        self.size
    }

    /// The part of the window that shows the picture. The rest is black bars.
    pub fn picture(self) -> Rect {
        self.picture
    }

    /// The size of the picture in the game's own pixels, as `cx.set_resolution` has set it.
    pub fn resolution(self) -> Vec2 {
        self.resolution
    }

    /// Converts a point, such as the mouse's position, from the game's pixels to the window's.
    pub fn to_window(self, point: Vec2) -> Vec2 {
        let scaled = point * self.picture.size() / self.resolution;
        self.picture.top_left() + scaled
    }

    /// Converts a point from the window's pixels to the game's.
    pub fn to_picture(self, point: Vec2) -> Vec2 {
        let from_corner = point - self.picture.top_left();
        from_corner * self.resolution / self.picture.size()
    }
}
