//! Your game's state. Add, remove, rename and retype fields while it runs.

use crate::motion::FollowCamera;
use crate::prelude::*;
use crate::ui::{Actions, Axis, Bindings, Controls, Defaults, Menu, TouchControl, bindings};

/// Everything that the game remembers from one frame to the next.
#[derive(Live)]
#[repr(C)]
pub struct GameState {
    pub mode: Mode,
    pub player: Player,
    pub slimes: Vec<Slime>,
    /// The tiles whose twigs have been picked up.
    pub twigs: Vec<IVec2>,
    pub camera: FollowCamera,
    /// The quickest run so far, in seconds.
    pub best: Option<f32>,
    /// Seconds since the start, for animation.
    pub clock: f32,
    /// The pause menu, while it is open.
    pub menu: Option<Menu>,
    pub volumes: Volumes,
    pub bindings: Bindings<Action>,
    pub controls: Controls<Action>,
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
    /// Where it was one update ago, for smooth motion.
    pub last_position: Vec2,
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
    pub last_position: Vec2,
    pub faces_left: bool,
}

/// The player's settings.
#[derive(Clone, Copy, PartialEq, Live)]
pub struct Volumes {
    #[live(default = 0.5, range = 0.0..=1.0)]
    pub music: f32,
    #[live(default = 1.0, range = 0.0..=1.0)]
    pub effects: f32,
}

/// What the player can ask for.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Live)]
pub enum Action {
    Left,
    Right,
    Jump,
    Pause,
}

impl Actions for Action {
    fn defaults(_player: usize) -> Defaults<Self> {
        bindings! {
            Self::Left => [Key::Left, Key::A, Button::Left, Axis::LeftStickLeft],
            Self::Right => [Key::Right, Key::D, Button::Right, Axis::LeftStickRight],
            Self::Jump => [Key::Space, Button::South],
            Self::Pause => [Key::Escape, Button::Start],
        }
    }

    fn touch(_player: usize) -> Vec<TouchControl<Self>> {
        vec![
            TouchControl::sideways_stick([Self::Left, Self::Right], vec2(40.0, 144.0), 26.0),
            TouchControl::button(Self::Jump, "Jump", vec2(282.0, 144.0), 24.0),
            TouchControl::button(Self::Pause, "II", vec2(304.0, 30.0), 10.0),
        ]
    }
}
