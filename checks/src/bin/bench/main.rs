//! The benchmarks. `docs/performance.md` has their method and the current figures.

mod migration;
mod serde_static;
mod sprites;
mod tunable;

use std::time::Instant;

const ALL: &[(&str, fn())] = &[
    ("migration", migration::run),
    ("serde-static", serde_static::run),
    ("sprites", sprites::run),
    ("tunable", tunable::run),
];

fn main() {
    let wanted: Vec<_> = std::env::args().skip(1).collect();
    let names: Vec<_> = ALL.iter().map(|it| it.0).collect();
    if let Some(unknown) = wanted.iter().find(|it| !names.contains(&it.as_str())) {
        eprintln!(
            "there is no benchmark `{unknown}`; there are {}",
            names.join(", ")
        );
        std::process::exit(2);
    }
    for (name, run) in ALL {
        if wanted.is_empty() || wanted.iter().any(|it| it == name) {
            println!("\n## {name}\n");
            run();
        }
    }
}

/// How many milliseconds `work` takes.
fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    let result = work();
    let elapsed = began.elapsed();
    drop(result);
    elapsed.as_secs_f64() * 1000.0
}

fn median(mut samples: Vec<f64>) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[samples.len() / 2]
}
