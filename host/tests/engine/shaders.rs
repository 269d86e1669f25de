//! What an author's shader is given, and what is said of one that does not compile.

// Shaders need OpenGL, which only Linux offers to a program that has no window.
#![cfg(target_os = "linux")]

use image::RgbImage;
use shared::prelude::*;
use shared::shader::Shader;

use crate::support::asset;
use crate::support::in_process::InProcess;
use crate::support::pictures::*;
use crate::support::shader_file::shade;

const UV: &str = "return vec4(uv, 0.0, 1.0);";

/// The middle cell of `sheet.png` is green, and the others are red. `half.png` begins with a
/// half-clear orange pixel.
fn with_shaders(shaders: &[(&str, String)]) -> InProcess {
    let half = [[255, 100, 0, 128], [0, 0, 255, 255]];
    let mut files = vec![
        ("half.png", png_with_alpha(2, 1, |x, _| half[x as usize])),
        ("sheet.png", asset("sheet16.png")),
    ];
    for (name, source) in shaders {
        files.push((name, source.clone().into_bytes()));
    }
    InProcess::open(&files)
}

/// What `code` draws with a shader that has this body.
fn shaded(body: &str, mut code: impl FnMut(&mut Canvas)) -> RgbImage {
    let mut sdl = with_shaders(&[("only.glsl", shade(body))]);
    sdl.draw(|canvas| canvas.with_shader(Shader::new("only.glsl"), &mut code));
    sdl.screenshot()
}

fn square(x: f32) -> Rect {
    Rect::new(x, 0.0, 16.0, 16.0)
}

fn green_cell(x: f32) -> Sprite<'static> {
    Sprite::frame("sheet.png", Vec2::splat(16.0), 4, square(x).center())
}

#[test]
fn uv_runs_over_the_cell_or_the_shape() {
    let picture = shaded(UV, |canvas| {
        canvas.sprite(green_cell(0.0));
        canvas.circle(square(60.0).center(), 8.0, Color::WHITE);
    });
    assert_pixels(&picture, &[(0, 0, [8, 8, 0]), (15, 3, [247, 56, 0])]);
    assert_pixels(&picture, &[(72, 4, [199, 72, 0])]);
}

#[test]
fn texel_stays_inside_the_cell_or_the_shape() {
    let picture = shaded("return texel(uv * 9.0 - 4.0) * tint;", |canvas| {
        canvas.sprite(green_cell(20.0));
        canvas.rect(square(40.0), Color::BLUE);
    });
    assert_pixels(&picture, &[(20, 0, GREEN), (35, 15, GREEN), (45, 5, BLUE)]);
}

#[test]
fn an_inner_shader_replaces_the_outer_for_its_closure() {
    let mut sdl = with_shaders(&[("uv.glsl", shade(UV)), ("tint.glsl", shade("return tint;"))]);
    sdl.draw(|canvas| {
        canvas.with_shader(Shader::new("uv.glsl"), |canvas| {
            let inner = Shader::new("tint.glsl");
            canvas.with_shader(inner, |it| it.rect(square(40.0), Color::BLUE));
            canvas.circle(square(60.0).center(), 8.0, Color::WHITE);
        });
    });
    assert_pixels(&sdl.screenshot(), &[(45, 5, BLUE), (72, 4, [199, 72, 0])]);
}

#[test]
fn a_shader_passes_over_an_offscreen_picture_that_is_drawn_inside_it() {
    let mut sdl = with_shaders(&[("uv.glsl", shade(UV))]);
    sdl.draw(|canvas| {
        canvas.with_shader(Shader::new("uv.glsl"), |canvas| {
            let size = uvec2(16, 16);
            canvas.draw_to("plain", size, |it| it.rect(square(0.0), Color::WHITE));
            canvas.circle(square(60.0).center(), 8.0, Color::WHITE);
        });
        canvas.sprite(Sprite::new("plain", square(80.0).center()));
    });
    assert_pixels(&sdl.screenshot(), &[(85, 5, WHITE), (72, 4, [199, 72, 0])]);
}

#[test]
fn a_shader_reads_straight_alpha() {
    let body = "return vec4(texel(uv).g, texture(other, vec2(0.0)).r, tint.b, 1.0);";
    let source = format!("uniform sampler2D other;\n{}", shade(body));
    let mut sdl = with_shaders(&[("read.glsl", source)]);
    let sprite = Sprite {
        tint: Color::BLUE.faded(0.2),
        ..Sprite::new("half.png", vec2(1.0, 0.5))
    };
    sdl.draw(|canvas| {
        let shader = Shader::new("read.glsl").set("other", "half.png");
        canvas.with_shader(shader, |it| it.sprite(sprite));
    });
    assert_pixels(&sdl.screenshot(), &[(0, 0, [100, 255, 255])]);
}

