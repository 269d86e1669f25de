//! What reading and writing player saves cost, in the real host and runner.

use checks::*;

use crate::{median, table, time};

const ROUNDS: usize = 15;
const STEPS: u32 = 20;
const MIB: f64 = (1 << 20) as f64;

/// The bytes of each save that is read for the history.
const SLOT_SIZE: usize = 16 << 10;

/// Each update does as `task` says. Every write has new bytes, so none can be skipped.
const UPDATE: &str = r#"
    let name = format!("slot{}", state.updates % state.slots.max(1));
    match state.task {
        Task::Neither => {}
        Task::Read => state.x += cx.saved::<Vec<u8>>(&name).unwrap().len() as f32,
        Task::Write => cx.save(&name, &vec![state.updates as u8; state.save_size]),
    }"#;

pub fn run() {
    let project = Project::fixture();
    let task = "#[derive(Live)] pub enum Task { Neither, Read, Write }";
    let fields = "pub task: Task, pub save_size: usize, pub slots: u32,";
    project.add(STATE, "items", task);
    project.add(STATE, "fields", fields);
    project.add(LIB, "update", UPDATE);

    table("Save | A frame that reads it, ms | One that writes it, ms | One that does neither, ms");
    for (name, size) in [("64 bytes", 64), ("1 MiB", 1 << 20)] {
        let [write, read, neither] = frames(&project, size);
        println!("| {name} | {read:.3} | {write:.3} | {neither:.3} |");
    }

    println!();
    table("Saves of 16 KiB that are read | History, MiB | Their own size, MiB | Ratio");
    for count in [100, 1000] {
        let history = history_of_reads(&project, count) / MIB;
        let own = (count * SLOT_SIZE) as f64 / MIB;
        println!(
            "| {count} | {history:.1} | {own:.1} | {:.2} |",
            history / own
        );
    }
}

/// The milliseconds of a frame that writes a save, of one that reads it, and of one that does neither.
fn frames(project: &Project, size: usize) -> [f64; 3] {
    let mut host = project.start(&["--no-autosave"]);
    host.ok(&format!("set save_size {size}"));
    let mut samples = [const { Vec::new() }; 3];
    for _ in 0..ROUNDS {
        for (task, samples) in ["Write", "Read", "Neither"].into_iter().zip(&mut samples) {
            set_task(&mut host, task);
            let ms = time(|| host.ok(&format!("step {STEPS}")));
            samples.push(ms / f64::from(STEPS));
        }
    }
    host.finish();
    samples.map(median)
}

/// The bytes that the history grows by while so many saves are read, one in each update.
fn history_of_reads(project: &Project, count: usize) -> f64 {
    let mut host = project.start(&["--no-autosave"]);
    host.ok(&format!("set save_size {SLOT_SIZE}"));
    host.ok(&format!("set slots {count}"));
    set_task(&mut host, "Write");
    host.ok(&format!("step {count}"));

    let before = history_size(&mut host);
    set_task(&mut host, "Read");
    host.ok(&format!("step {count}"));
    let after = history_size(&mut host);
    host.finish();
    after - before
}

fn set_task(host: &mut Host, task: &str) {
    host.ok(&format!("set task {task:?}"));
}

fn history_size(host: &mut Host) -> f64 {
    host.ok("history")["bytes"].as_f64().unwrap()
}
