//! `cargo ship`, on the demo.

use std::fs;
use std::process::Command;

use checks::*;

#[test]
fn the_shipped_demo_is_small_runs_anywhere_and_shows_what_the_host_shows() {
    let printed = succeed(cargo(&template(), &["ship"]).env("CARGO_TARGET_DIR", target()));
    let (built, folder) = (
        printed.lines().last().unwrap(),
        tempfile::tempdir().unwrap(),
    );
    let bytes = fs::read(built).unwrap();
    assert!(bytes.len() < 8 << 20, "it has {} bytes", bytes.len());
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
    succeed(
        command.args(
            "--headless --frames 150 --hold Space --hold Right --screenshot end.png".split(' '),
        ),
    );
    let shipped = image::open(folder.path().join("end.png"))
        .unwrap()
        .into_rgb8();

    let mut command = cargo(&template(), &["run", "-p", "host", "--"]);
    command
        .env("CARGO_TARGET_DIR", target())
        .env("XDG_DATA_HOME", folder.path());
    let mut host =
        Host::spawn(command.args(["--headless", "--control", "--paused", "--no-autosave"]));
    host.ok("press Space");
    host.ok("press Right");
    let title = host.screenshot();
    host.ok("step 150");
    assert!(shipped == host.screenshot() && shipped != title);
}
