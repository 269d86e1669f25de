//! Clear pixels, added light, and GLSL's ways to read a picture.

// Shaders need OpenGL, which only Linux offers to a program that has no window.
#![cfg(target_os = "linux")]

use image::RgbImage;
use shared::picture::Filter;
use shared::prelude::*;
use shared::shader::Shader;

use super::mipmaps::{an_eighth, smooth};
use super::{Case, file_of, sprite_at};
use crate::support::pictures::*;
use crate::support::shader_file::shade;

const SKY: u32 = 0x4080c0;
const SQUARE: Rect = Rect::new(0.0, 0.0, 8.0, 8.0);

impl Case {
    /// Its `s.glsl` has this body, and can read a picture named `other`.
    fn with_shader(name: &'static str, body: &str, picture: Vec<u8>) -> Self {
        let source = format!("uniform sampler2D other;\n{}", shade(body));
        Self::with_files(name, &[("s.glsl", source.into()), ("p.png", picture)])
    }

    fn shaded(&mut self, draw: impl FnMut(&mut Canvas)) -> RgbImage {
        self.sdl.draw(draw);
        let picture = self.sdl.screenshot();
        let reports = self.sdl.engine.poll_assets();
        assert_eq!(reports.into_iter().find_map(|it| it.failure), None);
        picture
    }

    #[track_caller]
    fn assert_shaded_right(mut self, draw: impl FnMut(&mut Canvas)) {
        let picture = self.shaded(draw);
        self.assert_is_expected(&picture);
    }
}

fn square_with_other(canvas: &mut Canvas) {
    let shader = Shader::new("s.glsl").set("other", "p.png");
    canvas.with_shader(shader, |it| it.rect(SQUARE, Color::WHITE));
}

#[test]
fn a_further_picture_keeps_its_colour_where_it_is_clear() {
    Case::open("shader-data").assert_shaded_right(square_with_other);
}

#[test]
fn a_sprites_own_picture_keeps_its_colour_where_it_is_clear_or_faint() {
    for alpha in [0, 1, 5] {
        let picture = png_with_alpha(8, 8, |_, _| [200, 100, 50, alpha]);
        let case = Case::with_shader("shader-data", "return vec4(texel(uv).rgb, 1.0);", picture);
        case.assert_shaded_right(|canvas| {
            // The picture is in use before the shader is.
            canvas.sprite(sprite_at("p.png", Vec2::ZERO));
            canvas.with_shader(Shader::new("s.glsl"), |it| {
                it.sprite(sprite_at("p.png", Vec2::ZERO))
            });
        });
    }
}

#[test]
fn a_clear_pixel_reads_as_exactly_clear() {
    let body = "return vec4(0.0, float(texture(other, uv).a == 0.0), 0.0, 1.0);";
    let case = Case::with_shader("shader-texture", body, file_of("shader-data", "p.png"));
    case.assert_shaded_right(square_with_other);
}

#[test]
fn the_colour_of_a_clear_pixel_leaves_no_fringe_under_a_shader() {
    let white_then_clear_red = png_with_alpha(2, 1, |x, _| [[255; 4], [255, 0, 0, 0]][x as usize]);
    let mut case = Case::with_shader(
        "shader-data",
        "return texture(other, uv);",
        white_then_clear_red,
    );
    let picture = case.shaded(|canvas| {
        canvas.clear(Color::WHITE);
        canvas.set_filter("p.png", Filter::Smooth);
        square_with_other(canvas);
    });
    assert!(picture.iter().all(|&channel| channel >= 254));
}

#[test]
fn texture_takes_a_bias() {
    Case::open("shader-texture").assert_shaded_right(square_with_other);
}

#[test]
fn every_way_to_read_a_further_picture_gives_straight_alpha() {
    for call in [
        "texture(other, uv, 1.0)",
        "textureOffset(other, uv, ivec2(1))",
        "textureOffset(other, uv, ivec2(1), 1.0)",
        "textureProj(other, vec3(uv, 2.0))",
        "textureProjOffset(other, vec4(uv, 0.0, 2.0), ivec2(1), 1.0)",
        "textureLod(other, uv, 0.0)",
        "textureLodOffset(other, uv, 0.0, ivec2(1))",
        "textureGrad(other, uv, vec2(0.0), vec2(0.0))",
        "texelFetch(other, ivec2(0), 0)",
        "texelFetchOffset(other, ivec2(0), 0, ivec2(1))",
    ] {
        let faint = png_with_alpha(2, 2, |_, _| [200, 100, 50, 60]);
        let body = format!("return vec4({call}.rgb, 1.0);");
        Case::with_shader("shader-data", &body, faint).assert_shaded_right(square_with_other);
    }
}

/// Draws the sky, and over it a transparent picture with red light on its left half.
fn light_over_sky(canvas: &mut Canvas) {
    canvas.clear(Color::hex(SKY));
    canvas.draw_to("glow", uvec2(64, 64), |canvas| {
        let left_half = Rect::new(0.0, 0.0, 32.0, 64.0);
        canvas.with_blend(Blend::Add, |it| it.rect(left_half, Color::hex(0x800000)));
    });
    let shader = Shader::new("s.glsl").set("other", "glow");
    canvas.with_shader(shader, |it| it.sprite(sprite_at("glow", Vec2::ZERO)));
}

#[test]
fn light_still_only_adds_through_a_shader_that_changes_nothing() {
    for body in ["return texel(uv) * tint;", "return texture(other, uv);"] {
        Case::with_shader("glow-shader", body, Vec::new()).assert_shaded_right(light_over_sky);
    }
}

#[test]
fn light_that_a_shader_fades_or_recolours_still_only_adds() {
    let body = "return texel(uv).grba * vec4(1.0, 1.0, 1.0, 0.5);";
    let picture = Case::with_shader("glow-shader", body, Vec::new()).shaded(light_over_sky);
    assert_pixels(&picture, &[(5, 5, [64, 192, 192])]);
}

#[test]
fn a_shader_that_makes_light_opaque_covers_what_is_below() {
    let body = "vec4 light = texel(uv); return vec4(light.rgb * light.a, 1.0);";
    let picture = Case::with_shader("glow-shader", body, Vec::new()).shaded(light_over_sky);
    assert_pixels(&picture, &[(5, 5, [128, 0, 0]), (40, 5, BLACK)]);
}

#[test]
fn a_shader_reads_a_shrunk_picture_from_its_mipmaps_and_keeps_its_uniforms() {
    let source = format!(
        "uniform float gain;\n{}",
        shade("return vec4(texel(uv).rgb * gain, 1.0);")
    );
    // The second is half clear, so a shader is given an exact copy of it.
    for alpha in [255, 128] {
        let stripe = |x: u32, _| {
            if x % 8 < 2 {
                [128, 128, 128, alpha]
            } else {
                [0, 0, 0, alpha]
            }
        };
        let files = [
            ("s.glsl", source.clone().into()),
            ("p.png", png_with_alpha(256, 256, stripe)),
        ];
        let shader = || Shader::new("s.glsl").set("gain", 2.0);
        smooth(Case::with_files("shrink", &files)).assert_shaded_right(|canvas| {
            canvas.with_shader(shader(), |it| it.sprite(an_eighth("p.png")))
        });
    }
}
