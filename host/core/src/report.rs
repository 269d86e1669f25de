//! What a shipped game keeps so that a player's panic can be replayed: two recent checkpoints, the
//! input since, and the saves that it has read.

use std::collections::VecDeque;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::{Context, Result};
use kit::abi::DrawInput;
use kit::live::Description;
use kit::{Input, STEPS_PER_SECOND};
use store::history::{Conditions, Entry, UpdateInput};
use store::recording::{Recorder, Report};
use store::{Change, Layout, State, snapshot};

use crate::game::{Call, Function};
use crate::saves::SaveSet;

/// The updates from one checkpoint to the next. So a replay has from one to two times this many.
const CHECKPOINT_EVERY: u64 = 30 * STEPS_PER_SECOND as u64;

/// A handle to one game's log. After a panic on the web, nothing else of the game can be reached.
#[derive(Clone, Default)]
pub struct ReportLog(Arc<Mutex<Log>>);

#[derive(Default)]
struct Log {
    source_hash: u64,
    layout: Option<Arc<Layout>>,
    /// The older first.
    stretches: VecDeque<Stretch>,
    frame: u64,
    /// The call that has begun and not returned.
    call: Option<Function>,
    draw_input: Vec<u8>,
}

/// A checkpoint, and what has come since.
#[derive(Default)]
struct Stretch {
    frame: u64,
    /// With none, it begins before `start`.
    image: Option<Vec<u8>>,
    /// Each with the number of updates in a row that had it.
    inputs: Vec<(Vec<u8>, usize)>,
    /// As they were when the game first read them after the checkpoint.
    saves: SaveSet,
}

impl ReportLog {
    /// For a game that was built from the source with this hash.
    pub fn new(source_hash: u64) -> Self {
        let log = Self::default();
        log.lock().source_hash = source_hash;
        log
    }

    /// A recording of input alone that leads to now, or to the panic that is named. It does not
    /// call the game.
    pub fn file(&self, panic: Option<String>) -> Result<Vec<u8>> {
        let log = self.lock();
        let (layout, first) = log
            .layout
            .clone()
            .zip(log.stretches.front())
            .context("the game has not started")?;
        let state = match &first.image {
            Some(image) => State::checked(layout, image.clone())?,
            None => State::fresh(layout),
        };
        let mut conditions = Conditions::default();
        for (name, save) in &first.saves {
            let bytes = save.as_ref().map(snapshot::encode).transpose()?;
            conditions
                .saves
                .insert(name.clone(), bytes.unwrap_or_default().into());
        }
        let conditions = Arc::new(conditions);
        let given = |(input, count): &(Vec<u8>, usize)| {
            let (input, conditions) = (input.as_slice().into(), conditions.clone());
            std::iter::repeat_n(UpdateInput { input, conditions }, *count)
        };
        let mut updates: Vec<_> = log
            .stretches
            .iter()
            .flat_map(|it| &it.inputs)
            .flat_map(given)
            .collect();
        let failed = updates.pop_if(|_| log.call == Some(Function::Update));

        let mut recorder = Recorder::new(first.frame, state, &input_layout())?;
        for given in updates {
            recorder.add(&Entry::Update(given, Change::default()))?;
        }
        failed.inspect(|it| recorder.add_failed(it));
        recorder.set_report(Report {
            source_hash: log.source_hash,
            panic,
            call: log.call.map(|it| it.to_string()),
            is_from_start: first.image.is_none(),
            saves: Arc::unwrap_or_clone(conditions),
            draw_input: log.draw_input.clone().into(),
        });
        Ok(recorder.encode()?)
    }

    pub(crate) fn start(&self, layout: Arc<Layout>) {
        let mut log = self.lock();
        (log.layout, log.stretches) = (Some(layout), [Stretch::default()].into());
    }

    pub(crate) fn is_checkpoint_due(&self) -> bool {
        let frame = self.lock().frame;
        frame > 0 && frame.is_multiple_of(CHECKPOINT_EVERY)
    }

    pub(crate) fn add_checkpoint(&self, image: &[u8]) {
        let mut log = self.lock();
        let (frame, image) = (log.frame, Some(image.to_vec()));
        log.stretches.push_back(Stretch {
            frame,
            image,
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
                match stretch.inputs.last_mut().filter(|it| it.0 == input[..]) {
                    Some((_, count)) => *count += 1,
                    None => stretch.inputs.push((input.to_vec(), 1)),
                }
            }
            (Call::Draw(input), _) => {
                input[..size_of::<DrawInput>()].clone_into(&mut log.draw_input)
            }
            _ => {}
        }
    }

    pub(crate) fn end_call(&self) {
        self.lock().call = None;
    }

    pub(crate) fn note_save(&self, name: &str, save: &Option<State>) {
        for stretch in self
            .lock()
            .stretches
            .iter_mut()
            .filter(|it| !it.saves.contains_key(name))
        {
            stretch.saves.insert(name.to_owned(), save.clone());
        }
    }

    fn lock(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// What the bytes of a recording's inputs mean.
pub fn input_layout() -> Layout {
    let Description { json, defaults } = Description::of::<Input>();
    Layout::read(&json, &defaults).expect("the kit's own types are valid")
}
