//! Writing the history as a recording, when asked and after each fault.

use std::fs;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use host_core::Engine;
use host_core::report::input_layout;
use store::recording::Recorder;

use super::timeline::Timeline;
use crate::dev::runner::Responsive;
use crate::dev::tunables::Tunables;
use crate::files::write_atomically;

/// How many recordings of faults are kept. Older ones are deleted.
const MAX_FAULTS: usize = 10;

/// Makes a recording of these frames or, with `None`, of the whole history.
pub fn recorder_for(
    frames: Option<RangeInclusive<u64>>,
    timeline: &Timeline,
    engine: &mut Engine,
    window: &mut dyn Responsive,
) -> Result<Recorder> {
    let frames = match frames {
        Some(frames) => frames,
        None => timeline.frames()?,
    };
    let (first, last) = frames.into_inner();
    ensure!(first <= last, "a recording cannot end before it begins");
    timeline.check_frame(first)?;
    timeline.check_frame(last)?;

    let history = timeline.history();
    let start = history.state_at(first).expect("it has been checked");
    let mut recorder = Recorder::new(first, start, &input_layout())?;
    let mut frame = first;
    for entry in history.since(first) {
        // An update counts as one frame, and any other entry as none.
        frame += entry.frames();
        if frame > last {
            break;
        }
        recorder.add(entry)?;
        window.stay_responsive(engine);
    }
    Ok(recorder)
}

/// Makes a recording of what has led to the current frame. It begins at the last change to the code
/// or to an asset, since earlier frames might not play the same.
pub fn up_to_fault(
    timeline: &Timeline,
    engine: &mut Engine,
    window: &mut dyn Responsive,
) -> Result<Recorder> {
    match timeline.frames() {
        Ok(all) if !timeline.is_draft() => {
            let (oldest, last) = all.into_inner();
            let first = timeline.unchanged_since().clamp(oldest, last);
            recorder_for(Some(first..=last), timeline, engine, window)
        }
        // Either there is no history, or a seek has made the state a *draft*: a past frame that may have
        // edits which the history lacks. In both cases the recording has only the current state.
        _ => {
            let state = timeline.state()?.clone();
            Ok(Recorder::new(timeline.frame(), state, &input_layout())?)
        }
    }
}

pub fn write(mut recorder: Recorder, tunables: &Tunables, file: &Path) -> Result<()> {
    // A tunable is left out if its value is the one in the source code. A replay then takes the value
    // from the source, and so notices when the author has changed it.
    recorder.omit_tunables(|name, json| tunables.is_literal(name, json));
    write_atomically(file, &recorder.encode()?)
        .with_context(|| format!("cannot write {}", file.display()))
}

/// Returns the path for the next fault's recording, and deletes old recordings to make room for it.
pub fn next_fault_file(folder: &Path) -> Result<PathBuf> {
    fs::create_dir_all(folder)?;
    let file = |number: u64| folder.join(format!("{number}.recording"));
    let entries = fs::read_dir(folder)?.flatten();
    let mut numbers: Vec<u64> = entries.filter_map(|it| number_of(&it.path())).collect();
    numbers.sort();
    // Keep the newest recordings, but one fewer than the limit, since another is about to be written.
    for &old in numbers.iter().rev().skip(MAX_FAULTS - 1) {
        let _ = fs::remove_file(file(old));
    }
    let highest = numbers.last().copied().unwrap_or(0);
    Ok(file(highest.saturating_add(1)))
}

/// The number in a file's name, such as 7 for `7.recording`.
fn number_of(file: &Path) -> Option<u64> {
    let stem = file.file_stem()?.to_str()?;
    stem.parse().ok()
}
