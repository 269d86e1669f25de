//! Each rule of migration, on real types.

use serde_json::{Value, json};
use shared::prelude::*;

use crate::game::{Game, live};
use crate::layouts::*;

#[test]
fn values_follow_their_names_when_the_size_stays_the_same() {
    live! { struct Old { a: u32, b: u32, c: u32 } struct New { c: u32, a: u32, b: u32 } }
    let value = json!({"a": 1, "b": 2, "c": 3});
    let mut game = Game::of::<Old>(value.clone());
    assert_eq!(game.migrate::<New>(), value);
    assert_eq!(game.report(), "c: moved\n");
}

#[test]
fn a_renamed_type_keeps_its_values_and_is_no_change() {
    live! { struct Bat { hp: u8 } struct Moth { hp: u8 } struct Old { it: Bat } struct New { it: Moth } }
    let mut game = Game::of::<Old>(json!({"it": {"hp": 4}}));
    assert_eq!(game.migrate::<New>(), json!({"it": {"hp": 4}}));
    assert_eq!(game.report(), "");
}

#[test]
fn a_rename_is_never_guessed() {
    live! { struct Old { ammo: u32 } struct New { #[live(default = 3)] gold: u32 } }
    let mut game = Game::of::<Old>(json!({"ammo": 50}));
    assert_eq!(game.migrate::<New>(), json!({"gold": 3}));
    assert_eq!(
        game.report(),
        "gold: added, with its default\nammo: removed; its value is kept aside\n"
    );
}

live! {
    struct Unswapped { hp: u8, a: u8, b: u8 }
    struct Swapped { #[live(was = "hp")] health: u8, hp: u8, #[live(was = "b")] a: u8, #[live(was = "a")] b: u8 }
    struct StillSwapped { #[live(was = "hp")] health: u8, #[live(was = "b")] a: u8, #[live(was = "a")] b: u8 }
}

fn swapped() -> Game {
    let mut game = Game::of::<Unswapped>(json!({"hp": 9, "a": 1, "b": 2}));
    game.migrate::<Swapped>();
    game
}

#[test]
fn was_can_rename_and_swap() {
    let game = swapped();
    let expected = json!({"health": 9, "hp": 0, "a": 2, "b": 1});
    assert_eq!(get(&game.state, ""), expected);
    assert_says(game.report(), "health: renamed from `hp`");
}

#[test]
fn a_was_that_is_passed_over_takes_no_value_from_its_field() {
    live! {
        struct Three { a: u8, b: u8, c: u8 }
        struct Two { #[live(was = "b")] a: u8, #[live(was = "c")] b: u8 }
    }
    let mut game = Game::of::<Three>(json!({"a": 1, "b": 2, "c": 3}));
    assert_eq!(game.migrate::<Two>(), json!({"a": 1, "b": 2}));
}

#[test]
fn was_does_its_work_only_once() {
    let expected = json!({"health": 9, "a": 2, "b": 1});
    assert_eq!(swapped().migrate::<StillSwapped>(), expected);
}

#[test]
fn a_rename_with_was_can_be_undone() {
    let mut game = swapped();
    game.migrate::<StillSwapped>();
    assert_eq!(game.migrate::<Unswapped>()["hp"], 9);
}

live! {
    enum Was { Idle, Walk { speed: u8 }, Fly, Dig }
}

#[derive(Live)]
#[repr(u8)]
#[allow(dead_code)]
enum Now {
    Swim,
    #[live(was = "Fly")]
    Soar,
    Walk {
        #[live(default = 2)]
        legs: u8,
        speed: f32,
    },
    Idle,
}

#[test]
fn variants_follow_their_names() {
    let mut game = Game::of::<[Was; 3]>(json!(["Idle", {"Walk": {"speed": 5}}, "Fly"]));
    let expected = json!(["Idle", {"Walk": {"legs": 2, "speed": 5.0}}, "Soar"]);
    assert_eq!(game.migrate::<[Now; 3]>(), expected);
}

#[test]
fn a_lost_variant_gives_the_fields_default_or_else_the_first_variant() {
    live! {
        struct Old { all: [Was; 1], one: Was }
        struct New { all: [Now; 1], #[live(default = Now::Idle)] one: Now }
    }
    let mut game = Game::of::<Old>(json!({"all": ["Dig"], "one": "Dig"}));
    assert_eq!(
        game.migrate::<New>(),
        json!({"all": ["Swim"], "one": "Idle"})
    );
    let note = "one.Dig: removed as a variant; each value of this variant has its default now";
    assert_says(game.report(), note);
}

#[test]
fn was_can_merge_variants() {
    live! {
        enum Many { Rock, Sword, Dagger }
        enum Few { Rock, #[live(was = "Dagger")] Sword }
    }
    let mut game = Game::of::<Vec<Many>>(json!(["Dagger", "Rock", "Sword"]));
    assert_eq!(
        game.migrate::<Vec<Few>>(),
        json!(["Sword", "Rock", "Sword"])
    );
    assert_eq!(game.report(), "[].Sword: has taken in what was `Dagger`\n");
}

fn with_other_numbers() -> Game {
    live! {
        struct Old { a: i32, b: u64, c: f64, d: f32, e: f32, f: u8, g: i64 }
        struct New { a: u8, b: i16, c: f32, d: i8, e: u32, f: f32, g: i128 }
    }
    let old = json!({"a": -5, "b": u64::MAX, "c": -1e300, "d": -2.9, "e": "NaN", "f": 200, "g": i64::MIN});
    let mut game = Game::of::<Old>(old);
    game.migrate::<New>();
    game
}

#[test]
fn numbers_convert_and_saturate() {
    let expected =
        json!({"a": 0, "b": 32767, "c": -3.4028235e38, "d": -2, "e": 0, "f": 200.0, "g": i64::MIN});
    assert_eq!(get(&with_other_numbers().state, ""), expected);
}

#[test]
fn only_the_numbers_that_were_rounded_or_clamped_are_listed_as_such() {
    let report = with_other_numbers().report();
    let lossy = report
        .lines()
        .filter(|it| it.contains("rounded or clamped"));
    assert_eq!(lossy.map(|it| &it[..1]).collect::<String>(), "abcde");
}

live! {
    struct Counted { keys: u8 }
    struct Flagged { keys: bool }
}

#[test]
fn a_number_does_not_convert_to_a_bool() {
    let mut game = Game::of::<Counted>(json!({"keys": 1}));
    assert_eq!(game.migrate::<Flagged>(), json!({"keys": false}));
    let note = "keys: changed from `u8` to `bool`, which does not convert";
    assert_says(game.report(), note);
}

#[test]
fn a_value_that_did_not_convert_returns_with_its_type() {
    let mut game = Game::of::<Counted>(json!({"keys": 1}));
    game.migrate::<Flagged>();
    assert_eq!(game.migrate::<Counted>(), json!({"keys": 1}));
}

#[test]
fn an_array_that_grows_takes_the_rest_from_its_default() {
    live! { struct Old { a: [u8; 2] } struct New { #[live(default = [9; 3])] a: [u8; 3] } }
    let mut game = Game::of::<Old>(json!({"a": [1, 2]}));
    assert_eq!(game.migrate::<New>(), json!({"a": [1, 2, 9]}));
}

#[test]
fn containers_change_kind_with_their_values() {
    live! {
        struct Old { listed: [u8; 2], wrapped: u8, unwrapped: Option<u8> }
        struct New { listed: Vec<u8>, wrapped: Option<f32>, unwrapped: u8 }
    }
    let mut game = Game::of::<Old>(json!({"listed": [5, 6], "wrapped": 7, "unwrapped": 8}));
    let expected = json!({"listed": [5, 6], "wrapped": 7.0, "unwrapped": 8});
    assert_eq!(game.migrate::<New>(), expected);
}

#[test]
fn an_edited_default_reaches_only_the_fields_that_held_the_old_one() {
    live! {
        struct Bat { #[live(default = 3)] hp: u8 } struct Tough { #[live(default = 5.0)] hp: f32 }
        struct Old { bats: Vec<Bat>, #[live(default = vec2(1.0, 2.0))] at: Vec2, speed: u8 }
        struct New { bats: Vec<Tough>, #[live(default = vec2(5.0, 6.0))] at: Vec2, #[live(default = 4)] speed: u8 }
    }
    let mut game = Game::of::<Old>(json!({"bats": [{"hp": 3}, {"hp": 1}], "at": {"y": 9}}));
    assert_eq!(
        game.migrate::<New>(),
        json!({"bats": [{"hp": 5.0}, {"hp": 1.0}], "at": {"x": 1.0, "y": 9.0}, "speed": 4})
    );
    assert_says(
        game.report(),
        "bats[].hp: held its old default, so takes the new one",
    );
}

live! {
    struct Bat { hp: u8, x: u8 }
    struct Bare { x: u8 }
    struct Full { gold: u32, rows: [Vec<Bat>; 2], fixed: [Bat; 1] }
    struct Less { rows: [Vec<Bare>; 2], fixed: [Bare; 1] }
}

fn bat(hp: u8) -> Value {
    json!({"hp": hp, "x": 1})
}

fn full() -> Value {
    json!({"gold": 7, "rows": [[bat(1)], [bat(2), bat(3)]], "fixed": [bat(4)]})
}

#[test]
fn a_removed_field_returns_though_its_parent_was_renamed_in_between() {
    live! { struct Renamed { #[live(was = "rows")] lines: [Vec<Bare>; 2], fixed: [Bare; 1] } }
    let mut game = Game::of::<Full>(full());
    game.migrate::<Less>();
    game.migrate::<Renamed>();
    assert_eq!(game.migrate::<Full>(), full());
    let note = "rows[][].hp: returned, with the value that was kept aside (3 values)";
    assert_says(game.report(), note);
}

#[test]
fn after_an_update_a_removed_field_returns_unless_its_item_may_have_moved() {
    let mut game = Game::of::<Full>(full());
    game.migrate::<Less>();
    game.update();
    let expected = json!({"gold": 7, "rows": [[bat(0)], [bat(0), bat(0)]], "fixed": [bat(4)]});
    assert_eq!(game.migrate::<Full>(), expected);
}

#[test]
fn every_item_of_a_long_list_keeps_its_own_values() {
    live! {
        struct Bat { x: u16, hp: u32, wide: [u32; 9], rest: [u8; 3] }
        struct Bare { rest: [u8; 3], wide: [u32; 9], x: f32 }
        struct Full { rows: [Vec<Bat>; 2] }
        struct Less { rows: [Vec<Bare>; 2] }
    }
    let bat = |n: u32| json!({"x": n, "hp": n * 7, "wide": vec![n; 9], "rest": [n % 256, 1, 2]});
    let rows = [0..300, 300..429].map(|it| it.map(bat).collect::<Value>());
    let full = json!({"rows": rows});
    let mut game = Game::of::<Full>(full.clone());
    assert_eq!(game.migrate::<Less>()["rows"][1][128]["x"], 428.0);
    assert_eq!(game.migrate::<Full>(), full);
}
