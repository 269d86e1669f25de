//! Writes each of a playtest's findings as a short recording in `game/recordings/`.
//!
//! A *finding* is a *trouble*, such as a panic or a NaN, together with the way to cause it. Most come
//! from a *round*: a short spell of random play, which begins at a stored state called a *spot*. To *cut*
//! a round's input is to leave out whatever is not needed to cause the trouble.

use std::fs;
use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::{Context, Result};
use host_core::game::Function;
use host_core::report::input_layout;
use host_playtest::script::{Moment, ScriptStep, Spot, shortened};
use store::State;
use store::recording::{self, Conditions, Recorder, Recording, Report};
use xxhash_rust::xxh3::Xxh3Default;

use super::cut::{Cutter, Outcome};
use super::finding::{Cause, CauseKind, Finding, Trouble, Way};
use super::trial::Trial;
use super::{Playtest, lock};
use crate::dev::messages::Message;
use crate::{files, source_hash, stack};

/// The *origin* is where play began, such as a fresh start. A recording may begin there if the trouble
/// comes within this many frames. Otherwise the recording begins at the spot of the trouble's round.
const MAX_FRAMES_FROM_ORIGIN: u64 = 3600;

// To cut a recording down, many shorter inputs are attempted, until `MAX_EFFORT` is spent. Effort is
// counted in frames and not in seconds, so that the same seed gives the same recording. An attempt costs
// the frames that it plays, plus `EFFORT_OF_ATTEMPT`. If the trouble comes, the attempt also costs
// `EFFORT_OF_HANG` for a hang, or `EFFORT_OF_FAULT` for any other trouble.
const MAX_EFFORT: u64 = 80_000;
const EFFORT_OF_ATTEMPT: u64 = 150;
const EFFORT_OF_FAULT: u64 = 600;
const EFFORT_OF_HANG: u64 = 10_000;

/// Cuts and writes every finding, on all the cores. Returns a text for each recording written, which
/// describes the trouble and ends with the recording's path.
pub fn all(
    playtest: &Arc<Playtest>,
    cores: usize,
    messages: &Receiver<Message>,
) -> Result<Vec<String>> {
    let findings = std::mem::take(&mut *lock(&playtest.findings));
    if !findings.is_empty() {
        eprintln!("cutting the recordings down; Ctrl-C writes them as they are");
    }
    // Deal the findings out among the cores.
    let mut shares: Vec<Vec<Finding>> = (0..cores).map(|_| Vec::new()).collect();
    for (index, finding) in findings.into_iter().enumerate() {
        shares[index % cores].push(finding);
    }
    let mut threads = Vec::new();
    for share in shares {
        let playtest = playtest.clone();
        threads.push(stack::spawn(move || {
            let texts = share.iter().map(|it| write(it, &playtest));
            texts.collect::<Result<Vec<_>>>()
        }));
    }
    let mut texts = Vec::new();
    for thread in threads {
        while !thread.is_finished() {
            playtest.wait_for_interrupt(messages, Duration::from_millis(20));
        }
        let written = thread.join().expect("writing does not panic")?;
        texts.extend(written.into_iter().flatten());
    }
    Ok(texts)
}

/// Writes one finding's recording. Returns the text to print about it, or `None` if the finding turns
/// out to be a false alarm.
fn write(finding: &Finding, playtest: &Playtest) -> Result<Option<String>> {
    let cause = finding.trouble.cause();
    // Recording a round plays the round again. `repeated` is `Some` if the trouble came again too.
    let (mut recorder, repeated) = match &finding.way {
        Way::Start { seed } => (record_start(&finding.trouble, *seed, playtest)?, None),
        Way::Round { spot, steps } => record_round(&cause, spot, steps, playtest)?,
    };
    let mut description = repeated.as_ref().unwrap_or(&finding.trouble).to_string();
    if repeated.is_none() && matches!(finding.way, Way::Round { .. }) {
        // A hang that does not come again was probably only a slow call on a busy machine.
        if matches!(cause.kind, CauseKind::Hang { .. }) {
            return Ok(None);
        }
        description += "\n  The same input did not cause it again. It may depend on an ordinary static, a clock or a thread.";
    }
    recorder.set_finding(description.clone());

    let folder = playtest.project.recordings();
    let file = file_for(&cause, &folder);
    let bytes = recorder.encode()?;
    let written = fs::create_dir_all(&folder).and_then(|()| files::write_atomically(&file, &bytes));
    written.with_context(|| format!("cannot write {}", file.display()))?;
    Ok(Some(format!("{description}\n{}", file.display())))
}

