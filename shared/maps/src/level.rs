//! Where LDtk's levels are in their world.

use shared::{IVec2, Rect};

/// One level of an LDtk project.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// The name to give to [`crate::load`], such as `world.ldtk#Level_0`.
    pub name: String,
    /// Its name in the editor.
    pub identifier: String,
    /// The name of its world. This is empty unless the project uses LDtk's option for multiple worlds.
    pub world: String,
    /// Where it is in its world, in pixels.
    pub area: Rect,
    /// Which layer of the world it is on. A level with a greater depth lies above this one.
    pub depth: i32,
}

/// A level that touches another.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    /// The side or corner where the neighbour lies, such as (1, 0) for the right. If the two levels
    /// overlap, at the same depth or not, this is (0, 0).
    pub direction: IVec2,
    /// The level.
    pub level: Level,
}
