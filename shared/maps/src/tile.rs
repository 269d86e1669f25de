//! What a tileset says of one tile.

use shared::Vec2;

use crate::piece::Fill;
use crate::{Object, Picture, Properties};

/// A tile of a tileset, or one value of an IntGrid. An IntGrid is an LDtk layer with a number, called a
/// *value*, in each cell.
pub struct Tile {
    /// Its number in its tileset, counted from 0. For an IntGrid's value, this is the number in the cell.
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
    /// The shapes that it was given in Tiled's collision editor, measured in the pixels of its picture.
    pub shapes: Vec<Object>,
    /// What it is drawn with, such as a picture, an animation or a plain colour.
    pub(crate) fill: Fill,
    /// Its size in pixels. This may differ from the size of `picture`, which is a placeholder if the
    /// tile's file cannot be used.
    pub(crate) size: Vec2,
}
