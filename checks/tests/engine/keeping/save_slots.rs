//! Listing and deleting saves, and development's own folder of them.

use std::fs;

use checks::*;
use serde_json::json;

use super::{SAVES, names_in, save_file, stored};

/// A game that reads `gold` in `start`, and saves it in each update.
fn miser() -> Project {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub gold: u32,");
    let read = r#"state.gold = cx.saved("gold").unwrap_or(0);"#;
    project.add(LIB, "start", read);
    project.add(LIB, "update", r#"cx.save("gold", &state.gold);"#);
    project
}

/// Gives the shipped game a save, and returns its bytes. Development has none.
fn ship_with_gold(project: &Project, gold: u32) -> Vec<u8> {
    let mut host = project.start(&[]);
    host.ok(&format!("set gold {gold}"));
    host.ok("step");
    host.finish();
    let bytes = fs::read(save_file(project, "gold")).unwrap();
    fs::remove_dir_all(project.path(SAVES)).unwrap();
    project.write("tmp/data/Fixture/gold.save", &bytes);
    bytes
}

/// A game that saves on `A`, deletes on `D`, and lists the saves in each update.
fn slots() -> Project {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub names: Vec<String>, pub next: String,");
    project.add(
        LIB,
        "update",
        r#"state.names = cx.save_names();
        state.x += cx.saved_part::<f32>("b", "1").unwrap_or(0.0);
        if input.pressed(Key::A) { cx.save(&state.next, &(true, state.updates)); }
        if input.pressed(Key::D) { cx.delete_save(&state.next); }"#,
    );
    project
}

fn tap_with_name(host: &mut Host, key: &str, name: &str) {
    host.ok(&format!("set next {}", json!(name)));
    host.ok(&format!("press {key}"));
    host.ok("step");
    host.ok(&format!("release {key}"));
    host.ok("step");
}

#[test]
fn development_begins_with_a_copy_of_the_shipped_games_saves_and_never_writes_them() {
    let project = miser();
    let shipped = ship_with_gold(&project, 20_623);
    let mut host = project.start(&[]);
    assert_eq!(host.get("gold"), 20_623);
    host.ok("set gold 0");
    host.ok("step");
    host.finish();
    assert_eq!(project.start(&[]).get("gold"), 0);
    assert!(fs::read(project.path("tmp/data/Fixture/gold.save")).unwrap() == shipped);
}

#[test]
fn cleared_development_saves_stay_empty() {
    let project = miser();
    ship_with_gold(&project, 5);
    let mut host = project.start(&[]);
    host.ok("step");
    host.ok("clear-saves");
    host.ok("reset");
    assert_eq!(host.get("gold"), 0);
    host.finish();
    assert_eq!(project.start(&[]).get("gold"), 0);
    assert_eq!(names_in(&project, "tmp/data/Fixture"), ["gold.save"]);
}

#[test]
fn a_file_that_someone_deletes_is_gone_and_is_written_again() {
    let project = miser();
    let file = save_file(&project, "gold");
    let mut host = project.start(&[]);
    for round in 0..2 {
        host.ok("set gold 9");
        host.ok("step");
        eventually(&format!("round {round} is written"), || file.exists());
        assert_eq!(stored(&project, "gold"), 9);
        fs::remove_file(&file).unwrap();
        // The host may not yet have heard that it is written.
        eventually("a fresh game has no save", || {
            host.ok("reset");
            host.get("gold") == 0
        });
    }
}

#[test]
fn saves_are_listed_in_order_under_the_names_that_they_were_given() {
    let project = slots();
    project.write(&format!("{SAVES}/b - Copy.save"), "the player's own");
    let mut host = project.start(&[]);
    for name in ["b", "Zoë/1\n", "a.save"] {
        tap_with_name(&mut host, "A", name);
    }
    tap_with_name(&mut host, "D", "b");
    let names = json!(["Zoë/1\n", "a.save"]);
    assert_eq!(host.get("names"), names);
    host.finish();

    let mut host = project.start(&[]);
    host.ok("step");
    assert_eq!(host.get("names"), names);
}

#[test]
fn a_recording_has_the_list_and_the_parts_that_were_read_and_deletes_nothing() {
    let project = slots();
    let mut host = project.start(&[]);
    for (key, name) in [("A", "a"), ("A", "b"), ("A", "c"), ("D", "a")] {
        tap_with_name(&mut host, key, name);
    }
    tap_with_name(&mut host, "A", "a");
    assert_ne!(host.get("x"), 0.0);
    host.ok("record-range 5 8 run");
    host.finish();

    let display = Display::start();
    let mut host = project.start_in(&display, &["--replay", "run"]);
    assert_eq!(host.wait_for("replayed")["frames"], 3);
    host.finish();
    assert_eq!(names_in(&project, SAVES), ["a.save", "b.save", "c.save"]);

    fs::remove_dir_all(project.path(SAVES)).unwrap();
    succeed(&mut project.host_command(&["--headless", "--replay", "run"]));
}

#[test]
fn a_recording_that_reads_one_save_again_and_again_plays() {
    let project = slots();
    project.write("tmp/run", fixture_file("version-2-saves.recording"));
    succeed(&mut project.host_command(&["--headless", "--replay", "run"]));
}

#[test]
fn the_history_holds_each_save_that_was_read_once() {
    const SAVES: u64 = 100;
    const SIZE: u64 = 16 << 10;
    let project = Project::fixture();
    let write = "for n in 0..100_u8 { cx.save(&n.to_string(), &vec![n; 16 << 10]); }";
    project.add(LIB, "start", write);
    let read =
        "state.x = cx.saved::<Vec<u8>>(&(state.updates % 100).to_string()).unwrap()[9].into();";
    project.add(LIB, "update", read);
    let mut host = project.start(&["--temporary-saves"]);
    host.ok("step 307");
    assert_eq!(host.get("x"), 7.0);
    let bytes = host.ok("history")["bytes"].as_u64().unwrap();
    assert!(
        (SAVES * SIZE..SAVES * SIZE * 5 / 4).contains(&bytes),
        "{bytes}"
    );
}
