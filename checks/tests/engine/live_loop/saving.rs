//! The host watches the sources and builds: one save is one build and one reload.

use std::fs::{self, File};
use std::process::Stdio;
use std::time::Duration;

use checks::*;
use serde_json::json;

/// Waits for the reload that a save causes, and checks that nothing else happened on the way.
#[track_caller]
fn expect_one_reload(host: &mut Host, version: u32) {
    let events = host.events_until("loaded");
    let names: Vec<_> = events
        .iter()
        .map(|it| it["event"].as_str().unwrap())
        .collect();
    assert_eq!(names, ["build-started", "loaded"]);
    assert_eq!(host.running_version(), version);
}

/// Waits for a version, and checks that no older build comes after it. Libraries load in the order
/// of their builds, so one more save shows when all have.
#[track_caller]
fn expect_to_stay(project: &Project, host: &mut Host, version: u32) {
    while host.running_version() != version {
        host.wait_for("loaded");
    }
    project.add(LIB, "update", &format!("state.presses = {version};"));
    while host.get("presses") != version {
        host.wait_for("loaded");
        assert_eq!(host.running_version(), version);
    }
    host.take_events();
}

#[test]
fn a_save_changes_the_code_and_keeps_the_state_and_held_keys() {
    for flags in [&[][..], &["--in-process"], &["--poll"]] {
        let project = Project::fixture();
        let mut host = project.start(flags);
        host.ok("press Right");
        host.ok("step 10");
        project.set_version(2);
        host.wait_for("loaded");

        let counts = ["starts", "loads", "unloads", "updates"].map(|it| host.get(it));
        assert_eq!(counts, [1, 2, 1, 10], "paused, a reload runs no update");
        assert_eq!(host.screenshot()[(0, 0)].0, [2, 10, 100]);
        assert_eq!(host.running_version(), 2);
        assert_eq!(host.get("x"), 11.0);
        assert!(host.finish().success());
    }
}

#[test]
fn a_compile_error_is_shown_and_the_game_plays_on() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    project.add(LIB, "update", "state.nope = 1;");
    let message = host.wait_for("build-failed")["message"].take();
    assert_says(&message, "no field `nope`");
    assert_says(&message, "lib.rs:");
    host.wait_until_it_says("error[E0609]");
    assert_eq!(host.running_version(), 1);
    project.edit(LIB, "state.nope = 1;", "state.version = 5;");
    expect_one_reload(&mut host, 5);
}

#[test]
fn every_way_of_saving_is_one_build() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    let (file, backup) = (project.path(LIB), project.path("game/src/lib.rs~"));
    let saves: [&dyn Fn(String); 6] = [
        // With a new file, from an editor that is slow to fill it.
        &|text| {
            project.write("game/src/new.rs", "");
            project.write(LIB, text);
            std::thread::sleep(Duration::from_millis(30));
            project.write("game/src/new.rs", "// Filled.");
        },
        &|text| project.install(LIB, text.as_bytes()),
        &|text| {
            fs::remove_file(&file).unwrap();
            project.write(LIB, text);
        },
        &|text| {
            project.write("game/src/.lib.rs.swp", "swap");
            project.write("game/src/4913", "");
            fs::rename(&file, &backup).unwrap();
            project.write(LIB, text);
            fs::remove_file(&backup).unwrap();
        },
        &|text| project.write(LIB, format!("\u{feff}{}", text.replace('\n', "\r\n"))),
        &|text| project.install_older(LIB, text.as_bytes(), Duration::from_secs(3600)),
    ];
    for (save, version) in saves.iter().zip(2..) {
        save(project.with_version(version));
        expect_one_reload(&mut host, version);
    }
}

#[test]
fn reading_and_other_files_and_idle_builds_cause_nothing() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    project.read(LIB);
    project.write("game/src/.#lib.rs", "lock");
    for file in ["shot.png", "game/shot.png", "game/src/shot.png"] {
        host.ok(&format!("screenshot {}", project.path(file).display()));
    }
    host.ok(&format!(
        "save {}",
        project.path("game/a.snapshot").display()
    ));
    project.build();
    assert_eq!(json!(host.take_events()), json!([]));
    project.set_version(2);
    expect_one_reload(&mut host, 2);
}

#[test]
fn the_newest_of_saves_during_a_build_wins() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    // This keeps rustc busy, so that the later saves really come during its build.
    let slow = "#[warn(long_running_const_eval)] const SLOW: u32 = { let mut n = 0; while n < 1_000_000 { n += 1; } n };";
    let quick = project.read(LIB);
    project.write(LIB, project.with_version(2) + slow);
    host.wait_for("build-started");
    project.install(LIB, quick.as_bytes());
    project.install(LIB, project.with_version(3).as_bytes());
    project.install(LIB, project.with_version(4).as_bytes());
    expect_to_stay(&project, &mut host, 4);
}

