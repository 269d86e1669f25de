//! What keeping a replay costs a shipped game.

use checks::*;
use host_core::assets::Assets;
use host_core::game::{Call, Instance};
use host_core::report::ReportLog;
use host_core::saves::TemporarySaves;
use host_core::{Engine, LinkedGame};
use shared::abi::Entries;
use shared::prelude::*;

use crate::{median, table, time};

const CHECKPOINT_EVERY: usize = 1800;

pub fn run() {
    table("Keeping the replay | Measured");
    let project = Project::fixture();
    project.edit("game/Cargo.toml", r#"["serde"]"#, r#"["serde", "ship"]"#);
    project.add(STATE, "fields", "pub rows: Vec<Vec<u32>>,");
    project.add(LIB, "start", "state.rows = vec![vec![0; 256]; 1024];");
    project.add(
        LIB,
        "update",
        "state.rows[state.updates as usize % 1024][0] += 1;",
    );
    // The fixture's traps read a file in each call.
    project.write(LIB, project.read(LIB).replace("traps::spring", "// "));
    project.build();
    // SAFETY: the library is the fixture game, and it is never unloaded.
    let entries = unsafe {
        let library = Box::leak(Box::new(
            libloading::Library::new(project.library()).unwrap(),
        ));
        Entries::find(|name| library.get::<*const ()>(name).map(|it| *it)).unwrap()
    };
    let layout = || LinkedGame::describe(&entries).unwrap();
    let engine = &mut Engine::new(
        "",
        Assets::new(Default::default(), |work| work()),
        Box::<TemporarySaves>::default(),
    );
    let mut game = LinkedGame::start(entries, layout(), ReportLog::default(), engine).unwrap();
    // A mouse that never rests makes the longest log.
    let input = |frame: usize| {
        let mut input = Input::default();
        input.mouse.position.x = frame as f32;
        input
    };
    let mut frame = |number| {
        let input = input(number);
        time(|| {
            (
                game.update(&input, engine).unwrap(),
                game.draw(engine).unwrap(),
            )
        })
    };
    let with_log: Vec<_> = (0..20 * CHECKPOINT_EVERY).map(&mut frame).collect();
    let checkpoints: Vec<_> = with_log
        .iter()
        .copied()
        .step_by(CHECKPOINT_EVERY)
        .skip(1)
        .collect();

    let (mut bare, fresh, seen) = (
        Instance::new(entries),
        store::State::fresh(layout().into()),
        engine.draw_input(),
    );
    // SAFETY: the first call sets the state to the layout's own defaults, and nothing is asked.
    let mut call =
        |call: Call| drop(unsafe { bare.call(&call, engine.circumstances(), &mut |_| None) });
    call(Call::adopt(&fresh));
    call(Call::Start);
    let frame = |number| {
        let input = input(number);
        time(|| {
            (
                call(Call::update(bytemuck::bytes_of(&input))),
                call(Call::draw(&seen)),
            )
        })
    };
    let without = median((0..CHECKPOINT_EVERY).map(frame).collect());
    println!(
        "| What an ordinary frame takes more | {:.2} µs |",
        1000.0 * (median(with_log) - without)
    );
    let slowest = checkpoints.iter().copied().fold(0.0, f64::max);
    println!(
        "| A checkpoint of 1 MiB in 1,024 `Vec`s: median, and slowest of 19 | {:.2} and {slowest:.2} ms |",
        median(checkpoints)
    );
}
