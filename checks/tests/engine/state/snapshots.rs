//! `save`, `load`, `reset` and `--resume`.

use std::fs;

use checks::*;
use serde_json::json;
use store::snapshot;

#[test]
fn a_snapshot_loads_into_a_later_layout_by_migration() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    host.ok("step 4");
    host.ok("save my game.snapshot");
    host.ok("reset");
    assert_eq!(
        ["updates", "starts", "loads"].map(|it| host.get(it)),
        [0, 1, 1]
    );
    project.add(STATE, "first", "#[live(default = 3)] pub lives: u8,");
    host.reloaded();
    host.ok("load \"my game.snapshot\"");
    assert_eq!(
        host.wait_for("migrated")["changes"],
        json!([{"path": "lives", "change": "added, with its default"}])
    );
    assert_eq!(
        ["updates", "lives", "loads"].map(|it| host.get(it)),
        [4, 3, 2]
    );

    let state = host.get("");
    let bytes = fs::read(project.temporary("my game.snapshot")).unwrap();
    project.write("tmp/cut", &bytes[..bytes.len() / 2]);
    assert_says(host.error("load cut"), "cut short");
    assert_eq!(host.get(""), state);
}

#[test]
fn killing_the_host_loses_only_moments_and_a_fresh_start_keeps_the_last_run() {
    let project = Project::fixture();
    let updates_in = |file: &str| {
        snapshot::read(&project.path(file))
            .ok()
            .map(|it| layouts::get(&it, "updates"))
    };
    let mut host = project.start(&["--resume"]);
    host.wait_until_it_says("no earlier run");
    for updates in [5, 10] {
        host.ok("step 5");
        eventually("it has autosaved", || {
            updates_in(".kindling/autosave.snapshot") == Some(json!(updates))
        });
    }
    drop(host);

    let mut host = project.start(&["--resume"]);
    assert_eq!(
        ["updates", "starts", "loads"].map(|it| host.get(it)),
        [10, 1, 2]
    );
    host.ok("step");
    host.ok("quit");
    assert!(host.wait_for_exit().success());

    assert!(project.start(&[]).finish().success());
    assert_eq!(updates_in(".kindling/autosave.snapshot"), Some(json!(0)));
    assert_eq!(updates_in(".kindling/previous.snapshot"), Some(json!(11)));
}

#[test]
fn resuming_from_a_damaged_autosave_says_so_and_leaves_it_alone() {
    let project = Project::fixture();
    project.write(".kindling/autosave.snapshot", "KINDLINGSNAP");
    let mut host = project.spawn(&["--resume"]);
    assert_eq!(host.wait_for_exit().code(), Some(1));
    host.wait_until_it_says("cut short");
    assert_eq!(project.read(".kindling/autosave.snapshot"), "KINDLINGSNAP");
}
