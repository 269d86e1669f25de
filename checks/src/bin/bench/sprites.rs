//! Moving sprites, from the game's first call until their triangles are ready for OpenGL.

use checks::*;
use host_core::Renderer;
use shared::prelude::*;

use crate::games::Folder;
use crate::no_painter::NoPainter;
use crate::{median, table, time};

const COUNTS: [u32; 2] = [10_000, 100_000];

/// What the baseline runs in place of its own `run`, which would build a baseline of its own.
const RUN_IN_BASELINE: &str = r#"pub fn run() {
    for count in COUNTS {
        let [calls, triangles] = measure(count);
        let total = calls + triangles;
        println!("| {count}, in the baseline | {calls:.2} | {triangles:.2} | {total:.2} |");
    }
}
"#;

pub fn run() {
    let earlier = rows_of_baseline();
    table("Sprites | Calls and transfer, ms | Triangles, ms | Total, ms");
    for row in earlier {
        println!("{row}");
    }
    for count in COUNTS {
        let [calls, triangles] = measure(count);
        println!(
            "| {count} | {calls:.2} | {triangles:.2} | {:.2} |",
            calls + triangles
        );
    }
}

/// Its `measure` draws the same sprites as the one below. The first use takes minutes.
fn rows_of_baseline() -> Vec<String> {
    const FILE: &str = "checks/src/bin/bench/sprites.rs";
    let baseline = Folder::baseline("baseline");
    let own_run = format!("{RUN_IN_BASELINE}#[allow(dead_code)]\nfn replaced_run()");
    baseline.edit(FILE, "pub fn run()", &own_run);
    let arguments = ["run", "--bin", "bench", "sprites"];
    let printed = succeed(&mut cargo(&baseline.0.join("checks"), &arguments));
    let rows = printed.lines().filter(|it| it.starts_with('|'));
    rows.map(str::to_owned).collect()
}

/// The milliseconds of so many sprites' calls and transfer, and of making their triangles.
pub fn measure(count: u32) -> [f64; 2] {
    let project = Project::fixture();
    project.write("game/assets/bat.png", fixture_file("assets/paletted.png"));
    project.add(
        LIB,
        "draw",
        r#"for index in 0..state.presses {
            let at = vec2(((index * 7 + state.updates) % 640) as f32, (index * 13 % 360) as f32);
            canvas.sprite(Sprite::frame("bat.png", vec2(4.0, 4.0), index, at));
        }"#,
    );
    // The game's calls, and their way from the runner to the host.
    let display = Display::start();
    let mut host = project.start_in(&display, &["--no-autosave"]);
    let mut draw = |count: u32| {
        host.ok(&format!("set presses {count}"));
        // The timings are the mean of the last frames, which must all be of this count.
        let end =
            host.ok("status")["frame"].as_u64().unwrap() + if count > 10_000 { 200 } else { 700 };
        while host.ok("status")["frame"].as_u64().unwrap() < end {
            std::thread::sleep(std::time::Duration::from_secs(1));
        }
        host.ok("timings")["draw_ms"].as_f64().unwrap()
    };
    let (none, calls) = (draw(0), draw(count));
    host.finish();

    [calls - none, make_triangles(count)]
}

/// The milliseconds that it takes to turn the same calls into triangles.
fn make_triangles(count: u32) -> f64 {
    let mut sdl = InProcess::open(&[("bat.png", fixture_file("assets/paletted.png"))]);
    sdl.draw(|canvas| {
        for index in 0..count {
            let at = uvec2(index * 7 % 640, index * 13 % 360).as_vec2();
            canvas.sprite(Sprite::frame("bat.png", vec2(4.0, 4.0), index, at));
        }
    });
    let mut renderer = Renderer::new(Box::new(NoPainter));
    let paint = |_| {
        sdl.engine.frame.mark_for_repaint();
        time(|| renderer.paint(&mut sdl.engine))
    };
    median((0..101).map(paint).collect())
}
