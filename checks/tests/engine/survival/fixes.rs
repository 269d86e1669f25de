//! Every saved fix plays on, also one that needs no build.

use checks::*;

/// Waits until the game has run past a frame, with no command to help it.
#[track_caller]
fn expect_to_play_on(host: &mut Host, frame: u64) {
    eventually("it plays on", || {
        let status = host.ok("status");
        status["fault"].is_null() && status["frame"].as_u64().unwrap() > frame
    });
}

#[test]
fn a_literal_or_an_asset_that_mends_a_panic_plays_on() {
    let project = Project::fixture();
    project.write("game/assets/number.txt", "four");
    project.add(
        LIB,
        "update",
        r#"state.presses = 100 / tune!(divisor = 0);
        if state.updates > 5 { state.x = cx.assets().text("number.txt").parse().unwrap(); }"#,
    );
    let mut host = project.start(&[]);
    host.ok("resume");
    assert_says(&host.wait_for("fault")["message"], "divide by zero");
    project.edit(LIB, "divisor = 0", "divisor = 4");
    assert_eq!(host.wait_for("fault")["frame"], 5);
    project.write("game/assets/number.txt", "4");
    expect_to_play_on(&mut host, 5);
    assert_eq!(host.get("presses"), 25);
    assert_eq!(host.ok("status")["build"], 1);
}

#[test]
fn a_literal_that_mends_load_is_not_lost_and_a_paused_game_stays_paused() {
    let project = Project::fixture();
    let mut host = project.start(&[]);
    project.add(LIB, "load", "state.presses = 100 / tune!(divisor = 0);");
    assert_eq!(host.wait_for("fault")["call"], "load");
    project.edit(LIB, "divisor = 0", "divisor = 4");
    host.wait_for("loaded");
    assert_eq!(host.get("presses"), 25);
    assert_eq!(host.ok("status")["paused"], true);
}

#[test]
fn a_literal_or_an_asset_ends_a_hang_that_has_no_timeout() {
    let project = Project::fixture();
    project.write("game/assets/gate.txt", "shut");
    project.add(
        LIB,
        "update",
        r#"println!("update {}", state.updates);
        if tune!(is_stuck = true) { traps::fail("loop"); }
        if state.updates == 2 && cx.assets().text("gate.txt") == "shut" {
            println!("at the gate");
            traps::fail("loop");
        }"#,
    );
    let mut host = project.start(&["--hang-timeout", "0"]);
    host.ok("resume");
    host.wait_until_it_says("update 1");
    project.edit(LIB, "is_stuck = true", "is_stuck = false");
    host.wait_until_it_says("at the gate");
    project.write("game/assets/gate.txt", "open");
    expect_to_play_on(&mut host, 2);
}

#[test]
fn the_update_that_is_tried_again_hears_of_the_mended_asset() {
    let project = Project::fixture();
    project.write("game/assets/level.txt", "broken");
    project.add(
        LIB,
        "update",
        r#"cx.assets().text("level.txt");
        state.is_lit |= input.asset_changed("level.txt");
        assert!(state.updates <= 5 || state.is_lit);"#,
    );
    let mut host = project.start(&[]);
    host.ok("resume");
    host.wait_for("fault");
    project.write("game/assets/level.txt", "mended");
    expect_to_play_on(&mut host, 5);
}

#[test]
fn a_key_that_is_let_go_during_a_fault_is_seen_to_be_released() {
    let project = Project::fixture();
    project.add(LIB, "update", "state.is_lit |= input.released(Key::Space);");
    let mut host = project.start(&[]);
    project.set_trap("update panic");
    host.ok("press Space");
    host.error("step");
    host.wait_for("fault");
    host.ok("release Space");
    project.set_trap("");
    project.set_version(2);
    host.wait_for("loaded");
    host.ok("step 2");
    assert_eq!(host.get("is_lit"), true);
}
