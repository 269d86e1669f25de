//! Builds that do without cargo give what cargo would, or leave it to cargo.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::time::SystemTime;

use checks::*;
use walkdir::WalkDir;

/// The time of every file of cargo's own.
fn cargos_files(project: &Project) -> BTreeMap<PathBuf, SystemTime> {
    let entries = WalkDir::new(project.path("target/debug")).into_iter();
    let files = entries
        .filter_entry(|it| it.file_name() != "kindling")
        .flatten()
        .filter(|it| it.file_type().is_file());
    files
        .map(|it| {
            (
                it.path().to_owned(),
                it.metadata().unwrap().modified().unwrap(),
            )
        })
        .collect()
}

/// Waits for a reload, and returns whether cargo made it.
#[track_caller]
fn is_by_cargo(project: &Project, host: &mut Host, edit: impl FnOnce()) -> bool {
    eventually("the last build has ended", || {
        host.ok("status")["building"] == false
    });
    let before = cargos_files(project);
    edit();
    host.reloaded();
    cargos_files(project) != before
}

#[test]
fn edits_to_the_game_and_the_state_leave_cargos_folders_alone_even_in_a_later_run() {
    let project = Project::fixture();
    let mut host = project.start_direct();
    assert!(!is_by_cargo(&project, &mut host, || project.add(
        STATE,
        "first",
        "#[live(default = 4)] pub added: u32,"
    )));
    let code = r#"state.version = state.added + env!("CARGO_PKG_NAME").len() as u32 + u32::from(cfg!(debug_assertions));"#;
    assert!(!is_by_cargo(&project, &mut host, || project.add(LIB, "update", code)));
    assert_eq!(host.running_version(), 9);

    host.finish();
    let mut host = project.start(&[]);
    assert_eq!(host.running_version(), 9);
    assert!(!is_by_cargo(&project, &mut host, || project.edit(STATE, "= 4", "= 5")));
    assert_eq!(host.running_version(), 10);
}

#[test]
fn errors_and_warnings_print_as_cargo_prints_them() {
    let project = Project::fixture();
    let mut host = project.start_direct();
    project.add(LIB, "items", "#[warn(dead_code)] fn idle() {}");
    host.reloaded();
    host.wait_until_it_says("warning: function `idle` is never used");

    project.add(STATE, "fields", "pub broken: Nope,");
    let ours = host.wait_for("build-failed")["message"].take();
    let cargos = project
        .cargo(&["build", "-q", "-p", "game"])
        .output()
        .unwrap()
        .stderr;
    let cargos = String::from_utf8(cargos).unwrap();
    assert_says(
        ours.as_str().unwrap(),
        cargos.split("error: could not compile").next().unwrap(),
    );
    // The state is still broken, so a build of the game alone would be wrong to succeed.
    project.set_version(2);
    assert_says(&host.wait_for("build-failed")["message"], "Nope");
}

