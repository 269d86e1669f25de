//! The benchmarks. `docs/performance.md` has their method and the current figures.

mod baseline;
mod between;
mod chart;
mod contender;
mod drawing;
mod edits;
mod frames;
mod games;
mod heavy;
mod macroquad;
mod maps;
mod menus;
mod migration;
mod no_painter;
mod ordinary_state;
mod parsed;
mod peers;
mod playtest;
mod program;
mod reload;
mod report_log;
mod rewind;
mod saves;
mod scale;
mod serde_static;
mod shaders;
mod side_by_side;
mod sprites;
mod tunable;
mod turns;
mod web;

use std::time::Instant;

const BENCHMARKS: &[(&str, fn())] = &[
    ("two-torches", side_by_side::two_torches),
    ("big-crate", side_by_side::ten_thousand_lines),
    ("heavy", heavy::run),
    ("crates", side_by_side::ten_crates),
    ("baseline", baseline::edits),
    ("first-build", baseline::first_build),
    ("reload", reload::run),
    ("frames", frames::run),
    ("between", between::run),
    ("menus", menus::run),
    ("rewind", rewind::run),
    ("playtest", playtest::speed),
    ("planted-bugs", playtest::bugs),
    ("migration", migration::run),
    ("maps", maps::run),
    ("parsed", parsed::run),
    ("report-log", report_log::run),
    ("saves", saves::run),
    ("scale", scale::run),
    ("serde-static", serde_static::run),
    ("shaders", shaders::run),
    ("tunable", tunable::run),
    ("ordinary-state", ordinary_state::run),
    ("sprites", sprites::run),
    ("drawing", drawing::run),
    ("macroquad", macroquad::run),
    ("web", web::run),
];

fn main() {
    let all = BENCHMARKS;
    let find = |name: String| {
        *all.iter().find(|it| it.0 == name).unwrap_or_else(|| {
            let names: Vec<_> = all.iter().map(|it| it.0).collect();
            eprintln!(
                "there is no benchmark `{name}`; there are {}",
                names.join(", ")
            );
            std::process::exit(2)
        })
    };
    let wanted: Vec<_> = std::env::args().skip(1).map(find).collect();
    for (name, run) in if wanted.is_empty() { all } else { &wanted } {
        println!("\n## {name}\n");
        run();
    }
}

/// How many milliseconds `work` takes.
fn time<T>(work: impl FnOnce() -> T) -> f64 {
    let began = Instant::now();
    let result = work();
    let elapsed = between(began, Instant::now());
    drop(result);
    elapsed
}

/// In milliseconds.
fn between(from: Instant, to: Instant) -> f64 {
    (to - from).as_secs_f64() * 1000.0
}

fn median(samples: Vec<f64>) -> f64 {
    percentile(samples, 50)
}

/// By the nearest rank.
fn percentile(mut samples: Vec<f64>, percent: usize) -> f64 {
    samples.sort_by(f64::total_cmp);
    samples[(samples.len() * percent).div_ceil(100) - 1]
}

/// Prints the head of a table whose columns are named between bars.
fn table(columns: &str) {
    println!(
        "| {columns} |\n|{}",
        "---|".repeat(columns.split('|').count())
    );
}
