//! Each rule of migration, on real types.

use checks::assert_says;
use checks::layouts::*;
use serde_json::{Value, json};
use shared::prelude::*;
use store::State;
use store::migrate::{Kept, migrate};

/// Declares live types: `live! { struct A { x: u8 } enum B { C } }`.
macro_rules! live {
    () => {};
    (struct $name:ident $body:tt $($rest:tt)*) => {
        #[derive(Clone, Copy, Live)]
        #[repr(C)]
        struct $name $body
        live! { $($rest)* }
    };
    (enum $name:ident $body:tt $($rest:tt)*) => {
        #[derive(Clone, Copy, Live)]
        #[repr(u8)]
        #[allow(dead_code)]
        enum $name $body
        live! { $($rest)* }
    };
}

/// A state going through one edit after another.
struct Game {
    state: State,
    kept: Kept,
    report: String,
}

impl Game {
    #[track_caller]
    fn of<T: Live>(value: Value) -> Self {
        let mut state = State::fresh(layout_of::<T>());
        set(&mut state, "", &value.to_string()).unwrap();
        Self {
            state,
            kept: Kept::default(),
            report: String::new(),
        }
    }

    fn edit<T: Live>(&mut self) -> Value {
        let migration = migrate(&self.state, &layout_of::<T>(), &self.kept);
        self.report = migration
            .changes
            .iter()
            .map(|it| format!("{}: {}\n", it.path, it.change))
            .collect();
        (self.state, self.kept) = (migration.state, migration.kept);
        get(&self.state, "")
    }
}

#[test]
fn values_follow_their_names_when_the_size_stays_the_same() {
    live! { struct Old { a: u32, b: u32, c: u32 } struct New { c: u32, a: u32, b: u32 } }
    let value = json!({"a": 1, "b": 2, "c": 3});
    let mut game = Game::of::<Old>(value.clone());
    assert_eq!(game.edit::<New>(), value);
    assert_eq!(game.report, "c: moved\n");
}

#[test]
fn a_renamed_type_keeps_its_values_and_is_no_change() {
    live! { struct Bat { hp: u8 } struct Moth { hp: u8 } struct Old { it: Bat } struct New { it: Moth } }
    let mut game = Game::of::<Old>(json!({"it": {"hp": 4}}));
    assert_eq!(game.edit::<New>(), json!({"it": {"hp": 4}}));
    assert_eq!(game.report, "");
}