#[test]
fn new_subfolders_and_included_files_are_watched() {
    let project = Project::fixture();
    project.write("game/data.txt", "1");
    project.add(
        LIB,
        "update",
        r#"state.version = include_str!("../data.txt").len() as u32;"#,
    );
    let mut host = project.start(&[]);
    project.write("game/data.txt", "123");
    // It was written just before the first build, which the host cannot tell from during it.
    expect_to_stay(&project, &mut host, 3);
    project.write("game/data.txt", "1234");
    expect_one_reload(&mut host, 4);

    project.write("game/src/deep/er/mod.rs", "pub const N: u32 = 7;");
    project.add(LIB, "items", "mod deep { pub mod er; }");
    project.add(LIB, "update", "state.version = deep::er::N;");
    expect_to_stay(&project, &mut host, 7);
    project.write("game/src/deep/er/mod.rs", "pub const N: u32 = 8;");
    expect_one_reload(&mut host, 8);
}

#[test]
fn a_file_that_was_away_only_as_rustc_looked_for_it_needs_no_further_save() {
    let project = Project::fixture();
    project.write("game/src/part/mod.rs", "");
    project.write("game/data.bin", [0xff]);
    let items = r#"mod part; pub const DATA: &[u8] = include_bytes!("../data.bin");"#;
    project.add(LIB, "items", items);
    // One run of rustc gets a copy of the crate that lacks the file, so the host sees no change.
    let script = r#"if [ "$CARGO_PKG_NAME" = game ] && grep -qsf tmp/when game/src/lib.rs; then
        rm -rf tmp/when tmp/game; cp -r game tmp; cd tmp; rm -r "$(cat away)"
    fi"#;
    let mut host = Host::spawn(&mut project.host_with_wrapper(script));
    host.wait_for("loaded");
    // After this, no silent build to fill rustc's cache can be the run that lacks the file.
    project.set_version(2);
    expect_to_stay(&project, &mut host, 2);
    for (away, version) in [("game/src/part", 3), ("game/data.bin", 4)] {
        project.write("tmp/away", away);
        project.write("tmp/when", format!("VERSION: u32 = {version};"));
        project.set_version(version);
        let name = away.rsplit('/').next().unwrap();
        assert_says(&host.wait_for("build-failed")["message"], name);
        host.wait_for("loaded");
        assert_eq!(host.running_version(), version);
    }
}

#[test]
fn play_goes_on_when_the_target_folder_and_the_host_itself_are_deleted() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    // As `cargo clean` does, except that the dependencies come back to save time.
    let (debug, aside) = (project.path("target/debug"), project.temporary("debug"));
    fs::rename(&debug, &aside).unwrap();
    assert_eq!(host.running_version(), 1);
    fs::create_dir_all(&debug).unwrap();
    for cache in [".fingerprint", "build", "deps", "incremental"] {
        fs::rename(aside.join(cache), debug.join(cache)).unwrap();
    }
    fs::remove_dir_all(aside).unwrap();
    project.set_version(2);
    expect_one_reload(&mut host, 2);
}

#[test]
#[cfg(unix)]
fn with_cargo_watch_alongside_one_save_is_one_reload() {
    for flags in [&[][..], &["--no-build"]] {
        let project = Project::fixture();
        project.build();
        let mut host = project.start(flags);
        let log = File::create(project.path("target/watch.log")).unwrap();
        // By default it ignores everything below a `target` folder, which is where fixtures are.
        let mut watch = project.cargo(&[
            "watch",
            "--ignore-nothing",
            "-w",
            "game",
            "-x",
            "build -p game",
        ]);
        let mut watch = watch.stdout(log).stderr(Stdio::null()).spawn().unwrap();
        let finished = || {
            project
                .read("target/watch.log")
                .matches("[Finished running")
                .count()
        };
        eventually("cargo-watch has started", || finished() > 0);
        for version in 2..4 {
            let before = finished();
            project.set_version(version);
            host.wait_for("loaded");
            eventually("cargo-watch has built too", || finished() > before);
            assert_eq!(host.running_version(), version);
            assert_eq!(host.ok("status")["build"], version);
        }
        signal("TERM", watch.id());
        watch.wait().unwrap();
    }
}

#[test]
fn once_status_says_that_a_build_is_over_its_code_runs() {
    let project = Project::fixture();
    let slow = "std::thread::sleep(std::time::Duration::from_millis(50));";
    project.add(LIB, "load", slow);
    let mut host = project.start_direct();
    for version in 2..6 {
        project.set_version(version);
        host.wait_for("build-started");
        let mut status = host.ok("status");
        while status["building"] == true {
            status = host.ok("status");
        }
        assert_eq!(status["build"], version);
    }
}
