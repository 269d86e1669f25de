//! The state of Two Torches.

use indexmap::IndexMap;
use smallvec::SmallVec;

use crate::collections::VecPool;
use crate::prelude::*;
use crate::ui::{
    Actions, Axis, Bindings, Controls, Defaults, Menu, MenuAction, TouchControl, bindings,
};

#[derive(Live)]
#[repr(C)]
pub struct GameState {
    pub screen: Screen,
    pub fade: Option<Fade>,
    pub settings: Settings,
    pub controls: [Controls<Action>; 2],
    /// For cutscenes, and for leaving a run.
    pub menu_controls: Controls<MenuAction>,
    pub menu: Menu,
    pub slots: [Option<Hero>; 3],
    pub slot: usize,
    pub run: Run,
    pub clock: f32,
    pub rng: Rng,
}

#[derive(Clone, Default, PartialEq, Live)]
pub enum Screen {
    #[default]
    Title,
    Options,
    Controls {
        player: usize,
    },
    Slots {
        deleting: bool,
    },
    Name {
        text: String,
    },
    Playing,
    Inventory,
}

#[derive(Live)]
pub struct Fade {
    pub to: Option<Screen>,
    pub seconds: f32,
}

#[derive(Clone, PartialEq, Live)]
pub struct Settings {
    #[live(default = 0.5)]
    pub music: f32,
    #[live(default = 0.6)]
    pub effects: f32,
    pub fullscreen: bool,
    pub language: Language,
    pub keys: Bindings<Action>,
}

#[derive(Clone, Copy, PartialEq, Live)]
pub enum Language {
    English,
    Arabic,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Live)]
pub enum Action {
    Up,
    Down,
    Left,
    Right,
    Attack,
    Bag,
}

pub const ACTIONS: [(Action, &str); 6] = [
    (Action::Up, "up"),
    (Action::Down, "down"),
    (Action::Left, "left"),
    (Action::Right, "right"),
    (Action::Attack, "attack"),
    (Action::Bag, "bag"),
];

impl Actions for Action {
    const PLAYERS: usize = 2;

    fn defaults(player: usize) -> Defaults<Self> {
        bindings! {
            Self::Up => [[Key::W, Key::Up][player], Button::Up, Axis::LeftStickUp],
            Self::Down => [[Key::S, Key::Down][player], Button::Down, Axis::LeftStickDown],
            Self::Left => [[Key::A, Key::Left][player], Button::Left, Axis::LeftStickLeft],
            Self::Right => [[Key::D, Key::Right][player], Button::Right, Axis::LeftStickRight],
            Self::Attack => [[Key::Space, Key::RightCtrl][player], Button::West],
            Self::Bag => [[Key::Tab, Key::RightShift][player], Button::North],
        }
    }

    fn touch(player: usize) -> Vec<TouchControl<Self>> {
        if player > 0 {
            return Vec::new();
        }
        let directions = [Self::Left, Self::Right, Self::Up, Self::Down];
        vec![
            TouchControl::stick(directions, vec2(76.0, 284.0), 52.0),
            TouchControl::button(Self::Attack, "A", vec2(570.0, 290.0), 40.0),
            TouchControl::button(Self::Bag, "B", vec2(594.0, 200.0), 26.0),
        ]
    }
}

/// What a save slot holds.
#[derive(Clone, Live)]
pub struct Hero {
    /// The first release had no such field, so its saves have 0.
    pub version: u32,
    pub name: String,
    pub progress: Progress,
    #[live(was = "gold", was = "coins")]
    pub money: u32,
    pub class: Class,
    pub saw_intro: bool,
    pub charms: Vec<Charm>,
    #[live(serde)]
    pub bag: IndexMap<String, Stack>,
}

#[derive(Clone, Live)]
pub struct Progress {
    #[live(default = 1)]
    pub depth: u32,
    pub seconds: f32,
}

#[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
pub struct Stack {
    pub count: u32,
    pub level: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Live)]
pub enum Class {
    Knight,
    #[live(was = "Thief")]
    Monk,
}

#[derive(Clone, Copy, Debug, PartialEq, Live)]
pub enum Charm {
    Luck,
    #[live(was = "Frost")]
    Fire {
        power: u8,
    },
}

#[derive(Live)]
pub struct Run {
    pub hero: Hero,
    pub map: Dungeon,
    pub players: [Player; 2],
    pub enemies: VecPool<Enemy>,
    pub coins: Vec<Vec2>,
    #[live(serde, default = rand_pcg::Pcg32::new(1, 1))]
    pub dice: rand_pcg::Pcg32,
    pub camera: Vec2,
    pub shake: f32,
    pub cutscene: Option<Cutscene>,
}

#[derive(Live)]
pub struct Dungeon {
    pub size: IVec2,
    pub tiles: Vec<Tile>,
    pub seen: Vec<bool>,
    pub rooms: Vec<IVec2>,
}

#[derive(Clone, Copy, Debug, PartialEq, Live)]
pub enum Tile {
    Wall,
    Floor,
    Moss,
    Stairs,
}

#[derive(Live)]
pub struct Player {
    pub position: Vec2,
    #[live(default = Vec2::X)]
    pub facing: Vec2,
    #[live(default = 6)]
    pub health: i32,
    pub flash: f32,
    pub swing: f32,
    pub status: Status,
}

#[derive(Clone, Copy, Live)]
pub struct Status(u8);

bitflags::bitflags! {
    impl Status: u8 {
        const POISON = 1;
        const HASTE = 2;
    }
}

#[derive(Live)]
pub struct Enemy {
    pub position: Vec2,
    pub health: i32,
    pub flash: f32,
    pub think: f32,
    pub knockback: Vec2,
    #[live(serde)]
    pub path: SmallVec<[IVec2; 8]>,
}

#[derive(Live)]
pub struct Cutscene {
    pub line: usize,
    pub seconds: f32,
    pub from: Vec2,
}
