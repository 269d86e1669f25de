//! A stretch of history in a file: a bug report, or a regression test.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::file::{FileError, Format};
use crate::history::{Conditions, Entry, Set, UpdateInput};
use crate::snapshot::Stored;
use crate::value::clean::Cleaner;
use crate::{Change, Delta, Layout, State, StateError, migrate, snapshot};

/// The envelope of a recording.
pub const FORMAT: Format = Format {
    name: "recording",
    magic: b"KINDLINGPLAY",
    version: 2,
};

/// What a file holds, checked: each entry can be redone on the state that the ones before it leave.
pub struct Recording {
    /// The number of its first frame.
    pub frame: u64,
    /// The state there.
    pub start: State,
    /// What happened to it.
    pub entries: Vec<Entry>,
    /// A last update, which did not return.
    pub failed: Option<UpdateInput>,
    /// If it is from a shipped game. Its updates then have input alone, and no changes.
    pub report: Option<Report>,
}

/// What a shipped game says of the recording that it has made.
#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    /// Of the source that it was built from.
    pub source_hash: u64,
    /// What it said, if it ends in a panic.
    pub panic: Option<String>,
    /// The name of the game's function that was running then.
    pub call: Option<String>,
    /// It begins before the game's `start`, and not with the state that it has.
    pub is_from_start: bool,
    /// For `start` and `load`, which come before any update's conditions.
    pub saves: Conditions,
    /// The bytes of what the last `draw` was given.
    pub draw_input: ByteBuf,
}

#[derive(Serialize, Deserialize)]
struct Body {
    frame: u64,
    /// A snapshot.
    start: ByteBuf,
    /// What an input's bytes mean, so that they outlast a change to `Input`.
    input_layout: String,
    input_defaults: ByteBuf,
    items: Vec<Item>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    report: Option<Report>,
}

/// An input or conditions hold for the updates that follow. Changes are to the image of the last
/// snapshot, whose blocks are where the game had them.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Item {
    Input(ByteBuf),
    Conditions(Conditions),
    /// The size that the next change gives the image.
    Resize(usize),
    Update(Delta, SerdeStatics),
    Edit(Option<Box<Set>>, Delta, SerdeStatics),
    /// A snapshot.
    Replace(ByteBuf),
    Failed,
}

/// New values of serde statics, by their position. Only format version 1 has any.
type SerdeStatics = Vec<(usize, ByteBuf)>;

/// Makes a recording one entry at a time, so that its caller can do other things in between.
pub struct Recorder {
    body: Body,
    state: State,
    cleaner: Cleaner,
    given: UpdateInput,
}

impl Recorder {
    /// Begins at a frame. `input` is the layout of the updates' inputs.
    pub fn new(frame: u64, state: State, input: &Layout) -> Result<Self, FileError> {
        let (input_layout, defaults) = input.written();
        let cleaner = Cleaner::new(&state);
        let body = Body {
            frame,
            start: snapshot_in_place(&state, &cleaner)?,
            input_layout,
            input_defaults: defaults.to_vec().into(),
            items: Vec::new(),
            report: None,
        };
        Ok(Self {
            body,
            cleaner,
            state,
            given: UpdateInput::default(),
        })
    }

    /// Adds what happened next.
    pub fn add(&mut self, entry: &Entry) -> Result<(), FileError> {
        entry.redo(&mut self.state);
        let item = match entry {
            Entry::Update(given, change) => {
                self.add_input(given);
                Item::Update(self.clean(change), Vec::new())
            }
            Entry::Edit(set, change) => Item::Edit(set.clone(), self.clean(change), Vec::new()),
            Entry::Replace(state) => {
                self.cleaner = Cleaner::new(state);
                Item::Replace(snapshot_in_place(state, &self.cleaner)?)
            }
        };
        self.body.items.push(item);
        Ok(())
    }

    /// Ends it with an update that did not return.
    pub fn add_failed(&mut self, given: &UpdateInput) {
        self.add_input(given);
        self.body.items.push(Item::Failed);
    }

    /// Marks it as a shipped game's.
    pub fn set_report(&mut self, report: Report) {
        self.body.report = Some(report);
    }

