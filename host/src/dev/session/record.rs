//! Writing the history as a recording, when asked and after each fault.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use host_core::report::input_layout;
use store::history::UpdateInput;
use store::recording::Recorder;

use super::outside::Outside;
use super::timeline::Timeline;
use crate::dev::tunables::Tunables;
use crate::files::write_atomically;

/// The recordings of older faults than this many are deleted.
const MAX_FAULTS: usize = 10;

/// A recording of what leads from the first of these frames to the last.
pub fn record(
    frames: RangeInclusive<u64>,
    timeline: &Timeline,
    outside: &mut dyn Outside,
) -> Result<Recorder> {
    let (mut frame, last) = frames.into_inner();
    let start = timeline
        .history()
        .state_at(frame)
        .context("that frame is gone")?;
    let mut recorder = Recorder::new(frame, start, &input_layout())?;
    for entry in timeline.history().since(frame) {
        frame += u64::from(entry.update_input().is_some());
        if frame > last {
            break;
        }
        recorder.add(entry)?;
        outside.stay_responsive();
    }
    Ok(recorder)
}

/// A recording of what led to the fault that has just happened, perhaps in the update `failed`.
pub fn record_fault(
    timeline: &Timeline,
    failed: Option<&UpdateInput>,
    outside: &mut dyn Outside,
) -> Result<Recorder> {
    let [reloaded_at, _] = timeline.unchanged_since();
    let mut recorder = match timeline.frames().ok().filter(|_| !timeline.is_draft()) {
        Some(all) => {
            let (first, last) = all.into_inner();
            record(reloaded_at.clamp(first, last)..=last, timeline, outside)?
        }
        None => Recorder::new(timeline.frame(), timeline.state()?.clone(), &input_layout())?,
    };
    failed.inspect(|it| recorder.add_failed(it));
    Ok(recorder)
}

pub fn write(mut recorder: Recorder, tunables: &Tunables, file: &Path) -> Result<()> {
    // What the source says is left to the source, so that a replay notices when it changes.
    recorder.omit_tunables(|name, json| tunables.is_literal(name, json));
    write_atomically(file, &recorder.encode()?)
        .with_context(|| format!("cannot write {}", file.display()))
}

/// Makes room in the folder of faults, and returns the name of the next one's file.
pub fn next_fault_file(folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let file = |number: u64| folder.join(format!("{number}.recording"));
    let entries = fs::read_dir(folder)?.flatten();
    let mut numbers: Vec<u64> = entries
        .filter_map(|it| it.path().file_stem()?.to_str()?.parse().ok())
        .collect();
    numbers.sort();
    for &old in numbers.iter().rev().skip(MAX_FAULTS - 1) {
        let _ = fs::remove_file(file(old));
    }
    Ok(file(numbers.last().map_or(1, |it| it.saturating_add(1))))
}
