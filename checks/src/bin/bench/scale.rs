//! What ten times as many tunables, or assets, cost.

use std::fs::File;
use std::time::SystemTime;

use checks::*;

use crate::{median, table, time};

pub fn run() {
    table("Work | Few, ms | Ten times as many, ms | Ratio");
    let row = |work: &str, [few, many]: [f64; 2]| {
        println!("| {work} | {few:.1} | {many:.1} | {:.1} |", many / few);
    };
    row(
        "A reload with 100 tunables, all set by sliders",
        [100, 1000].map(reload_with_tunables),
    );
    row("Touching 500 assets", [500, 5000].map(touch_assets));
}

/// From `unload` to the end of `load`.
fn reload_with_tunables(count: u32) -> f64 {
    let project = Project::fixture();
    let lines = (0..count).map(|it| format!("state.x += tune!(knob{it} = 1.0, 0.0..=9.0);\n"));
    project.add(LIB, "update", &lines.collect::<String>());
    let (mut host, library) = project.start_prebuilt(&["--no-autosave"]);
    for knob in 0..count {
        host.ok(&format!("tune knob{knob} 2"));
    }
    let reload = |_| {
        project.install("tmp/game", &library);
        host.wait_for("loaded");
        host.ok("status")["reload"]["migrating_ms"]
            .as_f64()
            .unwrap()
    };
    median((0..9).map(reload).collect())
}

/// From the first touch to the last event.
fn touch_assets(count: u32) -> f64 {
    let project = Project::fixture();
    let names: Vec<_> = (0..count)
        .map(|it| format!("game/assets/{}/{it}.txt", it / 100))
        .collect();
    names.iter().for_each(|it| project.write(it, "text"));
    let mut host = project.start(&["--no-autosave"]);
    let mut touch = || {
        for name in &names {
            let file = File::options().write(true).open(project.path(name));
            file.unwrap().set_modified(SystemTime::now()).unwrap();
        }
        names.iter().for_each(|_| drop(host.wait_for("asset")));
    };
    median((0..5).map(|_| time(&mut touch)).collect())
}
