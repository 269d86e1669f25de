//! What a shipped game keeps so that a player's panic can be replayed: two recent copies of the state,
//! the input since the older copy, and the player saves that the game has read. Each copy of the state
//! is called a *checkpoint*.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Result, bail};
use kit::live::Description;
use kit::{Input, STEPS_PER_SECOND};
use store::history::{Entry, SaveReads, UpdateInput};
use store::recording::{Conditions, Recorder, Report};
use store::{Blob, Change, Layout, State};

use crate::game::{Call, Function};

/// How many updates there are from one checkpoint to the next. A replay has up to twice this many.
const CHECKPOINT_EVERY: u64 = 30 * STEPS_PER_SECOND as u64;

/// A handle to the log that a report is made from. Clones share the log, so a platform can keep a handle
/// of its own. The web platform does, since it cannot reach the game after a panic.
#[derive(Clone, Default)]
pub struct ReportLog(Arc<Mutex<Log>>);

#[derive(Default)]
struct Log {
    source_hash: u64,
    seed: u64,
    /// The player saves that the game has read before its first update.
    saves_at_load: SaveReads,
    layout: Option<Arc<Layout>>,
    /// One for each checkpoint that is kept. There are at most two, with the older one first.
    stretches: VecDeque<Stretch>,
    /// How many updates have begun.
    frame: u64,
    /// The call that has begun and not returned.
    call: Option<Function>,
    /// The bytes of the `DrawInput` that the latest `draw` was given.
    draw_input: Vec<u8>,
}

/// A checkpoint, with the input and the saves that the game has been given since.
#[derive(Default)]
struct Stretch {
    /// How many updates had run before the checkpoint.
    frame: u64,
    /// The state at the checkpoint, or `None` if the stretch begins before the game's `start` is called.
    image: Option<Vec<u8>>,
    inputs: Vec<HeldInput>,
    /// The player saves, as they were when the game first read them after the checkpoint.
    saves: SaveReads,
}

/// An input, and the number of updates in a row that had it.
struct HeldInput {
    bytes: Blob,
    updates: usize,
}

impl ReportLog {
    /// Makes a log for a game that was built from the source with this hash.
    pub fn new(source_hash: u64) -> Self {
        let log = Self::default();
        log.lock().source_hash = source_hash;
        log
    }

    /// Returns the bytes of a report's file, which is a recording of the older checkpoint and each input
    /// since. If the game has panicked, pass the message as `panic`. A replay of the file leads to that
    /// panic, or else to the present. This method never calls the game.
    pub fn file(&self, panic: Option<String>) -> Result<Vec<u8>> {
        let log = self.lock();
        let (Some(layout), Some(first)) = (log.layout.clone(), log.stretches.front()) else {
            bail!("the game has not started");
        };
        let state = match &first.image {
            Some(image) => State::checked(layout, image.clone())?,
            None => State::fresh(layout),
        };
        let mut updates = Vec::new();
        for held in log.stretches.iter().flat_map(|it| &it.inputs) {
            let given = UpdateInput {
                input: held.bytes.clone(),
                ..UpdateInput::default()
            };
            updates.extend(std::iter::repeat_n(given, held.updates));
        }
        // An update that began and never returned is recorded as failed.
        let mut failed = None;
        if log.call == Some(Function::Update) {
            failed = updates.pop();
        }

        let mut recorder = Recorder::new(first.frame, state, &input_layout())?;
        for given in updates {
            // The log has no changes to the state. A replay works them out by running the updates.
            recorder.add(&Entry::Update(given, Change::default()))?;
        }
        if let Some(given) = &failed {
            recorder.add_failed(given);
        }
        // A replay calls `load` too, so it needs the saves that `load` has read.
        let mut saves = log.saves_at_load.clone();
        saves.extend(first.saves.clone());
        recorder.set_report(Report {
            source_hash: log.source_hash,
            seed: log.seed,
            panic,
            call: log.call.map(|it| it.to_string()),
            is_from_start: first.image.is_none(),
            saves: Conditions::of_saves(&saves),
            draw_input: log.draw_input.clone().into(),
        });
        Ok(recorder.encode()?)
    }

    pub(crate) fn start(&self, layout: Arc<Layout>, seed: u64) {
        let mut log = self.lock();
        log.seed = seed;
        log.layout = Some(layout);
        log.stretches = [Stretch::default()].into();
    }

    pub(crate) fn is_checkpoint_due(&self) -> bool {
        let frame = self.lock().frame;
        frame > 0 && frame.is_multiple_of(CHECKPOINT_EVERY)
    }

    pub(crate) fn add_checkpoint(&self, image: &[u8]) {
        let mut log = self.lock();
        let frame = log.frame;
        log.stretches.push_back(Stretch {
            frame,
            image: Some(image.to_vec()),
            ..Stretch::default()
        });
        if log.stretches.len() > 2 {
            log.stretches.pop_front();
        }
    }

    pub(crate) fn begin_call(&self, call: &Call) {
        let log = &mut *self.lock();
        log.call = Some(call.function());
        match (call, log.stretches.back_mut()) {
            (Call::Update(input), Some(stretch)) => {
                log.frame += 1;
                match stretch.inputs.last_mut() {
                    Some(held) if *held.bytes == input[..] => held.updates += 1,
                    _ => stretch.inputs.push(HeldInput {
                        bytes: input[..].into(),
                        updates: 1,
                    }),
                }
            }
            (Call::Draw(input), _) => input[..].clone_into(&mut log.draw_input),
            _ => {}
        }
    }

    pub(crate) fn end_call(&self) {
        self.lock().call = None;
    }

    /// Adds these player saves to each stretch that lacks them, since either stretch may begin a replay.
    pub(crate) fn note_saves(&self, reads: &SaveReads) {
        let log = &mut *self.lock();
        if log.frame == 0 {
            log.saves_at_load.extend(reads.clone());
        }
        for stretch in &mut log.stretches {
            for (name, save) in reads {
                stretch.saves.entry(name.clone()).or_insert(save.clone());
            }
        }
    }

    /// This ignores a poisoned lock, since the log is needed most after a panic.
    fn lock(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// The layout of `Input`, which says how to read the bytes of a recording's inputs.
pub fn input_layout() -> Arc<Layout> {
    let Description { json, defaults } = Description::of::<Input>();
    let layout = Layout::read(&json, &defaults);
    Arc::new(layout.expect("the kit's own types are valid"))
}
