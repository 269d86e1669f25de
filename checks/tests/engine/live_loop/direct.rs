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
    command.env("CARGO_INCREMENTAL", "1");
    let mut host = Host::spawn(&mut command);
    host.wait_for("loaded");
    assert!(is_by_cargo(&project, &mut host, || project.set_version(2)));
}

#[test]
fn a_crate_of_the_authors_that_uses_the_state_is_never_left_behind() {
    let project = Project::fixture();
    project.add_crate(
        "rules",
        "[dependencies]\nshared = { path = \"../shared\" }",
        "pub fn apply(state: &mut shared::state::GameState) { state.version = 7; }",
    );
    project.add(LIB, "update", "rules::apply(state);");
    let mut host = project.start_direct();
    assert!(!is_by_cargo(&project, &mut host, || project.set_version(2)));
    assert!(is_by_cargo(&project, &mut host, || project.add(
        STATE,
        "first",
        "pub added: u64,"
    )));
    assert_eq!(host.running_version(), 7);
    assert!(is_by_cargo(&project, &mut host, || project.edit(
        "rules/src/lib.rs",
        "7",
        "8"
    )));
    assert_eq!(host.running_version(), 8);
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
