//! A real game, in its second version.

use std::fs;

use checks::*;
use serde_json::json;

fn project() -> Project {
    let project = Project::whole_kit("two-torches", two_torches::lay_over);
    // With the network, and with no limit on the time that a first build takes.
    succeed(&mut cargo(&project.root, &["build", "-p", "game"]));
    project
}

#[test]
fn it_reads_the_saves_of_its_first_release_and_replays_its_recording() {
    let project = project();
    let saves = two_torches::folder().join("first-release-saves");
    for file in files_in(&saves) {
        let bytes = fs::read(saves.join(&file)).unwrap();
        project.write(&format!("tmp/data/Two Torches/{}", file.display()), bytes);
    }
    let mut host = project.start(&[]);
    assert_eq!(host.get("slots"), json!(null), "{}", host.said());
    host.finish();

    let mut replay = project.host_command(&["--headless", "--replay"]);
    succeed(replay.arg(project.path("game/recordings/first-run.recording")));
}
