//! Rectangles, and the collision tests that every game needs.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, vec2};

use crate::Live;

/// An upright rectangle, in pixels. A point on its left or top edge counts as inside, and a point on its
/// right or bottom edge does not. So neighbouring tiles do not overlap.
///
/// ```
/// # extern crate kit as shared; use shared::prelude::*;
/// let tile = Rect::new(0.0, 0.0, 16.0, 16.0);
/// assert!(tile.contains(vec2(0.0, 15.9)));
/// assert!(!tile.overlaps(tile.moved(vec2(16.0, 0.0))));
/// assert!(tile.overlaps_circle(vec2(20.0, 8.0), 5.0));
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Live, Pod, Zeroable)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[repr(C)]
pub struct Rect {
    /// The left edge.
    pub x: f32,
    /// The top edge.
    pub y: f32,
    /// From left to right.
    pub width: f32,
    /// From top to bottom.
    pub height: f32,
}

impl Rect {
    /// A rectangle from its left and top edges and its size.
    #[inline]
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            x,
            y,
            width,
            height,
        }
    }

    /// A rectangle from its top left corner.
    #[inline]
    pub const fn at(top_left: Vec2, size: Vec2) -> Self {
        Self::new(top_left.x, top_left.y, size.x, size.y)
    }

    /// A rectangle from its middle.
    #[inline]
    pub fn centered(center: Vec2, size: Vec2) -> Self {
        Self::at(center - size / 2.0, size)
    }

    /// The smallest rectangle that encloses the points. With no points, it is empty.
    #[inline]
    pub fn around(points: &[Vec2]) -> Self {
        let min = points.iter().copied().reduce(Vec2::min).unwrap_or_default();
        let max = points.iter().copied().reduce(Vec2::max).unwrap_or_default();
        Self::at(min, max - min)
    }

    /// The right edge.
    #[inline]
    pub fn right(self) -> f32 {
        self.x + self.width
    }

    /// The bottom edge.
    #[inline]
    pub fn bottom(self) -> f32 {
        self.y + self.height
    }

    /// The corner with the least x and y.
    #[inline]
    pub const fn top_left(self) -> Vec2 {
        vec2(self.x, self.y)
    }

    /// The corner with the greatest x and y.
    #[inline]
    pub fn bottom_right(self) -> Vec2 {
        vec2(self.right(), self.bottom())
    }

    /// The corners, clockwise from the top left.
    #[inline]
    pub fn corners(self) -> [Vec2; 4] {
        let min = self.top_left();
        let max = self.bottom_right();
        [min, vec2(max.x, min.y), max, vec2(min.x, max.y)]
    }

    /// The middle.
    #[inline]
    pub fn center(self) -> Vec2 {
        self.top_left() + self.size() / 2.0
    }

    /// The width and height.
    #[inline]
    pub const fn size(self) -> Vec2 {
        vec2(self.width, self.height)
    }

    /// The rectangle moved by an offset.
    #[inline]
    pub fn moved(self, by: Vec2) -> Self {
        Self::at(self.top_left() + by, self.size())
    }

    /// The rectangle with a margin on every side. A negative margin shrinks it.
    #[inline]
    pub fn grown(self, margin: f32) -> Self {
        Self::at(self.top_left() - margin, self.size() + 2.0 * margin)
    }

    /// Whether the point is inside.
    #[inline]
    pub fn contains(self, point: Vec2) -> bool {
        let across = self.x..self.right();
        let down = self.y..self.bottom();
        across.contains(&point.x) && down.contains(&point.y)
    }

    /// The area that both cover, if there is any.
    #[inline]
    pub fn intersection(self, other: Self) -> Option<Self> {
        let min = self.top_left().max(other.top_left());
        let max = self.bottom_right().min(other.bottom_right());
        let has_area = min.x < max.x && min.y < max.y;
        has_area.then(|| Self::at(min, max - min))
    }

    /// Whether the two rectangles share any area. Touching is not overlapping.
    #[inline]
    pub fn overlaps(self, other: Self) -> bool {
        self.intersection(other).is_some()
    }

    /// Whether the rectangle shares any area with a circle.
    #[inline]
    pub fn overlaps_circle(self, center: Vec2, radius: f32) -> bool {
        // Clamping the circle's centre to the rectangle gives the point of the rectangle nearest to it.
        let nearest = center.max(self.top_left()).min(self.bottom_right());
        nearest.distance(center) < radius
    }
}
