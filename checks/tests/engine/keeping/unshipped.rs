//! `cargo ship` and "Save to source" give the game that the author has played.

use std::fs;

use checks::generated::task;
use checks::*;

/// Why `cargo ship` stops before it builds, or `None` if it goes on. The fixture cannot be shipped,
/// so cargo is replaced by a program that fails.
fn objection(project: &Project, flags: &[&str]) -> Option<String> {
    let mut command = task(&project.root, "ship");
    let output = command.args(flags).env("CARGO", "false").output().unwrap();
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    if said.contains("cargo failed") {
        return None;
    }
    assert_says(&said, "nothing was shipped");
    Some(said)
}

fn tuned() -> (Project, Host) {
    let project = Project::fixture();
    project.add(LIB, "update", "state.x = tune!(speed = 1.0);");
    let mut host = project.start(&[]);
    host.ok("tune speed 2");
    (project, host)
}

/// A game that has drawn `bat.png`, which the code names as `name`.
fn drawing(name: &str) -> (Project, Host) {
    let project = Project::fixture();
    let picture = image::RgbImage::new(2, 2);
    fs::create_dir_all(project.path("game/assets")).unwrap();
    picture.save(project.path("game/assets/bat.png")).unwrap();
    let draw = format!("canvas.sprite(Sprite::new({name}, Vec2::ZERO));");
    project.add(LIB, "draw", &draw);
    let mut host = project.start(&[]);
    host.screenshot();
    (project, host)
}

/// Waits until the host has taken in what has happened to the picture, and has drawn again.
fn notice(host: &mut Host, event: &str) {
    host.wait_for(event);
    for _ in 0..2 {
        host.ok("step");
        host.screenshot();
    }
}

#[test]
fn an_unsaved_tunable_stops_it_until_that_is_saved() {
    let (project, mut host) = tuned();
    let said = objection(&project, &[]).unwrap();
    assert_says(&said, "speed = 2.0, not 1.0 (game/src/lib.rs)");
    assert_says(&said, "Save to source");
    host.ok("tune-save");
    assert_eq!(objection(&project, &[]), None);
}

#[test]
fn after_the_host_has_quit_the_author_can_edit_the_literal_or_ship_as_is() {
    let (project, mut host) = tuned();
    host.finish();
    assert!(objection(&project, &[]).is_some());
    assert_eq!(objection(&project, &["--as-is"]), None);
    project.edit(LIB, "speed = 1.0", "speed = 2.0");
    assert_eq!(objection(&project, &[]), None);
}

#[test]
fn a_broken_asset_stops_it_in_this_run_and_the_next_until_that_is_mended() {
    let (project, mut host) = drawing(r#""bat.png""#);
    let good = fs::read(project.path("game/assets/bat.png")).unwrap();
    project.install("game/assets/bat.png", &good[..20]);
    notice(&mut host, "asset-failed");
    assert_says(objection(&project, &[]).unwrap(), "bat.png: ");
    host.finish();

    let mut host = project.start(&[]);
    notice(&mut host, "asset-failed");
    assert!(objection(&project, &[]).is_some());
    project.install("game/assets/bat.png", &good);
    notice(&mut host, "asset");
    assert_eq!(objection(&project, &[]), None);
}

#[test]
fn a_deleted_asset_stops_it_for_as_long_as_the_game_uses_that() {
    for name in [r#""bat.png""#, r#"&format!("{}.png", "bat")"#] {
        let (project, mut host) = drawing(name);
        fs::remove_file(project.path("game/assets/bat.png")).unwrap();
        notice(&mut host, "asset-failed");
        project.set_version(2);
        notice(&mut host, "loaded");
        eventually("it stops", || objection(&project, &[]).is_some());

        project.edit(LIB, name, r#""""#);
        notice(&mut host, "loaded");
        assert_eq!(objection(&project, &[]), None);
    }
}

#[test]
fn an_integer_is_written_as_the_game_has_read_it() {
    let project = Project::fixture();
    let code = "let (lives, gold): (u8, u32) = (tune!(lives = 3), tune!(gold = 3));";
    project.add(LIB, "update", code);
    let mut host = project.start(&[]);
    for command in ["tune lives 300", "tune gold 300", "tune-save"] {
        host.ok(command);
    }
    assert_says(project.read(LIB), "(tune!(lives = 255), tune!(gold = 300))");
}

#[test]
fn an_integer_that_may_not_fit_its_unknown_type_is_not_written() {
    let project = Project::fixture();
    project.add(LIB, "items", "fn never_run() -> u8 { tune!(lives = 3) }");
    let mut host = project.start(&[]);
    host.ok("tune lives 300");
    assert_says(host.error("tune-save"), "300 may not fit its type");
    host.ok("tune lives 100");
    host.ok("tune-save");
    assert_says(project.read(LIB), "tune!(lives = 100)");
}

#[test]
fn an_unsaved_tunable_still_stops_it_once_its_neighbour_is_saved() {
    let project = Project::fixture();
    project.add(LIB, "update", "state.x = tune!(w = 1.0) * tune!(h = 2.0);");
    let mut host = project.start(&[]);
    for command in ["tune w 11", "tune h 21", "tune-save w"] {
        host.ok(command);
    }
    assert_says(objection(&project, &[]).unwrap(), "h = 21.0, not 2.0");
}

#[test]
fn a_broken_picture_stops_it_though_its_bytes_are_read_too() {
    let (project, mut host) = drawing(r#"{ canvas.assets().bytes("bat.png"); "bat.png" }"#);
    project.install("game/assets/bat.png", b"no picture");
    notice(&mut host, "asset-failed");
    assert_says(objection(&project, &[]).unwrap(), "bat.png");
}
