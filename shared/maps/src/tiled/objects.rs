//! Converts Tiled's objects, such as rectangles, polygons and freely placed tiles, to [`Object`]s.

use anyhow::Result;
use shared::glam::BVec2;
use shared::{Rect, Vec2, vec2};
use tiled::{ObjectAlignment, ObjectData, ObjectShape};

use super::properties;
use super::tiles::{self, Tiles};
use crate::grid::{Grid, Layout};
use crate::piece::unit_vector;
use crate::{Object, Shape, solids};

/// How the coordinates that Tiled gives an object become the map's pixels.
#[derive(Clone, Copy)]
pub struct Plane {
    origin: Vec2,
    /// The size of a cell if the map is isometric, where cells are diamonds. Otherwise `None`.
    diamond: Option<Vec2>,
}

impl Plane {
    /// For a tile's collision shapes. Their coordinates are already in the tile's pixels.
    pub const FLAT: Self = Self {
        origin: Vec2::ZERO,
        diamond: None,
    };

    /// For a layer with this grid.
    pub fn of(grid: &Grid) -> Self {
        match grid.layout {
            // Tiled measures from the top tip of the first diamond.
            Layout::Isometric => Self {
                origin: grid.origin + vec2(grid.cell_size.x / 2.0, 0.0),
                diamond: Some(grid.cell_size),
            },
            _ => Self {
                origin: grid.origin,
                diamond: None,
            },
        }
    }

    /// Converts an offset in Tiled's coordinates to an offset in the map's pixels.
    fn project(self, offset: Vec2) -> Vec2 {
        let Some(diamond) = self.diamond else {
            return offset;
        };
        // On an isometric map, Tiled's coordinates run along the grid's two slanted axes. On both of
        // them, one cell is as many units long as the diamond is high.
        let cells = offset / diamond.y;
        vec2(cells.x - cells.y, cells.x + cells.y) * diamond / 2.0
    }
}

/// Converts one of a layer's objects, with its tile if it has one. `map` is the map's name.
pub fn object(source: tiled::Object, plane: Plane, map: &str, tiles: &mut Tiles) -> Result<Object> {
    let mut object = without_tile(&source, plane, map);
    if let Some(tile) = source.get_tile() {
        add_tile(&mut object, tile, source.opacity, plane, tiles)?;
    }
    Ok(object)
}

/// Converts everything about an object except its tile, which [`add_tile`] adds.
pub fn without_tile(source: &ObjectData, plane: Plane, map: &str) -> Object {
    let position = plane.origin + plane.project(vec2(source.x, source.y));
    let rotation = source.rotation.to_radians();
    let place = |point: Vec2| position + unit_vector(rotation).rotate(plane.project(point));

    // `own_points` are measured from the object, before it is turned. `points` are in the map's pixels.
    let own_points = points_of(&source.shape);
    let points: Vec<_> = own_points.iter().copied().map(place).collect();
    let area = Rect::around(&points);
    let shape = match &source.shape {
        ObjectShape::Rect { .. } if area.size() == Vec2::ZERO => Shape::Point,
        // An isometric map slants a rectangle, so only a polygon can describe it.
        ObjectShape::Rect { .. } if plane.diamond.is_some() => Shape::Polygon(points),
        ObjectShape::Rect { .. } => Shape::Rectangle,
        ObjectShape::Ellipse { .. } => Shape::Ellipse,
        ObjectShape::Capsule { .. } => Shape::Capsule,
        ObjectShape::Point(..) => Shape::Point,
        ObjectShape::Polygon { .. } => Shape::Polygon(points),
        ObjectShape::Polyline { .. } => Shape::Polyline(points),
        ObjectShape::Text { text, .. } => Shape::Text(text.clone()),
    };
    let properties = properties::convert(&source.properties, map);
    Object {
        id: source.id().to_string(),
        name: source.name.clone(),
        class: source.user_type.clone(),
        position,
        size: Rect::around(&own_points).size(),
        rotation,
        area,
        shape,
        is_visible: source.visible,
        solids: solids::of_area(area, &source.user_type, &properties),
        properties,
        tile: None,
        pieces: Vec::new(),
    }
}

/// A shape's corners, measured from its object's position.
fn points_of(shape: &ObjectShape) -> Vec<Vec2> {
    match shape {
        ObjectShape::Rect { width, height }
        | ObjectShape::Ellipse { width, height }
        | ObjectShape::Capsule { width, height }
        | ObjectShape::Text { width, height, .. } => {
            Rect::new(0.0, 0.0, *width, *height).corners().to_vec()
        }
        ObjectShape::Polygon { points } | ObjectShape::Polyline { points } => {
            points.iter().map(|&(x, y)| vec2(x, y)).collect()
        }
        ObjectShape::Point(..) => vec![Vec2::ZERO],
    }
}

/// Turns an object into a tile object. Unlike a shape, a tile is not slanted on an isometric map.
fn add_tile(
    object: &mut Object,
    source: tiled::ObjectTile,
    opacity: f32,
    plane: Plane,
    tiles: &mut Tiles,
) -> Result<()> {
    let tileset = source.get_tileset();
    let tile = tiles.tile(tileset, source.id())?;
    // Older files leave out an object's size when it is the same as the tile's.
    if object.size.x == 0.0 {
        object.size.x = tile.size.x;
    }
    if object.size.y == 0.0 {
        object.size.y = tile.size.y;
    }
    let anchor = anchor_of(tileset.object_alignment, plane);
    let own_area = Rect::at(-anchor * object.size, object.size);
    let place = |point| object.position + unit_vector(object.rotation).rotate(point);

    // A piece is the rectangle that is drawn. Like `own_area`, it is measured from the object until
    // `place` moves it into the map's pixels.
    let mut piece = tiles::piece_of(&tile, tileset, own_area);
    piece.flips = BVec2::new(source.flip_h, source.flip_v);
    if source.flip_d {
        tiles::flip_diagonally(&mut piece, object.size);
    }
    piece.center = place(piece.center);
    piece.rotation += object.rotation;
    piece.opacity = opacity;

    object.area = piece.area();
    object.shape = Shape::Rectangle;
    if object.class.is_empty() {
        object.class.clone_from(&tile.class);
    }
    properties::inherit(&mut object.properties, &tile.properties);
    object.solids = solids::of_tile(&tile, &piece, object.area);
    if solids::is_one_way(&object.class, &object.properties) {
        for solid in &mut object.solids {
            solid.is_one_way = true;
        }
    }
    object.pieces.push(piece);
    object.tile = Some(tile);
    Ok(())
}

/// Which point of the tile lies at the object's position. (0, 0) is the tile's top left, and (1, 1) is
/// its bottom right.
fn anchor_of(alignment: ObjectAlignment, plane: Plane) -> Vec2 {
    match alignment {
        ObjectAlignment::Unspecified if plane.diamond.is_some() => vec2(0.5, 1.0),
        ObjectAlignment::Unspecified | ObjectAlignment::BottomLeft => vec2(0.0, 1.0),
        ObjectAlignment::Bottom => vec2(0.5, 1.0),
        ObjectAlignment::BottomRight => vec2(1.0, 1.0),
        ObjectAlignment::Left => vec2(0.0, 0.5),
        ObjectAlignment::Center => vec2(0.5, 0.5),
        ObjectAlignment::Right => vec2(1.0, 0.5),
        ObjectAlignment::TopLeft => vec2(0.0, 0.0),
        ObjectAlignment::Top => vec2(0.5, 0.0),
        ObjectAlignment::TopRight => vec2(1.0, 0.0),
    }
}
