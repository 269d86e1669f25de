//! Each kind of fault, in each place where game code runs.

use checks::*;
use serde_json::Value;

/// A trap, the kind of fault that it is, and what its message says.
const FAULTS: [(&str, &str, &str); 9] = [
    ("panic", "panic", "trapped"),
    ("segfault", "crash", "segmentation fault"),
    ("abort", "crash", "aborted"),
    ("overflow", "crash", "stack"),
    ("allocation", "crash", "allocation failed"),
    ("exit", "exit", "exit status: 3"),
    ("loop", "hang", "has not returned"),
    ("deadlock", "hang", "has not returned"),
    ("killed", "crash", "SIGKILL"),
];

/// Only a test that wants a hang shortens the timeout, so that a slow machine cannot fake one.
fn each_fault(mut test: impl FnMut(&Project, &mut Host, &[u8], (&str, &str, &str))) {
    let project = Project::fixture();
    for (timeout, is_hang) in [("60", false), ("0.5", true)] {
        let (mut host, library) = project.start_prebuilt(&["--hang-timeout", timeout]);
        host.ok("step 3");
        for fault in FAULTS.into_iter().filter(|it| (it.1 == "hang") == is_hang) {
            test(&project, &mut host, &library, fault);
        }
    }
}

#[track_caller]
fn expect_fault(host: &mut Host, call: &str, (trap, kind, message): (&str, &str, &str)) -> Value {
    let fault = host.wait_for("fault");
    assert_eq!(
        (&fault["kind"], &fault["call"]),
        (&kind.into(), &call.into()),
        "{trap}: {fault}"
    );
    assert_says(&fault["message"], message);
    fault
}

/// The location of the line of the fixture's traps that has this text.
fn trap_line(project: &Project, text: &str) -> String {
    let line = project
        .read("game/src/traps.rs")
        .lines()
        .position(|it| it.contains(text));
    format!("game/src/traps.rs:{}", line.unwrap() + 1)
}

#[test]
fn a_failed_update_is_undone_located_and_retried_with_its_input() {
    each_fault(|project, host, library, fault| {
        let (state, picture, frame) = (
            host.get(""),
            host.screenshot(),
            host.ok("status")["frame"].take(),
        );
        project.set_trap(&format!("update {}", fault.0));
        host.ok("press Space");
        host.error("step");
        host.ok("release Space");
        let event = expect_fault(host, "update", fault);
        assert_eq!(event["frame"], frame);
        match fault.0 {
            "killed" => {}
            "overflow" => assert_says(&event["backtrace"][0]["function"], "recurse"),
            "deadlock" => assert_eq!(event["location"], trap_line(project, "(_first, _second)")),
            trap => {
                assert_eq!(
                    event["location"],
                    trap_line(project, &format!("\"{trap}\" =>")),
                    "{event}"
                );
                assert_says(&event["backtrace"], "game::update");
                assert!(!event["backtrace"].to_string().contains("std::"), "{event}");
            }
        }
        assert_eq!(host.ok("status")["fault"], event);
        assert_says(host.error("step"), "fault");
        assert!(host.get("") == state && host.screenshot() == picture);

        project.set_trap("");
        project.install("tmp/game", library);
        host.wait_for("loaded");
        let status = host.ok("status");
        assert!(status["fault"].is_null() && status["paused"] == true);
        assert_eq!(
            host.get("unloads"),
            state["unloads"],
            "a failed library is not unloaded"
        );
        host.ok("step 2");
        assert_eq!(host.get("presses"), state["presses"].as_u64().unwrap() + 1);
    });
}

#[test]
fn a_failed_draw_leaves_the_last_good_picture() {
    each_fault(|project, host, library, fault| {
        let picture = host.screenshot();
        project.set_trap(&format!("draw {}", fault.0));
        host.error("step");
        expect_fault(host, "draw", fault);
        assert!(host.screenshot() == picture);
        project.set_trap("");
        project.install("tmp/game", library);
        host.wait_for("loaded");
        assert!(host.screenshot() != picture);
    });
}

#[test]
fn a_failed_start_or_load_leaves_the_state_as_it_was() {
    each_fault(|project, host, library, fault| {
        let state = host.get("");
        project.set_trap(&format!("start {}", fault.0));
        host.error("reset");
        expect_fault(host, "start", fault);
        project.set_trap(&format!("load {}", fault.0));
        project.install("tmp/game", library);
        expect_fault(host, "load", fault);
        assert_eq!(host.get(""), state);
        project.set_trap("");
        project.install("tmp/game", library);
        host.wait_for("loaded");
        assert_eq!(host.get("loads"), state["loads"].as_u64().unwrap() + 1);
    });
}

#[test]
fn a_failed_unload_is_undone_and_the_next_library_loads() {
    each_fault(|project, host, library, fault| {
        project.set_trap(&format!("unload {}", fault.0));
        project.install("tmp/game", library);
        expect_fault(host, "unload", fault);
        host.wait_for("loaded");
        host.ok("step");
        assert_eq!(host.get("unloads"), 0);
        project.set_trap("");
    });
}

#[test]
fn a_library_whose_constructor_fails_is_rejected() {
    each_fault(|project, host, library, (trap, kind, message)| {
        project.set_trap(&format!("constructor {trap}"));
        project.install("tmp/game", library);
        let reason = host.wait_for("rejected")["reason"].take();
        // No panic can leave a constructor, so Rust aborts.
        assert_says(reason, if kind == "panic" { "aborted" } else { message });
        host.ok("step");
        project.set_trap("");
    });
}

