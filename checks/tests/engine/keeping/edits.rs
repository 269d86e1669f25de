//! A mistaken edit to the state's types, and the edit that mends it.

use checks::*;
use serde_json::json;

use super::edit_state;

fn armoury() -> Project {
    let project = Project::fixture();
    let types = "#[derive(Live)] pub enum Weapon { Fists, Sword, Bow }
        #[derive(Live)] pub struct Guard { pub weapon: Weapon, pub hp: u8 }";
    project.add(STATE, "items", types);
    project.add(STATE, "fields", "pub guards: Vec<Guard>, pub gold: u32,");
    project
}

/// It has one guard with a sword, and 1,000 gold.
fn start(project: &Project) -> Host {
    let mut host = project.start(&[]);
    host.ok(r#"add guards {"weapon": "Sword", "hp": 9}"#);
    host.ok("set gold 1000");
    host.ok("step");
    host
}

/// A game whose timer counts seconds, and then the edit that makes it count frames.
fn with_converted_timer() -> (Project, Host) {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub timer: f32,");
    let mut host = project.start(&[]);
    host.ok("set timer 2");
    host.ok("step");
    let convert =
        r#"if let Some(seconds) = cx.old::<f32>("timer") { state.timer = (seconds * 60.0) as _; }"#;
    project.add(LIB, "load", convert);
    host.reloaded();
    edit_state(&project, &mut host, "timer: f32", "timer: u32");
    (project, host)
}

#[test]
fn was_brings_back_a_renamed_variant_and_keeps_what_was_set_meanwhile() {
    let project = armoury();
    let mut host = start(&project);
    edit_state(&project, &mut host, "Sword", "Blade");
    assert_eq!(host.get("guards[0].weapon"), "Fists");
    host.ok("set guards[0].hp 3");
    host.ok(r#"add guards {"weapon": "Bow"}"#);
    let report = edit_state(
        &project,
        &mut host,
        "Blade",
        r#"#[live(was = "Sword")] Blade"#,
    );
    assert_says(report, "guards[].weapon.Sword: has the values back");
    let guards = json!([{"weapon": "Blade", "hp": 3}, {"weapon": "Bow", "hp": 0}]);
    assert_eq!(host.get("guards"), guards);
}

#[test]
fn undoing_a_narrowed_number_brings_it_back_even_in_the_next_run() {
    let project = armoury();
    let mut host = start(&project);
    edit_state(&project, &mut host, "gold: u32", "gold: u8");
    assert_eq!(host.get("gold"), 255);
    host.finish();
    project.edit(STATE, "gold: u8", "gold: u32");
    assert_eq!(project.start(&["--resume"]).get("gold"), 1000);
}

#[test]
fn an_autosave_from_between_two_edits_opens_whole() {
    let project = armoury();
    let autosave = fixture_file("version-2-baseline.snapshot");
    project.write(".kindling/autosave.snapshot", autosave);
    let mut host = project.start(&["--resume"]);
    let guards = json!([{"weapon": "Sword", "hp": 9}, {"weapon": "Bow", "hp": 0}]);
    assert_eq!(host.get("guards"), guards);
}

#[test]
fn what_is_kept_aside_outlasts_a_reset_a_snapshot_and_two_wrong_types() {
    let project = armoury();
    let mut host = start(&project);
    for (from, to) in [("gold: u32", "gold: bool"), ("gold: bool", "gold: String")] {
        edit_state(&project, &mut host, from, to);
        host.ok("step");
    }
    for command in ["save quick", "reset", "step", "load quick", "step"] {
        host.ok(command);
    }
    edit_state(&project, &mut host, "gold: String", "gold: u32");
    assert_eq!(host.get("gold"), 1000);
}

#[test]
fn a_conversion_happens_once_however_the_next_edit_comes() {
    let (project, mut host) = with_converted_timer();
    assert_eq!(host.get("timer"), 120);
    edit_state(&project, &mut host, "pub timer", "pub a: u8, pub timer");
    assert_eq!(host.get("timer"), 120);
    host.ok("step");
    edit_state(&project, &mut host, "pub timer", "pub b: u8, pub timer");
    assert_eq!(host.get("timer"), 120);
    for frame in [0, 1, 2] {
        host.ok(&format!("seek {frame}"));
        assert_eq!(host.get("timer"), 120, "at frame {frame}");
    }
}

#[test]
fn a_value_that_is_set_after_its_conversion_is_not_converted_over() {
    let (project, mut host) = with_converted_timer();
    host.ok("set timer 90");
    edit_state(&project, &mut host, "pub timer", "pub a: u8, pub timer");
    assert_eq!(host.get("timer"), 90);
}

#[test]
fn the_last_five_runs_are_kept() {
    let project = Project::fixture();
    for updates in 1..=7 {
        let mut host = project.start(&[]);
        host.ok(&format!("step {updates}"));
        host.finish();
    }
    let files = [
        "autosave",
        "previous",
        "previous-2",
        "previous-5",
        "previous-6",
    ];
    let updates = files.map(|it| project.in_snapshot(it, "updates"));
    assert_eq!(json!(updates), json!([7, 6, 5, 2, null]));
}
