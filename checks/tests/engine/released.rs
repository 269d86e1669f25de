//! What was written against a release keeps working.

use std::fs;

use checks::*;

/// Never change these files: they stand for the games that users have.
const RELEASED: &str = "checks/fixtures/released";

#[test]
fn the_released_demo_builds_unchanged_and_replays_its_recording() {
    let project = Project::fixture();
    let copy = |from: &str, to: &str| {
        for file in files_in(&template().join(from)) {
            let content = fs::read(template().join(from).join(&file)).unwrap();
            project.write(&format!("{to}/{}", file.display()), content);
        }
    };
    fs::remove_dir_all(project.path("game")).unwrap();
    copy(&format!("{RELEASED}/game"), "game");
    copy(&format!("{RELEASED}/shared"), "shared");
    // The demo's manifest names it, for shipping.
    copy("host", "host");

    let mut host = project.host_command(&["--headless", "--control", "--replay"]);
    let mut host = Host::spawn(host.arg(project.path("game/recordings/run.recording")));
    assert_eq!(host.wait_for("replayed")["frames"], 420);
    assert!(host.wait_for_exit().success());
    assert!(!host.said().contains("warning"), "{}", host.said());

    project.write("game/tests/paths.rs", fixture_file("released/paths.rs"));
    let mut check = project.cargo(&["check", "-p", "game", "--all-targets"]);
    check.args(["--features", "ship,shared/serde"]);
    succeed(check.env("CARGO_TARGET_DIR", target().join("released")));
}
