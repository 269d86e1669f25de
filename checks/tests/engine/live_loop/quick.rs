//! A save is built with no optimising, and an optimised library follows unseen if the game needs one.

use checks::*;
use serde_json::json;

/// Notes each run of rustc, and lets the game know its level. An optimised direct build waits for as
/// long as there is a `tmp/hold`.
const WRAPPER: &str = r#"echo "$CARGO_PKG_NAME $*" >>tmp/compiled
case "$*" in
    *opt-level=0*) export QUICK=1 ;;
    *kindling/optimised*) touch tmp/optimising; while [ -e tmp/hold ]; do sleep 0.01; done ;;
esac"#;

/// A game whose `is_lit` says that an optimised library has run the last update.
fn game() -> Project {
    let project = Project::fixture();
    let quick = r#"const QUICK: bool = option_env!("QUICK").is_some();
        fn take(milliseconds: u64) { std::thread::sleep(std::time::Duration::from_millis(milliseconds)) }"#;
    project.add(LIB, "items", quick);
    project.add(LIB, "update", "state.is_lit = !QUICK;");
    project
}

fn start(project: &Project) -> Host {
    let mut host = Host::spawn(&mut project.host_with_wrapper(WRAPPER));
    host.wait_for("loaded");
    host
}

fn save(project: &Project, host: &mut Host, mark: &str, code: &str) {
    project.add(LIB, mark, code);
    host.reloaded();
}

fn steps_optimised(host: &mut Host) -> bool {
    host.ok("step");
    host.get("is_lit") == true
}

/// The arguments of the last run of rustc for a package.
fn last_run(project: &Project, package: &str) -> String {
    let log = project.read("tmp/compiled");
    let mut runs = log.lines().rev();
    let run = runs.find(|it| it.starts_with(package) && !it.contains("--print"));
    run.unwrap().to_owned()
}

#[test]
fn a_light_game_stays_unoptimised() {
    let project = game();
    let mut host = start(&project);
    assert!(steps_optimised(&mut host), "the first build is cargo's");
    save(&project, &mut host, "items", "// An edit.");
    assert!(!steps_optimised(&mut host));
}

#[test]
fn only_the_level_is_overridden_and_not_a_crates_own() {
    let project = game();
    let profile = "[profile.dev.package]\nshared.opt-level = 2\ngame.debug-assertions = false";
    project.edit("Cargo.toml", "[profile.dev.package]", profile);
    let code = "state.presses = cfg!(debug_assertions).into();";
    project.add(LIB, "update", code);
    let mut host = start(&project);
    project.add(STATE, "fields", "pub added: u8,");
    host.reloaded();

    assert!(!steps_optimised(&mut host));
    assert_eq!(host.get("presses"), 0);
    assert_says(last_run(&project, "shared"), "opt-level=2");
}

#[test]
fn the_change_to_an_optimised_library_leaves_no_trace() {
    let project = game();
    let cache = "static CACHE: std::sync::OnceLock<f32> = std::sync::OnceLock::new();";
    project.add(LIB, "items", cache);
    let load = r#"CACHE.get_or_init(|| 2.0); cx.save("loads", &state.loads);"#;
    project.add(LIB, "load", load);
    let update = r#"state.x = CACHE.get().unwrap() * tune!(pace = 1.0);
        state.presses = cx.saved("loads").unwrap();"#;
    project.add(LIB, "update", update);
    let mut host = start(&project);
    save(&project, &mut host, "update", "if QUICK { take(6) }");
    host.ok("tune pace 3");
    host.take_events();

    eventually("it is optimised", || {
        assert_eq!(host.ok("status")["building"], false);
        steps_optimised(&mut host)
    });
    assert_eq!(host.take_events(), [json!(null); 0]);
    assert_eq!(host.ok("status")["build"], 2);
    assert_eq!(host.get("loads"), 2);
    assert_eq!(host.get("unloads"), 1);
    assert_eq!(host.get("presses"), 2, "what its `load` saves is dropped");
    assert_eq!(host.get("x"), 6.0);
}

#[test]
fn a_recording_across_that_change_replays() {
    let project = game();
    project.edit(LIB, "state.is_lit = !QUICK;", "");
    let update = r#"state.marks.push(state.updates as u8); if !QUICK { eprintln!("optimised"); }"#;
    let mut host = start(&project);
    let code = format!("{update} if QUICK {{ take(6) }}");
    save(&project, &mut host, "update", &code);
    eventually("it is optimised", || {
        host.ok("step");
        host.said().contains("optimised\n")
    });
    host.ok("step 3");
    host.ok("record run");
    host.finish();
    succeed(&mut project.host_command(&["--headless", "--replay", "run"]));
}

#[test]
fn a_game_that_cannot_keep_up_gets_optimised_saves_until_its_frames_are_light() {
    let project = game();
    project.add(LIB, "update", "take(tune!(work = 2));");
    let mut host = start(&project);
    save(&project, &mut host, "update", "if QUICK { take(40) }");
    eventually("it is optimised", || steps_optimised(&mut host));
    save(&project, &mut host, "items", "// The second save.");
    assert!(steps_optimised(&mut host));

    host.ok("tune work 0");
    eventually("saves are quick again", || {
        host.ok("step 60");
        save(&project, &mut host, "items", "// A later save.");
        !steps_optimised(&mut host)
    });
}

#[test]
fn a_save_cancels_the_optimised_build() {
    let project = game();
    project.write("tmp/hold", "");
    let mut host = start(&project);
    save(&project, &mut host, "update", "if QUICK { take(6) }");
    eventually("the optimised build has begun", || {
        host.ok("step");
        project.temporary("optimising").exists()
    });
    project.set_version(2);
    host.reloaded();
    assert_eq!(host.running_version(), 2);
}

#[test]
fn what_fits_the_stack_only_when_optimised_still_runs() {
    let project = game();
    let count = "fn count(n: u32, sum: u32) -> u32 { if n == 0 { sum } else { count(n - 1, sum.wrapping_add(1)) } }";
    project.add(LIB, "items", count);
    let mut host = start(&project);
    let code = "state.presses = count(std::hint::black_box(20_000_000), 0);";
    save(&project, &mut host, "update", code);
    assert!(steps_optimised(&mut host));
    assert_eq!(host.get("presses"), 20_000_000);
    assert_eq!(host.get("updates"), 1);
}

#[test]
fn a_load_that_takes_too_long_only_when_unoptimised_is_no_hang() {
    let project = game();
    let mut command = project.host_with_wrapper(WRAPPER);
    let mut host = Host::spawn(command.args(["--hang-timeout", "0.5"]));
    host.wait_for("loaded");
    save(&project, &mut host, "load", "while QUICK { take(1) }");
    assert_eq!(host.get("loads"), 2);
    assert!(steps_optimised(&mut host));
}

#[test]
fn a_real_hang_is_one_fault() {
    let project = game();
    let mut command = project.host_with_wrapper(WRAPPER);
    let mut host = Host::spawn(command.args(["--hang-timeout", "0.5"]));
    host.wait_for("loaded");
    save(
        &project,
        &mut host,
        "update",
        "while state.updates > 0 { take(1) }",
    );
    host.error("step");
    let events = host.take_events();
    let kinds: Vec<_> = events.iter().map(|it| &it["kind"]).collect();
    assert_eq!(kinds, ["hang"]);
}
