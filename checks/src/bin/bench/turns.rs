//! Times several programs by turns, so that a machine whose speed drifts favours none.

use std::fs;
use std::thread::sleep;
use std::time::Duration;

use shared::Rng;

/// One kind of save. It is given its round, and returns the milliseconds until it shows.
pub type Turn<'a> = &'a mut dyn FnMut(usize) -> f64;

/// The first rounds may only be filling caches.
const UNCOUNTED: usize = 2;

/// The processes that a reloader builds with.
const BUILD_TOOLS: [&str; 3] = ["(rustc)", "(cargo)", "(dx)"];

/// The times of each program, for so many rounds.
pub fn by_turns<const N: usize>(rounds: usize, mut turns: [Turn; N]) -> [Vec<f64>; N] {
    let mut samples = [const { Vec::new() }; N];
    let mut rng = Rng::new(1);
    for round in 0..UNCOUNTED + rounds {
        for (turn, samples) in turns.iter_mut().zip(&mut samples) {
            wait_until_quiet();
            // This is uneven, so that no clock is caught in step.
            sleep(Duration::from_millis(rng.int(0..50) as u64));
            samples.push(turn(round));
        }
    }
    samples.map(|it| it[UNCOUNTED..].to_vec())
}

/// A reloader goes on working after its edit has shown, and must not do so in another's turn.
pub fn wait_until_quiet() {
    loop {
        let before = build_ticks();
        // A host needs half a second of frames to find that it wants an optimised build.
        sleep(Duration::from_millis(600));
        if build_ticks().abs_diff(before) <= 1 {
            return;
        }
    }
}

/// The processor time that the build tools which are running have used.
fn build_ticks() -> u64 {
    let mut ticks = 0;
    for process in fs::read_dir("/proc").unwrap().flatten() {
        let stat = fs::read_to_string(process.path().join("stat")).unwrap_or_default();
        let fields: Vec<_> = stat.split(' ').collect();
        if fields.get(1).is_some_and(|name| BUILD_TOOLS.contains(name)) {
            let user_and_system = fields[13..15].iter();
            ticks += user_and_system
                .map(|it| it.parse::<u64>().unwrap())
                .sum::<u64>();
        }
    }
    ticks
}
