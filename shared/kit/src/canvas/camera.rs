//! Looking at a world that is larger than the screen.

use glam::Vec2;

use crate::Live;

/// Puts one point of the world at one point of the screen. See `Canvas::with_camera`.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let camera = Camera { zoom: 2.0, ..Camera::new(vec2(500.0, 0.0), vec2(320.0, 180.0)) };
/// assert_eq!(camera.to_screen(vec2(510.0, 0.0)), vec2(340.0, 180.0));
/// assert_eq!(camera.to_world(vec2(340.0, 180.0)), vec2(510.0, 0.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Live)]
#[repr(C)]
pub struct Camera {
    /// The point of the world that the camera looks at.
    pub target: Vec2,
    /// Where on the screen that point appears; usually the middle.
    pub anchor: Vec2,
    /// 2.0 shows everything twice as large.
    #[live(default = 1.0, range = 0.1..=8.0)]
    pub zoom: f32,
    /// How far the world is turned on the screen, in radians, clockwise.
    pub rotation: f32,
}

impl Camera {
    /// A camera with no zoom or rotation.
    pub fn new(target: Vec2, anchor: Vec2) -> Self {
        Self {
            target,
            anchor,
            ..Self::fresh()
        }
    }

    /// Where a point of the world appears.
    pub fn to_screen(self, world: Vec2) -> Vec2 {
        let from_target = world - self.target;
        // This applies the zoom too: `rotate` turns `from_target` by the angle of `x_axis`, and scales it
        // by the length of `x_axis`.
        self.anchor + self.x_axis().rotate(from_target)
    }

    /// Which point of the world is at a point of the screen, such as the mouse.
    pub fn to_world(self, screen: Vec2) -> Vec2 {
        let turned_back = Vec2::from_angle(-self.rotation).rotate(screen - self.anchor);
        self.target + turned_back / self.zoom
    }

    /// The world's x axis as it appears on the screen. Its angle is `rotation`, and its length is `zoom`.
    pub(super) fn x_axis(self) -> Vec2 {
        Vec2::from_angle(self.rotation) * self.zoom
    }
}