#[test]
fn a_fault_on_a_thread_that_the_game_started_is_a_fault() {
    each_fault(|project, host, library, fault| {
        let state = host.get("");
        project.set_trap(&format!("update thread {}", fault.0));
        host.error("step");
        expect_fault(host, "update", fault);
        assert_eq!(host.get(""), state);
        project.set_trap("");
        project.install("tmp/game", library);
        host.wait_for("loaded");
    });
}

#[test]
fn faults_between_calls_are_noticed_while_paused() {
    let project = Project::fixture();
    let waits = r#"std::thread::spawn(|| {
        while std::fs::remove_file("go").is_err() { std::thread::sleep(std::time::Duration::from_millis(2)); }
        panic!("much later");
    });"#;
    project.add(LIB, "load", waits);
    for flags in [&["--in-process"][..], &[]] {
        let mut host = project.start(flags);
        project.write("tmp/go", "");
        assert_eq!(host.wait_for("fault")["message"], "much later");
        host.ok("resume");
        if flags.is_empty() {
            signal("KILL", host.runner());
            assert_says(&host.wait_for("fault")["message"], "SIGKILL");
        }
    }
}

#[test]
fn a_crash_halfway_through_a_callback_draws_nothing() {
    let project = Project::fixture();
    let code = r#"if state.is_lit {
        canvas.clear(Color::RED);
        let unreadable = unsafe { std::slice::from_raw_parts(std::hint::black_box(64) as *const u8, 64) };
        canvas.text(unsafe { std::str::from_utf8_unchecked(unreadable) }, Vec2::ZERO, TextStyle::default());
    }"#;
    project.add(LIB, "draw", code);
    let mut host = project.start(&[]);
    let picture = host.screenshot();
    assert_eq!(picture[(0, 0)].0, [1, 0, 100]);
    host.ok("set is_lit true");
    let fault = host.wait_for("fault");
    assert_eq!([&fault["kind"], &fault["call"]], ["crash", "draw"]);
    assert_says(&fault["location"], "game/src/lib.rs:");
    assert!(host.screenshot() == picture);
}

#[test]
fn a_running_game_runs_again_after_the_fix_and_revert_and_resume_work() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    host.ok("resume");
    project.add(LIB, "update", "assert!(state.is_lit);");
    host.wait_for("loaded");
    let frame = host.wait_for("fault")["frame"].take();
    host.send("resume\n");
    host.reply();
    assert_eq!(host.wait_for("fault")["frame"], frame);

    host.ok("revert");
    assert_eq!(host.wait_for("loaded")["build"], 3);
    eventually("it plays on", || host.ok("status")["frame"] != frame);
    host.ok("revert");
    host.wait_for("loaded");
    let frame = host.wait_for("fault")["frame"].take();
    host.ok("set is_lit true");
    host.ok("resume");
    eventually("it plays on", || host.ok("status")["frame"] != frame);
    assert!(host.ok("status")["fault"].is_null());
}

#[test]
fn after_a_failed_load_the_next_library_migrates_from_the_old_state() {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub gold: u32,");
    let mut host = project.start(&[]);
    host.ok("set gold 70000");
    project.set_trap("load segfault");
    project.edit(STATE, "gold: u32", "gold: u8");
    host.wait_for("fault");
    project.set_trap("");
    project.edit(STATE, "gold: u8", "gold: u64");
    assert_eq!(host.reloaded(), "gold: changed from `u32` to `u64`\n");
    assert_eq!(host.get("gold"), 70000);
}

#[test]
fn when_the_very_first_build_crashes_the_host_waits_for_the_next() {
    let project = Project::fixture();
    project.set_trap("start segfault");
    let mut host = project.spawn(&[]);
    host.wait_for("fault");
    project.set_trap("");
    project.set_version(2);
    host.wait_for("loaded");
    assert_eq!([host.get("starts"), host.running_version()], [1, 2]);
}

#[test]
fn in_process_a_panic_is_caught_rolled_back_and_located() {
    let project = Project::fixture();
    project.add(
        LIB,
        "update",
        "let _ = std::panic::catch_unwind(|| panic!(\"the game's own business\"));",
    );
    let (mut host, library) = project.start_prebuilt(&["--in-process"]);
    for updates in 0..2 {
        project.set_trap("update panic");
        host.error("step");
        let fault = host.wait_for("fault");
        assert_eq!(fault["location"], trap_line(&project, "\"panic\" =>"));
        assert_says(&fault["backtrace"], "game::update");
        project.set_trap("");
        project.install("tmp/game", &library);
        host.wait_for("loaded");
        host.ok("step");
        assert_eq!(host.get("updates"), updates + 1);
    }
}

#[test]
fn thread_locals_and_lingering_threads_never_keep_old_code_running() {
    let project = Project::fixture();
    project.add(
        LIB,
        "items",
        "thread_local! { static NAME: String = VERSION.to_string(); }",
    );
    project.add(
        LIB,
        "update",
        "state.version = NAME.with(|it| it.parse().unwrap());",
    );
    let lingers = "std::thread::spawn(|| loop { NAME.with(String::len); std::thread::sleep(std::time::Duration::from_millis(1)); });";
    project.add(LIB, "load", lingers);
    for flags in [&[][..], &["--in-process"]] {
        let mut host = project.start(flags);
        for version in 2..4 {
            project.set_version(version);
            host.wait_for("loaded");
            assert_eq!(host.running_version(), version);
        }
        assert!(host.finish().success());
    }
}
