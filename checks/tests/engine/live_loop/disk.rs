//! Whatever the order of saves, the game that runs is the one on disk.

use std::fs;
use std::time::Duration;

use checks::*;
use serde_json::json;

const HOUR: Duration = Duration::from_secs(3600);

/// Steps until `x` has this value.
#[track_caller]
fn expect_x(host: &mut Host, x: f32) {
    eventually(&format!("x is {x}"), || {
        host.try_command("step")["ok"] == true && host.get("x") == x
    });
}

#[test]
fn a_literal_follows_the_disk_through_a_file_that_does_not_parse() {
    let project = Project::fixture();
    project.add(LIB, "update", "state.x = tune!(run_speed = 100.0);");
    let (mut host, committed) = (project.start(&[]), project.read(LIB));
    project.edit(LIB, "100.0", "1.5");
    host.wait_for("tuned");
    project.add(LIB, "update", "{");
    host.wait_for("build-failed");
    expect_x(&mut host, 1.5);

    project.write(LIB, committed);
    host.wait_for("loaded");
    host.ok("step");
    assert_eq!(host.get("x"), 100.0);
    assert_eq!(host.ok("tune")["tunables"][0]["literal"], 100.0);
}

/// Makes each build stop after it has read the game's sources, for as long as `tmp/hold` exists.
fn add_slow_macro(project: &Project) {
    project.add_crate(
        "slow",
        "[lib]\nproc-macro = true",
        r#"#[proc_macro]
        pub fn wait(nothing: proc_macro::TokenStream) -> proc_macro::TokenStream {
            let _ = std::fs::write("tmp/reached", "");
            while std::path::Path::new("tmp/hold").exists() { std::thread::yield_now(); }
            nothing
        }"#,
    );
    project.add(LIB, "items", "slow::wait!();");
}

/// Calls `start`, and then `meanwhile` once a build has read the sources.
fn during_a_build<T>(project: &Project, start: impl FnOnce() -> T, meanwhile: impl FnOnce()) -> T {
    project.write("tmp/hold", "");
    let _ = fs::remove_file(project.temporary("reached"));
    let started = start();
    eventually("the build has read the sources", || {
        project.temporary("reached").exists()
    });
    meanwhile();
    fs::remove_file(project.temporary("hold")).unwrap();
    started
}

#[test]
fn a_literal_that_is_edited_during_a_build_is_not_lost() {
    let project = Project::fixture();
    add_slow_macro(&project);
    project.add(LIB, "update", "state.x = tune!(first = 1.0);");
    let mut host = during_a_build(
        &project,
        || project.spawn(&[]),
        || project.edit(LIB, "first = 1.0", "first = 2.0"),
    );
    expect_x(&mut host, 2.0);

    project.set_version(2);
    eventually("no other build is to come", || host.running_version() == 2);
    during_a_build(
        &project,
        || project.add(LIB, "update", "state.x = tune!(second = 3.0);"),
        || project.edit(LIB, "second = 3.0", "second = 4.0"),
    );
    expect_x(&mut host, 4.0);
}

#[test]
fn a_copy_of_a_file_and_a_macro_do_not_confuse_a_literal() {
    let project = Project::fixture();
    let in_macro = "macro_rules! lift { () => { tune!(lift = 10.0) } }";
    project.write("game/src/macros.rs", in_macro);
    project.write(
        "game/src/a_copy.rs",
        "tune!(speed = 7.0) tune!(lift = 70.0)",
    );
    project.add(LIB, "items", "#[macro_use] mod macros;");
    project.add(LIB, "update", "state.x = tune!(speed = 1.0) + lift!();");
    let mut host = project.start(&[]);
    expect_x(&mut host, 11.0);
    project.edit("game/src/a_copy.rs", "= 7.0", "= 8.0");
    project.edit("game/src/macros.rs", "10.0", "20.0");
    assert_eq!(
        host.next_event(),
        json!({"event": "tuned", "name": "lift", "value": 20.0})
    );
    expect_x(&mut host, 21.0);
}

/// A game whose `version` is that of the module `m`.
fn with_module() -> Project {
    let project = Project::fixture();
    project.write("game/src/m.rs", "pub const N: u32 = 1;");
    project.add(LIB, "items", "mod m;");
    project.add(LIB, "update", "state.version = m::N;");
    project
}

#[test]
fn cargo_builds_an_older_file_that_was_moved_into_a_gap() {
    let project = with_module();
    let mut host = project.start_direct();
    project.rename("game/src/m.rs", "game/src/m_v1.rs");
    host.wait_for("build-failed");
    project.install_older("game/src/m.rs", b"pub const N: u32 = 2;", HOUR);
    host.wait_for("loaded");
    assert_eq!(host.running_version(), 2);
    host.finish();

    project.build();
    assert_eq!(project.start(&["--no-build"]).running_version(), 2);
}

#[test]
fn cargo_builds_an_older_file_that_was_moved_in_while_no_host_ran() {
    let project = with_module();
    project.start(&[]).finish();
    project.install_older("game/src/m.rs", b"pub const N: u32 = 2;", HOUR);
    assert_eq!(project.start(&[]).running_version(), 2);
}

