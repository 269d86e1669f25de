//! Which edits an author is warned of: those that change values in use, or look like a mistake.

use serde_json::json;

use crate::game::{Game, live};
use crate::layouts::*;

live! {
    enum Item { Rock, Sword, Bow }
    struct Hero { gold: u32, item: Item }
}

fn hero() -> Game {
    Game::of::<Hero>(json!({"gold": 1000, "item": "Sword"}))
}

#[track_caller]
fn assert_one_risk(risks: Vec<String>, expected: &str) {
    assert_eq!(risks.len(), 1, "{risks:?}");
    assert_says(&risks[0], expected);
}

#[track_caller]
fn assert_no_risk(risks: Vec<String>) {
    assert!(risks.is_empty(), "{risks:?}");
}

#[test]
fn a_field_that_looks_renamed_is_a_risk_that_says_what_to_add() {
    live! { struct New { coins: u32, item: Item } }
    let advice = r#"gold: if `coins` is its new name, add `#[live(was = "gold")]`"#;
    assert_one_risk(hero().risks::<New>(), advice);
}

#[test]
fn a_variant_that_looks_renamed_is_a_risk_though_nothing_holds_it() {
    live! { enum Other { Rock, Sword, Sling } struct New { gold: u32, item: Other } }
    assert_one_risk(
        hero().risks::<New>(),
        "item.Bow: if `Sling` is its new name",
    );
}

#[test]
fn a_field_that_looks_moved_is_a_risk() {
    live! { struct Purse { gold: u32 } struct New { purse: Purse, item: Item } }
    assert_one_risk(hero().risks::<New>(), "gold: if it has moved to `purse`");
}

#[test]
fn removing_a_variant_that_is_in_use_is_a_risk() {
    live! { enum Other { Rock, Bow } struct New { gold: u32, item: Other } }
    assert_one_risk(hero().risks::<New>(), "item.Sword: undo the edit");
}

#[test]
fn narrowing_a_number_that_does_not_fit_is_a_risk() {
    live! { struct New { gold: u8, item: Item } }
    assert_one_risk(hero().risks::<New>(), "gold: undo the edit");
}

#[test]
fn a_type_that_does_not_convert_is_a_risk() {
    live! { struct New { gold: String, item: Item } }
    assert_one_risk(hero().risks::<New>(), "gold: undo the edit");
}

#[test]
fn plainly_removing_a_field_is_no_risk() {
    live! { struct New { item: Item } }
    assert_no_risk(hero().risks::<New>());
}

#[test]
fn removing_a_variant_that_nothing_holds_is_no_risk() {
    live! { enum Other { Rock, Sword } struct New { gold: u32, item: Other } }
    assert_no_risk(hero().risks::<New>());
}

#[test]
fn narrowing_a_number_that_fits_is_no_risk() {
    live! { struct New { gold: u16, item: Item } }
    assert_no_risk(hero().risks::<New>());
}

#[test]
fn adding_reordering_and_renaming_with_was_are_no_risk() {
    live! { struct New { item: Item, lives: u8, #[live(was = "gold")] coins: u32 } }
    assert_no_risk(hero().risks::<New>());
}

#[test]
fn undoing_a_risky_edit_is_no_risk() {
    live! { struct New { coins: u32, item: Item } }
    let mut game = hero();
    game.reload::<New>();
    assert_no_risk(game.risks::<Hero>());
}

#[test]
fn a_risk_stays_through_the_next_edit_if_that_does_not_mend_it() {
    live! { struct New { gold: u8, item: Item } struct Later { gold: u8, item: Item, lives: u8 } }
    let mut game = hero();
    game.reload::<New>();
    assert_one_risk(game.risks::<Later>(), "gold: undo the edit");
}
