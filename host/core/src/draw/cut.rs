//! Cuts off the parts of a shape that lie far outside the picture.

use kit::Rect;
use kit::glam::{Vec4Swizzles, vec4};

use super::corners::snapped;
use crate::paint::Corner;

/// The part of a convex shape that is inside `area`, with its corners [`snapped`].
#[cold]
pub fn cut_to(corners: &[Corner], area: Rect) -> Vec<Corner> {
    let mut corners = corners.to_vec();
    for side in Side::all_of(area) {
        corners = side.cut(&corners);
    }
    for corner in &mut corners {
        // `snapped` takes four numbers at once, so two zeros fill the spare places.
        let padded = vec4(corner.position.x, corner.position.y, 0.0, 0.0);
        corner.position = snapped(padded).xy();
    }
    corners
}

/// One side of a rectangle, as an endless line.
struct Side {
    /// 0 for x, and 1 for y.
    axis: usize,
    /// The coordinate at which the line crosses that axis.
    at: f32,
    /// 1 if the rectangle's inside is at greater coordinates than `at`, and -1 if it is at smaller ones.
    inward: f64,
}

impl Side {
    fn all_of(area: Rect) -> [Self; 4] {
        let side = |axis, at, inward| Self { axis, at, inward };
        [
            side(0, area.x, 1.0),
            side(0, area.right(), -1.0),
            side(1, area.y, 1.0),
            side(1, area.bottom(), -1.0),
        ]
    }

    /// The part of a convex shape that is on the inner side of this line.
    fn cut(&self, corners: &[Corner]) -> Vec<Corner> {
        let mut kept = Vec::new();
        for (index, from) in corners.iter().enumerate() {
            let to = &corners[(index + 1) % corners.len()];
            // Corners on the inside are kept, and each edge that crosses the side adds a new one.
            if self.depth(from) >= 0.0 {
                kept.push(*from);
                if self.depth(to) < 0.0 {
                    kept.push(self.crossing(from, to));
                }
            } else if self.depth(to) >= 0.0 {
                kept.push(self.crossing(to, from));
            }
        }
        kept
    }

    /// A corner's distance from this side. It is positive on the inside, and negative on the outside.
    fn depth(&self, corner: &Corner) -> f64 {
        (f64::from(corner.position[self.axis]) - f64::from(self.at)) * self.inward
    }

    /// Makes a corner at the point where the edge from `inside` to `outside` crosses this side.
    fn crossing(&self, inside: &Corner, outside: &Corner) -> Corner {
        // How far along the edge the crossing is, from 0 at `inside` to 1 at `outside`.
        let along = self.depth(inside) / (self.depth(inside) - self.depth(outside));
        let start = inside.position.as_dvec2();
        let end = outside.position.as_dvec2();
        let mut position = start.lerp(end, along).as_vec2();
        // This puts the corner exactly on the side, whatever the rounding error.
        position[self.axis] = self.at;
        Corner {
            position,
            uv: inside.uv.lerp(outside.uv, along as f32),
            color: inside.color.lerp(outside.color, along as f32),
            cell: inside.cell,
        }
    }
}
