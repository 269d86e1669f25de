//! Comparing a recorded state with one that a replay has reached.

use std::collections::BTreeMap;

use serde_json::{Value, json};
use shared::prelude::*;
use store::compare::{Comparison, Mismatch, compare};

use crate::game::{Game, live};
use crate::run::Run;

#[test]
fn a_mismatch_is_found_if_and_only_if_there_is_one() {
    for seed in 0..1500 {
        let rng = &mut Rng::new(seed);
        let mut run = Run::new(rng, 0);
        let before = run.state.clone();
        run.change(rng);
        let is_equal = before.root().equals(run.state.root());
        let mismatch = compare(&before, &run.state).mismatch;
        assert_eq!(mismatch.is_none(), is_equal, "seed {seed}");
    }
}

#[test]
fn the_path_of_a_mismatch_leads_to_it() {
    let mut followed = 0;
    for seed in 0..1500 {
        let rng = &mut Rng::new(seed);
        let mut run = Run::new(rng, 0);
        let before = run.state.clone();
        run.change(rng);
        if let Some(mismatch) = compare(&before, &run.state).mismatch
            && mismatch.found != "nothing"
        {
            let there = run.state.get(&mismatch.path.parse().unwrap()).unwrap();
            assert!(there.starts_with(&mismatch.found), "seed {seed}");
            followed += 1;
        }
    }
    assert!(followed > 500, "{followed}");
}

fn compared<Recorded: Live, Found: Live>(recorded: Value, found: Value) -> Comparison {
    let recorded = Game::of::<Recorded>(recorded).state;
    let found = Game::of::<Found>(found).state;
    compare(&recorded, &found)
}

live! { struct Stats { gold: u32, lives: u8 } }

#[test]
fn fields_that_have_moved_into_a_struct_are_named_as_uncompared() {
    live! { struct Nested { stats: Stats } }
    let comparison = compared::<Stats, Nested>(json!({"gold": 5}), json!({}));
    assert_eq!(Vec::from_iter(comparison.uncompared), ["gold", "lives"]);
}

#[test]
fn a_field_whose_type_does_not_convert_is_named_as_uncompared() {
    live! { struct Retyped { gold: String, lives: u8 } }
    let comparison = compared::<Stats, Retyped>(json!({}), json!({}));
    assert_eq!(Vec::from_iter(comparison.uncompared), ["gold"]);
}

#[test]
fn a_field_that_all_items_lack_is_named_once() {
    live! { struct Less { lives: u8 } }
    let comparison = compared::<Vec<Stats>, Vec<Less>>(json!([{}, {}]), json!([{}, {}]));
    assert_eq!(Vec::from_iter(comparison.uncompared), ["[].gold"]);
}

#[test]
fn an_array_that_has_shrunk_is_named_as_uncompared() {
    live! { struct Long { row: [u8; 3] } struct Short { row: [u8; 2] } }
    let comparison = compared::<Long, Short>(json!({}), json!({}));
    assert_eq!(Vec::from_iter(comparison.uncompared), ["row"]);
}

#[test]
fn a_field_that_is_renamed_and_widened_is_still_compared() {
    live! { struct Later { added: u8, lives: u8, #[live(was = "gold")] coins: u64 } }
    let comparison = compared::<Stats, Later>(json!({"gold": 5}), json!({"coins": 6}));
    assert!(comparison.uncompared.is_empty());
    assert_eq!(comparison.mismatch.unwrap().path, "coins");
}

live! {
    enum Item { Stick, Gem, Bow }
    enum RenamedItem { #[live(was = "Bow")] Sling, #[live(was = "Stick")] Staff, Gem }
}

fn counts(entries: &[(&str, u32)]) -> Value {
    let entry = |&(key, value)| json!({"key": key, "value": value});
    entries.iter().map(entry).collect()
}

fn mismatch_after_renaming_keys(found: &[(&str, u32)]) -> Option<Mismatch> {
    let recorded = counts(&[("Stick", 1), ("Gem", 2), ("Bow", 3)]);
    compared::<BTreeMap<Item, u32>, BTreeMap<RenamedItem, u32>>(recorded, counts(found)).mismatch
}

#[test]
fn a_renamed_key_is_no_mismatch() {
    let found = [("Sling", 3), ("Staff", 1), ("Gem", 2)];
    assert_eq!(mismatch_after_renaming_keys(&found), None);
}

#[test]
fn the_value_of_a_renamed_key_is_compared() {
    let found = [("Sling", 3), ("Staff", 9), ("Gem", 2)];
    let mismatch = mismatch_after_renaming_keys(&found).unwrap();
    assert_eq!([mismatch.expected, mismatch.found], ["1", "9"]);
}

#[test]
fn a_missing_entry_is_found_among_renamed_keys() {
    let mismatch = mismatch_after_renaming_keys(&[("Staff", 1), ("Gem", 2)]).unwrap();
    assert_eq!([mismatch.expected, mismatch.found], ["3", "nothing"]);
}
