//! Saving a shader while the game runs, and what the host says of one.

use checks::*;
use serde_json::json;

use super::shader_file::shade;
use super::*;

const FILE: &str = "game/assets/paint.glsl";

fn painted(uniforms: &str) -> Project {
    let project = Project::fixture();
    let shader = format!(r#"shared::shader::Shader::new("paint.glsl"){uniforms}"#);
    let draw = format!(
        "canvas.with_shader({shader}, |it| it.rect(Rect::new(0.0, 0.0, 640.0, 360.0), Color::RED));"
    );
    project.add(LIB, "draw", &draw);
    project
}

#[test]
fn a_save_shows_while_rewound_and_a_broken_one_keeps_the_last_good_shader() {
    let project = painted("");
    project.write(FILE, shade("return oops;"));
    let mut host = project.start(&[]);
    assert_says(&host.wait_for("asset-failed")["reason"], "line 2: ");
    host.ok("step 9");
    host.ok("seek 3");
    assert_pixels(&host.screenshot(), &[(5, 5, RED)]);
    for (body, color) in [("return tint.grba;", GREEN), ("return tint.gbra;", BLUE)] {
        project.install(FILE, shade(body).as_bytes());
        assert_eq!(
            host.next_event(),
            json!({"event": "asset", "path": "paint.glsl"})
        );
        assert_pixels(&host.screenshot(), &[(5, 5, color)]);
        project.install(
            FILE,
            format!("\n\n{}", shade("return tint.rgb;")).as_bytes(),
        );
        let event = host.next_event();
        assert_eq!(
            [&event["event"], &event["path"]],
            ["asset-failed", "paint.glsl"]
        );
        assert_says(&event["reason"], "line 4: ");
        assert_pixels(&host.screenshot(), &[(5, 5, color)]);
    }
    assert_eq!(host.ok("status")["build"], 1);
}

#[test]
fn an_error_stays_in_the_window_until_it_is_fixed() {
    let (project, display) = (painted(""), Display::start());
    project.write(FILE, shade("return tint;"));
    let mut host = project.start_in(&display, &["--paused"]);
    assert_pixels(&host.capture(), &[(640, 40, RED)]);
    project.install(FILE, shade("return tnit;").as_bytes());
    host.wait_for("asset-failed");
    assert_ne!(host.capture()[(640, 40)].0, RED);
    project.install(FILE, shade("return tint;\n").as_bytes());
    host.wait_for("asset");
    assert_pixels(&host.capture(), &[(640, 40, RED)]);
}

#[test]
fn a_misspelt_or_mistyped_uniform_warns_once_and_an_unused_one_never() {
    let project = painted(r#".set("tiem", 1.0).set("place", 1.0).set("spare", 1.0)"#);
    let uniforms = "uniform float time, spare; // uniform float tiem;\nuniform vec2 place;\n";
    project.write(
        FILE,
        uniforms.to_owned() + &shade("return vec4(place, time, 1.0);"),
    );
    let mut host = project.start(&[]);
    host.wait_until_it_says("`paint.glsl` has no uniform `tiem`; did you mean `time`?");
    host.wait_until_it_says(
        "`place` in `paint.glsl` has the type `vec2`, but the game sets it to a `float`",
    );
    host.ok("step 3");
    host.screenshot();
    host.finish();
    assert_eq!(host.said().matches("uniform").count(), 2, "{}", host.said());
}
