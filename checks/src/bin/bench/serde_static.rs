//! What a serde static of 1,000 entities adds to a frame, in the real host and runner.

use checks::*;

use crate::{median, table, time};

const STEPS: u32 = 500;

pub fn run() {
    let project = Project::fixture();
    project.add(
        LIB,
        "items",
        "
        #[derive(Clone, Default, serde::Serialize, serde::Deserialize)]
        struct Bat { position: Vec2, velocity: Vec2, hp: u8 }
        #[live_static(serde)] static BATS: Vec<Bat> = vec![Bat::default(); 1000];",
    );
    project.add(
        LIB,
        "update",
        "match state.presses {
        1 => state.x = BATS.read(cx)[0].position.x,
        2 => BATS.write(cx)[0].position.x += 1.0,
        _ => {}
    }",
    );
    let mut host = project.start(&["--no-autosave"]);
    let mut samples = [const { Vec::new() }; 3];
    for _ in 0..15 {
        for (usage, samples) in samples.iter_mut().enumerate() {
            host.ok(&format!("set presses {usage}"));
            samples.push(time(|| host.ok(&format!("step {STEPS}"))) / f64::from(STEPS));
        }
    }
    let [unused, read, written] = samples.map(median);
    table("The static is | One update, ms | Added, ms");
    for (usage, ms) in [("not used", unused), ("read", read), ("written", written)] {
        println!("| {usage} | {ms:.3} | {:.3} |", ms - unused);
    }
}
