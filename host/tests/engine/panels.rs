//! What the overlay's controls do.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use egui::{Key, PointerButton, vec2};
use host::dev::for_tests::{Command, log};
use serde_json::json;
use shared::Live;
use store::{Layout, State};

use crate::support::asset_path;
use crate::support::desk::Desk;

#[test]
fn a_slider_tunes() {
    let mut desk = Desk::new();
    desk.drag_right(desk.editor("jump"));
    assert_eq!(desk.model().tunables.values()["jump"], "400.0");
}

#[test]
fn there_is_something_to_save_only_after_tuning() {
    let mut desk = Desk::new();
    desk.click("Save to source");
    assert!(desk.take_commands().is_empty());

    desk.drag_right(desk.editor("jump"));
    desk.click("Save to source");
    let commands = desk.take_commands();
    assert!(matches!(commands[..], [Command::SaveTunables(None)]));
}

#[test]
fn undoing_gives_a_tunable_the_value_in_its_source() {
    let mut desk = Desk::new();
    desk.model().tunables.set("jump", "400.0").unwrap();
    desk.settle();
    desk.click("Undo all");
    assert_eq!(desk.model().tunables.values()["jump"], "100.0");
}

fn state_tab() -> Desk {
    let mut desk = Desk::new();
    desk.click("State");
    desk
}

#[test]
fn a_click_sets_a_flag() {
    let mut desk = state_tab();
    desk.click_at(desk.editor("flag"));
    assert_eq!(desk.get("flag"), true);
}

#[test]
fn a_number_with_a_range_is_dragged_no_further_than_its_end() {
    let mut desk = state_tab();
    desk.drag_right(desk.editor("level"));
    assert_eq!(desk.get("level"), 10);
}

#[test]
fn a_number_with_no_range_can_be_dragged() {
    let mut desk = state_tab();
    desk.drag_right(desk.editor("free"));
    assert!(desk.get("free").as_f64().unwrap() > 0.0);
}

#[test]
fn text_applies_as_it_is_typed() {
    let mut desk = state_tab();
    desk.type_in(desk.editor("name"), "Bo");
    assert_eq!(desk.get("name"), "Bo");
}

#[test]
fn a_click_gives_an_option_a_value() {
    let mut desk = state_tab();
    desk.click_at(desk.editor("target"));
    assert_eq!(desk.get("target"), 0);
}

#[test]
fn a_variant_is_picked_from_a_list() {
    let mut desk = state_tab();
    desk.click_at(desk.editor("pick"));
    desk.click("Playing");
    assert_eq!(desk.get("pick"), json!({"Playing": {"seconds": 0.0}}));
}

#[test]
fn a_colour_is_edited_in_a_picker() {
    let mut desk = state_tab();
    desk.click_at(desk.editor("tint"));
    let green = desk.number_box("G ").center();
    desk.drag(PointerButton::Primary, green, green - vec2(800.0, 0.0));
    let magenta = json!({"r": 255, "g": 0, "b": 255, "a": 255});
    assert_eq!(desk.get("tint"), magenta);
}

#[test]
fn the_search_reaches_into_long_lists() {
    let mut desk = state_tab();
    desk.type_in(desk.text_box("Search"), " cells[76543]");
    desk.click_at(desk.editor("cells[76543]"));
    assert_eq!(desk.get("cells[76543]"), true);
    assert!(!desk.shows("flag"));
}

#[derive(Live)]
struct Dungeon {
    things: Vec<Thing>,
    gems: BTreeMap<String, u8>,
}

#[derive(Live)]
enum Thing {
    Rock,
    Chest { holds: Vec<Thing>, is_open: bool },
}

fn dungeon() -> Desk {
    let mut desk = Desk::showing_fresh::<Dungeon>();
    desk.click("State");
    desk
}

fn dungeon_with_a_rock_and_a_chest() -> Desk {
    let mut desk = dungeon();
    desk.click("things");
    desk.click("Add an item");
    desk.click("Add an item");
    desk.click_at(desk.editor("1"));
    desk.click("Chest");
    desk
}

