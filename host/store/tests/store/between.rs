//! A past frame goes straight to the present layout, by way of the renames in between and nothing else.

use std::sync::Arc;

use serde_json::{Value, json};
use shared::prelude::*;
use store::Layout;
use store::migrate::{Kept, Owner, Rules, migrate};

use crate::game::{Game, live};
use crate::layouts::*;

fn by_way_of<Past: Live, Present: Live>(past: Value, between: &[Arc<Layout>]) -> Value {
    let past = Game::of::<Past>(past).state;
    let rules = Rules {
        owner: Owner::Author,
        kept: &Kept::default(),
        between,
    };
    let migration = migrate(&past, &layout_of::<Present>(), rules).unwrap();
    get(&migration.state, "")
}

live! { struct Purse { gold: u32 } }

#[test]
fn a_typo_that_has_been_mended_does_no_damage() {
    live! { struct Typo { glod: u32 } }
    let between = [layout_of::<Vec<Typo>>()];
    let present = by_way_of::<Vec<Purse>, Vec<Purse>>(json!([{"gold": 7}]), &between);
    assert_eq!(present, json!([{"gold": 7}]));
}

#[test]
fn a_typo_in_a_variant_that_has_been_mended_does_no_damage() {
    live! { enum Item { Rock, Sword } enum Typo { Rock, Swrod } }
    let present = by_way_of::<Item, Item>(json!("Sword"), &[layout_of::<Typo>()]);
    assert_eq!(present, "Sword");
}

#[test]
fn a_narrower_number_in_between_clamps_nothing() {
    live! { struct Narrow { gold: u8 } }
    let present = by_way_of::<Purse, Purse>(json!({"gold": 1000}), &[layout_of::<Narrow>()]);
    assert_eq!(present, json!({"gold": 1000}));
}

#[test]
fn a_default_in_between_is_not_followed() {
    live! { struct Five { #[live(default = 5)] gold: u32 } }
    let present = by_way_of::<Purse, Purse>(json!({"gold": 5}), &[layout_of::<Five>()]);
    assert_eq!(present, json!({"gold": 5}));
}

#[test]
fn a_rename_is_carried_though_its_was_has_since_been_deleted() {
    live! { struct Renamed { #[live(was = "gold")] coins: u32 } struct Tidied { coins: u32 } }
    let present = by_way_of::<Purse, Tidied>(json!({"gold": 7}), &[layout_of::<Renamed>()]);
    assert_eq!(present, json!({"coins": 7}));
}

#[test]
fn a_swap_is_carried_though_its_was_has_since_been_deleted() {
    live! {
        struct Pair { a: u8, b: u8 }
        struct Swapped { #[live(was = "b")] a: u8, #[live(was = "a")] b: u8 }
    }
    let present = by_way_of::<Pair, Pair>(json!({"a": 1, "b": 2}), &[layout_of::<Swapped>()]);
    assert_eq!(present, json!({"a": 2, "b": 1}));
}

#[test]
fn a_merge_of_variants_is_carried_though_its_was_has_since_been_deleted() {
    live! {
        enum Item { Rock, Sword, Dagger }
        enum Merged { Rock, #[live(was = "Dagger")] Sword }
        enum Tidied { Rock, Sword }
    }
    let present = by_way_of::<Item, Tidied>(json!("Dagger"), &[layout_of::<Merged>()]);
    assert_eq!(present, "Sword");
}
