//! The flags and commands that scripts rely on.

use checks::*;
use serde_json::json;

#[test]
fn a_script_can_be_piped_in_whole_however_it_was_typed() {
    let project = Project::fixture();
    let mut host = project.spawn(&[]);
    host.send("\u{feff}step 3\r\n\r\n  get\tupdates  \nget starts");
    assert!(host.finish().success());
    assert_eq!(host.reply(), json!({"ok": true, "frame": 3}));
    assert_eq!(host.reply(), json!({"ok": true, "value": 3}));
    assert_eq!(host.reply(), json!({"ok": true, "value": 1}));
}

#[test]
fn bad_commands_name_their_cause_and_change_nothing() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    let before = (host.get(""), host.ok("status"));
    let too_long = format!("set x {}", "1".repeat(3 << 20));
    for (command, cause) in [
        ("dance", "no command `dance`"),
        ("pause now", "takes no argument"),
        ("step -1", "whole number"),
        ("press Spcae", "`Spcae` is not a key"),
        ("get nope", "there is no `nope`"),
        ("get marks[", "a path looks like"),
        ("get marks[0]", "0 items"),
        ("set x", "needs a path and a value"),
        ("set x fast", "not JSON"),
        ("set x 1e39", "out of range for `f32`"),
        ("set updates -1", "0 to 4294967295"),
        ("set updates 1.5", "whole number"),
        ("set marks [1,2,300]", "`marks[2]`"),
        ("set mode \"Over\"", "the variants are Title, Playing"),
        ("save", "needs the name of a file"),
        ("save no/such/folder/a", "cannot write"),
        ("screenshot no/such/folder/a.png", "cannot write"),
        ("load .", "not a file"),
        ("revert", "no previous library"),
        (&too_long, "limit of 1 MiB"),
    ] {
        assert_says(host.error(command), cause);
    }
    host.send(b"get \xff\n");
    assert_says(&host.reply()["error"], "not UTF-8");
    assert_eq!((host.get(""), host.ok("status")), before);
}

#[test]
fn a_tap_between_two_updates_is_pressed_exactly_once() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    for command in ["press Space", "release Space", "step 5"] {
        host.ok(command);
    }
    assert_eq!(host.get("presses"), 1);
    for command in ["press Space", "step 5", "press Space", "step 5"] {
        host.ok(command);
    }
    assert_eq!(host.get("presses"), 2);
}

#[test]
fn frames_runs_exactly_that_many_and_fails_on_a_fault_or_a_broken_build() {
    let project = Project::fixture();
    let run = || {
        project
            .host_command(&["--headless", "--frames", "500"])
            .output()
            .unwrap()
    };
    assert!(run().status.success());
    assert_eq!(project.start(&["--resume"]).get("updates"), 500);

    project.set_trap("draw panic");
    assert_eq!(run().status.code(), Some(1));
    project.set_trap("");
    project.add(LIB, "update", "nonsense");
    assert_eq!(run().status.code(), Some(1));
}

#[test]
fn help_explains_the_flags_and_the_commands() {
    let help = succeed(std::process::Command::new(host_executable()).arg("--help"));
    for word in [
        "--headless",
        "--library <PATH>",
        "--hang-timeout",
        "set PATH JSON",
        "revert",
    ] {
        assert_says(&help, word);
    }
}
