//! `save`, `load`, `reset` and `--resume`.

use std::fs;

use checks::*;
use serde_json::json;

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
    let mut host = project.start(&["--resume"]);
    host.wait_until_it_says("no earlier run");
    for updates in [5, 10] {
        host.ok("step 5");
        eventually("it has autosaved", || {
            project.in_snapshot("autosave", "updates") == updates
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
    assert_eq!(project.in_snapshot("autosave", "updates"), 0);
    assert_eq!(project.in_snapshot("previous", "updates"), 11);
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

#[test]
fn a_second_host_leaves_the_first_ones_autosave_alone_until_that_has_gone() {
    let project = Project::fixture();
    let mut first = project.start(&[]);
    first.ok("step 5");
    eventually("it has autosaved", || {
        project.in_snapshot("autosave", "updates") == 5
    });
    let mut second = project.start(&[]);
    second.ok("step 2");
    second.finish();
    assert_eq!(project.in_snapshot("autosave", "updates"), 5);
    assert_eq!(project.in_snapshot("second", "updates"), 2);

    let mut third = project.start(&[]);
    third.ok("step 3");
    first.finish();
    third.finish();
    assert_eq!(project.in_snapshot("autosave", "updates"), 3);
    assert_eq!(project.in_snapshot("previous", "updates"), 5);
}

#[test]
fn values_that_are_kept_aside_outlast_a_resume() {
    let project = Project::fixture();
    let (field, note) = (
        "pub gold: u32,",
        "#[live_static(serde)] static NOTE: String;",
    );
    project.add(STATE, "fields", field);
    project.add(LIB, "items", note);
    let mut host = project.start(&[]);
    host.ok("set gold 77");
    host.ok(r#"set NOTE "hello""#);
    project.edit(STATE, field, "");
    host.reloaded();
    project.edit(LIB, note, "");
    host.reloaded();
    host.finish();
    project.start(&["--resume"]).finish();

    project.add(STATE, "fields", field);
    project.add(LIB, "items", note);
    let mut host = project.start(&["--resume"]);
    assert_eq!(
        (host.get("gold"), host.get("NOTE")),
        (json!(77), json!("hello"))
    );
}
