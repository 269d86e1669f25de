//! Where LDtk's levels are in their world.

use shared::{IVec2, Rect};

/// One level of an LDtk project.
#[derive(Clone, Debug, PartialEq)]
pub struct Level {
    /// What [`crate::load`] takes for it, such as `world.ldtk#Level_0`.
    pub name: String,
    /// Its name in the editor.
    pub identifier: String,
    /// The name of its world, which is empty unless the project has several worlds turned on.
    pub world: String,
    /// Where it is in its world, in pixels.
    pub area: Rect,
    /// Which layer of the world it is on. A level with a greater depth is above it.
    pub depth: i32,
}

/// A level that touches another.
#[derive(Clone, Debug, PartialEq)]
pub struct Neighbour {
    /// Which side or corner it is at, such as (1, 0) for the right. For a level that overlaps the
    /// other, at any depth, this is (0, 0).
    pub direction: IVec2,
    /// The level.
    pub level: Level,
}
