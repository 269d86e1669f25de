//! 10,000 moving sprites, from the game's first call to SDL's.

use checks::*;
use host_core::draw::Paint;
use shared::prelude::*;

use crate::{median, table, time};

pub fn run() {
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
    let [none, all] = [0, COUNT].map(|count| {
        host.ok(&format!("set presses {count}"));
        std::thread::sleep(std::time::Duration::from_secs(6));
        host.ok("timings")["draw_ms"].as_f64().unwrap()
    });
    host.finish();

    // The same calls, turned into triangles.
    let mut sdl = InProcess::open(&[("bat.png", fixture_file("assets/paletted.png"))]);
    sdl.draw(|canvas| {
        for index in 0..COUNT {
            let at = uvec2(index * 7 % 640, index * 13 % 360).as_vec2();
            canvas.sprite(Sprite::frame("bat.png", vec2(4.0, 4.0), index, at));
        }
    });
    let (engine, mut batches) = (&mut sdl.engine, 0);
    let tessellate = |_| {
        time(|| {
            engine.picture.tessellate(&mut engine.assets, &mut |list| {
                batches = list
                    .batches
                    .iter()
                    .filter(|it| matches!(it.paint, Paint::Triangles { .. }))
                    .count()
            })
        })
    };
    let painting = median((0..101).map(tessellate).collect());
    let calling = all - none;
    table("Sprites | Calls and transfer, ms | Triangles, ms | Total, ms | Batches");
    println!(
        "| {COUNT} | {calling:.2} | {painting:.2} | {:.2} | {batches} |",
        calling + painting
    );
}

const COUNT: u32 = 10_000;
