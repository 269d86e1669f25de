//! `cargo playtest`. Each run is stopped by Ctrl-C once it has done what the test waits for.

use std::fs;
use std::io::{BufRead, BufReader};
use std::path::PathBuf;
use std::process::Stdio;

use checks::*;
use store::snapshot::{self, Snapshot};

/// The fixture, with a screen to get past: Return, and then Z.
fn project(update: &str) -> Project {
    let project = Project::fixture();
    // The fixture's traps read a file in each call.
    project.write(LIB, project.read(LIB).replace("traps::spring", "// "));
    project.add(STATE, "fields", "pub stage: u32, pub items: Vec<Vec2>,");
    let stages = "if state.stage == 0 && input.pressed(Key::Return) { state.stage = 1; }
        if state.stage == 1 && input.pressed(Key::Z) { state.stage = 2; }";
    project.add(LIB, "update", &format!("{stages}\n{update}"));
    project
}

struct Outcome {
    code: i32,
    report: String,
}

impl Outcome {
    fn recording(&self) -> PathBuf {
        self.report.lines().last().unwrap().into()
    }
}

/// Plays until a line of progress shows that enough has happened.
fn play_until(project: &Project, flags: &[&str], is_done: impl Fn(&Progress) -> bool) -> Outcome {
    project.build();
    let mut command = project.host_command(&["--playtest", "--no-build", "--seconds", "170"]);
    command.args(["--seed", "1", "--cores", "1"]).args(flags);
    command.stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let mut is_stopped = false;
    for line in BufReader::new(child.stderr.take().unwrap()).lines() {
        if !is_stopped && Progress::of(&line.unwrap()).is_some_and(|it| is_done(&it)) {
            signal("INT", child.id());
            is_stopped = true;
        }
    }
    let output = child.wait_with_output().unwrap();
    Outcome {
        code: output.status.code().unwrap(),
        report: String::from_utf8(output.stdout).unwrap(),
    }
}

struct Progress {
    frames: u64,
    found: u32,
}

impl Progress {
    fn of(line: &str) -> Option<Self> {
        let words: Vec<_> = line.strip_suffix(" found")?.split(' ').collect();
        Some(Self {
            frames: words[2].parse().ok()?,
            found: words.last()?.parse().ok()?,
        })
    }
}

#[track_caller]
fn first_finding(project: &Project) -> Outcome {
    let outcome = play_until(project, &[], |it| it.found > 0);
    assert_eq!(outcome.code, 1, "{}", outcome.report);
    outcome
}

/// Plays for ever longer, until a run ends by itself with a finding. Only
/// then is the recording cut down.
fn cut_finding(project: &Project) -> Outcome {
    project.build();
    for seconds in ["1", "2", "4", "8", "16", "32", "64"] {
        let flags = ["--playtest", "--no-build", "--seed", "1", "--cores", "1"];
        let mut command = project.host_command(&flags);
        let output = command.args(["--seconds", seconds]).output().unwrap();
        if !output.status.success() {
            return Outcome {
                code: output.status.code().unwrap(),
                report: String::from_utf8(output.stdout).unwrap(),
            };
        }
    }
    panic!("nothing was found");
}

fn replay(project: &Project, outcome: &Outcome) -> Host {
    project.spawn(&["--replay", outcome.recording().to_str().unwrap()])
}

const DEEP_PANIC: &str =
    r#"assert!(!(state.stage == 2 && input.held(Key::Q) && input.pressed(Key::F9)), "boom");"#;

#[test]
fn a_panic_behind_two_screens_is_found_and_cut_down_to_its_keys() {
    let project = project(DEEP_PANIC);
    let outcome = cut_finding(&project);
    assert_eq!(outcome.code, 1);
    assert_eq!(outcome.report.matches("panic in `update`: boom").count(), 1);

    let mut host = replay(&project, &outcome);
    host.ok("resume");
    let fault = host.wait_for("fault");
    assert_eq!(fault["message"], "boom");
    assert!(fault["frame"].as_u64().unwrap() < 6, "{fault}");
    // The fixture also counts Space, and moves with the arrows.
    assert_eq!((host.get("presses"), host.get("x")), (0.into(), 0.0.into()));
}

#[test]
fn one_core_and_one_seed_give_one_recording() {
    let project = project(DEEP_PANIC);
    let [first, second] = [(); 2].map(|()| {
        let file = cut_finding(&project).recording();
        let bytes = fs::read(&file).unwrap();
        fs::remove_file(file).unwrap();
        bytes
    });
    assert!(first == second);
}

