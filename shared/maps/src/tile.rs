//! What a tileset says of one tile.

use shared::Vec2;

use crate::piece::Fill;
use crate::{Object, Picture, Properties};

/// A tile of a tileset, or a value of one of LDtk's IntGrids.
pub struct Tile {
    /// Its number in its tileset, counted from 0. For an IntGrid, this is the value.
    pub id: u32,
    /// The name of its tileset, or of its IntGrid.
    pub tileset: String,
    /// Its class in Tiled. In LDtk, this is its first enum tag, or the name of the IntGrid's value.
    pub class: String,
    /// In LDtk, each of its enum tags is `true` here, and its custom data is the text `data`. An
    /// IntGrid's value has its `color`, and its `group` if that has a name.
    pub properties: Properties,
    /// Its picture. An IntGrid's value has none.
    pub picture: Option<Picture>,
    /// What was drawn on it in Tiled's collision editor, in the pixels of its picture.
    pub shapes: Vec<Object>,
    pub(crate) fill: Fill,
    /// In pixels. If the tile's file cannot be used, `picture` is a placeholder of another size.
    pub(crate) size: Vec2,
}
