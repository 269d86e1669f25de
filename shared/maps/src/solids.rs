//! Collision with a map: the solid boxes of a layer's tiles and objects.

use shared::motion::{self, Slid, Solid};
use shared::{Rect, Vec2};

use crate::nearby::touches;
use crate::piece::Piece;
use crate::{Layer, Properties, Tile};

/// A solid box of a layer. `shared::motion::slide` takes these as they are.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Block<'a> {
    /// Where it is.
    pub area: Rect,
    /// If true, it stops only what lands on it from above.
    pub is_one_way: bool,
    /// The class of the tile, the object or the LDtk IntGrid value that the box belongs to.
    pub class: &'a str,
    /// The properties of that tile, object or value.
    pub properties: &'a Properties,
}

impl Layer {
    /// The solid boxes that overlap or touch an area. Every tile and object in the layer counts as
    /// solid. To let things pass through some of them, filter the result.
    pub fn solids_near(&self, area: Rect) -> impl Iterator<Item = Block<'_>> {
        let is_all_one_way = is_one_way(&self.class, &self.properties);
        let mut blocks = Vec::new();
        // Adds the solids of one tile or object, moved by `shift`.
        let mut add = |solids: &[Solid], shift, class, properties| {
            for solid in solids {
                blocks.push(Block {
                    area: solid.area.moved(shift),
                    is_one_way: solid.is_one_way || is_all_one_way,
                    class,
                    properties,
                });
            }
        };
        // A *stamp* is a tile as it lies in a cell. Its solids are measured from the cell's top left.
        for (cell, stamp) in self.cells.near(&self.grid, area) {
            let corner = self.grid.area_of(cell).top_left();
            let tile = &*stamp.tile;
            add(&stamp.solids, corner, &*tile.class, &tile.properties);
        }
        for &position in self.solid_objects.touching(area) {
            let object = &self.objects[position];
            let class = &*object.class;
            add(&object.solids, Vec2::ZERO, class, &object.properties);
        }
        blocks.retain(|it| touches(it.area, area));
        blocks.into_iter()
    }

    /// Moves a box as `shared::motion::slide` does, among all of this layer's solids.
    pub fn slide(&self, body: Rect, motion: Vec2) -> Slid {
        // A box that starts inside a solid is pushed out first, and so may get further than `motion`.
        // The margin includes the box's own size to allow for that.
        let margin = motion.abs().max_element() + body.size().max_element();
        motion::slide(body, motion, self.solids_near(body.grown(margin)))
    }
}

impl From<Block<'_>> for Solid {
    fn from(block: Block) -> Self {
        Self {
            area: block.area,
            is_one_way: block.is_one_way,
        }
    }
}

/// The boxes round a tile's collision shapes. `piece` says where the tile is drawn, and how it is scaled,
/// flipped and turned. A tile with no shapes gets a single box, which covers `whole`.
pub fn of_tile(tile: &Tile, piece: &Piece, whole: Rect) -> Vec<Solid> {
    if tile.shapes.is_empty() {
        return of_area(whole, &tile.class, &tile.properties);
    }
    let is_all_one_way = is_one_way(&tile.class, &tile.properties);
    let mut solids = Vec::new();
    for solid in tile.shapes.iter().flat_map(|it| &it.solids) {
        // `piece.place` takes a point as a fraction of the tile's size.
        let corners = solid.area.corners().map(|it| piece.place(it / tile.size));
        solids.push(Solid {
            area: Rect::around(&corners),
            is_one_way: solid.is_one_way || is_all_one_way,
        });
    }
    solids
}

/// One solid box that covers the area, or none if the area is only a point.
pub fn of_area(area: Rect, class: &str, properties: &Properties) -> Vec<Solid> {
    if area.size() == Vec2::ZERO {
        return Vec::new();
    }
    let is_one_way = is_one_way(class, properties);
    vec![Solid { area, is_one_way }]
}

/// Whether a thing has the class `one_way`, or a property of that name which is `true`.
pub fn is_one_way(class: &str, properties: &Properties) -> bool {
    // LDtk rewrites a name in the project's style, so `one_way` may become `One_way` or `ONE_WAY`.
    // A spelling such as `OneWay` counts too.
    let means_one_way =
        |name: &str| name.eq_ignore_ascii_case("one_way") || name.eq_ignore_ascii_case("oneway");
    let mut names = properties.iter().map(|(name, _)| name);
    means_one_way(class) || names.any(|it| means_one_way(it) && properties.is(it))
}
