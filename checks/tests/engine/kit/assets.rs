//! Files in `game/assets/`, while the game runs.

use std::fs;

use checks::*;
use serde_json::json;

use super::*;

/// A game that draws the picture which its state names, and keeps its size and `level.txt`.
fn viewer() -> Project {
    let project = Project::fixture();
    let fields =
        r#"#[live(default = "art/bat.png")] pub image: String, pub size: Vec2, pub level: String,"#;
    project.add(STATE, "fields", fields);
    project.add(
        LIB,
        "draw",
        "canvas.sprite(Sprite { origin: Vec2::ZERO, ..Sprite::new(&state.image, Vec2::ZERO) });",
    );
    project.add(
        LIB,
        "update",
        r#"state.size = cx.assets().image_size(&state.image);
        state.level.clear();
        state.level.push_str(cx.assets().text("level.txt"));"#,
    );
    project.write("game/assets/art/bat.png", png(4, 4, |_, _| RED));
    project.write("game/assets/level.txt", "ab\ncd");
    project
}

#[test]
fn a_saved_file_shows_while_paused_with_no_build() {
    let project = viewer();
    let mut host = project.start(&[]);
    host.ok("step");
    assert_pixels(&host.screenshot(), &[(1, 1, RED)]);

    project.install("game/assets/art/bat.png", &png(6, 8, |_, _| GREEN));
    assert_eq!(
        host.next_event(),
        json!({"event": "asset", "path": "art/bat.png"})
    );
    assert_pixels(&host.screenshot(), &[(5, 7, GREEN)]);
    project.install("game/assets/level.txt", b"xy\r\n");
    assert_eq!(
        host.next_event(),
        json!({"event": "asset", "path": "level.txt"})
    );
    host.ok("step");
    assert_eq!(
        (host.get("level"), host.get("size")),
        (json!("xy"), json!({"x": 6.0, "y": 8.0}))
    );
    assert_eq!(host.ok("status")["build"], 1);
}

#[test]
fn a_broken_or_deleted_file_keeps_the_last_good_version() {
    let project = viewer();
    let mut host = project.start(&[]);
    host.screenshot();
    project.install("game/assets/art/bat.png", &png(4, 4, |_, _| GREEN)[..45]);
    assert_eq!(host.wait_for("asset-failed")["path"], "art/bat.png");
    fs::remove_file(project.path("game/assets/art/bat.png")).unwrap();
    assert_says(&host.wait_for("asset-failed")["reason"], "no such file");
    host.ok("step");
    assert_pixels(&host.screenshot(), &[(1, 1, RED)]);
}

#[test]
fn a_wrong_name_gets_a_placeholder_and_one_warning() {
    let project = viewer();
    project.write("game/secret.png", png(4, 4, |_, _| GREEN));
    project.write("tmp/outside/secret.png", png(4, 4, |_, _| GREEN));
    succeed(Command::new("ln").arg("-s").args([
        project.temporary("outside"),
        project.path("game/assets/linked"),
    ]));
    let mut host = project.start(&[]);
    let absolute = project.path("game/secret.png");
    for (name, reason) in [
        ("art/bta.png", "did you mean `art/bat.png`?"),
        ("bat.png", "did you mean `art/bat.png`?"),
        ("art/bat.jpg", "did you mean `art/bat.png`?"),
        ("dragon.jpeg", "no such file in game/assets"),
        ("art/dragon.png", "no such file in game/assets"),
        ("art/../../secret.png", "cannot reach outside"),
        ("linked/secret.png", "`linked` is a link that leads out"),
        ("Art/Bat.png", "Letter case matters"),
        ("../other.png", "cannot reach outside"),
        (&absolute.to_str().unwrap()[..20], "cannot reach outside"),
    ] {
        host.ok(&format!("set image {}", json!(name)));
        host.ok("step 3");
        assert_pixels(&host.screenshot(), &[(1, 1, [255, 0, 255])]);
        assert_says(&host.wait_for("asset-failed")["reason"], reason);
        assert!(host.take_events().is_empty());
    }
}

#[test]
fn a_name_may_have_dots_that_stay_inside_the_folder() {
    let project = viewer();
    let mut host = project.start(&[]);
    host.ok(r#"set image "maps/../art/./bat.png""#);
    assert_pixels(&host.screenshot(), &[(1, 1, RED)]);
}

#[test]
fn a_missing_file_shows_once_it_is_there_also_in_a_new_folder() {
    let project = viewer();
    let mut host = project.start(&[]);
    host.ok(r#"set image "new/late.png""#);
    host.wait_for("asset-failed");
    project.write("game/assets/new/late.png", png(4, 4, |_, _| BLUE));
    host.wait_for("asset");
    assert_pixels(&host.screenshot(), &[(1, 1, BLUE)]);
}
