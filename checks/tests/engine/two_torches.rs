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
    let mut host = project.spawn(&[]);
    assert_eq!(host.wait_for("save-migrated")["name"], "settings");
    let told = host.wait_for("save-migrated")["changes"].to_string();
    assert_says(&told, r#""path":"depth""#);
    assert_says(&told, r#""path":"bag""#);
    let ann = json!({
        "version": 0,
        "name": "Ann",
        "progress": {"depth": 7, "seconds": 321.51666},
        "money": 70_000,
        "class": "Monk",
        "saw_intro": true,
        "charms": ["Luck", {"Fire": {"power": 3}}, {"Fire": {"power": 2}}],
        "bag": {"Potion": {"count": 3, "level": 0}, "Rope": {"count": 2, "level": 0}},
    });
    assert_eq!(host.get("slots[1]"), ann);
    assert_eq!(host.get("slots[0].progress.depth"), 3);
    assert_eq!(
        host.get("settings.keys.chosen").as_array().unwrap().len(),
        2
    );
    assert_eq!(host.get("slots[2]"), json!(null));
    host.finish();

    let mut replay = project.host_command(&["--headless", "--replay"]);
    succeed(replay.arg(project.path("game/recordings/first-run.recording")));
}
