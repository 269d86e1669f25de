//! Maps and sets whose keys change. A lost key never replaces one that survives.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::{Value, json};
use shared::collections::{IndexMap, IndexSet};

use crate::game::{Game, live};
use crate::layouts::*;

live! {
    enum Item { Stick, Gem }
    enum Rest { Gem }
}

fn entry(key: impl Into<Value>, value: u32) -> Value {
    json!({"key": key.into(), "value": value})
}

#[test]
fn a_removed_variant_does_not_replace_a_key_that_survives() {
    let mut game = Game::of::<BTreeMap<Item, u32>>(json!([entry("Stick", 1), entry("Gem", 500)]));
    assert_eq!(
        game.migrate::<BTreeMap<Rest, u32>>(),
        json!([entry("Gem", 500)])
    );
}

#[test]
fn the_entry_of_a_removed_variant_is_dropped_and_reported() {
    let mut game = Game::of::<BTreeMap<Item, u32>>(json!([entry("Stick", 1)]));
    assert_eq!(game.migrate::<BTreeMap<Rest, u32>>(), json!([]));
    assert_says(
        game.report(),
        "lost entries whose keys could not be converted",
    );
}

#[test]
fn a_clamped_number_does_not_replace_a_key_that_comes_after_it() {
    let mut game = Game::of::<IndexMap<u16, u32>>(json!([entry(300, 1), entry(255, 500)]));
    assert_eq!(
        game.migrate::<IndexMap<u8, u32>>(),
        json!([entry(255, 500)])
    );
}

#[test]
fn a_clamped_number_does_not_replace_a_key_that_comes_before_it() {
    let mut game = Game::of::<BTreeMap<u16, String>>(json!({"255": "a", "300": "b"}));
    let narrow = game.migrate::<HashMap<u8, String>>();
    assert_eq!(narrow, json!([{"key": 255, "value": "a"}]));
}

#[test]
fn a_removed_variant_does_not_put_another_into_a_set() {
    let mut game = Game::of::<BTreeSet<Item>>(json!(["Stick"]));
    assert_eq!(game.migrate::<BTreeSet<Rest>>(), json!([]));
}

#[test]
fn a_clamped_number_does_not_take_the_place_of_another_in_a_set() {
    let mut game = Game::of::<IndexSet<u16>>(json!([300, 7, 255]));
    assert_eq!(game.migrate::<IndexSet<u8>>(), json!([7, 255]));
}

#[test]
fn a_list_that_becomes_a_set_keeps_the_first_of_equal_items() {
    let mut game = Game::of::<Vec<String>>(json!(["a", "b", "a"]));
    assert_eq!(game.migrate::<BTreeSet<String>>(), json!(["a", "b"]));
    assert_says(game.report(), "became duplicates");
}

#[test]
fn a_wrapped_text_stays_a_text_when_it_looks_like_a_number() {
    #[derive(shared::Live, PartialEq, Eq, PartialOrd, Ord)]
    struct Name(String);
    let game = Game::of::<BTreeMap<Name, u32>>(json!({"7": 1}));
    assert_eq!(game.state.root().json(), r#"[{"key":"7","value":1}]"#);
}