    /// Leaves out each tunable value that `is_implied`, given its name and JSON.
    pub fn omit_tunables(&mut self, is_implied: impl Fn(&str, &str) -> bool) {
        for item in &mut self.body.items {
            if let Item::Conditions(conditions) = item {
                conditions
                    .tunables
                    .retain(|name, json| !is_implied(name, json));
            }
        }
    }

    /// The file's bytes.
    pub fn encode(&self) -> Result<Vec<u8>, FileError> {
        FORMAT.encode(&self.body)
    }

    fn clean(&mut self, raw: &Change) -> Delta {
        let Change { delta, new_size } = self.cleaner.clean(&self.state, raw);
        self.body.items.extend(new_size.map(Item::Resize));
        delta
    }

    fn add_input(&mut self, given: &UpdateInput) {
        let before = std::mem::replace(&mut self.given, given.clone());
        if before.input != given.input {
            self.body
                .items
                .push(Item::Input(given.input.to_vec().into()));
        }
        if before.conditions != given.conditions {
            self.body
                .items
                .push(Item::Conditions(Conditions::clone(&given.conditions)));
        }
    }
}

impl Recording {
    /// Reads a file's bytes, and converts its inputs to the layout `input`.
    pub fn decode(bytes: &[u8], input: &Layout) -> Result<Self, FileError> {
        let body: Body = FORMAT.decode(bytes)?;
        let stored_input = Layout::read(&body.input_layout, &body.input_defaults);
        let stored_input = Arc::new(stored_input.map_err(FileError::corrupt)?);
        let convert = |bytes: ByteBuf| {
            let stored = State::checked(stored_input.clone(), bytes.into_vec()).ok()?;
            migrate::convert(&stored, &crate::Path::default(), input)
        };
        if body.frame > i64::MAX as u64 {
            return Err(FileError::corrupt("its first frame is out of range"));
        }

        let mut state = snapshot::decode(&body.start)?;
        let mut given = UpdateInput {
            input: input.fresh(input.root()).into(),
            ..UpdateInput::default()
        };
        let mut recording = Self {
            frame: body.frame,
            start: state.clone(),
            entries: Vec::new(),
            failed: None,
            report: body.report,
        };
        let mut new_size = None;
        for item in body.items {
            let mut entry = None;
            let mut make = |delta, statics| {
                let new_size = new_size.take();
                make_change(&mut state, Change { delta, new_size }, statics)
                    .map_err(FileError::corrupt)
            };
            match item {
                Item::Input(bytes) => {
                    given.input = convert(bytes)
                        .ok_or(FileError::corrupt("an input is not valid"))?
                        .into()
                }
                Item::Conditions(conditions) => given.conditions = Arc::new(conditions),
                Item::Failed => recording.failed = Some(given.clone()),
                Item::Resize(size) => new_size = Some(size),
                Item::Update(delta, statics) => {
                    entry = Some(Entry::Update(given.clone(), make(delta, statics)?))
                }
                Item::Edit(set, delta, statics) => {
                    entry = Some(Entry::Edit(set, make(delta, statics)?))
                }
                Item::Replace(bytes) => {
                    state = snapshot::decode(&bytes)?;
                    entry = Some(Entry::Replace(Box::new(state.clone())));
                }
            }
            recording.entries.extend(entry);
        }
        Ok(recording)
    }
}

fn snapshot_in_place(state: &State, cleaner: &Cleaner) -> Result<ByteBuf, FileError> {
    let stored = Stored::with_image(state.layout(), cleaner.image().into());
    Ok(snapshot::FORMAT.encode(&stored)?.into())
}

/// Makes a recorded change, and returns all of it as a change to the image.
fn make_change(
    state: &mut State,
    change: Change,
    statics: SerdeStatics,
) -> Result<Change, StateError> {
    if statics.is_empty() {
        return state.apply(&change).map(|()| change);
    }
    let before = state.clone();
    state.apply(&change)?;
    let slots: Vec<_> = state.serde_values().iter().map(|it| it.slot).collect();
    let values = statics
        .iter()
        .map(|(index, it)| Some((*slots.get(*index)?, &it[..])));
    let values: Vec<_> = values.collect::<Option<_>>().ok_or(StateError::Misfit)?;
    let image = state.with_serde_values(values)?.canonical();
    *state = State::trusted(before.layout().clone(), image);
    before.change_to(state).ok_or(StateError::Misfit)
}
