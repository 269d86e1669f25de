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
    /// Its properties in Tiled. In LDtk, each enum tag becomes a property that is `true`, and custom data
    /// becomes the text property `data`. An IntGrid's value has the property `color`, and also `group`
    /// if it is in a named group.
    pub properties: Properties,
    /// Its picture. An IntGrid's value has none.
    pub picture: Option<Picture>,
    /// What was drawn on it in Tiled's collision editor, in the pixels of its picture.
    pub shapes: Vec<Object>,
    pub(crate) fill: Fill,
    /// Its size in pixels. This may differ from the size of `picture`, which is a placeholder if the
    /// tile's file cannot be used.
    pub(crate) size: Vec2,
}
