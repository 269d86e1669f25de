//! A recording does not pass by comparing nothing, and a fault's recording has the fault.

use std::process::Output;

use checks::*;
use serde_json::json;

fn replay(project: &Project, flags: &[&str]) -> Output {
    let mut command = project.host_command(&["--headless", "--replay", "run"]);
    command.args(flags).output().unwrap()
}

/// A game with a recording, after two of its fields have moved into a struct of their own.
fn with_moved_fields() -> Project {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub gold: u32, pub gems: u32,");
    // A migration calls `load`, so counting those would be a real difference.
    project.edit(LIB, "state.loads += 1;", "");
    let mut host = project.start(&[]);
    host.ok("step 3");
    host.ok("record run");
    host.finish();
    let purse = "#[derive(Live)] pub struct Purse { pub gold: u32, pub gems: u32 }";
    project.add(STATE, "items", purse);
    project.edit(STATE, "pub gold: u32, pub gems: u32,", "pub purse: Purse,");
    project
}

#[test]
fn a_headless_replay_names_the_fields_that_it_cannot_compare_until_it_is_accepted() {
    let project = with_moved_fields();
    let refused = replay(&project, &[]);
    assert_eq!(refused.status.code(), Some(1));
    let said = String::from_utf8_lossy(&refused.stderr);
    assert_says(
        said,
        "`gems`, `gold`; if you meant that, run `cargo accept`",
    );
    assert!(replay(&project, &["--accept"]).status.success());
    assert!(replay(&project, &[]).status.success());
}

#[test]
fn in_a_window_such_a_replay_plays_to_its_end() {
    let project = with_moved_fields();
    let display = Display::start();
    let mut host = project.start_in(&display, &["--replay", "run"]);
    let end = json!({"event": "replayed", "frames": 3, "uncompared": ["gems", "gold"]});
    assert_eq!(host.wait_for("replayed"), end);
}

#[test]
fn a_faults_recording_has_the_fault_though_an_asset_was_saved_before_it() {
    let project = Project::fixture();
    project.write("game/assets/speed.txt", "1");
    project.add(
        LIB,
        "update",
        r#"state.x += cx.assets().text("speed.txt").parse::<f32>().unwrap();
        assert!(state.x < 20.0, "too far");"#,
    );
    let mut host = project.start(&[]);
    host.ok("step 5");
    project.write("game/assets/speed.txt", "2");
    host.wait_for("asset");
    host.error("step 20");
    let file = host.wait_for("fault")["recording"].take();
    std::fs::copy(file.as_str().unwrap(), project.temporary("run")).unwrap();
    host.finish();
    let said = replay(&project, &[]).stderr;
    assert_says(
        String::from_utf8_lossy(&said),
        "panicked at frame 12: too far",
    );
}
