//! A whole map, and what can be asked of it.

use std::cell::{Cell, RefCell};
use std::collections::BTreeSet;

use shared::{Assets, Color, IVec2, Rect, UVec2, Vec2};

use crate::grid::{CellRange, Grid};
use crate::{Layer, Level, Neighbour, Object, Properties};

/// A Tiled map or an LDtk level, from [`crate::load`]. A finite map's top left is at the origin.
pub struct Map {
    /// A Tiled map's own properties, or an LDtk level's fields.
    pub properties: Properties,
    /// Its place in its world, if it is an LDtk level.
    pub level: Option<Level>,
    /// The levels that touch it.
    pub neighbours: Vec<Neighbour>,
    /// Its layers, from the bottom one up.
    pub(crate) layers: Vec<Layer>,
    /// The colour and the picture that lie behind the layers of an LDtk level.
    pub(crate) background: Layer,
    pub(crate) background_color: Option<Color>,
    /// A Tiled map does not draw its background colour, so the game has to. This flag is set until the
    /// game asks for that colour. Drawing the map while the flag is set gives a warning, and clears it.
    pub(crate) has_unused_color: Cell<bool>,
    pub(crate) name: String,
    area: Rect,
    cells: CellRange,
    grid: Grid,
    /// What [`Map::layer`] returns for a name that the map lacks.
    empty_layer: Layer,
    /// The names of missing layers that the game has asked for. Each waits here for its warning.
    missing_layers: RefCell<BTreeSet<String>>,
}

impl Map {
    /// Its width and height, in pixels.
    pub fn size(&self) -> Vec2 {
        self.area.size()
    }

    /// The part of the world that it covers. A finite map's area starts at the origin. An infinite
    /// map's area is the box round its tiles.
    pub fn area(&self) -> Rect {
        self.area
    }

    /// How many cells it has across and down.
    pub fn size_in_cells(&self) -> UVec2 {
        (self.cells.max - self.cells.min + 1).as_uvec2()
    }

    /// The width and height of a cell. In LDtk, this is the project's default grid size.
    pub fn cell_size(&self) -> Vec2 {
        self.grid.cell_size
    }

    /// The cell that a point is in.
    pub fn cell_at(&self, point: Vec2) -> IVec2 {
        self.grid.cell_at(point)
    }

    /// The upright box round a cell.
    pub fn area_of(&self, cell: IVec2) -> Rect {
        self.grid.area_of(cell)
    }

    /// Its background colour, for `canvas.clear`. Drawing an LDtk level also draws this colour.
    /// Drawing a Tiled map does not, since in Tiled the colour only fills the editor's window.
    pub fn background_color(&self) -> Option<Color> {
        self.has_unused_color.set(false);
        self.background_color
    }

    /// Its layers, from the bottom one up. This includes the layers that are inside groups.
    pub fn layers(&self) -> &[Layer] {
        &self.layers
    }

    /// Whether it has a layer with this name.
    pub fn has_layer(&self, name: &str) -> bool {
        self.layers.iter().any(|it| it.has_name(name))
    }

    /// The lowest layer with this name, or with this path, such as `castle/walls`. If there is none,
    /// you get a warning and an empty layer.
    pub fn layer(&self, name: &str) -> &Layer {
        let found = self.layers.iter().find(|it| it.has_name(name));
        found.unwrap_or_else(|| {
            self.note_missing_layer(name);
            &self.empty_layer
        })
    }

    /// The objects or entities of all its layers.
    pub fn objects(&self) -> impl Iterator<Item = &Object> {
        self.layers.iter().flat_map(Layer::objects)
    }

    /// The first object with this name.
    pub fn object(&self, name: &str) -> Option<&Object> {
        self.objects().find(|it| it.name == name)
    }

    /// The object with this id.
    pub fn object_with_id(&self, id: &str) -> Option<&Object> {
        self.objects().find(|it| it.id == id)
    }

    /// The objects of one class.
    pub fn objects_of_class(&self, class: &str) -> impl Iterator<Item = &Object> {
        self.objects().filter(move |it| it.class == class)
    }

    /// A map with no layers.
    pub(crate) fn new(name: &str, grid: Grid, cells: CellRange, area: Rect) -> Self {
        Self {
            properties: Properties::default(),
            level: None,
            neighbours: Vec::new(),
            layers: Vec::new(),
            background: Layer::new("", grid),
            background_color: None,
            has_unused_color: Cell::new(false),
            name: name.to_owned(),
            area,
            cells,
            grid,
            empty_layer: Layer::new("", grid),
            missing_layers: RefCell::default(),
        }
    }

    pub(crate) fn note_missing_layer(&self, name: &str) {
        self.missing_layers.borrow_mut().insert(name.to_owned());
    }

    /// [`Map::layer`] has no `Assets` to warn with, so its warning waits for the next `load` or `draw`.
    pub(crate) fn warn_of_missing_layers(&self, assets: Assets) {
        for missing in self.missing_layers.take() {
            let name = &self.name;
            let paths: Vec<_> = self.layers.iter().map(|it| &it.path).collect();
            assets.warn(&format!(
                "`{name}` has no layer `{missing}`; its layers are {paths:?}"
            ));
        }
    }
}