#[test]
fn a_key_is_added_to_a_map() {
    let mut desk = dungeon();
    desk.click("gems");
    desk.type_in(desk.text_box("Type a key"), "ruby");
    desk.press(Key::Enter);
    assert_eq!(desk.get("gems.ruby"), 0);
}

#[test]
fn items_are_added_to_a_list() {
    let desk = dungeon_with_a_rock_and_a_chest();
    let chest = json!({"Chest": {"holds": [], "is_open": false}});
    assert_eq!(desk.get("things"), json!(["Rock", chest]));
}

#[test]
fn an_item_is_removed_with_the_right_button() {
    let mut desk = dungeon_with_a_rock_and_a_chest();
    desk.right_click("0");
    desk.click("Remove");
    let chest = json!({"Chest": {"holds": [], "is_open": false}});
    assert_eq!(desk.get("things"), json!([chest]));
}

#[test]
fn the_search_ends_in_a_type_that_contains_itself() {
    let mut desk = dungeon_with_a_rock_and_a_chest();
    desk.type_in(desk.text_box("Search"), "open");
    assert!(desk.shows("is_open"));
    assert!(!desk.shows("gems"));
}

#[derive(Live)]
struct Camp {
    #[live(default = Some(Tent::fresh()))]
    tent: Option<Tent>,
    plan: Option<Option<u8>>,
}

#[derive(Live)]
struct Tent {
    pegs: u8,
}

fn camp() -> Desk {
    let mut desk = Desk::showing_fresh::<Camp>();
    desk.click("State");
    desk
}

#[test]
fn a_click_gives_an_option_of_an_option_a_value() {
    let mut desk = camp();
    desk.click_at(desk.editor("plan"));
    assert_eq!(desk.get("plan"), 0);
}

#[test]
fn the_search_unfolds_an_option() {
    let mut desk = camp();
    desk.type_in(desk.text_box("Search"), "peg");
    assert!(desk.shows("pegs"));
}

/// A state with a number `lives`, and a struct `hero` that has a serde value `bag`.
const HERO_LAYOUT: &str = r#"{"types": [
    {"name": "u8", "size": 1, "kind": {"scalar": "u8"}},
    {"name": "Bag", "size": 8, "on_heap": true, "kind": {"serde": {}}},
    {"name": "Hero", "size": 8, "kind": {"struct": [
        {"name": "bag", "was": [], "type": 1, "offset": 0}
    ]}},
    {"name": "Game", "size": 9, "kind": {"struct": [
        {"name": "hero", "was": [], "type": 2, "offset": 0},
        {"name": "lives", "was": [], "type": 0, "offset": 8}
    ]}}
]}"#;

#[test]
fn the_search_reaches_into_a_serde_value_inside_a_struct() {
    let fresh = State::fresh(Layout::read(HERO_LAYOUT, &[]).unwrap().into());
    let bag = rmp_serde::to_vec(&json!({"gold": 3})).unwrap();
    let slot = fresh.serde_values()[0].slot;
    let mut desk = Desk::showing(fresh.with_serde_values([(slot, &bag[..])]).unwrap());
    desk.click("State");
    desk.type_in(desk.text_box("Search"), "gol");
    assert!(desk.shows("gold"));
    assert!(!desk.shows("lives"));
}

/// The snapshot has a plain static `LIVES`, and a serde one `NOTES` with a list named `first`.
fn search_in_serde_static() -> Desk {
    let snapshot = host::files::read_snapshot(&asset_path("serde-static.snapshot")).unwrap();
    let mut desk = Desk::showing(snapshot.state);
    desk.click("State");
    desk.type_in(desk.text_box("Search"), "FIRS");
    desk
}

#[test]
fn the_search_reaches_into_serde_statics() {
    let desk = search_in_serde_static();
    assert!(desk.shows("NOTES"));
    assert!(!desk.shows("LIVES"));
}

#[test]
fn a_number_in_a_serde_static_can_be_dragged() {
    let mut desk = search_in_serde_static();
    desk.click("first");
    desk.drag_right(desk.editor("0"));
    let Some(Command::Set(path, json)) = desk.take_commands().pop() else {
        panic!("nothing was set");
    };
    assert_eq!(path.to_string(), "NOTES.first[0]");
    assert!(json.parse::<u32>().unwrap() > 1);
}

