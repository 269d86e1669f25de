//! One layer of a map, and how to look up its tiles and objects.
//!
//! A *solid* is a shape that things collide with. A *piece* is one rectangle to draw, filled with a
//! picture or a colour.

use shared::{Blend, Color, IVec2, Rect, Vec2};

use crate::cells::Cells;
use crate::grid::Grid;
use crate::nearby::Nearby;
use crate::piece::Piece;
use crate::{Object, Properties, Tile};

/// A layer holds tiles, objects, one picture, or an IntGrid, which is LDtk's grid of whole numbers.
pub struct Layer {
    /// Its name in the editor.
    pub name: String,
    /// Its name with the names of its groups in front, such as `castle/walls`.
    pub path: String,
    /// Its class in Tiled.
    pub class: String,
    /// Its properties in Tiled, and those of its groups.
    pub properties: Properties,
    /// Whether the editor shows it. A hidden layer is not drawn, but still has its tiles, objects and
    /// solids.
    pub is_visible: bool,
    /// Where its cells are. The grid's origin includes the layer's offset.
    pub(crate) grid: Grid,
    pub(crate) cells: Cells,
    pub(crate) is_int_grid: bool,
    pub(crate) objects: Vec<Object>,
    /// For each object that has solids, its index in `objects`.
    pub(crate) solid_objects: Nearby<usize>,
    /// What is drawn, besides the pieces in `cells`.
    pub(crate) pieces: Nearby<Piece>,
    pub(crate) style: Style,
}

/// How all of a layer is drawn.
#[derive(Clone, Copy)]
pub(crate) struct Style {
    /// The tint's alpha includes the layer's opacity.
    pub tint: Color,
    pub blend: Blend,
    /// How fast the layer scrolls: at 1 it moves with the map, and at 0 it stands still on the screen.
    pub parallax: Vec2,
    /// When the camera looks at this point, parallax does not shift the layer.
    pub parallax_origin: Vec2,
    /// The size at which the layer is drawn. It is 1 unless LDtk's parallax scaling is on.
    pub scale: f32,
}

impl Layer {
    /// The cell that a point of the map is in. A layer may have an offset, or a grid of its own.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.grid.cell_at(point)
    }

    /// The upright box round a cell.
    pub fn area_of(&self, cell: IVec2) -> Rect {
        self.grid.area_of(cell)
    }

    /// The tile in a cell, or the top one of a stack. An IntGrid gives a tile whose `id` is the value.
    pub fn tile(&self, cell: IVec2) -> Option<&Tile> {
        self.cells.get(cell).map(|it| &*it.tile)
    }

    /// The tile in the cell that a point is in.
    pub fn tile_at(&self, point: Vec2) -> Option<&Tile> {
        self.tile(self.cell_at(point))
    }

    /// An IntGrid's value in a cell. It is 0 if the cell is empty, or if the layer is not an IntGrid.
    pub fn value(&self, cell: IVec2) -> u32 {
        match self.tile(cell) {
            Some(tile) if self.is_int_grid => tile.id,
            _ => 0,
        }
    }

    /// Every cell that has a tile, row by row.
    pub fn tiles(&self) -> impl Iterator<Item = (IVec2, &Tile)> {
        let mut all = match self.cells.used {
            Some(range) => self.cells.within(range),
            None => Vec::new(),
        };
        all.sort_by_key(|(cell, _)| (cell.y, cell.x));
        all.into_iter().map(|(cell, stamp)| (cell, &*stamp.tile))
    }

    /// Its objects or entities, in the editor's order.
    pub fn objects(&self) -> &[Object] {
        &self.objects
    }

    /// An empty layer.
    pub(crate) fn new(name: &str, grid: Grid) -> Self {
        Self {
            name: name.to_owned(),
            path: name.to_owned(),
            class: String::new(),
            properties: Properties::default(),
            is_visible: true,
            grid,
            cells: Cells::default(),
            is_int_grid: false,
            objects: Vec::new(),
            solid_objects: Nearby::default(),
            pieces: Nearby::default(),
            style: Style {
                tint: Color::WHITE,
                blend: Blend::Alpha,
                parallax: Vec2::ONE,
                parallax_origin: Vec2::ZERO,
                scale: 1.0,
            },
        }
    }

    /// Adds a piece, to be drawn over those before it.
    pub(crate) fn add_piece(&mut self, piece: Piece) {
        self.pieces.add(piece.area(), piece);
    }

    /// Adds an object and its solids. The caller adds the object's pieces with [`Layer::add_piece`],
    /// since objects are not always drawn in the order in which they are listed.
    pub(crate) fn add_object(&mut self, object: Object) {
        let solids = object.solids.iter();
        let corners: Vec<_> = solids.flat_map(|it| it.area.corners()).collect();
        if !corners.is_empty() {
            let index = self.objects.len();
            self.solid_objects.add(Rect::around(&corners), index);
        }
        self.objects.push(object);
    }

    /// Whether `name` is the layer's name, with or without groups in front. So `world/castle/walls`
    /// answers to `walls`, to `castle/walls` and to its whole path.
    pub(crate) fn has_name(&self, name: &str) -> bool {
        let groups = self.path.strip_suffix(name);
        groups.is_some_and(|it| it.is_empty() || it.ends_with('/'))
    }

    /// Whether the layer, or any group that it is in, has this name.
    pub(crate) fn is_or_is_in_group(&self, name: &str) -> bool {
        // With a slash at each end, only whole names match: `wall` is not found in `castle/walls`.
        format!("/{}/", self.path).contains(&format!("/{name}/"))
    }
}
