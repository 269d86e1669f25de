//! A shipped game's panic, as a replay.

use std::path::PathBuf;

use checks::*;
use serde_json::json;

use crate::kit::shipped;

/// A game that counts in a player save, and whose `function` panics with all that it knows.
fn doomed(function: &str, condition: &str) -> Project {
    let project = Project::fixture();
    project.edit("game/Cargo.toml", r#"["serde"]"#, r#"["serde", "ship"]"#);
    project.add(STATE, "fields", "pub counts: Vec<u32>,");
    let count = r#"let count = cx.saved("count").unwrap_or(0) + 1_u32; cx.save("count", &count); state.counts.push(count);"#;
    project.add(LIB, "start", count);
    project.add(
        LIB,
        "update",
        &format!("if state.updates % 500 == 1 {{ {count} }}"),
    );
    let facts = r#""{:?} {} {} {}", state.counts, state.x, state.starts, state.loads"#;
    project.add(
        LIB,
        function,
        &format!("if {condition} {{ panic!({facts}) }}"),
    );
    project
}

/// Plays the shipped game twice, so that it has a save. Returns its last words, and the file that it names.
fn play(project: &Project, frames: &str) -> (String, PathBuf) {
    let mut game = shipped(project);
    game.args(["--headless", "--hold", "Right", "--frames", frames]);
    let [_, output] = [(); 2].map(|()| game.output().unwrap());
    let said = String::from_utf8(output.stderr).unwrap();
    let file = PathBuf::from(said.lines().last().unwrap());
    assert!(file.starts_with(project.temporary("data")), "{said}");
    project.edit("game/Cargo.toml", r#", "ship"]"#, "]");
    (said, file)
}

#[test]
fn a_panic_in_any_of_the_five_functions_comes_back() {
    for (function, condition, frame) in [
        ("start", "state.counts[0] < 9", 0),
        ("load", "state.starts == 1", 0),
        ("update", "state.updates == 4000", 3999),
        (
            "draw",
            "state.updates == 700 && canvas.viewport().size().x == 1280.0",
            700,
        ),
        ("unload", "state.updates == 5000", 5000),
    ] {
        let project = doomed(function, condition);
        let (said, file) = play(&project, "5000");
        let mut host = project.spawn(&["--replay", file.to_str().unwrap()]);
        host.send("step 9999\n");
        let fault = host.wait_for("fault");
        assert_eq!(
            [&fault["call"], &fault["frame"]],
            [&json!(function), &json!(frame)]
        );
        assert_says(
            said,
            &format!("panicked: {}", fault["message"].as_str().unwrap()),
        );
    }
}

#[test]
fn the_author_watches_it_rewinds_and_fixes_it_and_no_save_is_written() {
    let (project, display) = (doomed("update", "state.updates == 4000"), Display::start());
    let (_, file) = play(&project, "5000");
    let flags = ["--replay", file.to_str().unwrap(), "--paused"];
    let mut host = project.start_in(&display, &flags);
    host.wait_until_it_says("from a game with other source code");
    assert_eq!(host.ok("status")["frame"], 1800);
    host.error("step 9999");
    host.wait_for("fault");
    host.ok("seek 3990");
    assert_eq!(host.get("x"), 3990.0);
    project.edit(LIB, "== 4000", "== 0");
    host.reloaded();
    host.ok("step 600");
    host.finish();
    assert!(!project.temporary("data/Fixture").exists());

    let mut host = project.spawn(&flags[..2]);
    host.send("step 9999\n");
    let ended = host.wait_for("report-ended");
    assert_eq!(ended["frames"], 2200);
    assert_says(&ended["missed"], "4000 1 1");
    host.wait_until_it_says("without their panic");
}

#[test]
fn a_game_can_write_one_with_no_panic() {
    let project = doomed("update", "false");
    project.add(LIB, "update", "if state.updates == 30 { cx.report_bug(); }");
    let (_, file) = play(&project, "60");
    let mut host = project.spawn(&["--replay", file.to_str().unwrap()]);
    host.send("step 9999\n");
    assert_eq!(
        host.wait_for("report-ended"),
        json!({"event": "report-ended", "frames": 30, "missed": null})
    );
}

#[test]
fn a_report_that_a_release_has_written_still_leads_to_its_panic() {
    let project = doomed("update", "state.updates == 4000");
    project.edit("game/Cargo.toml", r#", "ship"]"#, "]");
    project.write("tmp/sent", fixture_file("version-2-report.recording"));
    let mut host = project.spawn(&["--replay", "sent"]);
    host.send("step 9999\n");
    assert_eq!(
        host.wait_for("fault")["message"],
        "[10, 11, 12, 13, 14, 15, 16, 17, 18] 4000 1 1"
    );
}

#[test]
fn a_late_panic_comes_back_with_the_saves_that_load_has_read() {
    let project = doomed("update", "state.updates == 4000");
    project.add(LIB, "start", r#"cx.save("settings", &7_u32);"#);
    project.add(LIB, "load", r#"cx.saved::<u32>("settings").unwrap();"#);
    let (_, file) = play(&project, "5000");
    let mut host = project.spawn(&["--replay", file.to_str().unwrap()]);
    host.send("step 9999\n");
    assert_eq!(host.wait_for("fault")["call"], "update");
}
