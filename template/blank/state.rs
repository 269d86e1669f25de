//! Your game's state. Add, remove, rename and retype fields while it runs.

use crate::prelude::*;

/// Everything that the game remembers from one frame to the next.
#[derive(Live)]
#[repr(C)]
pub struct GameState {
    #[live(default = vec2(320.0, 180.0))]
    pub position: Vec2,
}
