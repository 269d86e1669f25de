//! What a menu adds to a shipped game's frame.

use std::process::Command;

use checks::*;

use crate::games::Folder;
use crate::{median, table, time};

/// The key that is held says how many rows there are: none, 20 with A, or 1,000 with B.
const GAME: &str = r#"mod exports;
#[cfg(feature = "ship")]
pub use exports::main;
use shared::prelude::*;
use shared::ui::{Look, Menu};

#[derive(Live)]
pub struct GameState { menu: Menu, labels: Vec<String>, volume: f32, is_on: bool }

fn start(state: &mut GameState, _: &Context) {
    state.labels = (0..1000).map(|it| format!("The row with number {it}")).collect();
}
fn load(_: &mut GameState, _: &Context) {}
fn unload(_: &mut GameState, _: &Context) {}
fn update(state: &mut GameState, input: &Input, cx: &Context) {
    let count = 20 * usize::from(input.held(Key::A)) + 1000 * usize::from(input.held(Key::B));
    if count == 0 { return; }
    state.menu.update(&Look::DEFAULT, input, cx, |rows| {
        rows.title("Options");
        for (index, label) in state.labels[..count].iter().enumerate() {
            match index % 4 {
                0 => rows.button(label),
                1 => rows.slider(label, &mut state.volume, 0.0..=1.0),
                2 => rows.toggle(label, &mut state.is_on),
                _ => rows.item(label, "12 gold"),
            };
        }
    });
}
fn draw(state: &GameState, canvas: &mut Canvas) { state.menu.draw(&Look::DEFAULT, canvas); }
"#;

pub fn run() {
    const FRAMES: u32 = 20_000;
    let folder = Folder::kit("menus");
    folder.write(LIB, GAME);
    let shipped = succeed(&mut cargo(&folder.0, &["ship"]));
    let frame_ms = |key: &str| {
        let mut command = Command::new(shipped.trim());
        command.env("XDG_DATA_HOME", folder.0.join("data"));
        command.args(format!("--headless --hold Down --hold {key} --frames {FRAMES}").split(' '));
        let runs = (0..5).map(|_| time(|| succeed(&mut command)));
        median(runs.collect()) / f64::from(FRAMES)
    };
    let without = frame_ms("C");
    table("A shipped menu | Adds to a frame, ms");
    println!("| 20 rows | {:.3} |", frame_ms("A") - without);
    println!("| 1,000 rows | {:.3} |", frame_ms("B") - without);
}
