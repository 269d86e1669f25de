//! One picture of every draw call, in each place that a game is drawn.

use std::process::Command;

use checks::*;
use image::RgbImage;

use super::*;

const WAVES: &str = "uniform float height;
uniform sampler2D cells;
vec4 shade(vec2 uv, vec4 tint) {
    return texel(uv + vec2(height * sin(uv.y * 99.0), 0.0)) * mix(texture(cells, uv), tint, 0.5);
}";

fn gallery(has_shader: bool) -> Project {
    let project = Project::fixture();
    // Each cell has a frame and a diagonal, and its own colour.
    let cells = png(45, 45, |x, y| match (x % 15, y % 15) {
        (0 | 14, _) | (_, 0 | 14) => WHITE,
        (across, down) if across == down || across + down < 6 => BLACK,
        _ => [(x / 15 * 120) as u8, (y / 15 * 120) as u8, 255],
    });
    project.write("game/assets/cells.png", cells);
    project.write("game/assets/waves.glsl", WAVES);
    project.write("game/assets/ubuntu.ttf", epaint_default_fonts::UBUNTU_LIGHT);
    project.write("game/assets/emoji.ttf", epaint_default_fonts::EMOJI_ICON);
    project.write("game/src/gallery.rs", fixture_file("gallery.rs"));
    project.add(LIB, "items", "mod gallery;");
    project.add(LIB, "load", r#"cx.set_fallback_fonts(&["emoji.ttf"]);"#);
    project.add(
        LIB,
        "draw",
        &format!("gallery::draw({has_shader}, canvas);"),
    );
    project
}

/// Hides the libraries of a window, and then the drivers of a headless host.
fn without_opengl(command: &mut Command) -> &mut Command {
    let names = ["SDL_OPENGL_LIBRARY", "__EGL_VENDOR_LIBRARY_FILENAMES"];
    command.envs(names.map(|it| (it, "missing")))
}

/// The last picture of the shipped game, and what it said.
fn shipped_picture(project: &Project, command: &mut Command) -> (RgbImage, String) {
    let output = command
        .args(["--frames", "2", "--screenshot", "end.png"])
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(output.status.success(), "{said}");
    (
        image::open(project.temporary("end.png"))
            .unwrap()
            .into_rgb8(),
        said,
    )
}

/// What the X server shows of the one window.
fn on_screen(display: &Display) -> RgbImage {
    display.focus_window();
    display.screenshot()
}

#[test]
fn the_gallery_is_the_same_in_a_window_headless_and_shipped() {
    let (project, display) = (gallery(true), Display::start());
    let mut host = project.start(&[]);
    let headless = host.screenshot();
    // For a person to look at.
    headless.save(target().join("gallery.png")).unwrap();
    assert_eq!(headless.dimensions(), (1280, 720));
    assert!(host.capture() == headless && host.take_events().is_empty());
    host.finish();
    assert!(
        !host.said().contains("is not in") && !host.said().contains("OpenGL"),
        "{}",
        host.said()
    );

    let mut host = project.start_in(&display, &[]);
    assert!(host.screenshot() == headless);
    eventually(
        "the notice has faded, and the window shows the same",
        || on_screen(&display) == headless,
    );
    host.finish();
    assert!(shipped_picture(&project, shipped(&project).arg("--headless")).0 == headless);
    assert!(
        shipped_picture(&project, shipped(&project).env("DISPLAY", &display.name)).0 == headless
    );
    // With too old an OpenGL, it takes OpenGL ES.
    let mut with_es = shipped(&project);
    with_es.envs([
        ("MESA_GL_VERSION_OVERRIDE", "2.1"),
        ("DISPLAY", &display.name),
    ]);
    assert!(shipped_picture(&project, &mut with_es).0 == headless);
}

#[test]
fn with_no_opengl_it_says_so_once_and_draws_the_gallery_without_its_shader() {
    let (project, display) = (gallery(false), Display::start());
    let expected = project.start(&[]).screenshot();
    let mut command = project.host_command(&["--control"]);
    let mut host = Host::spawn(without_opengl(&mut command).env("DISPLAY", &display.name));
    host.wait_for("loaded");
    let software = host.screenshot();
    software
        .save(target().join("gallery-software.png"))
        .unwrap();
    // A card rounds colours in a way of its own.
    let differs =
        |(a, b): &(&image::Rgb<u8>, &image::Rgb<u8>)| (0..3).any(|it| a[it].abs_diff(b[it]) > 3);
    assert_eq!(
        software
            .pixels()
            .zip(expected.pixels())
            .filter(differs)
            .count(),
        0
    );
    eventually("the window shows the same", || {
        on_screen(&display) == software
    });
    host.ok("overlay on");
    assert!(host.capture() != software);
    host.finish();
    assert_eq!(host.said().matches("there is no OpenGL").count(), 1);

    project.add(LIB, "draw", r#"canvas.with_shader(shared::shader::Shader::new("waves.glsl").set("height", 1.0), |_| {});"#);
    let (picture, said) = shipped_picture(
        &project,
        without_opengl(&mut shipped(&project)).arg("--headless"),
    );
    assert!(picture == software);
    assert_eq!(
        (said.lines().count(), said.contains("there is no OpenGL")),
        (1, true),
        "{said}"
    );
}

#[test]
fn the_picture_fills_the_window_as_its_scaling_says() {
    let project = Project::fixture();
    project.add(LIB, "load", "cx.set_window_size(uvec2(250, 170));");
    let scale = "match state.presses {
        0 => cx.set_resolution(uvec2(100, 50), Scaling::Crisp),
        _ => cx.set_resolution(uvec2(100, 50), Scaling::Sharp),
    }";
    project.add(LIB, "update", scale);
    let stripes = "canvas.clear(Color::RED); (0..50).for_each(|it| canvas.rect(Rect::new(2.0 * it as f32, 0.0, 1.0, 50.0), Color::GREEN));";
    project.add(LIB, "draw", stripes);
    let mut host = project.start(&[]);
    host.ok("step");
    assert_pixels(
        &host.capture(),
        &[
            (24, 85, BLACK),
            (25, 35, GREEN),
            (27, 35, RED),
            (25, 34, BLACK),
        ],
    );
    host.ok("set presses 1");
    host.ok("step");
    // Each stripe is two and a half pixels wide, and only the shared pixel is blended.
    let row = [GREEN, GREEN, [128, 128, 0], RED, RED, GREEN];
    let expected: Vec<_> = (0..).zip(row).map(|(x, color)| (x, 85, color)).collect();
    assert_pixels(&host.capture(), &expected);
    assert_pixels(&host.capture(), &[(249, 22, RED), (249, 21, BLACK)]);
}

#[test]
fn draw_sees_the_mouse_and_the_window_also_while_paused() {
    let (project, display) = (Project::fixture(), Display::start());
    let code = "let (viewport, mouse) = (canvas.viewport(), canvas.mouse().position);
        canvas.on_window(|canvas| {
            canvas.rect(Rect::at(viewport.to_window(mouse), Vec2::ONE), Color::WHITE);
            canvas.rect(Rect::at(viewport.size() - 1.0, Vec2::ONE), Color::RED);
        });";
    project.add(LIB, "draw", code);
    project.add(LIB, "update", "state.x = input.viewport().size().x;");
    let mut host = project.start_in(&display, &["--paused"]);
    let window = display.focus_window();
    display.xdotool(&format!("windowsize --sync {window} 701 500"));
    eventually("it has the new size", || {
        host.screenshot().dimensions() == (701, 500)
    });
    display.xdotool(&format!("mousemove --window {window} 333 11"));
    eventually("it shows the mouse", || {
        host.screenshot()[(333, 11)].0 == WHITE
    });
    assert_pixels(
        &host.screenshot(),
        &[(334, 11, BLACK), (700, 499, RED), (699, 499, BLACK)],
    );

    host.ok("step 2");
    assert_eq!(host.get("x"), 701.0);
    host.ok("record run");
    // In the past, it shows the mouse of that time.
    display.xdotool(&format!("mousemove --window {window} 20 20"));
    eventually("it follows", || host.screenshot()[(20, 20)].0 == WHITE);
    host.ok("seek 1");
    assert_pixels(&host.screenshot(), &[(333, 11, WHITE)]);
    host.finish();
    succeed(&mut project.host_command(&["--headless", "--replay", "run"]));
}