#[test]
fn a_rename_is_never_guessed() {
    live! { struct Old { ammo: u32 } struct New { #[live(default = 3)] gold: u32 } }
    let mut game = Game::of::<Old>(json!({"ammo": 50}));
    assert_eq!(game.edit::<New>(), json!({"gold": 3}));
    assert_eq!(
        game.report,
        "gold: added, with its default\nammo: removed; its value is kept aside\n"
    );
}

#[test]
fn was_renames_once_can_swap_and_can_be_undone() {
    live! {
        struct Old { hp: u8, a: u8, b: u8 }
        struct New { #[live(was = "hp")] health: u8, hp: u8, #[live(was = "b")] a: u8, #[live(was = "a")] b: u8 }
        struct Later { #[live(was = "hp")] health: u8, #[live(was = "b")] a: u8, #[live(was = "a")] b: u8 }
    }
    let mut game = Game::of::<Old>(json!({"hp": 9, "a": 1, "b": 2}));
    assert_eq!(
        game.edit::<New>(),
        json!({"health": 9, "hp": 0, "a": 2, "b": 1})
    );
    assert_says(&game.report, "health: renamed from `hp`");
    assert_eq!(game.edit::<Later>(), json!({"health": 9, "a": 2, "b": 1}));
    assert_eq!(game.edit::<Old>()["hp"], 9);
}

#[test]
fn variants_follow_their_names_and_a_lost_one_gives_the_fields_default() {
    live! {
        enum Was { Idle, Walk { speed: u8 }, Fly, Dig }
        enum Now { Swim, #[live(was = "Fly")] Soar, Walk { #[live(default = 2)] legs: u8, speed: f32 }, Idle }
        struct Old { all: [Was; 4], one: Was }
        struct New { all: [Now; 4], #[live(default = Now::Idle)] one: Now }
    }
    let mut game = Game::of::<Old>(
        json!({"all": ["Idle", {"Walk": {"speed": 5}}, "Fly", "Dig"], "one": "Dig"}),
    );
    let all = json!(["Idle", {"Walk": {"legs": 2, "speed": 5.0}}, "Soar", "Swim"]);
    assert_eq!(game.edit::<New>(), json!({"all": all, "one": "Idle"}));
    assert_says(
        &game.report,
        "one.Dig: removed as a variant; what held it has its default now",
    );
}

#[test]
fn numbers_convert_and_saturate_and_losses_are_listed() {
    live! {
        struct Old { a: i32, b: u64, c: f64, d: f32, e: f32, f: u8, g: i64, h: u8 }
        struct New { a: u8, b: i16, c: f32, d: i8, e: u32, f: f32, g: i128, h: bool }
    }
    let mut game = Game::of::<Old>(
        json!({"a": -5, "b": u64::MAX, "c": -1e300, "d": -2.9, "e": "NaN", "f": 200, "g": i64::MIN, "h": 1}),
    );
    assert_eq!(
        game.edit::<New>(),
        json!({"a": 0, "b": 32767, "c": -3.4028235e38, "d": -2, "e": 0, "f": 200.0, "g": i64::MIN, "h": false})
    );
    let lossy = game
        .report
        .lines()
        .filter(|it| it.contains("rounded or clamped"));
    assert_eq!(lossy.map(|it| &it[..1]).collect::<String>(), "abcde");
    assert_says(
        &game.report,
        "h: changed from `u8` to `bool`, which does not convert",
    );
    assert_eq!(
        game.edit::<Old>()["h"],
        1,
        "undoing the edit brings the value back"
    );
}

#[test]
fn containers_grow_shrink_and_change_kind() {
    live! {
        struct Old { a: [u8; 2], b: List<u8, 4>, c: Text<8>, d: [u8; 2], e: u8, f: Maybe<u8>, g: Map<u16, u8, 4> }
        struct New { #[live(default = [9; 3])] a: [u8; 3], b: List<u16, 2>, c: Text<4>, d: List<u8, 5>, e: Maybe<f32>, f: u8, g: Map<u8, u8, 9> }
    }
    let entry = |key, value| json!({"key": key, "value": value});
    let g = [entry(300, 1), entry(400, 2), entry(5, 3)];
    let mut game = Game::of::<Old>(
        json!({"a": [1, 2], "b": [1, 2, 3, 4], "c": "aéé", "d": [5, 6], "e": 7, "f": 8, "g": g}),
    );
    let g = [entry(255, 1), entry(5, 3)];
    assert_eq!(
        game.edit::<New>(),
        json!({"a": [1, 2, 9], "b": [1, 2], "c": "aé", "d": [5, 6], "e": 7.0, "f": 8, "g": g})
    );
    for loss in [
        "b: lost what did not fit in 2 places (2 values)",
        "c: cut to fit 4 bytes",
        "g: lost what had the same key",
    ] {
        assert_says(&game.report, loss);
    }
    assert_eq!(value_of::<New>(&game.state).g.get(&5), Some(&3));
}

#[test]
fn handles_stay_right_when_a_pool_shrinks_and_grows() {
    live! { struct Large { pool: Pool<u8, 4> } struct Small { pool: Pool<u64, 2> } }
    let mut pool = Pool::new();
    let handles = [10, 11, 12].map(|item| pool.insert(item).unwrap());
    pool.remove(handles[0]);
    let mut game = Game {
        state: state_of(&Large { pool }),
        kept: Kept::default(),
        report: String::new(),
    };
    assert_eq!(game.edit::<Small>(), json!({"pool": {"1": 11}}));
    assert_says(&game.report, "pool: lost what did not fit in 2 places\n");
    game.edit::<Large>();
    let mut pool = value_of::<Large>(&game.state).pool;
    while pool.insert(99).is_ok() {}
    assert_eq!(pool.len(), 4);
    assert_eq!(
        handles.map(|it| pool.get(it).copied()),
        [None, Some(11), None]
    );
}

#[test]
fn an_edited_default_reaches_only_the_fields_that_held_the_old_one() {
    live! {
        struct Bat { #[live(default = 3)] hp: u8 } struct Tough { #[live(default = 5.0)] hp: f32 }
        struct Old { bats: List<Bat, 4>, #[live(default = vec2(1.0, 2.0))] at: Vec2, speed: u8 }
        struct New { bats: List<Tough, 4>, #[live(default = vec2(5.0, 6.0))] at: Vec2, #[live(default = 4)] speed: u8 }
    }
    let mut game = Game::of::<Old>(json!({"bats": [{"hp": 3}, {"hp": 1}], "at": {"y": 9}}));
    assert_eq!(
        game.edit::<New>(),
        json!({"bats": [{"hp": 5.0}, {"hp": 1.0}], "at": {"x": 1.0, "y": 9.0}, "speed": 4})
    );
    assert_says(
        &game.report,
        "bats[].hp: held its old default, so takes the new one",
    );
}

#[test]
fn a_removed_field_returns_unless_its_item_may_have_moved() {
    live! {
        struct Bat { hp: u8, x: u8 } struct Bare { x: u8 }
        struct Full { gold: u32, rows: [List<Bat, 2>; 2], fixed: [Bat; 1] }
        struct Less { rows: [List<Bare, 2>; 2], fixed: [Bare; 1] }
        struct Renamed { #[live(was = "rows")] lines: [List<Bare, 2>; 2], fixed: [Bare; 1] }
    }
    let bat = |hp| json!({"hp": hp, "x": 1});
    let full = json!({"gold": 7, "rows": [[bat(1)], [bat(2), bat(3)]], "fixed": [bat(4)]});
    let mut game = Game::of::<Full>(full.clone());
    game.edit::<Less>();
    game.edit::<Renamed>();
    assert_eq!(game.edit::<Full>(), full);
    assert_says(
        &game.report,
        "rows[][].hp: returned, with the value that was kept aside (3 values)",
    );

    game.edit::<Less>();
    game.kept.forget_movable();
    assert_eq!(
        game.edit::<Full>(),
        json!({"gold": 7, "rows": [[bat(0)], [bat(0), bat(0)]], "fixed": [bat(4)]})
    );
}

#[test]
fn every_item_of_a_long_list_keeps_its_own_values() {
    live! {
        struct Bat { x: u16, hp: u32, wide: [u32; 9], rest: [u8; 3] }
        struct Bare { rest: [u8; 3], wide: [u32; 9], x: f32 }
        struct Full { rows: [List<Bat, 300>; 2] }
        struct Less { rows: [List<Bare, 300>; 2] }
    }
    let bat = |n: u32| json!({"x": n, "hp": n * 7, "wide": vec![n; 9], "rest": [n % 256, 1, 2]});
    let full = json!({"rows": ([0..300, 300..429].map(|it| it.map(bat).collect::<Value>()))});
    let mut game = Game::of::<Full>(full.clone());
    assert_eq!(game.edit::<Less>()["rows"][1][128]["x"], 428.0);
    assert_eq!(game.edit::<Full>(), full);
}
