//! `cx.seed()`.

use checks::*;

/// A game that notes the seed in `start`, and again in each update.
fn project() -> Project {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub at_start: u64, pub in_update: u64,");
    project.add(LIB, "start", "state.at_start = cx.seed();");
    project.add(LIB, "update", "state.in_update = cx.seed();");
    project
}

#[track_caller]
fn assert_run_keeps_its_seed(host: &mut Host) {
    host.ok("step");
    assert_eq!(host.get("in_update"), host.get("at_start"));
}

#[test]
fn each_fresh_start_has_its_own_unless_the_flag_gives_it() {
    let project = project();
    let mut host = project.start(&[]);
    let first = host.get("at_start");
    host.ok("reset");
    assert_ne!(host.get("at_start"), first);
    host.finish();

    let mut host = project.start(&["--seed", "18446744073709551615"]);
    host.ok("reset");
    assert_eq!(host.get("at_start"), u64::MAX);
}

#[test]
fn a_run_keeps_its_seed_through_a_reload_a_rewind_a_snapshot_and_a_resume() {
    let project = project();
    let mut host = project.start(&[]);
    for command in ["step 5", "save first", "reset", "step 5", "seek 2"] {
        host.ok(command);
    }
    assert_run_keeps_its_seed(&mut host);
    host.ok("reset");
    project.set_version(2);
    host.reloaded();
    assert_run_keeps_its_seed(&mut host);
    host.ok("load first");
    assert_run_keeps_its_seed(&mut host);
    host.finish();
    assert_run_keeps_its_seed(&mut project.start(&["--resume"]));
}

#[test]
fn a_recording_keeps_each_seed_and_all_kinds_of_input() {
    let project = project();
    project.add(STATE, "fields", "pub seen: String,");
    let update = r#"state.seen = format!("{:?}", (input.touches().collect::<Vec<_>>(), input.repeated(Key::W),
        input.key_label(Key::W), input.last_device(), input.has_focus(), input.is_fullscreen()));"#;
    project.add(LIB, "update", update);
    let mut host = project.start(&[]);
    let script = "layout W é,press W,step 30,reset,touch 3 1 2,touch 9 3 4,fullscreen on,step 2,\
        focus off,step,record all.recording";
    for command in script.split(',') {
        host.ok(command);
    }
    host.finish();
    succeed(&mut project.host_command(&["--headless", "--replay", "all.recording"]));
}

#[test]
fn a_crash_report_has_the_seed_that_start_panicked_with() {
    let project = Project::fixture();
    project.add(LIB, "start", r#"panic!("seed {}", cx.seed());"#);
    let mut shipped = super::shipped(&project);
    let said = shipped
        .args(["--headless", "--seed", "77"])
        .output()
        .unwrap();
    let said = String::from_utf8(said.stderr).unwrap();
    let report = said.lines().last().unwrap();
    let mut host = project.spawn(&["--replay", report]);
    assert_eq!(host.wait_for("fault")["message"], "seed 77");
}
