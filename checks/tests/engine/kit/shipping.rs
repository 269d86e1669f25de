//! `cargo ship`, on the demo.

use std::fs;
use std::process::Command;

use checks::*;

#[test]
fn the_shipped_demo_is_small_runs_anywhere_and_shows_what_the_host_shows() {
    let project = Project::whole_kit("shipped", |_| {});
    let printed = succeed(&mut project.cargo(&["ship"]));
    let built = printed.lines().last().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let bytes = fs::read(built).unwrap();
    assert!(bytes.len() < 9 << 20, "it has {} bytes", bytes.len());
    for tool in ["--hang-timeout", "inotify", "egui"] {
        assert!(
            !bytes.windows(tool.len()).any(|it| it == tool.as_bytes()),
            "it mentions {tool}"
        );
    }

    // A copy could be held open by another test's fork, and then would not start.
    let mut command = Command::new(built);
    command
        .current_dir(&folder)
        .env("XDG_DATA_HOME", folder.path());
    let flags = "--headless --seed 1 --frames 150 --hold Space --hold Right --screenshot end.png";
    succeed(command.args(flags.split(' ')));
    let shipped = image::open(folder.path().join("end.png"))
        .unwrap()
        .into_rgb8();

    let mut command = cargo(&template(), &["run", "-p", "host", "--"]);
    command
        .env("CARGO_TARGET_DIR", target())
        .env("XDG_DATA_HOME", folder.path());
    let flags = "--headless --seed 1 --control --paused --no-autosave";
    let mut host = Host::spawn(command.args(flags.split(' ')));
    host.ok("press Space");
    host.ok("press Right");
    let title = host.screenshot();
    host.ok("step 150");
    assert!(shipped == host.screenshot() && shipped != title);
}

#[test]
#[cfg(unix)]
fn a_deep_stack_that_works_in_development_works_in_process_and_shipped() {
    let project = Project::fixture();
    let deep = "#[inline(never)] fn deep(left: u32) -> u8 {
        let room = [1_u8; 64 << 10];
        let room = std::hint::black_box(&room);
        if left == 0 { 0 } else { deep(left - 1) + room[5] }
    }";
    project.add(LIB, "items", deep);
    project.add(STATE, "fields", "pub cells: [u8; 2 << 20],");
    project.add(LIB, "update", "assert_eq!(deep(190), 190);");
    for game in [
        project.host_command(&[]),
        project.host_command(&["--in-process"]),
        super::shipped(&project),
    ] {
        // As much stack as a main thread has on Windows.
        let mut shell = project.prepare(Command::new("sh"));
        shell.args([
            "-c",
            r#"ulimit -S -s 1024 && exec "$0" "$@" --headless --frames 2"#,
        ]);
        shell.arg(game.get_program()).args(game.get_args());
        succeed(shell.env("FIXTURE_LIBRARY", project.library()));
    }
}

#[test]
fn a_panic_in_the_shipped_hosts_own_code_gets_the_message_box() {
    let (project, display) = (Project::fixture(), Display::start());
    let mut command = super::shipped(&project);
    let game = Host::spawn(
        command
            .env("DISPLAY", &display.name)
            .env("FIXTURE_PANIC", "oops"),
    );
    let name = fs::read_to_string(template().join("game/name.txt")).unwrap();
    display.wait_for_window(name.trim());
    game.wait_until_it_says("the game's engine panicked: oops");
}
