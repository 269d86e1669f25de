//! Other versions and settings of cargo, and projects that have been copied.

use std::fs;
use std::process::Command;

use checks::*;
use serde_json::Value;

const FLAGS: [&str; 3] = ["--headless", "--control", "--paused"];

/// Starts a host on an empty target folder, and checks that its saves do without cargo.
fn assert_builds_directly(group: &str, variables: &[(&str, &str)]) {
    let project = Project::fixture_in(group);
    project.edit("game/Cargo.toml", r#", features = ["serde"]"#, "");
    project.edit("game/Cargo.toml", "serde = ", "# serde = ");
    project.write("game/number.txt", "1");
    let code = r#"state.presses = include_str!("../number.txt").len() as u32;"#;
    project.add(LIB, "update", code);
    project.add(STATE, "items", "// Cargo must build this again.");
    // The dependencies stay in the build folder, to save time.
    let _ = fs::remove_dir_all(project.path("target/debug/kindling"));
    let _ = fs::remove_file(project.library());

    let mut command = project.host_command(&FLAGS);
    command.env(
        "CARGO_BUILD_BUILD_DIR",
        project.root.with_extension("build"),
    );
    let mut host = Host::spawn(command.envs(variables.iter().copied()));
    host.wait_for("loaded");
    project.set_version(2);
    host.reloaded();
    project.add(STATE, "fields", "pub added: u8,");
    host.reloaded();
    project.write("game/number.txt", "123");
    host.reloaded();

    assert_eq!(host.running_version(), 2);
    assert_eq!(host.get("presses"), 3);
    assert!(!project.path("target/debug/deps").exists());
    assert!(!host.said().contains("through cargo"), "{}", host.said());
}

#[test]
fn saves_do_without_cargo_when_its_build_folder_is_elsewhere() {
    assert_builds_directly("build-dir", &[]);
}

#[test]
fn they_do_so_in_the_new_layout_of_that_folder() {
    let mut which = Command::new("rustup");
    which.args(["which", "cargo", "--toolchain", "nightly"]);
    let found = which.env("RUSTUP_AUTO_INSTALL", "0").output();
    let Some(found) = found.ok().filter(|it| it.status.success()) else {
        return eprintln!("SKIPPING the new layout: no nightly toolchain is installed");
    };
    let variables = [
        ("CARGO", str::from_utf8(&found.stdout).unwrap().trim()),
        ("RUSTUP_TOOLCHAIN", "nightly"),
        ("CARGO_UNSTABLE_BUILD_DIR_NEW_LAYOUT", "true"),
    ];
    assert_builds_directly("new-layout", &variables);
}

#[test]
fn no_profile_strips_a_macro() {
    for profile in ["dev", "release", "ship", "web"] {
        let words = "build -p game -p host -Zunstable-options --unit-graph --profile";
        let mut command = cargo(&template(), &words.split(' ').collect::<Vec<_>>());
        let graph = succeed(command.arg(profile).env("RUSTC_BOOTSTRAP", "1"));
        let graph: Value = serde_json::from_str(&graph).unwrap();
        let mut macros = graph["units"].as_array().unwrap().clone();
        macros.retain(|it| it["target"]["kind"][0] == "proc-macro");
        assert!(!macros.is_empty());
        for unit in macros {
            assert_says(unit["profile"]["strip"].to_string(), "None");
        }
    }
}

#[test]
fn a_comment_about_a_wrapper_is_no_wrapper() {
    for (line, is_wrapper) in [
        (r#"# rustc-wrapper = "env""#, false),
        (r#"rustc-wrapper = "env""#, true),
    ] {
        let project = Project::fixture();
        let config = project.read(".cargo/config.toml");
        project.write(".cargo/config.toml", format!("{config}[build]\n{line}\n"));
        let mut host = project.start_direct();
        project.set_version(2);
        host.reloaded();
        host.finish();
        assert_eq!(host.said().contains("has a `rustc-wrapper`"), is_wrapper);
    }
}

/// A project that has been built under a host, and whose host would renew itself.
fn built_project() -> Project {
    let project = Project::fixture();
    project.write("host/Cargo.toml", "");
    // A change of permissions within a moment of a save counts as part of that.
    let mut age = Command::new("find");
    age.args([
        "game",
        "host",
        "-type",
        "f",
        "-exec",
        "touch",
        "-d",
        "1 minute ago",
        "{}",
        "+",
    ]);
    succeed(age.current_dir(&project.root));
    project.start_direct().finish();
    project
}

#[track_caller]
fn assert_only_a_save_is_built(host: &mut Host, save: impl FnOnce()) {
    save();
    let events = host.events_until("loaded");
    let names: Vec<_> = events.iter().map(|it| &it["event"]).collect();
    assert_eq!(names, ["build-started", "loaded"]);
    assert_eq!(host.running_version(), 2);
    host.finish();
    for news in ["Compiling kit", "a new host"] {
        assert!(!host.said().contains(news), "{}", host.said());
    }
}

#[test]
fn what_the_next_host_needs_is_stored_before_the_library_loads() {
    let project = Project::fixture();
    let stored = ["receipt.json", "commands.json"].map(|it| format!("target/debug/kindling/{it}"));
    for file in &stored {
        let _ = fs::remove_file(project.path(file));
    }
    let _host = project.start_direct();
    for file in &stored {
        assert!(project.read(file).ends_with('}'), "{file}");
    }
}

#[test]
fn new_permissions_rebuild_nothing() {
    let project = built_project();
    let kit = project.path("shared/kit/src/lib.rs");
    let kits_time = || fs::metadata(&kit).unwrap().modified().unwrap();
    let time_before = kits_time();
    let change_permissions = || {
        let mut chmod = Command::new("chmod");
        chmod.args(["-R", "u+w", "host", "shared"]);
        succeed(chmod.current_dir(&project.root));
    };
    change_permissions();
    project.add(LIB, "update", "state.x = tune!(pace = 1.0);");
    let mut host = project.start(&[]);
    change_permissions();
    // Once this has been seen, so has that.
    project.edit(LIB, "pace = 1.0", "pace = 2.0");
    assert_eq!(host.next_event()["event"], "tuned");
    assert_only_a_save_is_built(&mut host, || project.set_version(2));
    assert_eq!(kits_time(), time_before);
}

#[test]
fn a_copy_of_a_built_project_rebuilds_nothing_and_watches_its_own_files() {
    let original = built_project();
    let parent = tempfile::tempdir().unwrap();
    let copy = parent.path().join("copy");
    // The library comes first, so that every source seems to have arrived after it.
    let script = r#"mkdir -p "$0/target/debug" && cp -a target/debug/libgame.* "$0/target/debug" &&
        tar -c --format=posix --exclude=incremental --exclude=./target/debug/libgame.* . | tar -x -C "$0""#;
    let mut shell = Command::new("sh");
    succeed(
        shell
            .args(["-c", script])
            .arg(&copy)
            .current_dir(&original.root),
    );

    let mut command = original.prepare(Command::new(copy.join("target/debug/host")));
    let mut host = Host::spawn(command.args(FLAGS));
    host.wait_for("loaded");
    let own_version = original
        .with_version(2)
        .replace("// + update", "tune!(pace = 1.0);");
    fs::write(copy.join(LIB), &own_version).unwrap();
    host.reloaded();
    original.set_version(7);
    fs::write(
        copy.join(LIB),
        own_version.replace("pace = 1.0", "pace = 2.0"),
    )
    .unwrap();
    assert_eq!(host.next_event()["event"], "tuned");
    assert_only_a_save_is_built(&mut host, || {
        fs::write(copy.join(LIB), original.with_version(2)).unwrap();
    });
}