#[test]
fn a_recording_fails_until_the_fix_and_is_then_a_test_that_is_never_replaced() {
    let project = project(DEEP_PANIC);
    let file = first_finding(&project).recording();
    assert_eq!(file.parent().unwrap(), project.path("game/recordings"));
    let replay = |flags: &[&str]| {
        let mut command = project.host_command(&["--headless", "--replay"]);
        command.arg(&file).args(flags).output().unwrap().status
    };
    assert!(!replay(&[]).success());
    project.edit(
        LIB,
        "state.stage == 2 && input.held",
        "state.stage == 9 && input.held",
    );
    assert!(replay(&["--accept"]).success() && replay(&[]).success());

    let accepted = fs::read(&file).unwrap();
    project.edit(LIB, "state.stage == 9", "state.stage == 2");
    assert_ne!(first_finding(&project).recording(), file);
    assert!(fs::read(&file).unwrap() == accepted);
}

#[test]
fn each_kind_of_trouble_is_found_and_named_once() {
    let project = project(
        r#"if state.stage == 2 {
            if input.pressed(Key::A) { state.items.push(vec2(0.0, 0.0).normalize()); }
            if input.pressed(Key::B) { cx.play(&format!("boom{}.wav", state.updates % 7)); }
            if input.pressed(Key::C) { unsafe { std::ptr::write_volatile(8 as *mut u8, 1) }; }
            if input.pressed(Key::D) { cx.quit(); }
            state.is_lit = input.held(Key::E);
        }"#,
    );
    project.add(LIB, "draw", r#"assert!(!state.is_lit, "too bright");"#);
    let outcome = play_until(&project, &[], |it| it.found >= 4 && it.frames > 5000);
    for told in [
        "`items[0].x` becomes NaN",
        "the asset `boom",
        "crash in `update`",
        "panic in `draw`: too bright",
    ] {
        assert_eq!(
            outcome.report.matches(told).count(),
            1,
            "{}",
            outcome.report
        );
    }
    assert_eq!(files_in(&project.path("game/recordings")).count(), 4);
    assert!(!outcome.report.contains("did not cause it again"));
}

#[test]
fn a_hang_is_found() {
    let project = project("while state.stage == 2 { std::hint::black_box(&state); }");
    let outcome = play_until(&project, &["--hang-timeout", "0.5"], |it| it.found > 0);
    assert_says(outcome.report, "hang in `update`");
}

#[test]
fn a_state_that_grows_to_its_limit_is_found() {
    let project = project(
        "if state.stage > 0 { state.items.resize(state.items.len() * 32 + 2, Vec2::ZERO); }",
    );
    let outcome = play_until(&project, &["--hang-timeout", "60"], |it| it.found > 0);
    assert_says(outcome.report, "256 MiB");
}

#[test]
fn play_that_a_rewind_would_change_is_found_and_its_replay_names_the_field() {
    let project = project(
        "static COUNT: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        state.stage = 10 + COUNT.fetch_add(1, std::sync::atomic::Ordering::Relaxed).min(5);",
    );
    let outcome = first_finding(&project);
    assert_says(&outcome.report, "a rewind changes the play: `stage`");
    let mut host = replay(&project, &outcome);
    host.ok("resume");
    assert_eq!(host.wait_for("diverged")["path"], "stage");
}

#[test]
fn a_static_that_only_start_fills_is_found() {
    let project = project("state.stage = *LIVES.get().unwrap_or(&9);");
    let lives = "static LIVES: std::sync::OnceLock<u32> = std::sync::OnceLock::new();";
    project.write(LIB, project.read(LIB) + lives);
    project.add(LIB, "start", "LIVES.get_or_init(|| 3);");
    let report = first_finding(&project).report;
    assert_says(report, "`stage` is 3 without one, and 9 with one");
}

#[test]
fn a_nan_that_is_a_default_inside_a_list_is_meant() {
    let project = project("state.timers.resize_with(2, Live::fresh);");
    let timer = "#[derive(Live)] pub struct Timer { #[live(default = f32::NAN)] pub began: f32 }";
    project.write(STATE, project.read(STATE) + timer);
    project.add(STATE, "fields", "pub timers: Vec<Timer>,");
    let outcome = play_until(&project, &[], |it| it.frames > 1000);
    assert_eq!(outcome.code, 0, "{}", outcome.report);
}

