//! The containers of a fixed capacity, which the kit no longer has but old files do.

use std::collections::{HashMap, VecDeque};
use std::sync::Arc;

use serde_json::{Value, json};
use shared::collections::{IndexMap, VecPool};
use shared::prelude::*;
use store::Layout;
use store::migrate::Owner;

use crate::game::Game;
use crate::layouts::*;
use crate::model::Ty;

fn layout(ty: Ty) -> Arc<Layout> {
    ty.layout(&mut Rng::new(0))
}

fn fixed() -> Arc<Layout> {
    layout(Ty::record([
        ("bats", Ty::List(Ty::maybe(Ty::Text(8)).into(), 4)),
        ("gems", Ty::map(Ty::Text(8), Ty::unsigned(1), 4)),
        ("pool", Ty::Pool(Ty::unsigned(2).into(), 4)),
        ("boss", Ty::unsigned(1)),
    ]))
}

#[derive(Live)]
struct Ordinary {
    bats: VecDeque<Option<String>>,
    gems: HashMap<String, u32>,
    pool: VecPool<u16>,
    boss: Box<u8>,
}

fn values() -> Value {
    json!({"bats": ["Zoë", null], "gems": [{"key": "ruby", "value": 2}], "pool": {"2": 9}, "boss": 5})
}

#[test]
fn fixed_containers_become_ordinary_ones_with_their_values() {
    let mut game = Game::with_layout(fixed(), values());
    assert_eq!(game.migrate::<Ordinary>(), values());
    assert_eq!(value_of::<Ordinary>(&game.state).gems["ruby"], 2);
}

#[test]
fn a_fixed_container_is_named_as_its_author_wrote_it() {
    let mut game = Game::with_layout(fixed(), values());
    game.migrate::<Ordinary>();
    let expected = [
        "bats: changed from `List<Maybe<Text<8>>, 4>` to `VecDeque<Option<String>>`",
        "bats[]: changed from `Maybe<Text<8>>` to `Option<String>`",
        "bats[]: changed from `Text<8>` to `String`",
    ];
    assert_eq!(Vec::from_iter(game.report().lines().take(3)), expected);
}

#[test]
fn ordinary_containers_go_back_to_the_same_fixed_ones() {
    let mut game = Game::with_layout(fixed(), values());
    let before = game.state.canonical();
    game.migrate::<Ordinary>();
    game.migrate_as(&fixed(), Owner::Author);
    assert_eq!(game.state.canonical(), before);
}

#[test]
fn what_does_not_fit_a_fixed_container_is_cut_and_reported() {
    let bats = json!(["far too long", null, null, null, "fifth"]);
    let mut game = Game::of::<Ordinary>(json!({"bats": bats}));
    let cut = game.migrate_as(&fixed(), Owner::Author);
    assert_eq!(cut["bats"], json!(["far too ", null, null, null]));
    assert_says(game.report(), "bats: lost what did not fit in 4 places");
    assert_says(game.report(), "bats[]: cut to fit 8 bytes");
}

#[test]
fn a_list_that_shrinks_says_how_many_items_it_has_lost() {
    let list = |bytes, capacity| layout(Ty::List(Ty::unsigned(bytes).into(), capacity));
    let mut game = Game::with_layout(list(1, 4), json!([1, 2, 3, 4]));
    assert_eq!(game.migrate_as(&list(2, 2), Owner::Author), json!([1, 2]));
    assert_says(
        game.report(),
        "lost what did not fit in 2 places (2 values)",
    );
}

#[test]
fn a_text_is_cut_between_its_letters() {
    let mut game = Game::with_layout(layout(Ty::Text(8)), json!("aéé"));
    assert_eq!(game.migrate_as(&layout(Ty::Text(4)), Owner::Author), "aé");
    assert_says(game.report(), "cut to fit 4 bytes");
}

#[test]
fn keys_that_are_clamped_to_the_same_keep_the_first_entry() {
    let wide = layout(Ty::map(Ty::unsigned(2), Ty::unsigned(1), 4));
    let entry = |key: u16, value: u8| json!({"key": key, "value": value});
    let mut game = Game::with_layout(wide, json!([entry(300, 1), entry(400, 2), entry(5, 3)]));
    let narrow = game.migrate::<IndexMap<u8, u8>>();
    assert_eq!(narrow, json!([entry(255, 1), entry(5, 3)]));
    assert_says(game.report(), "lost entries whose keys became duplicates");
    assert_eq!(value_of::<IndexMap<u8, u8>>(&game.state).get(&5), Some(&3));
}

#[test]
fn handles_stay_right_when_a_pool_shrinks_and_grows() {
    let mut pool = VecPool::<u8>::new();
    let handles = [10, 11, 12].map(|item| pool.insert(item));
    pool.remove(handles[0]);
    let mut game = Game::from(state_of(&pool));

    let small = layout(Ty::Pool(Ty::unsigned(8).into(), 2));
    assert_eq!(game.migrate_as(&small, Owner::Author), json!({"1": 11}));
    assert_says(game.report(), "lost what did not fit in 2 places\n");

    game.migrate::<VecPool<u8>>();
    let mut pool: VecPool<u8> = value_of(&game.state);
    for _ in 0..3 {
        pool.insert(99);
    }
    assert_eq!(pool.len(), 4);
    let items = handles.map(|it| pool.get(it).copied());
    assert_eq!(items, [None, Some(11), None]);
}
