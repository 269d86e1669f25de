//! The ways in which LDtk fits a picture to an area.
//!
//! A pivot is a point of a rectangle, from (0, 0) at its top left to (1, 1) at its bottom right. A
//! picture is placed so that its pivot lies on the area's pivot.

use shared::{Rect, Vec2, vec2};

use crate::Picture;
use crate::piece::{Fill, Piece};

/// A rectangle of this size, whose pivot lies on that of `area`.
pub fn aligned(size: Vec2, area: Rect, pivot: Vec2) -> Rect {
    Rect::at(area.top_left() + (area.size() - size) * pivot, size)
}

/// Scales a picture, places it by its pivot, and cuts off whatever sticks out of the area.
pub fn cropped(picture: &Picture, scale: Vec2, area: Rect, pivot: Vec2) -> Piece {
    let size = (picture.region.size() * scale).min(area.size());
    let visible_region = aligned(size / scale, picture.region, pivot);
    let part = picture.part(visible_region);
    Piece::new(Fill::Stretched(part), aligned(size, area, pivot))
}

/// Copies of a picture that fill an area.
pub fn repeated(picture: &Picture, area: Rect, pivot: Vec2) -> Vec<Piece> {
    let size = picture.region.size();
    // The copies are lined up with one that is placed by its pivot. So the first whole copy starts
    // `lead` into the area, and the gap before it shows the end of another copy.
    let lead = ((area.size() - size) * pivot).rem_euclid(size);
    // Axis 0 is x, and gives the columns. Axis 1 is y, and gives the rows.
    let spans = |axis: usize| {
        let partial = Span {
            source: [size[axis] - lead[axis], size[axis]],
            target: [0.0, lead[axis].min(area.size()[axis])],
        };
        let whole = Span {
            source: [0.0, size[axis]],
            target: [lead[axis], area.size()[axis]],
        };
        [partial, whole]
    };
    patches(picture, area, &spans(0), &spans(1))
}

/// A picture whose corners stay as they are, while its edges and its middle are repeated. `near` has
/// the widths of the left and top borders, and `far` has the widths of the right and bottom ones.
pub fn nine_slice(picture: &Picture, area: Rect, near: Vec2, far: Vec2) -> Vec<Piece> {
    // Axis 0 is x, and gives the three columns. Axis 1 is y, and gives the three rows.
    let spans = |axis: usize| {
        let cuts = |length: f32| [0.0, near[axis], length - far[axis], length];
        let source = cuts(picture.region.size()[axis]);
        let target = cuts(area.size()[axis]);
        [0, 1, 2].map(|index| Span {
            source: [source[index], source[index + 1]],
            target: [target[index], target[index + 1]],
        })
    };
    patches(picture, area, &spans(0), &spans(1))
}

/// One column, or one row, of patches. A patch is a rectangle filled with copies of a part of a picture.
struct Span {
    /// Where the span starts and ends in the picture.
    source: [f32; 2],
    /// Where the span starts and ends in the area. The source is repeated to fill this range.
    target: [f32; 2],
}

/// Makes a piece for each patch, which is where a column crosses a row. Empty patches are left out.
fn patches(picture: &Picture, area: Rect, columns: &[Span], rows: &[Span]) -> Vec<Piece> {
    let mut pieces = Vec::new();
    for row in rows {
        for column in columns {
            let source = crossing(column.source, row.source).moved(picture.region.top_left());
            let target = crossing(column.target, row.target).moved(area.top_left());
            let shortest_side = source.size().min(target.size()).min_element();
            if shortest_side > 0.0 {
                pieces.push(Piece::new(Fill::Repeated(picture.part(source)), target));
            }
        }
    }
    pieces
}

fn crossing([left, right]: [f32; 2], [top, bottom]: [f32; 2]) -> Rect {
    Rect::at(vec2(left, top), vec2(right - left, bottom - top))
}
