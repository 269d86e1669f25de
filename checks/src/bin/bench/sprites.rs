//! 10,000 moving sprites, from the game's first call to SDL's.

use checks::*;
use host::assets::{Assets, Source, folder};
use host::stage::Stage;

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
    let assets = Assets::new(Source::Folder(folder::list(&project.path("game/assets")).0));
    let mut stage = Stage::open("Bench", assets, true).unwrap();
    stage.renderer.set_picture(picture());
    let mut batches = 0;
    let paint = |_| {
        stage.renderer.repaint();
        let mut effort = Default::default();
        let total = time(|| effort = stage.renderer.paint(&mut stage.assets));
        batches = effort.batches;
        total - effort.in_sdl.as_secs_f64() * 1000.0
    };
    let painting = median((0..101).map(paint).collect());
    let calling = all - none;
    table("Sprites | Calls and transfer, ms | Triangles, ms | Total, ms | Batches");
    println!(
        "| {COUNT} | {calling:.2} | {painting:.2} | {:.2} | {batches} |",
        calling + painting
    );
}

const COUNT: u32 = 10_000;

/// What the game above records.
fn picture() -> host::game::CallList {
    use shared::prelude::*;
    let mut recorded = Recorder::default();
    // SAFETY: a `Recorder` gives no answers.
    let host = unsafe { shared::abi::Host::new(&mut recorded) };
    for frame in 0..COUNT {
        let quad = shared::abi::Quad {
            position: uvec2(frame * 7 % 640, frame * 13 % 360).as_vec2(),
            source: Rect::new(0.0, 0.0, 4.0, 4.0),
            frame,
            origin: Vec2::splat(0.5),
            scale: Vec2::ONE,
            rotation: 0.0,
            tint: Color::WHITE,
        };
        host.sprite("bat.png", &quad);
    }
    recorded.0
}

#[derive(Default)]
struct Recorder(host::game::CallList);

impl shared::abi::Receiver for Recorder {
    fn record(&mut self, _: shared::abi::Group, id: u32, arguments: &[&[u8]]) {
        self.0.push(id, arguments);
    }

    fn question(&mut self, _: u32, _: &[&[u8]]) -> Option<&[u8]> {
        None
    }

    fn panicked(_: &shared::abi::Panic) {}
}
