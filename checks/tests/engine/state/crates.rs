//! The state's types may be in any of the author's crates.

use checks::*;
use serde_json::json;

#[test]
fn a_rules_crate_derives_live_and_is_a_field_of_the_state() {
    let project = Project::fixture();
    let rules = "use shared::prelude::*;
        #[derive(Clone, Copy, Live)]
        #[repr(C)]
        pub struct Board { pub moves: u32, }
        impl Board { pub fn play(&mut self) { self.moves += 1; } }";
    let kit = "[dependencies]\nshared = { path = \"../shared/kit\", package = \"kit\" }";
    project.add_crate("rules", kit, rules);
    let dependency = "[dependencies]\nrules = { path = \"../rules\" }";
    project.edit("shared/Cargo.toml", "[dependencies]", dependency);
    project.add(STATE, "fields", "pub board: rules::Board,");
    project.add(LIB, "update", "state.board.play();");
    let mut host = project.start(&[]);
    host.ok("step 3");

    let fields = "#[live(default = 7)] pub size: u8, pub moves";
    project.edit("rules/src/lib.rs", "pub moves", fields);
    assert_says(host.reloaded(), "board.size: added");
    host.ok("step");
    assert_eq!(host.get("board"), json!({"size": 7, "moves": 4}));
}

#[test]
fn an_impl_in_the_wrong_crate_gets_a_hint_and_the_state_can_move_to_it() {
    let project = Project::fixture();
    let mut host = project.start_direct();
    for command in [
        "step 5",
        "set marks [1,2]",
        r#"set mode {"Playing":{"seconds":1.5}}"#,
    ] {
        host.ok(command);
    }
    let mut before = host.get("");
    project.add(LIB, "items", "impl GameState { fn win(&mut self) {} }");
    let message = host.wait_for("build-failed")["message"].take();
    assert_says(message, "hint: an `impl` must be in the same crate");
    host.wait_until_it_says("move your state's types into `game`");

    // One careless save after another, so most of these builds fail.
    project.write(
        "game/src/state.rs",
        project.edited(STATE, "use crate::", "use shared::"),
    );
    project.write(STATE, "");
    project.edit(LIB, "use shared::state::*;", "mod state;\nuse state::*;");
    project.edit(
        "game/src/traps.rs",
        "use shared::state::*;",
        "use crate::state::*;",
    );
    while host.next_event()["event"] != "loaded" {}
    (before["loads"], before["unloads"]) = (json!(2), json!(1));
    assert_eq!(host.get(""), before);
}

#[test]
fn the_manuals_second_crate_can_be_added_while_the_game_runs() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    for (file, code) in code_blocks("docs/big-games.md") {
        let before = std::fs::read_to_string(project.path(&file)).unwrap_or_default();
        project.write(&file, before + &code);
    }
    project.add(LIB, "update", "rules::step(cx);");
    // The first of those saves may have been built on their own.
    while host.try_command("tune pace 60")["ok"] == false {
        host.next_event();
    }
    host.ok("step 2");
    assert_eq!(host.get("SECONDS").as_f64().unwrap().round(), 2.0);
}
