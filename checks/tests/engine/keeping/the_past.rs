//! Looking at the past changes nothing.

use checks::*;
use serde_json::json;

use super::{edit_state, stored};

/// A game that earns one gold in each update, unless that is misspelt.
fn earner() -> Project {
    let project = Project::fixture();
    project.add(STATE, "fields", "pub gold: u32,");
    let earn = "impl GameState { pub fn earn(&mut self) { self.gold += 1; } }";
    project.add(STATE, "items", earn);
    project.add(LIB, "update", "state.earn();");
    project
}

fn respell(project: &Project, host: &mut Host, from: &str, to: &str) {
    project.write(STATE, project.read(STATE).replace(from, to));
    host.reloaded();
}

/// A game that saves how far it has got whenever it is unloaded.
fn saves_on_unload() -> Project {
    let project = Project::fixture();
    project.add(LIB, "unload", r#"cx.save("level", &state.updates);"#);
    project
}

#[test]
fn a_mistake_that_has_been_mended_does_not_damage_earlier_frames() {
    let project = earner();
    project.add(STATE, "fields", "pub score: u32,");
    let mut host = project.start(&[]);
    host.ok("set score 1000");
    host.ok("step");
    for (from, to) in [("score: u32", "score: u8"), ("score: u8", "score: u32")] {
        edit_state(&project, &mut host, from, to);
        host.ok("step");
    }
    host.ok("seek 0");
    assert_eq!(host.get("score"), 1000);
}

#[test]
fn a_seek_and_back_leaves_what_is_kept_aside() {
    let project = earner();
    let mut host = project.start(&[]);
    host.ok("step 100");
    respell(&project, &mut host, "gold", "glod");
    for command in ["step 20", "seek 3", "seek 120"] {
        host.ok(command);
    }
    respell(&project, &mut host, "glod", "gold");
    let mut gold = vec![host.get("gold")];
    for frame in [3, 110] {
        host.ok(&format!("seek {frame}"));
        gold.push(host.get("gold"));
    }
    assert_eq!(json!(gold), json!([100, 3, 100]));
}

#[test]
fn a_loss_can_still_be_undone_after_a_look_at_the_past() {
    let project = earner();
    let mut host = project.start(&[]);
    host.ok("step 300");
    edit_state(&project, &mut host, "gold: u32", "gold: u8");
    host.ok("seek 3");
    edit_state(&project, &mut host, "gold: u8", "gold: u32");
    host.ok("seek 300");
    assert_eq!(host.get("gold"), 300);
}

#[test]
fn a_rename_that_was_made_in_the_past_still_leads_there_after_playing_on() {
    let project = earner();
    let mut host = project.start(&[]);
    host.ok("step 9");
    host.ok("seek 5");
    let source = project.read(STATE).replace("gold", "coins");
    let was = r#"#[live(was = "gold")]"#;
    project.write(
        STATE,
        source.replace("pub coins", &format!("{was} pub coins")),
    );
    host.reloaded();
    edit_state(&project, &mut host, was, "");
    host.ok("step");
    host.ok("seek 2");
    assert_eq!(host.get("coins"), 2);
}

#[test]
fn quitting_in_the_past_saves_and_autosaves_the_newest_frame() {
    let project = saves_on_unload();
    let mut host = project.start(&[]);
    host.ok("step 40");
    host.ok("seek 1");
    host.finish();
    assert_eq!(stored(&project, "level"), 40);
    assert_eq!(project.in_snapshot("autosave", "updates"), 40);
}

#[test]
fn a_reload_in_the_past_saves_nothing() {
    let project = saves_on_unload();
    project.add(
        LIB,
        "update",
        r#"state.x = cx.saved("level").unwrap_or(-1.0);"#,
    );
    let mut host = project.start(&[]);
    host.ok("step 40");
    host.ok("seek 1");
    project.set_version(2);
    host.reloaded();
    host.ok("step");
    assert_eq!(host.get("x"), -1.0);
}

#[test]
fn after_a_replay_nothing_is_saved_until_a_reset() {
    let project = saves_on_unload();
    project.add(LIB, "update", r#"cx.save("level", &state.updates);"#);
    let mut host = project.start(&[]);
    for command in ["step", "record run", "step 39"] {
        host.ok(command);
    }
    host.finish();

    let display = Display::start();
    for (commands, level) in [
        (["step", "seek 0", "step"], 40),
        (["step", "reset", "step 2"], 2),
    ] {
        let mut host = project.start_in(&display, &["--replay", "run"]);
        host.wait_for("replayed");
        for command in commands {
            host.ok(command);
        }
        host.finish();
        assert_eq!(stored(&project, "level"), level);
    }
}
