//! Player saves.

use std::fs;

use checks::*;
use serde_json::json;

use super::shipped;

const FILE: &str = "tmp/data/Fixture/development/progress.save";

/// A game that reads `progress` in `start`, and saves it in each update.
fn saver(fields: &str) -> Project {
    let project = Project::fixture();
    project.add(
        STATE,
        "items",
        &format!("#[derive(Live)] pub struct Progress {{ {fields} }}"),
    );
    project.add(STATE, "fields", "pub progress: Option<Progress>,");
    project.add(LIB, "start", r#"state.progress = cx.saved("progress");"#);
    project.add(
        LIB,
        "update",
        r#"if let Some(it) = &state.progress { cx.save("progress", it); }"#,
    );
    project
}

#[test]
fn a_save_is_there_in_the_next_run_and_a_failed_frame_saves_nothing() {
    let project = saver("pub level: u8, pub name: String");
    let (mut host, progress) = (project.start(&[]), json!({"level": 7, "name": "Zoë"}));
    assert!(host.get("progress").is_null());
    host.ok(&format!("set progress {progress}"));
    host.ok("step");
    host.ok("set progress.level 8");
    project.set_trap("update panic");
    host.error("step");
    host.finish();
    assert_eq!(project.start(&[]).get("progress"), progress);
}

#[test]
fn a_version_1_save_opens_and_is_migrated() {
    let project = saver(
        r#"pub name: String, #[live(default = 3)] pub lives: u8, #[live(was = "level")] pub stage: f32"#,
    );
    project.write(FILE, fixture_file("version-1.save"));
    assert_eq!(
        project.start(&[]).get("progress"),
        json!({"name": "Zoë", "lives": 3, "stage": 7.0})
    );
}

#[test]
fn a_damaged_save_is_reported_and_kept() {
    let project = saver("pub level: u8");
    let damaged = &fixture_file("version-1.save")[..50];
    project.write(FILE, damaged);
    let mut host = project.start(&[]);
    host.wait_until_it_says("cut short");
    host.ok(r#"set progress {"level": 1}"#);
    host.ok("step");
    host.finish();
    assert_eq!(
        fs::read(project.path(FILE).with_extension("unreadable-1")).unwrap(),
        damaged
    );
}

#[test]
fn a_saves_name_is_never_a_path() {
    let project = Project::fixture();
    project.add(LIB, "start", r#"cx.save("../Up", &1u8);"#);
    project.start(&[]).finish();
    assert!(
        project
            .path("tmp/data/Fixture/development/%2E%2E%2F%55p.save")
            .is_file()
    );
}

#[test]
fn a_test_run_and_a_headless_replay_leave_the_players_saves_alone() {
    let project = saver("pub level: u8");
    project.add(
        LIB,
        "unload",
        r#"cx.save("progress", &Progress { level: state.updates as u8 });"#,
    );
    let (mut host, recording) = (project.start(&[]), project.temporary("run.recording"));
    host.ok("step 2");
    host.ok(&format!("record {}", recording.display()));
    host.ok("step 5");
    host.finish();

    let mut host = project.start(&["--temporary-saves"]);
    assert!(host.get("progress").is_null());
    host.finish();
    let mut host = project.start(&["--replay", recording.to_str().unwrap()]);
    host.send("resume\n");
    host.wait_until_it_says("frames match");
    assert!(host.finish().success());
    assert_eq!(project.start(&[]).get("progress"), json!({"level": 7}));
}

/// Until this file is deleted, no save can be written.
fn block_saves(project: &Project) -> std::path::PathBuf {
    project.write("tmp/data", "a file in place of the folder");
    project.temporary("data")
}

#[test]
fn a_save_that_failed_is_written_as_soon_as_it_can_be_and_at_the_latest_on_quitting() {
    let project = saver("pub level: u8");
    for quits_at_once in [false, true] {
        let _ = fs::remove_dir_all(project.temporary("data"));
        let mut host = project.start(&[]);
        let obstacle = block_saves(&project);
        host.ok(r#"set progress {"level": 7}"#);
        host.ok("step");
        host.wait_until_it_says("cannot write");
        fs::remove_file(obstacle).unwrap();
        if !quits_at_once {
            eventually("it is written", || project.path(FILE).exists());
        }
        host.finish();
        assert_eq!(project.start(&[]).get("progress.level"), 7);
    }
}

#[test]
fn a_player_is_told_of_a_save_that_cannot_be_written() {
    let (project, display) = (Project::fixture(), Display::start());
    project.add(LIB, "start", r#"cx.save("best", &7u8);"#);
    project.add(LIB, "update", "if input.held(Key::Q) { cx.quit(); }");
    let obstacle = block_saves(&project);
    let mut game = Host::spawn(shipped(&project).env("DISPLAY", &display.name));
    let window = display.focus_window();
    eventually("the title says so", || {
        let title = display.xdotool(&format!("getwindowname {window}"));
        title.ends_with("(cannot save)")
    });
    display.xdotool("keydown q");
    let message_box = display.wait_for_window("Not saved");
    fs::remove_file(obstacle).unwrap();
    display.xdotool(&format!("windowfocus --sync {message_box} key Return"));
    assert!(game.wait_for_exit().success());
    let mut files = files_in(&project.temporary("data"));
    assert!(files.any(|it| it.ends_with("best.save")));
}

#[test]
fn what_a_killed_game_left_half_written_is_cleared_away() {
    let project = saver("pub level: u8");
    let [litter, other] =
        [".tmpA1b2C3", "notes.txt"].map(|it| format!("tmp/data/Fixture/development/{it}"));
    project.write(&litter, "KINDLING");
    project.write(&other, "the player's own");
    project.start(&[]).finish();
    assert!(!project.path(&litter).exists() && project.path(&other).exists());
}
