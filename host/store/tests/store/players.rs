//! A stored value is the player's, so it never follows a default.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use shared::prelude::*;
use store::migrate::Owner;

use crate::game::{Game, live};
use crate::layouts::*;

live! {
    struct Old { #[live(default = 3)] lives: u8, gold: u32 }
    struct New { #[live(default = 5)] lives: u8, #[live(default = 100)] gold: u32 }
}

fn read_as<Stored: Live, Wanted: Live>(stored: &Value) -> Value {
    Game::of::<Stored>(stored.clone()).migrate_as(&layout_of::<Wanted>(), Owner::Player)
}

#[test]
fn a_stored_value_does_not_follow_a_default_that_changes() {
    assert_eq!(read_as::<Old, New>(&json!({"lives": 3}))["lives"], 3);
}

#[test]
fn a_stored_zero_does_not_follow_a_default_that_is_added() {
    assert_eq!(read_as::<Old, New>(&json!({"gold": 0}))["gold"], 0);
}

#[test]
fn no_stored_value_follows_a_default_at_any_depth() {
    #[derive(Live)]
    enum Seat<T> {
        Taken(T),
    }
    #[derive(Live)]
    struct Everywhere<T> {
        field: T,
        array: [T; 1],
        list: Vec<Option<Box<T>>>,
        map: BTreeMap<u8, T>,
        variant: Seat<T>,
    }
    let one = json!({"lives": 3, "gold": 0});
    let stored = json!({
        "field": one, "array": [one], "list": [one],
        "map": [{"key": 1, "value": one}], "variant": {"Taken": one},
    });
    assert_eq!(read_as::<Everywhere<Old>, Everywhere<New>>(&stored), stored);
}

#[test]
fn a_field_that_a_save_lacks_has_its_default() {
    live! { struct First { lives: u8 } }
    assert_eq!(read_as::<First, New>(&json!({}))["gold"], 100);
}
