//! The host does not trust the runner, and leaves nothing behind.

use std::fs;

use checks::*;

#[test]
fn garbage_on_the_channel_and_invalid_states_are_reported() {
    let project = Project::fixture();
    // Only a flat state reaches the host as it is in memory.
    project.edit(STATE, "pub marks: Vec<u8>,", "");
    let (mut host, library) = project.start_prebuilt(&[]);
    for (trap, report) in [
        ("garbage", "garbage"),
        ("short-message", "garbage"),
        ("absurd-length", "over the limit"),
        ("bad-bool", "`is_lit`: 7 is not a `bool`"),
        ("bad-tag", "`mode`: 9 is not the tag of a variant of `Mode`"),
    ] {
        let state = host.get("");
        project.set_trap(&format!("update {trap}"));
        host.error("step");
        assert_says(&host.wait_for("fault")["message"], report);
        assert_eq!(host.get(""), state);
        project.set_trap("");
        project.install("tmp/game", &library);
        host.wait_for("loaded");
    }
}

#[test]
fn floods_of_drawing_and_printing_are_cut_off_and_the_game_goes_on() {
    let project = Project::fixture();
    let draws = "if state.updates == 1 { for _ in 0..3_000_000 { canvas.rect(Rect::default(), Color::RED); } }";
    let prints =
        r#"if state.updates == 2 { for _ in 0..20 { println!("{}", "x".repeat(1 << 20)); } }"#;
    project.add(LIB, "draw", draws);
    project.add(LIB, "update", prints);
    let mut host = project.start(&["--hang-timeout", "60"]);
    host.ok("step");
    host.wait_until_it_says("limit of 1000000 draw calls");
    host.ok("step");
    host.wait_until_it_says("limit of 1 MiB a second");
    assert_eq!(host.get("updates"), 2);
}

#[test]
fn what_the_game_prints_reaches_the_terminal_and_never_the_json() {
    let project = Project::fixture();
    project.add(
        LIB,
        "update",
        r#"println!("out {}", state.updates); eprintln!("err"); std::io::stdin().lines().count();"#,
    );
    let mut host = project.start(&[]);
    host.ok("step");
    host.wait_until_it_says("out 1");
    host.wait_until_it_says("err\n");
    let printed = succeed(&mut project.host_command(&["--headless", "--frames", "2"]));
    assert_eq!(printed, "out 1\nout 2\n");

    project.edit(LIB, "std::io::stdin().lines().count();", "");
    let mut host = project.start(&["--in-process"]);
    host.ok("step");
    host.wait_until_it_says("out 1");
}

/// A running host whose game is stuck, with no timeout to end that.
fn stuck(project: &Project) -> (Host, Vec<u8>) {
    project.add(LIB, "update", r#"println!("updating");"#);
    let (mut host, library) = project.start_prebuilt(&["--hang-timeout", "0"]);
    project.set_trap("update loop");
    host.ok("resume");
    host.wait_until_it_says("updating");
    (host, library)
}

#[test]
fn a_runner_does_not_outlive_a_killed_host() {
    for is_stopped in [false, true] {
        let project = Project::fixture();
        let (host, _) = stuck(&project);
        let runner = host.runner();
        if is_stopped {
            signal("STOP", runner);
            // The system counts a process as stopped only once all its threads are.
            eventually("it has stopped", || {
                let mut threads = fs::read_dir(format!("/proc/{runner}/task")).unwrap();
                threads.all(|thread| {
                    let stat = fs::read_to_string(thread.unwrap().path().join("stat"));
                    stat.is_ok_and(|it| it.contains(") T "))
                })
            });
        }
        drop(host);
        eventually("the runner is gone", || !is_alive(runner));
    }
}

#[test]
fn while_a_hang_is_waited_out_status_is_answered_and_a_fix_is_taken() {
    let project = Project::fixture();
    let (mut host, library) = stuck(&project);
    assert!(host.ok("status")["fault"].is_null());
    project.set_trap("");
    project.install("tmp/game", &library);
    assert_eq!(host.wait_for("fault")["kind"], "hang");
    host.wait_for("loaded");
    host.ok("step");
}

#[test]
fn ctrl_c_quits_cleanly_even_during_a_hang() {
    let project = Project::fixture();
    let (mut host, _) = stuck(&project);
    let runner = host.runner();
    signal("INT", host.id());
    assert!(host.wait_for_exit().success());
    assert!(!is_alive(runner));
    let mut left: Vec<_> = fs::read_dir(project.path(".kindling"))
        .unwrap()
        .map(|it| it.unwrap().file_name())
        .collect();
    left.sort();
    assert_eq!(left, ["autosave.snapshot", "name.txt"]);
}

#[test]
fn a_terminal_that_stops_reading_stops_neither_the_game_nor_a_reload() {
    let project = Project::fixture();
    let prints = r#"println!("{:4000} is done", state.updates);"#;
    project.add(LIB, "update", prints);
    let mut host = project.start(&[]);
    host.with_terminal_stopped(|host| {
        host.ok("step 100");
        project.set_version(2);
        host.wait_for("loaded");
        assert_eq!(host.running_version(), 2);
    });
    host.wait_until_it_says(" 101 is done");
    assert_eq!(host.said().matches(" is done").count(), 101);
}