#[test]
fn the_last_run_is_played_with_the_saves_that_it_had() {
    let project = project(
        r#"if state.stage == 70 { cx.save("slot", &1_u32); state.stage = 80; }
        else if state.stage == 80 { assert_eq!(cx.saved::<u32>("slot"), Some(1)); }
        assert!(!(state.stage == 80 && input.pressed(Key::K)), "in the last run");"#,
    );
    let mut host = project.start(&[]);
    host.ok("set stage 70");
    host.ok("step 2");
    host.finish();
    assert_says(first_finding(&project).report, "in the last run");
}

#[test]
fn a_finding_late_in_a_long_recording_gets_a_short_one() {
    let project = project("");
    fs::create_dir_all(project.path("game/recordings")).unwrap();
    let long = project.path("game/recordings/long.recording");
    let mut host = project.start(&["--no-autosave"]);
    for command in [
        "press Right",
        "step 5000",
        &format!("record {}", long.display()),
    ] {
        host.ok(command);
    }
    host.finish();
    project.add(LIB, "update", r#"assert!(state.updates < 4900, "late");"#);
    let mut host = replay(&project, &first_finding(&project));
    host.ok("resume");
    let fault = host.wait_for("fault");
    assert!(fault["frame"].as_u64().unwrap() <= 600, "{fault}");
}

#[test]
fn a_start_that_fails_with_some_seeds_is_found() {
    let project = project("");
    project.add(LIB, "start", r#"assert!(cx.seed() % 2 == 0, "odd seed");"#);
    let outcome = first_finding(&project);
    let fault = replay(&project, &outcome).wait_for("fault");
    assert_eq!(fault["message"], "odd seed");
}

#[test]
fn it_plays_on_from_a_recording_that_no_longer_matches_and_from_the_last_run() {
    let project = project(
        r#"assert!(!(state.stage == 70 && input.pressed(Key::J)), "in the recording");
        assert!(!(state.stage == 80 && input.pressed(Key::K)), "in the last run");"#,
    );
    fs::create_dir_all(project.path("game/recordings")).unwrap();
    let mut host = project.start(&[]);
    let record = format!(
        "record {}",
        project.path("game/recordings/old.recording").display()
    );
    for command in [
        "step 5",
        "set stage 70",
        "step 5",
        &record,
        "set stage 80",
        "step",
    ] {
        host.ok(command);
    }
    host.finish();
    project.set_version(2);
    let outcome = play_until(&project, &[], |it| it.found >= 2 && it.frames > 3000);
    assert_eq!(outcome.report.matches("panic in").count(), 2);
    assert!(!outcome.report.contains("rewind"), "{}", outcome.report);
}

#[test]
fn a_sound_game_passes_with_its_unreached_variants_named_and_nothing_is_written() {
    let project =
        project(r#"cx.save("progress", &state.stage); state.key = input.pressed_keys().next();"#);
    project.add(STATE, "fields", "pub key: Option<Key>,");
    let mut host = project.start(&["--temporary-saves"]);
    host.ok("step 3");
    let autosave = project.path(".kindling/autosave.snapshot");
    let saved_updates = || {
        let bytes = fs::read(&autosave).ok()?;
        let state = Snapshot::decode(&snapshot::FORMAT, &bytes).ok()?.state;
        state.get(&"updates".parse().unwrap()).ok()
    };
    eventually("the host has autosaved its last frame", || {
        saved_updates().is_some_and(|it| it == "3")
    });
    let before = fs::read(&autosave).unwrap();

    let outcome = play_until(&project, &[], |it| it.frames > 5000);
    assert_eq!(outcome.code, 0);
    let unreached: Vec<_> = outcome
        .report
        .lines()
        .filter(|it| it.starts_with("never"))
        .collect();
    assert_eq!(unreached, ["never reached: Mode::Playing"]);
    assert!(fs::read(&autosave).unwrap() == before);
    assert_eq!(files_in(&project.path("tmp/data")).count(), 0);
    assert_eq!(host.ok("step")["frame"], 4);
}

#[test]
fn a_script_can_look_at_the_end_of_a_replay_and_the_exit_code_still_tells() {
    let project = project("");
    let mut host = project.start(&[]);
    for command in ["press Return", "step 7", "record run.recording"] {
        host.ok(command);
    }
    host.finish();
    for (version, event, is_success) in [(1, "replayed", true), (2, "diverged", false)] {
        project.set_version(version);
        let mut host = project.spawn(&["--replay", "run.recording"]);
        host.ok("resume");
        host.wait_for(event);
        assert_eq!(host.get("stage"), 1);
        assert_eq!(host.finish().success(), is_success);
    }
}