#[test]
fn dragging_the_timeline_seeks() {
    let mut desk = Desk::new();
    let bar = desk.place("Timeline");
    let near_the_end = bar.right_center() - vec2(2.0, 0.0);
    desk.drag(PointerButton::Primary, near_the_end, bar.center());
    assert_eq!(desk.model().status.frame, 50);
    assert!(desk.take_commands().is_empty());
}

#[test]
fn dragging_the_timeline_with_the_right_button_loops() {
    let mut desk = Desk::new();
    let bar = desk.place("Timeline");
    let near_the_end = bar.right_center() - vec2(2.0, 0.0);
    desk.drag(PointerButton::Secondary, bar.center(), near_the_end);
    let [Command::Loop(frames)] = &desk.take_commands()[..] else {
        panic!("the drag did not ask for one loop");
    };
    assert_eq!(*frames, Some(50..100));
}

#[test]
fn the_menu_records_the_history_or_a_stretch_of_it() {
    let mut desk = Desk::new();
    desk.model().status.frame = 30;
    for (item, looping, expected) in [
        ("Record the history", None, None),
        ("Record up to here", None, Some(0..=30)),
        ("Record from here on", None, Some(30..=100)),
        ("Record the loop", Some([20, 40]), Some(20..=40)),
    ] {
        desk.model().status.looping = looping;
        desk.click("More");
        desk.click(item);
        let [Command::Record(frames, file)] = &desk.take_commands()[..] else {
            panic!("`{item}` did not ask for one recording");
        };
        assert_eq!(*frames, expected, "{item}");
        assert!(file.starts_with("data"), "{item}");
    }
}

/// A process has one log, so its tests take turns. A turn begins with 500 lines in it.
fn take_the_log() -> MutexGuard<'static, ()> {
    static TURNS: Mutex<()> = Mutex::new(());
    let turn = TURNS.lock().unwrap_or_else(PoisonError::into_inner);
    *log() = Default::default();
    write_lines(0..500);
    turn
}

fn write_lines(numbers: Range<u32>) {
    for number in numbers {
        log().write(&format!("line {number}\n"));
    }
}

fn log_tab() -> Desk {
    let mut desk = Desk::new();
    desk.click("Log");
    desk
}

#[test]
fn the_log_opens_at_its_end() {
    let _turn = take_the_log();
    // Another tab that has been scrolled must not matter.
    let mut desk = state_tab();
    desk.click("cells");
    desk.click("0 to 9999");
    desk.click("Log");
    assert!(desk.shows("line 499"));
    assert!(!desk.shows("line 0"));
}

#[test]
fn the_log_follows_new_lines() {
    let _turn = take_the_log();
    let mut desk = log_tab();
    write_lines(500..3000);
    desk.settle();
    assert!(desk.shows("line 2999"));
}

#[test]
fn the_log_folds_a_repeated_line_however_it_arrives() {
    let _turn = take_the_log();
    log().write("again\nag");
    log().write("ain\nagain\n");
    let desk = log_tab();
    assert!(desk.shows("3×"));
    assert!(desk.shows("again"));
}

#[test]
fn the_log_shows_a_line_that_has_not_ended() {
    let _turn = take_the_log();
    log().write("half a");
    assert!(log_tab().shows("half a"));
}

#[test]
fn the_log_is_filtered_whatever_the_letter_case() {
    let _turn = take_the_log();
    write_lines(500..3000);
    log().write("again\n");
    let mut desk = log_tab();
    desk.type_in(desk.text_box("Filter"), "LINE 123");
    assert!(desk.shows("line 1234"));
    assert!(!desk.shows("again"));
}

#[test]
fn the_log_can_be_cleared() {
    let _turn = take_the_log();
    let mut desk = log_tab();
    assert!(desk.shows("line 499"));
    desk.click("Clear");
    assert!(!desk.shows("line 499"));
}
