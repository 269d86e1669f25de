//! Your game's state. Add, remove, rename and retype fields while it runs.

use crate::prelude::*;

/// Everything that the game remembers from one frame to the next.
#[derive(Live)]
#[repr(C)]
pub struct GameState {
    pub mode: Mode,
    pub player: Player,
    pub slimes: Vec<Slime>,
    /// The tiles whose twigs have been picked up.
    pub twigs: Vec<IVec2>,
    /// The point of the level in the middle of the screen.
    pub camera: Vec2,
    /// How hard the screen is shaking, in pixels.
    #[live(range = 0.0..=10.0)]
    pub shake: f32,
    /// The quickest run so far, in seconds.
    pub best: Option<f32>,
    /// Seconds since the start, for animation.
    pub clock: f32,
    /// The pause menu, while it is open.
    pub menu: Option<Menu>,
    pub volumes: Volumes,
    pub rng: Rng,
}

#[derive(Clone, Copy, Live)]
pub enum Mode {
    Title,
    Playing { seconds: f32 },
    Won { seconds: f32 },
}

#[derive(Live)]
pub struct Player {
    /// The point between its feet.
    pub position: Vec2,
    /// In pixels a second.
    pub velocity: Vec2,
    /// Where it comes back after a fall.
    pub checkpoint: Vec2,
    pub faces_left: bool,
    /// Seconds since it stood on something.
    pub air_time: f32,
    /// How much longer a press of the jump key is remembered, in seconds.
    pub jump_wish: f32,
    /// Above 0 it is stretched, and below 0 squashed.
    #[live(range = -1.0..=1.0)]
    pub stretch: f32,
    /// The colour of its light.
    #[live(default = Color::hex(0xff8a30))]
    pub glow: Color,
}

#[derive(Live)]
pub struct Slime {
    /// The middle of its underside.
    pub position: Vec2,
    pub faces_left: bool,
}

#[derive(Live)]
pub struct Menu {
    /// Which item is chosen, from the top.
    pub row: usize,
    /// The mouse is holding that row's slider.
    pub is_dragging: bool,
    /// As they were in the last update, to tell when they move.
    pub last_mouse: Vec2,
    pub last_stick: IVec2,
}

/// The player's settings.
#[derive(Clone, Copy, PartialEq, Live)]
pub struct Volumes {
    #[live(default = 0.5, range = 0.0..=1.0)]
    pub music: f32,
    #[live(default = 1.0, range = 0.0..=1.0)]
    pub effects: f32,
}
