//! How soon a saved shader shows, and whether shaders and text make the host grow.

use checks::*;

use crate::{median, percentile, table, time};

const RELOADS: usize = 1000;
const WARM_UP: usize = 100;

pub fn run() {
    let (project, display) = (Project::fixture(), Display::start());
    let shader = |number: usize| {
        let red = (number % 256) as f32 / 255.0;
        format!(
            "vec4 shade(vec2 uv, vec4 tint) {{ return vec4({red:?}, {:?}, 0.0, 1.0); }}",
            number as f32 / 1e6
        )
    };
    project.write("game/assets/paint.glsl", shader(0));
    project.write("game/assets/font.ttf", epaint_default_fonts::UBUNTU_LIGHT);
    project.add(
        LIB,
        "draw",
        r#"let shader = shared::shader::Shader::new("paint.glsl");
        canvas.with_shader(shader, |it| it.rect(Rect::new(0.0, 0.0, 640.0, 9.0), Color::RED));
        let size = 8.0 + state.updates as f32 * 0.173 % 200.0;
        let style = TextStyle { font: Some("font.ttf"), ..TextStyle::new(size, Color::WHITE) };
        canvas.wrapped_text(&format!("Frame {}, wrapped", state.updates), vec2(0.0, 20.0), 600.0, style);"#,
    );
    let mut command =
        project.host_command(&["--control", "--paused", "--history", "0", "--no-autosave"]);
    // No earlier run may have left these shaders in the driver's cache.
    command
        .env("DISPLAY", &display.name)
        .env("MESA_SHADER_CACHE_DIR", project.temporary("cache"));
    let mut host = Host::spawn(&mut command);
    host.wait_for("loaded");

    let save = |host: &mut Host, source: String| {
        project.install("game/assets/paint.glsl", source.as_bytes());
        // The host presents the picture before it takes the second command.
        time(|| [host.wait_for("asset"), host.ok("status"), host.ok("status")])
    };
    let cached: Vec<_> = (0..100)
        .map(|it| save(&mut host, format!("{} // {it}", shader(0))))
        .collect();
    let mut new = Vec::new();
    let by_shaders = growth(&mut host, RELOADS, |host, it| {
        new.push(save(host, shader(it + 1)))
    });
    assert_eq!(host.screenshot()[(5, 5)][0], (WARM_UP + RELOADS) as u8);
    let by_text = growth(&mut host, 5000, |host, _| {
        drop([host.ok("step"), host.ok("status")])
    });

    table("From a shader's save to the window | Median, ms | 95th percentile");
    for (what, samples) in [
        ("The driver has its code cached", cached),
        ("The driver must compile it", new),
    ] {
        println!(
            "| {what} | {:.0} | {:.0} |",
            median(samples.clone()),
            percentile(samples, 95)
        );
    }
    println!(
        "\nThe host grows by {by_shaders:.1} MiB over {RELOADS} shaders, and by {by_text:.1} MiB over 5,000 sizes of text."
    );
}

/// The MiB by which the host grows over some rounds of work, once it has warmed up.
fn growth(host: &mut Host, rounds: usize, mut work: impl FnMut(&mut Host, usize)) -> f64 {
    (0..WARM_UP).for_each(|round| work(host, round));
    let before = host.memory_kib("VmRSS");
    (WARM_UP..WARM_UP + rounds).for_each(|round| work(host, round));
    (host.memory_kib("VmRSS") - before) as f64 / 1024.0
}
