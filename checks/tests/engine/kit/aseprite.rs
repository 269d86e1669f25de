//! Saving an Aseprite file while the game runs.

use checks::*;

use super::aseprite_file::hero;
use super::*;

#[test]
fn saving_in_aseprite_changes_the_running_game() {
    let project = Project::fixture();
    project.write("game/assets/hero.aseprite", hero(BLUE));
    let draw = r#"let hero = |x| Sprite { origin: Vec2::ZERO, ..Sprite::new("hero.aseprite", vec2(x, 0.0)) };
        canvas.clear(Color::BLACK);
        assert_eq!(canvas.assets().image_size("hero.aseprite"), vec2(2.0, 1.0));
        canvas.sprite(hero(0.0));
        canvas.animated_sprite(hero(10.0), "run", 0.35);
        canvas.animated_sprite(hero(20.0), "rnu", 0.35);"#;
    project.add(LIB, "draw", draw);
    let mut host = project.start(&[]);
    assert_pixels(
        &host.screenshot(),
        &[(0, 0, RED), (2, 0, BLACK), (10, 0, BLUE)],
    );
    let missing = r#"it has no tag `rnu`; its tags are ["back", "#;
    assert_says(
        host.wait_for("asset-failed")["reason"].as_str().unwrap(),
        missing,
    );
    project.install("game/assets/hero.aseprite", &hero(WHITE));
    host.wait_for("asset");
    assert_pixels(&host.screenshot(), &[(10, 0, WHITE)]);
    host.wait_for("asset-failed");
}
