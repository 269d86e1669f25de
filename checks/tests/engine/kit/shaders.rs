//! Shaders, and saving one while the game runs.

use checks::*;
use serde_json::json;
use shared::prelude::*;
use shared::shader::Shader;

use super::*;

const FILE: &str = "game/assets/paint.glsl";

fn shade(body: &str) -> String {
    format!("vec4 shade(vec2 uv, vec4 tint) {{\n    {body}\n}}\n")
}

fn with_shaders(shaders: &[(&str, String)]) -> InProcess {
    let mut half = image::RgbaImage::from_pixel(2, 1, [255, 100, 0, 128].into());
    half.put_pixel(1, 0, [0, 0, 255, 255].into());
    let mut bytes = std::io::Cursor::new(Vec::new());
    half.write_to(&mut bytes, ImageFormat::Png).unwrap();
    let mut files = vec![
        ("half.png", bytes.into_inner()),
        ("sheet.png", fixture_file("assets/sheet16.png")),
    ];
    files.extend(shaders.iter().map(|it| (it.0, it.1.clone().into_bytes())));
    InProcess::open(&files)
}

fn square(x: f32) -> Rect {
    Rect::new(x, 0.0, 16.0, 16.0)
}

#[test]
fn uv_runs_over_the_cell_or_shape_and_texel_stays_inside_it() {
    let mut sdl = with_shaders(&[
        ("uv.glsl", shade("return vec4(uv, 0.0, 1.0);")),
        ("far.glsl", shade("return texel(uv * 9.0 - 4.0) * tint;")),
    ]);
    let cell = |x: f32| Sprite::frame("sheet.png", Vec2::splat(16.0), 4, square(x).center());
    sdl.draw(|canvas| {
        canvas.with_shader(Shader::new("uv.glsl"), |canvas| {
            canvas.sprite(cell(0.0));
            canvas.with_shader(Shader::new("far.glsl"), |canvas| {
                canvas.sprite(cell(20.0));
                canvas.rect(square(40.0), Color::BLUE);
            });
            canvas.draw_to("plain", uvec2(16, 16), |it| {
                it.rect(square(0.0), Color::WHITE)
            });
            canvas.circle(square(60.0).center(), 8.0, Color::WHITE);
        });
        canvas.sprite(Sprite::new("plain", square(80.0).center()));
    });
    #[rustfmt::skip]
    assert_pixels(&sdl.screenshot(), &[
        (0, 0, [8, 8, 0]), (15, 3, [247, 56, 0]), (20, 0, GREEN), (35, 15, GREEN), (45, 5, BLUE),
        (72, 4, [199, 72, 0]), (85, 5, WHITE),
    ]);
}

#[test]
fn an_author_sees_straight_alpha() {
    let body = "return vec4(texel(uv).g, texture(other, vec2(0.0)).r, tint.b, 1.0);";
    let mut sdl = with_shaders(&[
        (
            "read.glsl",
            format!("uniform sampler2D other;\n{}", shade(body)),
        ),
        ("write.glsl", shade("return vec4(1.0, 1.0, 1.0, 0.5);")),
    ]);
    sdl.draw(|canvas| {
        let sprite = Sprite {
            tint: Color::BLUE.faded(0.2),
            ..Sprite::new("half.png", vec2(1.0, 0.5))
        };
        canvas.with_shader(Shader::new("read.glsl").set("other", "half.png"), |it| {
            it.sprite(sprite)
        });
        canvas.with_shader(Shader::new("write.glsl"), |it| {
            it.rect(square(20.0), Color::RED)
        });
    });
    assert_pixels(
        &sdl.screenshot(),
        &[(0, 0, [100, 255, 255]), (25, 5, [128; 3])],
    );
}

#[test]
fn each_type_of_uniform_arrives_and_lasts_for_one_use() {
    let uniforms = "uniform float a; uniform vec2 b[3]; uniform vec3 c, d; uniform vec4 e; uniform int f; uniform bool g;
        uniform sampler2D first, second;\n";
    let body = "vec3 pictures = texture(first, vec2(0.5)).rgb * texture(second, vec2(0.5)).rgb;
        return vec4(g ? vec3(a + b[1].y, c.y + d.z, e.w + float(f) * 0.1) : pictures, 1.0);";
    let mut sdl = with_shaders(&[("all.glsl", uniforms.to_owned() + &shade(body))]);
    sdl.draw(|canvas| {
        let on = Shader::new("all.glsl").set("g", true);
        let all = on
            .clone()
            .set("a", 0.2)
            .set("b", [Vec2::ZERO, vec2(0.0, 0.4)].as_slice());
        let all = all
            .set("c", vec3(0.0, 0.2, 0.0))
            .set("d", Color::rgb(0, 0, 51))
            .set("e", Color::rgba(0, 0, 0, 51))
            .set("f", 6);
        canvas.with_shader(all, |it| it.rect(square(0.0), Color::WHITE));
        canvas.with_shader(on, |it| it.rect(square(20.0), Color::WHITE));
        canvas.draw_to("grey", uvec2(4, 4), |it| it.clear(Color::rgb(99, 99, 99)));
        let pictures = Shader::new("all.glsl")
            .set("first", "sheet.png")
            .set("second", "grey");
        canvas.with_shader(pictures, |it| it.rect(square(40.0), Color::WHITE));
    });
    assert_pixels(
        &sdl.screenshot(),
        &[(5, 5, [153, 102, 204]), (25, 5, BLACK), (45, 5, [0, 99, 0])],
    );
}

#[test]
fn a_shader_works_however_it_was_saved_and_its_errors_have_the_authors_lines() {
    let good = format!(
        "// Crème brûlée\n\n{}// No line break follows",
        shade("return vec4(0.0, 1.0, 0.0, 1.0);")
    );
    let saved: [fn(&str) -> String; 5] = [
        str::to_owned,
        |it| format!("\u{feff}{it}"),
        |it| it.replace('\n', "\r\n"),
        |it| it.replacen("\n\n", "\n#version 300 es\n", 1),
        |it| it.replacen("\n\n", "\nprecision mediump float;\n", 1),
    ];
    for save in saved {
        let mut sdl = with_shaders(&[
            ("good.glsl", save(&good)),
            // A desktop's own language would take a whole number for a float, and the web's does not.
            (
                "desktop.glsl",
                save(&good.replace("return", "float half_ = 1; return")),
            ),
            ("unnamed.glsl", save(&good.replace("shade", "effect"))),
        ]);
        sdl.draw(|canvas| {
            for (x, name) in [
                (0.0, "good.glsl"),
                (20.0, "desktop.glsl"),
                (40.0, "unnamed.glsl"),
            ] {
                canvas.with_shader(Shader::new(name), |it| it.rect(square(x), Color::RED));
            }
        });
        assert_pixels(
            &sdl.screenshot(),
            &[(5, 5, GREEN), (25, 5, RED), (45, 5, RED)],
        );
        let failures: Vec<_> = sdl
            .engine
            .poll_assets()
            .into_iter()
            .filter_map(|it| it.failure)
            .collect();
        assert!(failures[0].starts_with("line 4: "), "{failures:?}");
        assert_eq!(
            failures[1..],
            ["it needs a function `vec4 shade(vec2 uv, vec4 tint)`"]
        );
    }
}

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
