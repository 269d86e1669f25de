//! `record` and `--replay`.

use std::fs;

use checks::*;

use super::walk;

const FILE: &str = "run.recording";

/// A game that depends on a tunable, a player save and a serde static.
fn recordable() -> Project {
    let project = Project::fixture();
    project.add(
        LIB,
        "items",
        "#[live_static(serde)] static TRACK: Vec<f32>;",
    );
    project.add(
        LIB,
        "update",
        r#"state.x += tune!(wind = 0.5) + cx.saved::<f32>("gust").unwrap_or(0.0);
        if input.pressed(Key::S) { cx.save("gust", &state.x); }
        TRACK.write(cx).push(state.x);"#,
    );
    project
}

/// Eleven frames, with every kind of thing that can change a run.
fn record(project: &Project) {
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 3);
    host.ok("set presses 40");
    walk(&mut host, "S", 2);
    host.ok("tune wind 2");
    walk(&mut host, "Left", 2);
    host.ok("reset");
    host.ok("set TRACK [9]");
    walk(&mut host, "Space", 4);
    host.ok(&format!("record {FILE}"));
    host.finish();
}

/// The exit code, and what was said.
fn replay(project: &Project, file: &str, flags: &[&str]) -> (i32, String) {
    let output = project
        .host_command(&["--headless", "--replay", file])
        .args(flags)
        .output()
        .unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8_lossy(&output.stderr).into_owned(),
    )
}

#[track_caller]
fn assert_replay(project: &Project, code: i32, says: &str) {
    let (found, said) = replay(project, FILE, &[]);
    assert_says(said, says);
    assert_eq!(found, code);
}

#[test]
fn a_recording_replays_anywhere_and_names_the_first_difference() {
    let project = recordable();
    record(&project);
    fs::remove_dir_all(project.temporary("data")).unwrap();
    let autosave = fs::read(project.path(".kindling/autosave.snapshot")).unwrap();
    assert_replay(&project, 0, "all 11 frames match");
    assert!(!project.temporary("data").exists());
    assert_eq!(
        fs::read(project.path(".kindling/autosave.snapshot")).unwrap(),
        autosave
    );

    project.edit(LIB, "push(state.x)", "push(state.x.min(4.0))");
    assert_replay(
        &project,
        1,
        "at frame 3, `TRACK[2]` is 4.0, but the recording has 4.5",
    );
    project.edit(LIB, "wind = 0.5", "wind = 0.25");
    assert_replay(
        &project,
        1,
        "at frame 1, `x` is 1.25, but the recording has 1.5",
    );
    assert_eq!(replay(&project, FILE, &["--accept"]).0, 0);
    assert_replay(&project, 0, "all 11 frames match");
}

#[test]
fn a_stretch_of_the_history_can_be_recorded() {
    let project = recordable();
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 4);
    host.ok("set presses 40");
    walk(&mut host, "Left", 6);
    assert_says(host.error("record-range 2 11 x"), "frames 0 to 10, not 11");
    assert_says(
        host.error("record-range 7 2 x"),
        "cannot end before it begins",
    );
    assert_says(
        host.error("record-range 2 7"),
        "needs two frames and the name of a file",
    );
    host.ok(&format!("record-range  2\t7 \"{FILE}\""));
    host.finish();
    assert_replay(&project, 0, "all 5 frames match");
    project.edit(LIB, "wind = 0.5", "wind = 0.25");
    assert_replay(
        &project,
        1,
        "at frame 3, `x` is 4.25, but the recording has 4.5",
    );
}

#[test]
fn a_version_1_recording_plays_also_after_the_layout_has_changed() {
    let project = recordable();
    // Its `List` is now a `Vec`. A migration calls `load`, so counting those would be a real
    // difference.
    project.edit(LIB, "state.loads += 1;", "");
    fs::write(project.temporary(FILE), fixture_file("version-1.recording")).unwrap();
    assert_replay(&project, 0, "all 11 frames match");

    project.edit(STATE, "pub presses: u32,", "");
    project.add(
        STATE,
        "first",
        r#"pub added: u16, #[live(was = "presses")] pub taps: u64,"#,
    );
    project.edit(
        LIB,
        "state.presses += u32",
        "state.added += 1; state.taps += u64",
    );
    assert_replay(&project, 0, "all 11 frames match");
    project.edit(LIB, "state.taps += u64", "state.taps += 2 * u64");
    assert_replay(
        &project,
        1,
        "at frame 8, `taps` is 2, but the recording has 1",
    );
}

