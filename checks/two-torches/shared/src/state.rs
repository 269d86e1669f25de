//! The state of Two Torches.

use indexmap::IndexMap;
use smallvec::SmallVec;

use crate::collections::VecPool;
use crate::prelude::*;

#[derive(Live)]
#[repr(C)]
pub struct GameState {
    pub screen: Screen,
    pub fade: Option<Fade>,
    pub settings: Settings,
    pub nav: Nav,
    pub list: ListBox,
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
        waiting: bool,
    },
    Slots {
        deleting: bool,
    },
    Name {
        text: String,
        caret: usize,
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
    /// For each player, one for each `Action`.
    pub bindings: [Vec<Binding>; 2],
}

#[derive(Clone, Copy, PartialEq, Live)]
pub enum Language {
    English,
    Arabic,
}

#[derive(Clone, Copy, PartialEq, Live)]
pub struct Binding {
    pub key: Key,
    pub button: Button,
}

/// Key repeat for menus and text.
#[derive(Live)]
pub struct Nav {
    pub held: IVec2,
    pub frames: u32,
    pub backspace_frames: u32,
    pub last_mouse: Vec2,
}

#[derive(Live)]
pub struct ListBox {
    pub row: usize,
    pub scroll: f32,
    pub target: f32,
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
    Fire { power: u8 },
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