#[test]
fn a_fix_in_another_crate_or_its_manifest_starts_a_build() {
    let project = Project::fixture();
    project.add_crate("rules", "[features]\nmore = []", "pub const N: u32 = 1;");
    project.add(LIB, "update", "state.version = rules::N;");
    let mut host = project.start(&[]);

    project.write("rules/src/lib.rs", "mod part; pub use part::N;");
    assert_says(&host.wait_for("build-failed")["message"], "file not found");
    project.write("rules/src/part.rs", "pub const N: u32 = tow;");
    assert_says(&host.wait_for("build-failed")["message"], "tow");
    project.edit(
        "rules/src/part.rs",
        "tow",
        r#"2 + cfg!(feature = "more") as u32"#,
    );
    host.wait_for("loaded");
    assert_eq!(host.running_version(), 2);

    project.edit(
        "rules/Cargo.toml",
        "more = []",
        "more = []\ndefault = [\"more\"]",
    );
    host.wait_for("loaded");
    assert_eq!(host.running_version(), 3);
}

#[test]
fn what_a_failed_build_read_or_could_not_find_is_watched() {
    let project = Project::fixture();
    let include = r#"const N: u32 = include_bytes!("../../data/n.txt").len() as u32;"#;
    project.add(LIB, "items", include);
    project.add(
        LIB,
        "items",
        r#"const _: () = assert!(N > 1, "too short");"#,
    );
    project.add(LIB, "update", "state.version = N;");
    let mut host = project.spawn(&[]);
    assert_says(&host.wait_for("build-failed")["message"], "couldn't read");
    host.finish();

    project.write("data/n.txt", "1");
    let mut host = project.spawn(&["--no-autosave"]);
    assert_says(&host.wait_for("build-failed")["message"], "too short");
    project.write("data/n.txt", "123");
    let expect_version = |host: &mut Host, version: u32| {
        eventually("the fix has been built", || {
            host.try_command("step")["ok"] == true && host.get("version") == version
        });
        host.take_events();
    };
    expect_version(&mut host, 3);

    project.edit(LIB, "data/n.txt", "not/yet/n.txt");
    host.wait_for("build-failed");
    project.write("not/yet/n.txt", "1234");
    expect_version(&mut host, 4);

    let dependency = "[dependencies]\nlate = { path = \"../late\" }";
    project.edit("game/Cargo.toml", "[dependencies]", dependency);
    host.wait_for("build-failed");
    project.edit(LIB, "state.version = N;", "state.version = late::N;");
    project.write("late/src/lib.rs", "pub const N: u32 = 5;");
    project.write(
        "late/Cargo.toml",
        "[package]\nname = \"late\"\nedition = \"2024\"",
    );
    expect_version(&mut host, 5);
}

#[test]
fn deleting_the_hosts_own_folder_loses_nothing() {
    let project = Project::fixture();
    for flags in [&[][..], &["--in-process"]] {
        let delete = || {
            eventually("the folder is deleted", || {
                fs::remove_dir_all(project.path(".kindling")).is_ok()
            })
        };
        project.set_version(1);
        let mut host = project.start(flags);
        host.ok("step 5");
        delete();
        project.set_version(2);
        host.wait_for("loaded");
        assert_eq!(host.running_version(), 2);

        delete();
        host.ok("revert");
        assert_eq!(host.running_version(), 1);
        eventually("it has autosaved", || {
            project.in_snapshot("autosave", "updates") == 7
        });
        delete();
        assert!(host.finish().success());
        assert_eq!(project.in_snapshot("autosave", "updates"), 7);
    }
}

#[test]
fn a_library_that_could_not_be_stored_is_tried_again() {
    let project = Project::fixture();
    for flags in [&[][..], &["--no-build"]] {
        project.set_version(1);
        project.build();
        let mut host = project.start(&[flags, &["--no-autosave"]].concat());
        // Nothing can be written below a file, just as on a full disk.
        eventually("the folder is replaced", || {
            let _ = fs::remove_dir_all(project.path(".kindling"));
            fs::write(project.path(".kindling"), "").is_ok()
        });
        project.set_version(2);
        if !flags.is_empty() {
            project.build();
        }
        assert_says(&host.wait_for("rejected")["reason"], "cannot be copied");
        fs::remove_file(project.path(".kindling")).unwrap();
        host.wait_for("loaded");
        assert_eq!(host.running_version(), 2);
    }
}

#[test]
fn a_few_storms_of_saves_end_with_the_game_that_is_on_disk() {
    storm::run(0..6);
}

#[test]
fn the_cargo_books_setting_for_another_linker_does_not_clash_with_the_kits() {
    let (project, home) = (Project::fixture(), tempfile::tempdir().unwrap());
    for key in [r#"cfg(target_os = "linux")"#, r#"cfg(target_env = "msvc")"#] {
        let config = format!("[target.'{key}']\nrustflags = [\"-C\", \"debuginfo=1\"]\n");
        fs::write(home.path().join("config.toml"), config).unwrap();
        succeed(
            project
                .cargo(&["metadata", "--no-deps", "--format-version=1"])
                .env("CARGO_HOME", home.path()),
        );
    }
}