#[test]
fn a_fault_leaves_a_recording_from_the_last_reload_that_reproduces_it() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 5);
    project.add(
        LIB,
        "update",
        r#"state.x *= 2.0; if input.held(Key::X) && state.x > 30.0 { traps::fail("segfault"); }"#,
    );
    host.reloaded();
    host.ok("step 2");
    host.ok("press X");
    host.error("step");
    let file = host.wait_for("fault")["recording"].take();
    host.finish();
    fs::copy(file.as_str().unwrap(), project.temporary(FILE)).unwrap();
    assert_replay(&project, 1, "`update` crashed at frame 7");
    project.edit(LIB, "segfault", "nothing");
    assert_replay(&project, 0, "all 3 frames match");
}

#[test]
fn a_fault_in_draw_is_reproduced_too_even_with_no_history() {
    let project = Project::fixture();
    project.add(LIB, "draw", "assert!(state.x < 2.0);");
    for history in ["0", "256"] {
        let mut host = project.start(&["--history", history]);
        host.ok("press Right");
        host.error("step 2");
        let file = host.wait_for("fault")["recording"].take();
        fs::copy(file.as_str().unwrap(), project.temporary(FILE)).unwrap();
        assert_replay(&project, 1, "`draw` panicked at frame 2");
    }
}

#[test]
fn in_a_window_a_replay_pauses_at_its_end() {
    let (project, display) = (recordable(), Display::start());
    record(&project);
    let mut host = project.start_in(&display, &["--replay", FILE]);
    assert_eq!(host.wait_for("replayed")["frames"], 11);
    assert_eq!(host.ok("status")["paused"], true);
    assert_eq!(host.ok("step")["frame"], 12);
}

#[test]
fn a_damaged_recording_gets_a_clear_error() {
    let (project, whole) = (Project::fixture(), fixture_file("version-1.recording"));
    let with = |at: usize, byte: u8| [&whole[..at], &[byte], &whole[at + 1..]].concat();
    for (bytes, cause) in [
        (whole[..200].to_vec(), "cut short"),
        (with(300, !whole[300]), "checksum"),
        (with(12, 99), "format version 99"),
        (fixture_file("version-1.snapshot"), "not a recording"),
    ] {
        fs::write(project.temporary(FILE), bytes).unwrap();
        assert_replay(&project, 1, cause);
    }
}

/// A host that has replayed the first `frames` of the recording from [`record`].
fn replaying(project: &Project, frames: u32) -> Host {
    record(project);
    let mut host = project.start(&["--replay", FILE]);
    host.ok(&format!("step {frames}"));
    host
}

#[test]
fn a_recordings_tunables_can_be_saved_to_the_source() {
    let project = recordable();
    let mut host = replaying(&project, 6);
    host.ok("tune-save");
    assert_says(project.read(LIB), "tune!(wind = 2.0)");
}

#[test]
fn play_after_a_replay_and_a_reset_is_autosaved() {
    let project = recordable();
    let mut host = replaying(&project, 2);
    host.ok("reset");
    host.ok("set presses 77");
    host.finish();
    assert_eq!(project.start(&["--resume"]).get("presses"), 77);
}

#[test]
fn an_edit_before_load_has_ever_succeeded_starts_the_history_at_the_right_frame() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    host.ok("step 5");
    project.add(LIB, "load", "assert!(state.presses > 0);");
    let file = host.wait_for("fault")["recording"].take();
    host.finish();
    let mut host = project.spawn(&["--replay", file.as_str().unwrap()]);
    let frame = host.wait_for("fault")["frame"].take();
    host.ok("set presses 1");
    assert_eq!(host.ok("history")["first"], frame);
}

#[test]
fn a_fault_in_draw_is_reproduced_with_the_tunable_that_caused_it() {
    let project = Project::fixture();
    project.add(LIB, "draw", "assert!(tune!(columns = 4) > 0);");
    let mut host = project.start(&[]);
    host.ok("step 2");
    host.ok("tune columns 0");
    let file = host.wait_for("fault")["recording"].take();
    host.finish();
    fs::copy(file.as_str().unwrap(), project.temporary(FILE)).unwrap();
    assert_replay(&project, 1, "`draw` panicked");
}
