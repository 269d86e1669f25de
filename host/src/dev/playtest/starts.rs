//! Where a playtest starts from, besides a fresh state: the recordings, and the author's last run.

use std::fs;
use std::path::Path;
use std::sync::Arc;

use anyhow::Result;
use host_core::report::input_layout;
use host_playtest::script::{Act, ScriptStep};
use kit::Input;
use store::history::{Entry, SaveReads, UpdateInput};
use store::recording::{self, Recording};
use store::snapshot::Snapshot;

use crate::dev::autosave::Run;
use crate::dev::identity;
use crate::dev::project::Project;
use crate::files;
use crate::save_folder::development;

/// A recording is split into at most this many stretches, each of which is a [`Start`]. The last
/// stretch takes all the remaining input, even where [`read_recording`] would otherwise split it.
const MAX_STRETCHES: usize = 32;

/// A [`ScriptStep`] is some input, held for at most this many frames. A longer hold is split into several
/// steps, since a playtest can branch off from the recorded input only between steps.
const MAX_STEP_FRAMES: u32 = 60;

/// A state, and some input to play from it.
pub struct Start {
    /// The state to begin with, or `None` for a fresh state.
    pub stored: Option<Snapshot>,
    /// The player saves that the game will find.
    pub saves: SaveReads,
    pub seed: u64,
    pub steps: Vec<ScriptStep>,
}

/// Reads the starts from every recording, and from the author's last run. A file that cannot be read
/// gets a warning, and is left out.
pub fn read_all(project: &Project) -> Vec<Start> {
    let entries = fs::read_dir(project.recordings()).into_iter().flatten();
    let mut recordings: Vec<_> = entries.flatten().map(|it| it.path()).collect();
    recordings.retain(|file| file.extension().is_some_and(|it| it == "recording"));
    recordings.sort();
    let last_run = Run::Latest.snapshot(&project.data_folder());

    let mut starts = Vec::new();
    let mut add = |file: &Path, result: Result<Vec<Start>>| match result {
        Ok(new_starts) => starts.extend(new_starts),
        Err(error) => eprintln!("warning: cannot start from {}: {error}", file.display()),
    };
    for file in &recordings {
        add(file, read_recording(file));
    }
    if last_run.exists() {
        add(&last_run, read_last_run(&last_run, project));
    }
    starts
}

/// Makes a start from the state of the author's last run. That state may refer to the run's player
/// saves, so the start gets a copy of them.
fn read_last_run(file: &Path, project: &Project) -> Result<Vec<Start>> {
    let mut start = Start::at(files::read_snapshot(file)?);
    let id = identity::game_id(&project.root, &project.name())?;
    start.saves = development::stand_ins(&id);
    Ok(vec![start])
}

/// Turns a recording into one or more starts.
///
/// The recorded input will be played with today's code, even if that leads to other states than the
/// recorded ones. But input cannot repeat a change to the state between updates, such as a reset or an
/// edit by hand. So at such a change a new stretch begins, from the recorded state.
fn read_recording(file: &Path) -> Result<Vec<Start>> {
    let bytes = files::read(file, &recording::FORMAT)?;
    let recording = Recording::decode(&bytes, &input_layout())?;
    let mut state = recording.start;
    let mut stretch = Start::at(state.clone().into());
    // A report holds extra facts, such as those that a shipped game records for a bug report.
    if let Some(report) = recording.report {
        stretch.saves = report.saves.saves();
        stretch.seed = report.seed;
        if report.is_from_start {
            stretch.stored = None;
        }
    }
    let mut stretches = Vec::new();
    for entry in &recording.entries {
        entry.redo(&mut state);
        if let Entry::Update(given, _) = entry {
            stretch.add(given);
        } else if stretch.steps.is_empty() {
            // The state has changed before the stretch's first input, so start from the changed state.
            stretch.stored = Some(state.clone().into());
        } else if stretches.len() + 1 < MAX_STRETCHES {
            stretches.push(stretch);
            stretch = Start::at(state.clone().into());
        }
    }
    // The recording may end with an update that did not return. Its input is played too.
    if let Some(given) = &recording.failed {
        stretch.add(given);
    }
    stretches.push(stretch);
    Ok(stretches)
}

impl Start {
    fn at(snapshot: Snapshot) -> Self {
        Self {
            seed: snapshot.seed.unwrap_or_default(),
            stored: Some(snapshot),
            saves: SaveReads::new(),
            steps: Vec::new(),
        }
    }

    /// Adds one recorded update's input, and the saves that it read.
    fn add(&mut self, given: &UpdateInput) {
        let input: Input = bytemuck::pod_read_unaligned(&given.input);
        self.seed = input.seed();
        for (name, save) in given.saves.iter() {
            self.saves.entry(name.clone()).or_insert(save.clone());
        }
        // This frame can join the last step if both have the same input. But a step's later frames repeat
        // only what is held down. So the input must also have no events, such as a press or typed text.
        let is_same_held_input = |act: &Act| {
            let Act::Recorded(before) = act else {
                return false;
            };
            let mut only_held = **before;
            // This clears the input's events.
            only_held.end_step();
            **before == input && only_held == input
        };
        match self.steps.last_mut() {
            Some(last)
                if last.frames < MAX_STEP_FRAMES && last.acts.iter().any(is_same_held_input) =>
            {
                last.frames += 1;
            }
            _ => self.steps.push(ScriptStep {
                acts: vec![Act::Recorded(Arc::new(input))],
                frames: 1,
            }),
        }
    }
}
