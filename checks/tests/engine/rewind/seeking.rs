//! Seeks, loops, and questions about the past.

use checks::*;
use serde_json::json;

use super::walk;

#[test]
fn a_seek_gives_exactly_the_state_across_edits_tunables_reloads_and_resets() {
    let project = Project::fixture();
    project.add(LIB, "items", "#[live_static(serde)] static PATH: Vec<f32>;");
    project.add(
        LIB,
        "update",
        "PATH.write(cx).push(state.x * tune!(scale = 1.0));",
    );
    let mut host = project.start(&[]);
    let mut states = Vec::new();
    host.ok("press Right");
    for before_step in [
        "status",
        "set x 50",
        "tune scale 3",
        "reload",
        "set PATH [1]",
        "reset",
        "status",
    ] {
        if before_step == "reload" {
            project.set_version(2);
            host.reloaded();
        } else {
            host.ok(before_step);
        }
        states.push(host.get(""));
        host.ok("step");
    }
    states.push(host.get(""));
    for frame in [3, 0, 7, 5, 1, 2, 6, 4] {
        host.ok(&format!("seek {frame}"));
        assert_eq!(host.get(""), states[frame]);
        let drawn_by_the_new_code = [2, states[frame]["updates"].as_u64().unwrap() as u8, 100];
        assert_eq!(host.screenshot()[(0, 0)].0, drawn_by_the_new_code);
    }
    let marks = json!([
        [1, "edit"],
        [2, "edit"],
        [3, "reload"],
        [4, "edit"],
        [5, "edit"]
    ]);
    assert_eq!(host.ok("history")["marks"], marks);
    assert_says(host.error("seek 8"), "frames 0 to 7, not 8");
}

#[test]
fn the_future_stays_until_the_game_plays_on() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 10);
    host.ok("seek 4");
    host.ok("set x 100");
    project.set_version(2);
    host.reloaded();
    host.ok("seek 9");
    assert_eq!(host.get("x"), 9.0);

    host.ok("seek 4");
    host.ok("set presses 7");
    walk(&mut host, "Left", 2);
    assert_eq!(host.ok("history")["last"], 6);
    host.ok("seek 5");
    assert_eq!(
        [host.get("x"), host.get("presses"), host.get("version")],
        [json!(3.0), json!(7), json!(2)]
    );
}

#[test]
fn a_seek_migrates_through_renames_that_the_source_has_forgotten() {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub hp: u8,");
    let mut host = project.start(&[]);
    host.ok("set hp 7");
    host.ok("step");
    host.ok("set hp 9");
    project.edit(
        STATE,
        "pub hp: u8",
        r#"#[live(was = "hp")] pub health: f32"#,
    );
    host.reloaded();
    host.ok("step");
    assert_eq!(host.ok("plot health")["values"], json!([7.0, 9.0, 9.0]));
    project.edit(
        STATE,
        r#"#[live(was = "hp")]"#,
        "#[live(default = 3)] pub lives: u8,",
    );
    host.reloaded();
    host.ok("seek 0");
    assert_eq!(
        (host.get("health"), host.get("lives")),
        (json!(7.0), json!(3))
    );
}

#[test]
fn a_seek_leaves_a_fault_behind() {
    let project = Project::fixture();
    project.add(LIB, "update", "assert!(state.x < 3.0);");
    let mut host = project.start(&[]);
    host.ok("step");
    let healthy = host.get("");
    host.ok("press Right");
    host.error("step 9");
    host.ok("release Right");
    host.ok("seek 1");
    assert_eq!(
        (host.get(""), host.ok("status")["fault"].take()),
        (healthy, json!(null))
    );
    assert_eq!(host.ok("history")["marks"], json!([[3, "fault"]]));
    host.ok("step 9");
}

#[test]
fn a_loop_plays_its_input_with_the_current_code_and_saves_nothing() {
    let project = Project::fixture();
    project.add(
        LIB,
        "update",
        r#"state.x += tune!(wind = 0.0); if state.version == 2 { cx.save("x", &1u8); cx.quit(); }"#,
    );
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 6);
    walk(&mut host, "Left", 6);
    assert_says(host.error("loop 8 8"), "must end after");
    assert_says(host.error("loop 2 13"), "not 13");
    host.ok("loop 4 8");
    host.ok("tune wind 10");
    project.set_version(2);
    host.reloaded();
    host.ok("press Right");
    host.ok("step 8");
    let mut seen: Vec<_> = (0..4)
        .map(|_| {
            (
                host.ok("step")["frame"].as_u64().unwrap(),
                host.get("x").as_f64().unwrap(),
            )
        })
        .collect();
    seen.sort_by_key(|it| it.0);
    assert_eq!(seen, [(5, 15.0), (6, 26.0), (7, 35.0), (8, 44.0)]);

    host.ok("loop off");
    host.ok("seek 12");
    assert_eq!(host.get("x"), 0.0);
    host.finish();
    assert!(!project.temporary("data").exists());
}

