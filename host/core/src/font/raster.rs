//! From a glyph's outline to pixels.

use ab_glyph_rasterizer::{Point, Rasterizer, point};
use image::RgbaImage;
use kit::{Color, Vec2, vec2};
use skrifa::outline::pen::PathElement;

use crate::paint::pixels::{pack, premultiplied, unpack};

/// A glyph as pixels.
#[derive(Default)]
pub struct Raster {
    /// The pixels, with premultiplied alpha.
    pub image: RgbaImage,
    /// From the glyph's position to the image's top left, in pixels.
    pub offset: Vec2,
}

/// An outline, and the colour inside it.
pub struct Fill {
    pub path: Vec<PathElement>,
    pub color: Color,
}

impl Raster {
    /// Paints the fills, each on top of the one before. Returns `None` if their outlines have no points,
    /// or if the image would be wider or taller than `max_side`.
    pub fn of_fills(fills: &[Fill], max_side: f32) -> Option<Self> {
        let elements = fills.iter().flat_map(|it| &it.path);
        let points: Vec<Vec2> = elements.flat_map(points_of).collect();
        let min = points.iter().copied().reduce(Vec2::min)?;
        let max = points.iter().copied().reduce(Vec2::max)?;
        let top_left = min.floor();
        let bottom_right = max.ceil();
        let size = bottom_right - top_left;
        let fits = size.max_element() <= max_side;
        if !fits {
            return None;
        }
        let size = size.as_uvec2();
        let mut image = RgbaImage::new(size.x, size.y);
        let pixels: &mut [Color] = bytemuck::cast_slice_mut(&mut image);
        for fill in fills {
            let mut rasterizer = Rasterizer::new(size.x as usize, size.y as usize);
            trace(&fill.path, top_left, &mut rasterizer);
            let color = premultiplied(unpack(fill.color));
            rasterizer.for_each_pixel(|index, coverage| {
                // `coverage` is how much of the pixel lies inside the outline. It can be over 1, where
                // two of the outline's loops overlap.
                let ink = color * coverage.min(1.0);
                let below = unpack(pixels[index]);
                // The ink's alpha is in `w`, and says how much of the pixel below is hidden.
                pixels[index] = pack(ink + below * (1.0 - ink.w));
            });
        }
        Some(Self {
            image,
            offset: top_left,
        })
    }
}

/// Draws an outline's lines and curves, with `top_left` at the rasterizer's origin.
fn trace(path: &[PathElement], top_left: Vec2, rasterizer: &mut Rasterizer) {
    let moved = |it: Vec2| point(it.x - top_left.x, it.y - top_left.y);
    let mut contour_start = Point::default();
    let mut from = Point::default();
    for element in path {
        let points: Vec<Point> = points_of(element).into_iter().map(moved).collect();
        // Only `Close` has no points, and it leads back to the start.
        let to = points.last().copied().unwrap_or(contour_start);
        match element {
            PathElement::MoveTo { .. } => contour_start = to,
            PathElement::LineTo { .. } | PathElement::Close => rasterizer.draw_line(from, to),
            PathElement::QuadTo { .. } => rasterizer.draw_quad(from, points[0], to),
            PathElement::CurveTo { .. } => rasterizer.draw_cubic(from, points[0], points[1], to),
        }
        from = to;
    }
}

/// An element's control points, and then its end point. Each y is negated, because y increases upwards
/// in a font and downwards in a picture.
fn points_of(element: &PathElement) -> Vec<Vec2> {
    match *element {
        PathElement::MoveTo { x, y } | PathElement::LineTo { x, y } => vec![vec2(x, -y)],
        PathElement::QuadTo { cx0, cy0, x, y } => vec![vec2(cx0, -cy0), vec2(x, -y)],
        PathElement::CurveTo {
            cx0,
            cy0,
            cx1,
            cy1,
            x,
            y,
        } => vec![vec2(cx0, -cy0), vec2(cx1, -cy1), vec2(x, -y)],
        PathElement::Close => Vec::new(),
    }
}
