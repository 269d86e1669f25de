//! Your game's state. Add, remove, rename and retype fields while it runs.

use crate::prelude::*;

/// Everything that the game remembers from one frame to the next.
#[derive(Clone, Copy, Live)]
#[repr(C)]
pub struct GameState {
    pub mode: Mode,
    #[live(default = vec2(320.0, 180.0))]
    pub player: Vec2,
    pub coins: List<Vec2, 8>,
    pub score: u32,
    pub rng: Rng,
}

#[derive(Clone, Copy, Live)]
#[repr(u8)]
pub enum Mode {
    Title,
    Playing { seconds: f32 },
}
