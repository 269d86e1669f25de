//! `cx.old` answers only for a path that this migration has removed or retyped.

use serde_json::{Value, json};
use shared::prelude::*;

use crate::game::{Game, live};
use crate::layouts::*;

live! {
    struct Seconds { timer: f32, gold: u32 }
    struct Frames { timer: u32, gold: u32 }
}

fn game() -> Game {
    Game::of::<Seconds>(json!({"timer": 2.5, "gold": 7}))
}

/// What `cx.old::<Wanted>(path)` gives, in the `load` after an edit to `New`.
fn old<New: Live, Wanted: Live>(game: &Game, path: &str) -> Option<Value> {
    let mut values = game.old_values::<New>()?;
    let part = values.read(&path.parse().unwrap(), &layout_of::<Wanted>())?;
    Some(get(&part, ""))
}

#[test]
fn a_retyped_field_has_its_old_value() {
    assert_eq!(old::<Frames, f32>(&game(), "timer"), Some(json!(2.5)));
}

#[test]
fn a_removed_field_has_its_old_value() {
    live! { struct Less { gold: u32 } }
    assert_eq!(old::<Less, f32>(&game(), "timer"), Some(json!(2.5)));
}

#[test]
fn a_field_that_the_edit_left_alone_has_no_old_value() {
    assert_eq!(old::<Frames, u32>(&game(), "gold"), None);
}

#[test]
fn a_path_that_never_was_has_no_old_value() {
    assert_eq!(old::<Frames, u32>(&game(), "lives"), None);
}

#[test]
fn a_field_that_an_earlier_migration_retyped_has_no_old_value() {
    live! { struct More { timer: u32, gold: u32, lives: u8 } struct Less { timer: u32 } }
    let mut game = game();
    game.reload::<Frames>();
    game.update();
    assert_eq!(old::<More, f32>(&game, "timer"), None);
    assert_eq!(old::<Less, f32>(&game, "timer"), None);
}

#[test]
fn with_no_update_between_two_edits_the_old_value_is_that_from_before_the_first() {
    live! { struct More { timer: u32, gold: u32, lives: u8 } }
    let mut game = game();
    game.reload::<Frames>();
    assert_eq!(old::<More, f32>(&game, "timer"), Some(json!(2.5)));
}
