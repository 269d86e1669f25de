//! Migration between particular types that own memory.

use serde_json::{Value, json};
use shared::prelude::*;
use store::State;
use store::migrate::{Kept, Owner, Rules, migrate, migrate_part};

use crate::game::Game;
use crate::layouts::*;
use crate::model::Ty;

#[derive(Live)]
struct Tree {
    label: String,
    notes: Vec<String>,
    children: Vec<Tree>,
}

#[derive(Live)]
struct Pruned {
    #[live(was = "label")]
    name: String,
    #[live(default = vec!["new".to_owned()])]
    tags: Vec<String>,
    children: Vec<Pruned>,
}

fn node(label: &str, children: &[Value]) -> Value {
    json!({"label": label, "notes": [label], "children": children})
}

fn branch(letter: &str) -> Value {
    let leaf = node(&letter.repeat(3), &[]);
    let twig = node(&letter.repeat(2), &[leaf]);
    node(letter, &[twig])
}

fn tree() -> Value {
    node("root", &[branch("a"), branch("b")])
}

fn pruned() -> Game {
    let mut game = Game::of::<Tree>(tree());
    game.migrate::<Pruned>();
    game
}

#[test]
fn a_type_that_contains_itself_migrates_at_every_depth() {
    let deepest = get(&pruned().state, "children[1].children[0].children[0]");
    assert_eq!(
        deepest,
        json!({"name": "bbb", "tags": ["new"], "children": []})
    );
}

#[test]
fn a_type_that_contains_itself_has_notes_for_two_levels_only() {
    let game = pruned();
    assert_eq!(game.notes.len(), 6, "{}", game.report());
}

#[test]
fn a_type_that_contains_itself_keeps_what_is_removed_at_every_depth() {
    assert_eq!(pruned().migrate::<Tree>(), tree());
}

#[test]
fn a_snapshot_has_what_is_kept_at_every_depth() {
    let mut game = pruned();
    game.restart();
    assert_eq!(game.migrate::<Tree>(), tree());
}

#[test]
fn after_an_update_only_the_root_of_a_tree_has_what_was_removed() {
    let mut game = pruned();
    game.update();
    game.migrate::<Tree>();
    assert_eq!(get(&game.state, "notes"), json!(["root"]));
    assert_eq!(get(&game.state, "children[1].children[0].notes"), json!([]));
}

#[test]
fn a_default_that_owns_memory_follows_an_edit_only_where_it_was_never_changed() {
    #[derive(Live)]
    struct Before(#[live(default = "Ann")] String);
    #[derive(Live)]
    struct After(#[live(default = "Bo")] String);

    let mut game = Game::of::<Vec<Before>>(json!(["Ann", "Cy"]));
    assert_eq!(game.migrate::<Vec<After>>(), json!(["Bo", "Cy"]));
}

#[test]
fn a_part_converts_on_its_own_as_saves_and_cx_old_need() {
    let game = Game::of::<Tree>(json!({"children": [{"notes": ["x", "y"]}]}));
    let list = Ty::List(Ty::Text(4).into(), 4);
    let wanted = Ty::Boxed(list.into()).layout(&mut Rng::new(0));
    let path = "children[0].notes".parse().unwrap();
    let part = migrate_part(&game.state, &path, &wanted).unwrap().unwrap();
    assert_eq!(get(&part.state, ""), json!(["x", "y"]));
}

#[test]
fn a_migration_that_would_pass_the_limit_on_size_is_refused_before_it_allocates() {
    let small = state_of(&vec![(0_u8,); 1 << 20]);
    let huge = layout_of::<Vec<(u8, [u8; 1 << 20])>>();
    let migration = migrate(&small, &huge, Rules::new(Owner::Author, &Kept::default()));
    assert_says(migration.err().unwrap(), "past its limit of 256 MiB");
}

#[test]
fn a_root_with_defaults_can_hold_types_that_are_described_after_it() {
    #[derive(Live)]
    struct Root {
        #[live(default = 3)]
        lives: u32,
        #[live(default = "Ann")]
        name: String,
        items: Vec<Item>,
    }
    #[derive(Live)]
    struct Item {
        #[live(default = 7)]
        worth: u8,
    }
    let state = State::fresh(layout_of::<Root>());
    let stored = decode(&encode(&state)).unwrap();
    assert_eq!(
        get(&stored, ""),
        json!({"lives": 3, "name": "Ann", "items": []})
    );
}
