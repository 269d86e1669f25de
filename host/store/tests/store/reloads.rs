//! Edits with no update between them all migrate from the state before the first.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use shared::prelude::*;
use store::Verb;

use crate::game::{Game, live};
use crate::layouts::*;

live! {
    enum Item { Rock, Sword }
    enum Renamed { Rock, Blade }
    enum Mended { Rock, #[live(was = "Sword")] Blade }

    struct Wide { gold: u32, lives: u8, marks: Vec<u32> }
    struct Narrow { gold: u8, lives: u8, marks: Vec<u8> }
}

fn without_swords() -> Game {
    let mut game = Game::of::<Vec<Item>>(json!(["Sword", "Rock"]));
    assert_eq!(game.reload::<Vec<Renamed>>(), json!(["Rock", "Rock"]));
    game
}

#[test]
fn undoing_the_rename_of_a_variant_brings_its_values_back() {
    let mut game = without_swords();
    assert_eq!(game.reload::<Vec<Item>>(), json!(["Sword", "Rock"]));
}

#[test]
fn giving_a_renamed_variant_its_was_brings_its_values_back() {
    let mut game = without_swords();
    assert_eq!(game.reload::<Vec<Mended>>(), json!(["Blade", "Rock"]));
}

#[test]
fn values_that_come_back_are_reported() {
    let mut game = without_swords();
    game.reload::<Vec<Item>>();
    assert_says(game.report(), "[].Sword: has the values back");
}

fn narrowed() -> Game {
    let mut game = Game::of::<Wide>(json!({"gold": 1000, "marks": [300, 400]}));
    assert_eq!(game.reload::<Narrow>()["gold"], 255);
    game
}

#[test]
fn a_number_that_is_narrowed_and_widened_again_is_whole() {
    assert_eq!(narrowed().reload::<Wide>()["gold"], 1000);
}

#[test]
fn after_an_update_the_next_edit_starts_from_the_narrowed_number() {
    let mut game = narrowed();
    game.update();
    assert_eq!(game.reload::<Wide>()["gold"], 255);
}

#[test]
fn fields_inside_a_vec_a_map_a_variant_and_an_option_come_back() {
    live! { struct Bat { hp: u32, x: u8 } struct Weak { hp: u8, x: u8 } struct Bare { x: u8 } }
    #[derive(Live)]
    enum Perch<T> {
        Taken(T),
    }
    #[derive(Live)]
    struct Cave<T> {
        list: Vec<T>,
        map: BTreeMap<u8, T>,
        variant: Perch<T>,
        option: Option<T>,
    }
    let bat = |hp: u32| json!({"hp": hp, "x": 1});
    let cave = json!({
        "list": [bat(301), bat(302)], "map": [{"key": 1, "value": bat(303)}],
        "variant": {"Taken": bat(304)}, "option": bat(305),
    });
    let mut game = Game::of::<Cave<Bat>>(cave.clone());
    game.reload::<Cave<Weak>>();
    game.reload::<Cave<Bare>>();
    assert_eq!(game.reload::<Cave<Bat>>(), cave);
}

#[test]
fn a_value_that_is_set_between_two_edits_stays() {
    let mut game = narrowed();
    game.by_hand(Verb::Set, "lives", "7");
    let expected = json!({"gold": 1000, "lives": 7, "marks": [300, 400]});
    assert_eq!(game.reload::<Wide>(), expected);
}

#[test]
fn a_value_that_is_set_in_the_mistaken_type_stays() {
    let mut game = narrowed();
    game.by_hand(Verb::Set, "marks[0]", "7");
    assert_eq!(game.reload::<Wide>()["marks"], json!([7, 400]));
}

#[test]
fn an_item_that_is_added_between_two_edits_stays() {
    let mut game = narrowed();
    game.by_hand(Verb::Add, "marks", "7");
    assert_eq!(game.reload::<Wide>()["marks"], json!([300, 400, 7]));
}

#[test]
fn an_item_that_is_removed_between_two_edits_stays_away() {
    let mut game = narrowed();
    game.by_hand(Verb::Remove, "marks[0]", "");
    assert_eq!(game.reload::<Wide>()["marks"], json!([400]));
}

#[test]
fn a_snapshot_has_the_first_state_and_the_changes_by_hand() {
    let mut game = narrowed();
    game.by_hand(Verb::Set, "lives", "7");
    game.by_hand(Verb::Remove, "marks[0]", "");
    game.by_hand(Verb::Add, "marks", "8");
    game.restart();
    let expected = json!({"gold": 1000, "lives": 7, "marks": [400, 8]});
    assert_eq!(game.reload::<Wide>(), expected);
}

live! {
    struct Purse { gold: u32 }
    struct Flag { gold: bool }
    struct Words { gold: String }
}

fn purse() -> Value {
    json!({"gold": 1000})
}

#[test]
fn a_value_outlives_two_wrong_types_in_a_row() {
    let mut game = Game::of::<Purse>(purse());
    game.reload::<Flag>();
    game.reload::<Words>();
    assert_eq!(game.reload::<Purse>(), purse());
}

#[test]
fn a_value_outlives_two_wrong_types_though_the_game_plays_on_with_each() {
    let mut game = Game::of::<Purse>(purse());
    game.reload::<Flag>();
    game.update();
    game.reload::<Words>();
    game.update();
    assert_eq!(game.reload::<Purse>(), purse());
}

#[test]
fn a_value_outlives_a_default_that_equals_it_for_one_edit() {
    live! {
        struct Three { #[live(default = 3)] lives: u8 }
        struct Five { #[live(default = 5)] lives: u8 }
    }
    let mut game = Game::of::<Three>(json!({"lives": 5}));
    game.reload::<Five>();
    assert_eq!(game.reload::<Three>()["lives"], 5);
}

#[test]
fn a_value_that_is_set_by_hand_outlives_the_removal_of_its_renamed_field() {
    live! { struct Coins { #[live(was = "gold")] coins: u64 } struct Empty {} }
    let mut game = Game::of::<Purse>(purse());
    game.reload::<Coins>();
    game.by_hand(Verb::Set, "coins", "7");
    game.reload::<Empty>();
    assert_eq!(game.reload::<Purse>()["gold"], 7);
}

#[test]
fn the_loss_of_a_value_that_was_set_by_hand_is_reported() {
    live! { struct Huge { gold: u64 } struct Tiny { gold: u8 } }
    let mut game = Game::of::<Purse>(json!({"gold": 1}));
    game.reload::<Huge>();
    game.by_hand(Verb::Set, "gold", "1000");
    assert_eq!(game.reload::<Tiny>()["gold"], 255);
    assert_says(game.report(), "gold: rounded or clamped");
}

#[test]
fn a_value_that_was_set_by_hand_is_whole_once_its_narrowing_is_undone() {
    live! { struct Huge { gold: u64 } struct Tiny { gold: u8 } }
    let mut game = Game::of::<Purse>(purse());
    game.reload::<Huge>();
    game.by_hand(Verb::Set, "gold", "2000");
    game.reload::<Tiny>();
    assert_eq!(game.reload::<Purse>()["gold"], 2000);
}

#[test]
fn two_renames_can_be_undone_at_once() {
    live! {
        struct Coins { #[live(was = "gold")] coins: u64 }
        struct Money { #[live(was = "coins")] money: u64 }
    }
    let mut game = Game::of::<Purse>(purse());
    game.reload::<Coins>();
    game.reload::<Money>();
    assert_eq!(game.reload::<Purse>(), purse());
}

#[test]
fn a_value_that_is_set_back_to_its_old_default_by_hand_stays() {
    live! {
        struct Mortal { is_god: bool }
        struct God { #[live(default = true)] is_god: bool }
    }
    let mut game = Game::of::<Mortal>(json!({}));
    assert_eq!(game.reload::<God>(), json!({"is_god": true}));
    game.by_hand(Verb::Set, "is_god", "false");
    assert_eq!(game.reload::<God>(), json!({"is_god": false}));
}

#[test]
fn a_rename_that_reuses_a_name_can_be_undone() {
    live! {
        struct Before { speed: u32, boost: u32 }
        struct After { #[live(was = "speed")] walk: u32, #[live(was = "boost")] speed: u32 }
    }
    let before = json!({"speed": 1, "boost": 2});
    let mut game = Game::of::<Before>(before.clone());
    assert_eq!(game.reload::<After>(), json!({"walk": 1, "speed": 2}));
    assert_eq!(game.reload::<Before>(), before);
}

#[test]
fn a_kept_field_returns_after_an_older_snapshot_has_been_loaded() {
    live! {
        struct Early { lives: u32 }
        struct Rich { lives: u32, gold: u32 }
        struct Poor { #[live(default = 3)] lives: u32 }
        struct RichAgain { #[live(default = 3)] lives: u32, gold: u32 }
    }
    let mut played = Game::of::<Rich>(json!({"gold": 50}));
    played.reload::<Poor>();
    played.update();
    let mut loaded = Game::of::<Early>(json!({}));
    loaded.reload::<Poor>();
    loaded.kept.inherit(&played.kept);
    assert_eq!(loaded.reload::<RichAgain>()["gold"], 50);
}

#[test]
fn an_option_that_is_set_back_to_its_old_default_by_hand_stays() {
    live! {
        struct Three { #[live(default = Some(3))] lives: Option<u32> }
        struct Five { #[live(default = Some(5))] lives: Option<u32> }
    }
    let mut game = Game::of::<Three>(json!({}));
    assert_eq!(game.reload::<Five>(), json!({"lives": 5}));
    game.by_hand(Verb::Set, "lives", "3");
    assert_eq!(game.reload::<Five>(), json!({"lives": 3}));
}
