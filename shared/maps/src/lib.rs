//! Draws and queries maps from Tiled and LDtk. `docs/maps.md` is the manual.
//!
//! ```
//! use shared::prelude::*;
//!
//! fn draw(canvas: &mut Canvas, seconds: f32) {
//!     let Some(map) = maps::load(canvas.assets(), "cave.tmx") else { return };
//!     map.draw(canvas, seconds);
//! }
//! ```
//!
//! The modules `tiled` and `ldtk` each turn one editor's files into a [`Map`]. No other module
//! knows which editor a map came from.

mod cells;
mod draw;
mod files;
mod grid;
mod layer;
mod ldtk;
mod level;
mod limits;
mod map;
mod nearby;
mod object;
mod piece;
mod properties;
mod solids;
mod tile;
mod tiled;

use std::rc::Rc;

// In this crate, `shared` is another name for the kit. See `Cargo.toml`.
use shared::Assets;

pub use layer::Layer;
pub use level::{Level, Neighbour};
pub use map::Map;
pub use object::{Object, Shape};
pub use piece::Picture;
pub use properties::{Link, Properties, Value};
pub use solids::Block;
pub use tile::Tile;

/// The map with this name in `game/assets/`: `"cave.tmx"`, or `"world.ldtk#Level_0"`.
///
/// Ask for the map in every frame. That is cheap, since it is read again only when one of its files is
/// saved.
///
/// If a file is broken, the window shows why. This then gives the last good map, or `None` if there has
/// never been one.
pub fn load(assets: Assets, name: &str) -> Option<Rc<Map>> {
    let is_ldtk = ldtk::split_name(name).is_some();
    let map = if is_ldtk {
        ldtk::load(assets, name)?
    } else {
        assets.parsed(name, tiled::parse)?
    };
    // `Map::layer` cannot warn when it is asked for a layer that the map lacks, so that is done here.
    map.warn_of_missing_layers(assets);
    Some(map)
}

/// The levels of an LDtk project, such as `"world.ldtk"`, in the editor's order.
pub fn levels(assets: Assets, project: &str) -> Vec<Level> {
    ldtk::levels(assets, project)
}