#[test]
fn a_manifest_a_setting_a_toolchain_file_or_a_build_script_goes_through_cargo() {
    let project = Project::fixture();
    project.add(LIB, "update", r#"state.presses = u32::from(cfg!(feature = "extra")) + option_env!("EXTRA").map_or(0, |it| it.len() as u32);"#);
    let mut host = project.start_direct();
    let presses_after = |host: &mut Host, edit: &dyn Fn()| {
        assert!(is_by_cargo(&project, host, edit));
        host.ok("step");
        host.get("presses")
    };
    assert_eq!(
        presses_after(&mut host, &|| project.edit(
            "game/Cargo.toml",
            "ship = []",
            "ship = []\nextra = []\ndefault = [\"extra\"]"
        )),
        1
    );
    assert_eq!(
        presses_after(&mut host, &|| project.edit(
            ".cargo/config.toml",
            "[env]",
            "[env]\nEXTRA = \"ab\""
        )),
        3
    );
    assert!(
        !is_by_cargo(&project, &mut host, || project.set_version(2)),
        "it learns again"
    );
    host.ok("step");
    assert_eq!(host.get("presses"), 3);

    let toolchain = "[toolchain]\nprofile = \"minimal\"\n";
    assert_eq!(
        presses_after(&mut host, &|| project
            .write("rust-toolchain.toml", toolchain)),
        3
    );
    assert!(!is_by_cargo(&project, &mut host, || project.set_version(3)));
    let lock = format!("{}\n", project.read("Cargo.lock"));
    assert_eq!(
        presses_after(&mut host, &|| project.write("Cargo.lock", &lock)),
        3
    );
    let script = r#"fn main() { println!("cargo::rustc-env=EXTRA=abcd"); }"#;
    assert_eq!(
        presses_after(&mut host, &|| project.write("game/build.rs", script)),
        5
    );
    assert_eq!(presses_after(&mut host, &|| project.set_version(5)), 5);
}

#[test]
fn another_environment_does_not_use_what_was_learnt() {
    let project = Project::fixture();

    project.start_direct().finish();
    let mut command = project.host_command(&["--headless", "--control"]);
    command.env("CARGO_TERM_PROGRESS_WHEN", "never");
    let mut host = Host::spawn(&mut command);
    host.wait_for("loaded");
    assert!(is_by_cargo(&project, &mut host, || project.set_version(2)));
}

#[test]
fn every_crate_is_built_directly_with_only_what_depends_on_it() {
    let project = Project::fixture();
    let kit = "[dependencies]\nshared = { path = \"../shared/kit\", package = \"kit\" }";
    let base = "use shared::prelude::*;
        #[derive(Live)]
        pub struct Bag { pub coins: Vec<u32>, }
        #[live_static]
        pub static VISITS: u32;
        pub fn worth() -> u32 { 100 + tune!(bonus = 0) }";
    project.add_crate("base", kit, base);
    let uses = "[dependencies]\nbase = { path = \"../base\" }";
    project.edit("shared/Cargo.toml", "[dependencies]", uses);
    project.add(STATE, "fields", "pub bag: base::Bag,");
    let rules = "pub fn apply(state: &mut shared::state::GameState) { state.version = 10 + base::worth(); }";
    project.add_crate(
        "rules",
        &format!("{uses}\nshared = {{ path = \"../shared\" }}"),
        rules,
    );
    let leaf = "pub fn extra() -> u32 { include_str!(\"extra.txt\").len() as u32 }";
    project.add_crate("leaf", "", leaf);
    project.write("leaf/src/extra.txt", "1");
    let update =
        "rules::apply(state); state.version += leaf::extra(); *base::VISITS.write(cx) += 1;";
    project.add(LIB, "update", update);
    // So that the host watches `extra.txt` from the start, and then has cargo compile each crate.
    project.build();
    for name in ["base", "leaf"].map(|it| format!("{it}/src/lib.rs")) {
        project.write(&name, project.read(&name));
    }
    let wrapper = r#"echo "$CARGO_PKG_NAME" >>tmp/compiled
        "$@" || exit
        echo "$CARGO_PKG_NAME" >>tmp/finished
        exit"#;
    let mut host = Host::spawn(&mut project.host_with_wrapper(wrapper));
    host.wait_for("loaded");
    let compiled = || {
        project
            .read("tmp/compiled")
            .lines()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    // A save would cancel a compilation that has only begun, and the host would repeat it later.
    eventually("cargo and the host have each compiled every crate", || {
        let finished = project.read("tmp/finished");
        let times = |name: &&str| finished.lines().filter(|it| it == name).count();
        ["base", "rules", "leaf"].iter().all(|it| times(it) == 2)
    });
    host.runner();

    let mut after = |file: &str, from: &str, to: &str| {
        project.write("tmp/compiled", "");
        assert!(!is_by_cargo(&project, &mut host, || project.edit(file, from, to)));
        (compiled().join(" "), host.running_version())
    };
    assert_eq!(
        after("leaf/src/extra.txt", "1", "12"),
        ("leaf game".into(), 112.into())
    );
    assert_eq!(
        after("rules/src/lib.rs", "10", "20"),
        ("rules game".into(), 122.into())
    );
    let all = "base shared rules game";
    let fields = "#[live(default = 7)] pub size: u8, pub coins";
    assert_eq!(
        after("base/src/lib.rs", "pub coins", fields),
        (all.into(), 122.into())
    );
    assert_eq!(
        after(LIB, "+= leaf", "-= leaf"),
        ("game".into(), 118.into())
    );
    assert_eq!([host.get("bag.size"), host.get("VISITS")], [7, 4]);

    project.edit("base/src/lib.rs", "bonus = 0", "bonus = 1000");
    host.wait_for("tuned");
    assert_eq!(host.running_version(), 1118);

    // An error stays until its own crate is mended, and a fault names its crate's line.
    project.edit("leaf/src/lib.rs", "as u32", "as Nope");
    host.wait_for("build-failed");
    project.set_version(2);
    assert_says(
        &host.wait_for("build-failed")["message"],
        "could not compile `leaf`",
    );
    let crash = "as u32 +\nunsafe { (8 as *const u32).read_volatile() }";
    assert!(!is_by_cargo(&project, &mut host, || project.edit(
        "leaf/src/lib.rs",
        "as Nope",
        crash
    )));
    host.error("step");
    let fault = host.wait_for("fault");
    assert_says(&fault["location"], "leaf/src/lib.rs:2");
    assert_says(&fault["backtrace"][0]["function"], "extra");
}

#[test]
fn a_file_that_two_crates_read_reaches_both() {
    let project = Project::fixture();
    project.write("game/src/number.rs", "1");
    project.add_crate(
        "rules",
        "",
        "pub const NUMBER: u32 = include!(\"../../game/src/number.rs\");",
    );
    project.add(
        LIB,
        "update",
        "state.version = rules::NUMBER * 10 + include!(\"number.rs\");",
    );
    let mut host = project.start_direct();
    project.write("game/src/number.rs", "2");
    host.reloaded();
    assert_eq!(host.running_version(), 22);
    host.wait_until_it_says("since another crate reads `number.rs`");
}

#[test]
fn an_edit_reaches_the_game_through_a_published_crate_and_through_a_build_script() {
    let project = Project::fixture_in("patched");
    // The published `same-file` is all that `walkdir` uses.
    let patch = "#[derive(Debug)] pub struct Handle;
        impl Handle { pub fn from_path<P>(_: P) -> std::io::Result<Self> { Err(std::io::Error::other(\"1\")) } }
        impl PartialEq for Handle { fn eq(&self, _: &Self) -> bool { true } }";
    project.write("patch/src/lib.rs", patch);
    project.write(
        "patch/Cargo.toml",
        "[package]\nname = \"same-file\"\nversion = \"1.0.6\"\nedition = \"2024\"",
    );
    let patched = "\n[patch.crates-io]\nsame-file = { path = \"patch\" }";
    project.write("Cargo.toml", project.read("Cargo.toml") + patched);
    project.edit(
        "game/Cargo.toml",
        "[dependencies]",
        "[dependencies]\nwalkdir = \"2\"",
    );
    project.write("tmp/walk/a/file", "");
    succeed(
        std::process::Command::new("ln")
            .args(["-s", "a"])
            .arg(project.temporary("walk/link")),
    );

    project.add_crate("levels", "", "pub const COUNT: &str = env!(\"COUNT\");");
    project.write("game/count.txt", "10");
    let script = r#"fn main() {
        let file = std::fs::canonicalize("../game/count.txt").unwrap();
        println!("cargo::rerun-if-changed={}", file.display());
        println!("cargo::rustc-env=COUNT={}", std::fs::read_to_string(file).unwrap());
    }"#;
    project.write("levels/build.rs", script);
    let update = r#"let error = walkdir::WalkDir::new("walk").follow_links(true).into_iter().find_map(Result::err);
        let numbers = [error.unwrap().io_error().unwrap().to_string(), levels::COUNT.to_owned()];
        state.version = numbers.iter().map(|it| it.parse::<u32>().unwrap()).sum();"#;
    project.add(LIB, "update", update);
    let mut host = project.start_direct();
    assert_eq!(host.running_version(), 11);
    project.edit("patch/src/lib.rs", "\"1\"", "\"2\"");
    host.reloaded();
    assert_eq!(host.running_version(), 12);
    project.write("game/count.txt", "20");
    host.reloaded();
    assert_eq!(host.running_version(), 22);
}

#[test]
fn a_damaged_cache_is_made_anew_and_any_other_failure_is_explained_once() {
    let project = Project::fixture();
    let script = r#"case "$*" in *kindling/quick/incremental*)
        if [ -e target/debug/kindling/quick/incremental/damaged ] || [ -e tmp/broken ]; then echo it hurts >&2; exit 101; fi
    esac"#;
    let mut host = Host::spawn(&mut project.host_with_wrapper(script));
    host.wait_for("loaded");
    assert!(!is_by_cargo(&project, &mut host, || project.set_version(2)));
    project.write("target/debug/kindling/quick/incremental/damaged", "");
    assert!(!is_by_cargo(&project, &mut host, || project.set_version(3)));
    host.wait_until_it_says("could not use its incremental cache");

    project.write("tmp/broken", "");
    for version in [4, 5] {
        assert!(is_by_cargo(&project, &mut host, || project.set_version(version)));
    }
    assert!(host.finish().success());
    assert_eq!(
        host.said()
            .matches("since running rustc directly failed: it hurts")
            .count(),
        1
    );
}

#[test]
fn cargos_own_cache_is_made_anew_when_rustc_crashes_on_it() {
    let project = Project::fixture();
    project.write("target/debug/incremental/damaged", "");
    let script = r#"if [ "$CARGO_PKG_NAME" = game ] && [ -e target/debug/incremental/damaged ]; then
        echo error: the compiler unexpectedly panicked. this is a bug. >&2; exit 101
    fi"#;
    let mut host = Host::spawn(&mut project.host_with_wrapper(script));
    host.wait_for("loaded");
    host.wait_until_it_says("could not use its incremental cache");
}

#[test]
fn a_compiler_that_cannot_be_started_is_named() {
    let project = Project::fixture();
    let _ = std::fs::remove_file(project.library());
    let mut command = project.host_command(&["--headless", "--control"]);
    let mut host = Host::spawn(command.env("RUSTC_WRAPPER", "no-such-cache"));
    assert_says(
        &host.wait_for("build-failed")["message"],
        "cannot start `no-such-cache`",
    );
}

#[test]
fn slow_saves_get_one_hint_that_names_the_crate() {
    let project = Project::fixture();
    project.add_crate("rules", "", "pub const NUMBER: u32 = 0;");
    // Slowness is the very thing under test.
    let script = r#"if [ "$CARGO_PKG_NAME" = rules ] && [ -e tmp/slow ]; then sleep 3; fi"#;
    let mut host = Host::spawn(&mut project.host_with_wrapper(script));
    host.wait_for("loaded");
    project.write("tmp/slow", "");
    for number in 1..=3 {
        assert!(!host.said().contains("hint"));
        // This waits for the last build to end. One that a save cuts short is not counted.
        let code = format!("pub const NUMBER: u32 = {number};");
        let save = || project.write("rules/src/lib.rs", code);
        assert!(!is_by_cargo(&project, &mut host, save));
    }
    host.wait_until_it_says("`rules`");
    assert_says(host.said(), "hint: a save now takes");
}

#[test]
fn no_shortcut_overrides_the_authors_settings_or_allocator() {
    let project = Project::fixture();
    let mut host = project.start_direct();
    // Whether the running library describes its variables, and whether it has a `std` of its own.
    let built_as = |host: &mut Host, version| {
        assert!(!is_by_cargo(&project, host, || project.set_version(version)));
        assert_eq!(host.running_version(), version);
        let maps = std::fs::read_to_string(format!("/proc/{}/maps", host.runner())).unwrap();
        let line = maps.lines().find(|it| it.ends_with("libgame.so")).unwrap();
        let library = std::fs::read(&line[line.find('/').unwrap()..]).unwrap();
        let has_variables = library.windows(15).any(|it| it == b"\0a_local_number");
        (has_variables, !maps.contains("libstd-"))
    };
    let local = "let a_local_number = std::hint::black_box(state.x); state.x = a_local_number;";
    assert!(!is_by_cargo(&project, &mut host, || project.add(LIB, "update", local)));
    assert_eq!(built_as(&mut host, 2), (false, false));

    let allocator = "#[global_allocator] static OWN: std::alloc::System = std::alloc::System;";
    assert!(!is_by_cargo(&project, &mut host, || project.add(LIB, "items", allocator)));
    assert_eq!(built_as(&mut host, 3), (false, true));
    project.edit(LIB, allocator, "");
    host.reloaded();

    let profile = "[profile.dev.package]\ngame.debug = true";
    assert!(is_by_cargo(&project, &mut host, || {
        project.edit("Cargo.toml", "[profile.dev.package]", profile);
        project.add(LIB, "items", "// Cargo must build this again.");
    }));
    assert_eq!(built_as(&mut host, 4), (true, false));
}

#[test]
fn a_slower_builders_library_never_brings_older_code_back() {
    let project = Project::fixture();
    let mut host = project.start_direct();
    project.set_version(2);
    host.reloaded();
    let older = project.build();
    project.set_version(3);
    host.reloaded();
    project.install("target/debug/libgame.so", &older);
    project.set_version(4);
    host.reloaded();
    assert_eq!(
        (host.running_version(), host.ok("status")["build"].take()),
        (4.into(), 4.into())
    );
}

#[test]
fn a_newer_save_cancels_a_build_and_a_literal_does_not_wait_for_one() {
    let project = Project::fixture();
    project.add(LIB, "update", "state.x = tune!(speed = 1.0);");
    let mut host = project.start_direct();
    let endless = "#[allow(long_running_const_eval)] const NEVER: () = loop {};";
    project.add(LIB, "items", endless);
    host.wait_for("build-started");
    project.edit(LIB, "speed = 1.0", "speed = 2.0");
    host.wait_for("tuned");
    project.write(LIB, project.with_version(2).replace(endless, ""));
    host.reloaded();
    assert_eq!(host.running_version(), 2);
}

#[test]
fn a_module_that_is_named_build_is_built_directly() {
    const MODULE: &str = "game/src/build.rs";
    let project = Project::fixture();
    project.write(MODULE, "pub const WALLS: u32 = 1;");
    project.add(LIB, "items", "pub mod build;");
    let mut host = project.start_direct();
    let edit = || project.edit(MODULE, "1", "2");
    assert!(!is_by_cargo(&project, &mut host, edit));
}
