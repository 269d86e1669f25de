//! Libraries that something else puts in place, whole or not.

use std::fs::{self, File};
use std::io::Write;
use std::time::{Duration, SystemTime};

use checks::*;

#[test]
fn every_build_loads_whatever_its_time() {
    let project = Project::fixture();
    let (mut host, first) = project.start_prebuilt(&[]);
    project.set_version(2);
    let second = project.build();
    let time = SystemTime::now();
    for (age, library, version) in [(0, &second, 2), (0, &first, 1), (3600, &second, 2)] {
        project.write("tmp/built", library);
        let file = File::options()
            .write(true)
            .open(project.temporary("built"))
            .unwrap();
        file.set_modified(time - Duration::from_secs(age)).unwrap();
        // As cargo does it, which sends no modify event.
        fs::remove_file(project.temporary("game")).unwrap();
        fs::hard_link(project.temporary("built"), project.temporary("game")).unwrap();
        fs::remove_file(project.temporary("built")).unwrap();
        host.wait_for("loaded");
        assert_eq!(host.running_version(), version);
    }
    assert_eq!(host.ok("status")["build"], 4);
}

#[test]
fn old_code_runs_until_the_file_is_whole() {
    let project = Project::fixture();
    let (mut host, _) = project.start_prebuilt(&[]);
    project.set_version(2);
    let library = project.build();

    project.install("tmp/game", b"garbage");
    assert_says(&host.wait_for("rejected")["reason"], "not a library");
    let mut file = File::create(project.temporary("game")).unwrap();
    assert_says(&host.wait_for("rejected")["reason"], "empty");
    let (most, last) = library.split_at(library.len() - 1);
    for piece in most.chunks(most.len().div_ceil(2)) {
        file.write_all(piece).unwrap();
        let reason = host.wait_for("rejected")["reason"].take();
        assert_says(&reason, "cut short");
        assert_says(&reason, "build 1 is still running");
        assert_eq!(host.running_version(), 1);
    }
    file.write_all(last).unwrap();
    host.wait_for("loaded");
    assert_eq!(host.running_version(), 2);
}

#[test]
fn a_missing_entry_point_or_another_callback_table_is_rejected() {
    // After these edits, the next tests in a shared project would have to compile the kit again.
    let project = Project::fixture_in("edited-kit");
    let optimised = "kit = { opt-level = 2, incremental = false, codegen-units = 1,";
    project.edit("Cargo.toml", optimised, "kit = { opt-level = 0,");
    let mut host = project.start(&[]);
    project.edit("game/src/exports.rs", "fn game_draw", "fn game_paint");
    assert_says(&host.wait_for("rejected")["reason"], "no `game_draw`");
    project.edit("game/src/exports.rs", "fn game_paint", "fn game_draw");
    host.wait_for("loaded");

    // Neither edit changes the size of anything that crosses.
    project.edit(
        "shared/kit/src/abi/callbacks.rs",
        "{ slot: u32, reason: str }",
        "{ slot: u32, why: str }",
    );
    assert_says(
        &host.wait_for("rejected")["reason"],
        "callback table differs",
    );
    project.edit("shared/kit/src/abi/callbacks.rs", "why: str", "reason: str");
    host.wait_for("loaded");
    project.edit(
        "shared/kit/src/rect.rs",
        "pub x: f32,\n    /// The top edge.\n    pub y: f32",
        "pub y: f32,\n    ///\n    pub x: f32",
    );
    assert_says(
        &host.wait_for("rejected")["reason"],
        "callback table differs",
    );
    assert_eq!(host.running_version(), 1);
    assert_eq!(
        host.get("unloads"),
        2,
        "a rejected library replaces nothing"
    );
}

#[test]
fn two_hosts_share_a_build_and_a_killed_ones_files_go_at_the_next_start() {
    let project = Project::fixture();
    let private_files = || {
        let entries = fs::read_dir(project.path(".kindling")).unwrap().flatten();
        entries
            .filter(|it| it.file_name().to_string_lossy().starts_with("run-"))
            .count()
    };
    let (mut first, mut second) = (project.start(&[]), project.start(&[]));
    project.set_version(2);
    for host in [&mut first, &mut second] {
        host.wait_for("loaded");
        assert_eq!(host.running_version(), 2);
    }
    drop(first);
    assert_eq!(private_files(), 4);
    let mut third = project.start(&["--no-build"]);
    assert_eq!(private_files(), 4);
    project.set_version(3);
    project.build();
    for host in [&mut second, &mut third] {
        host.wait_for("loaded");
        assert_eq!(host.running_version(), 3);
        assert!(host.finish().success());
    }
    assert_eq!(private_files(), 0);
}