#[test]
fn any_number_can_be_plotted_and_any_part_traced_to_its_last_change() {
    let project = Project::fixture();
    project.add(
        STATE,
        "fields",
        "#[live(default = Some(0.0))] pub target: Option<f32>,",
    );
    project.add(LIB, "items", "#[live_static(serde)] static SEEN: Vec<u32>;");
    project.add(
        LIB,
        "update",
        "if state.updates == 2 { SEEN.write(cx).push(5); }",
    );
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 3);
    host.ok("step 2");
    assert_eq!(
        host.ok("plot x")["values"],
        json!([0.0, 1.0, 2.0, 3.0, 3.0, 3.0])
    );
    assert_eq!(
        host.ok("plot SEEN[0]")["values"],
        json!([null, null, 5.0, 5.0, 5.0, 5.0])
    );
    assert_says(host.error("plot mode"), "not a number");
    assert_says(host.error("plot y"), "there is no `y`");
    assert_eq!(host.ok("last-change x")["frame"], 3);
    assert_eq!(host.ok("last-change SEEN")["frame"], 2);
    assert_says(
        host.error("last-change mode"),
        "has not changed since frame 0",
    );
    assert_eq!(host.get("updates"), 2);

    // A number is still one while it has no value that JSON could show.
    for (path, value) in [("x", r#""NaN""#), ("x", r#""-inf""#), ("target", "null")] {
        host.ok(&format!("set {path} {value}"));
        assert_eq!(host.ok(&format!("plot {path}"))["values"][0], 0.0);
    }
}

#[test]
fn the_oldest_frames_go_first_and_with_no_room_there_are_none() {
    let project = Project::fixture();
    let mut host = project.start(&["--history", "1"]);
    host.ok("step 6000");
    let history = host.ok("history");
    let first = history["first"].as_u64().unwrap();
    assert!(first > 0 && history["bytes"].as_u64().unwrap() <= 1 << 20);
    host.error("seek 0");
    host.ok(&format!("seek {first}"));
    assert_eq!(host.get("updates"), first);
    assert_says(
        project.start(&["--history", "0"]).error("seek 0"),
        "no history",
    );
}

#[test]
fn a_state_of_64_mib_rewinds() {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub cells: [u32; 16 << 20],");
    project.add(LIB, "update", "state.cells[16_000_000] += 1;");
    let mut host = project.start(&["--no-autosave"]);
    host.ok("step 3");
    host.ok("seek 1");
    host.ok("step");
    assert_eq!(host.get("cells[16000000]"), 2);
}

#[test]
fn running_frames_twice_names_what_is_not_deterministic() {
    let project = Project::fixture();
    project.add(
        LIB,
        "update",
        "if state.is_lit { state.presses = (0..1000).collect::<std::collections::HashSet<u32>>().iter().fold(0, |a, b| a.wrapping_mul(31) ^ b); }
        if state.marks.len() == 1 { state.x = (std::time::UNIX_EPOCH.elapsed().unwrap().as_millis() % 100_000) as f32; }",
    );
    let mut host = project.start(&[]);
    walk(&mut host, "Right", 5);
    let before = host.get("");
    host.ok("determinism 20");
    assert_eq!(host.get(""), before);
    for (cause, field) in [("set marks [1]", "`x`"), ("set is_lit true", "`presses`")] {
        host.ok(cause);
        host.ok("step");
        assert_says(host.error("determinism 1"), field);
    }
}

#[test]
fn determinism_names_whatever_a_rewind_or_a_reload_would_change() {
    let project = Project::fixture();
    project.add(
        LIB,
        "items",
        "#[derive(Default, serde::Serialize, serde::Deserialize)]
        struct World { #[serde(skip)] heat: f32, #[serde(skip)] gravity: f32 }
        #[live_static(serde)] static WORLD: World;
        thread_local! { static FUSE: std::cell::Cell<bool> = false.into(); }",
    );
    project.add(LIB, "start", "WORLD.write(cx).gravity = 9.0;");
    project.add(
        LIB,
        "update",
        r#"let mut world = WORLD.write(cx);
        state.x += tune!(wind = 0.0) + cx.saved::<f32>("gust").unwrap_or(0.0);
        if state.updates == 2 { cx.save("gust", &2.0_f32); }
        match state.presses {
            1 => { world.heat += 1.0; state.x = world.heat; }
            2 => state.x += world.gravity,
            3 if state.updates == 11 => FUSE.set(true),
            3 if state.updates == 13 => state.is_lit = FUSE.get(),
            _ => {}
        }"#,
    );
    let mut host = project.start(&["--temporary-saves"]);
    for command in [
        "step 3",
        "tune wind 5",
        "set x 1",
        "step 3",
        "determinism 20",
    ] {
        host.ok(command);
    }
    host.finish();

    for (case, played, field) in [(1, 0, "`x`"), (2, 5, "`x`"), (3, 0, "`is_lit`")] {
        let mut host = project.start(&["--temporary-saves"]);
        host.ok(&format!("set presses {case}"));
        host.ok(&format!("step {played}"));
        let error = host.error("determinism 14");
        assert_says(&error, field);
        assert_says(&error, "#[serde(skip)]");
    }
}