#[test]
fn a_shader_returns_straight_alpha() {
    let half_white = "return vec4(1.0, 1.0, 1.0, 0.5);";
    let picture = shaded(half_white, |it| it.rect(square(20.0), Color::RED));
    assert_pixels(&picture, &[(25, 5, [128; 3])]);
}

/// With `g` it shows the sums of its numbers, and otherwise the product of its pictures.
const EVERY_TYPE: &str = "
    uniform float a;
    uniform vec2 b[3];
    uniform vec3 c, d;
    uniform vec4 e; uniform int f;
    uniform bool g;
    uniform sampler2D first, second;

    vec4 shade(vec2 uv, vec4 tint) {
        vec3 numbers = vec3(a + b[1].y, c.y + d.z, e.w + float(f) * 0.1);
        vec3 pictures = texture(first, vec2(0.5)).rgb * texture(second, vec2(0.5)).rgb;
        return vec4(g ? numbers : pictures, 1.0);
    }";

/// Uses that shader three times: with all its numbers, with only `g`, and with only its pictures.
fn three_uses() -> RgbImage {
    let mut sdl = with_shaders(&[("all.glsl", EVERY_TYPE.to_owned())]);
    sdl.draw(|canvas| {
        let numbers = Shader::new("all.glsl")
            .set("g", true)
            .set("a", 0.2)
            .set("b", [Vec2::ZERO, vec2(0.0, 0.4)].as_slice())
            .set("c", vec3(0.0, 0.2, 0.0))
            .set("d", Color::rgb(0, 0, 51))
            .set("e", Color::rgba(0, 0, 0, 51))
            .set("f", 6);
        canvas.with_shader(numbers, |it| it.rect(square(0.0), Color::WHITE));

        let no_numbers = Shader::new("all.glsl").set("g", true);
        canvas.with_shader(no_numbers, |it| it.rect(square(20.0), Color::WHITE));

        canvas.draw_to("grey", uvec2(4, 4), |it| it.clear(Color::rgb(99, 99, 99)));
        let pictures = Shader::new("all.glsl")
            .set("first", "sheet.png")
            .set("second", "grey");
        canvas.with_shader(pictures, |it| it.rect(square(40.0), Color::WHITE));
    });
    sdl.screenshot()
}

#[test]
fn each_type_of_number_arrives_as_a_uniform() {
    assert_pixels(&three_uses(), &[(5, 5, [153, 102, 204])]);
}

#[test]
fn a_uniform_lasts_for_one_use() {
    assert_pixels(&three_uses(), &[(25, 5, BLACK)]);
}

#[test]
fn an_asset_and_an_offscreen_picture_arrive_as_uniforms() {
    assert_pixels(&three_uses(), &[(45, 5, [0, 99, 0])]);
}

const ALL_GREEN: &str = "// Crème brûlée

vec4 shade(vec2 uv, vec4 tint) {
    return vec4(0.0, 1.0, 0.0, 1.0);
}
// No line break follows";

/// The same shader, as different editors and habits leave it. No line moves.
fn ways_to_save(source: &str) -> [String; 5] {
    [
        source.to_owned(),
        format!("\u{feff}{source}"),
        source.replace('\n', "\r\n"),
        source.replacen("\n\n", "\n#version 300 es\n", 1),
        source.replacen("\n\n", "\nprecision mediump float;\n", 1),
    ]
}

/// Draws a red square with a shader, asserts its colour, and returns what was said to be wrong.
#[track_caller]
fn failures(source: String, expected: [u8; 3]) -> Vec<String> {
    let mut sdl = with_shaders(&[("only.glsl", source)]);
    sdl.draw(|canvas| {
        let shader = Shader::new("only.glsl");
        canvas.with_shader(shader, |it| it.rect(square(0.0), Color::RED));
    });
    assert_pixels(&sdl.screenshot(), &[(5, 5, expected)]);
    let reports = sdl.engine.poll_assets();
    reports.into_iter().filter_map(|it| it.failure).collect()
}

#[test]
fn a_shader_works_however_it_was_saved() {
    for source in ways_to_save(ALL_GREEN) {
        let failures = failures(source, GREEN);
        assert!(failures.is_empty(), "{failures:?}");
    }
}

#[test]
fn an_error_has_the_authors_line_however_the_shader_was_saved() {
    // A desktop's own language would take a whole number for a float, and the web's does not.
    let only_for_desktops = ALL_GREEN.replace("return", "float half_ = 1; return");
    for source in ways_to_save(&only_for_desktops) {
        let failures = failures(source, RED);
        assert_eq!(failures.len(), 1, "{failures:?}");
        assert!(failures[0].starts_with("line 4: "), "{failures:?}");
    }
}

#[test]
fn a_shader_that_lacks_its_function_is_told_what_to_write() {
    let advice = "the shader needs a function `vec4 shade(vec2 uv, vec4 tint)`";
    for source in ways_to_save(&ALL_GREEN.replace("shade", "effect")) {
        assert_eq!(failures(source, RED), [advice]);
    }
}