/// Records a fault in the game's `start` or `load`. The recording gets a [`Report`], as if from a shipped
/// game, since only a report can say that a recording begins before `start`.
fn record_start(trouble: &Trouble, seed: u64, playtest: &Playtest) -> Result<Recorder> {
    let fresh = State::fresh(playtest.layout.clone());
    let mut recorder = Recorder::new(0, fresh, &input_layout())?;
    let mut panic = None;
    if let Trouble::Fault(failure) = trouble {
        panic = Some(failure.fault.to_string());
    }
    recorder.set_report(Report {
        source_hash: source_hash::of(&playtest.project.root),
        seed,
        panic,
        call: None,
        is_from_start: true,
        saves: Conditions::default(),
        draw_input: Default::default(),
    });
    Ok(recorder)
}

/// Plays a round again, cuts its input down and records it. Returns the recording, and also the trouble
/// if it came again while recording.
fn record_round(
    cause: &Cause,
    spot: &Spot,
    steps: &[ScriptStep],
    playtest: &Playtest,
) -> Result<(Recorder, Option<Trouble>)> {
    let mut trial = Trial::new(playtest);
    let route = spot.route.extended(steps);
    // Try to repeat the trouble from the route's origin first, and then from the start of the round.
    let mut candidates: Vec<(&Moment, Vec<ScriptStep>)> = Vec::new();
    if route.frames <= MAX_FRAMES_FROM_ORIGIN {
        candidates.push((&route.origin, route.steps()));
    }
    candidates.push((&spot.moment, steps.to_vec()));
    for (start, steps) in candidates {
        let trouble = trial.repeat(cause, start, &steps, &mut |_| {});
        if trouble.is_some() {
            // Drop the input that comes after the trouble.
            let steps = shortened(&steps, trial.frames);
            let steps = cut(cause, start, steps, &mut trial, playtest);
            return record(cause, start, &steps, &mut trial);
        }
    }
    // The trouble did not come again, so the round is recorded uncut.
    record(cause, &spot.moment, steps, &mut trial)
}

fn cut(
    cause: &Cause,
    start: &Moment,
    steps: Vec<ScriptStep>,
    trial: &mut Trial,
    playtest: &Playtest,
) -> Vec<ScriptStep> {
    let effort_of_trouble = match cause.kind {
        CauseKind::Hang { .. } => EFFORT_OF_HANG,
        _ => EFFORT_OF_FAULT,
    };
    let mut effort = 0;
    let mut attempt = |steps: &[ScriptStep]| {
        if effort > MAX_EFFORT || playtest.is_interrupted.load(Relaxed) {
            return Outcome::GaveUp;
        }
        let trouble = trial.repeat(cause, start, steps, &mut |_| {});
        effort += EFFORT_OF_ATTEMPT + trial.frames;
        if trouble.is_none() {
            return Outcome::NoTrouble;
        }
        effort += effort_of_trouble;
        Outcome::TroubleAfter(trial.frames)
    };
    let mut cutter = Cutter::new(steps, &mut attempt);
    cutter.cut();
    cutter.steps
}

fn record(
    cause: &Cause,
    start: &Moment,
    steps: &[ScriptStep],
    trial: &mut Trial,
) -> Result<(Recorder, Option<Trouble>)> {
    let mut recorder = Recorder::new(0, start.state.clone(), &input_layout())?;
    // The callback cannot return an error, so the first one is kept here.
    let mut added = Ok(());
    let trouble = trial.repeat(cause, start, steps, &mut |entry| {
        if added.is_ok() {
            added = recorder.add(entry);
        }
    });
    added?;
    // An update that fails gives no entry, so its input is added separately.
    if let Some(Trouble::Fault(failure)) = &trouble
        && failure.call == Some(Function::Update)
    {
        recorder.add_failed(trial.last_given());
    }
    Ok((recorder, trouble))
}

/// Chooses the file for a new recording. The name comes from a hash of the cause, so finding the same
/// trouble again replaces the old recording. But an old recording that `cargo accept` has made into a
/// test is kept, and the new one gets the next free name.
fn file_for(cause: &Cause, folder: &Path) -> PathBuf {
    let mut hasher = Xxh3Default::new();
    cause.hash(&mut hasher);
    let mut number = hasher.digest() as u16;
    loop {
        let word = cause.kind.word();
        let file = folder.join(format!("playtest-{word}-{number:04x}.recording"));
        if !file.exists() || is_unaccepted_finding(&file) {
            return file;
        }
        number = number.wrapping_add(1);
    }
}

fn is_unaccepted_finding(file: &Path) -> bool {
    let bytes = files::read(file, &recording::FORMAT);
    let recording = bytes.and_then(|it| Recording::decode(&it, &input_layout()));
    recording.is_ok_and(|it| it.finding.is_some())
}
