//! A stretch of history in a file: a bug report, or a regression test.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::file::{FileError, Format};
use crate::history::{Conditions, Entry, Set, UpdateInput};
use crate::value::clean::Cleaner;
use crate::{Blob, Change, Delta, Layout, State, migrate, snapshot};

/// The envelope of a recording.
pub const FORMAT: Format = Format {
    name: "recording",
    magic: b"KINDLINGPLAY",
    version: 1,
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
}

/// An input or conditions hold for the updates that follow. Changes are to canonical bytes.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Item {
    Input(ByteBuf),
    Conditions(Conditions),
    Update(Delta, Vec<(usize, ByteBuf)>),
    Edit(Option<Box<Set>>, Delta, Vec<(usize, ByteBuf)>),
    /// A snapshot.
    Replace(ByteBuf),
    Failed,
}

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
        let body = Body {
            frame,
            start: snapshot::encode(&state)?.into(),
            input_layout,
            input_defaults: defaults.to_vec().into(),
            items: Vec::new(),
        };
        Ok(Self {
            body,
            cleaner: Cleaner::new(state.root()),
            state,
            given: UpdateInput::default(),
        })
    }

    /// Adds what happened next.
    pub fn add(&mut self, entry: &Entry) -> Result<(), FileError> {
        entry.redo(&mut self.state);
        let mut clean = |change: &Change| {
            let heap = change
                .heap
                .iter()
                .map(|(index, blob)| (*index, blob.to_vec().into()));
            (
                self.cleaner.clean(self.state.root(), &change.plain),
                heap.collect(),
            )
        };
        let item = match entry {
            Entry::Update(given, change) => {
                let (plain, heap) = clean(change);
                self.add_input(given);
                Item::Update(plain, heap)
            }
            Entry::Edit(set, change) => {
                let (plain, heap) = clean(change);
                Item::Edit(set.clone(), plain, heap)
            }
            Entry::Replace(state) => {
                self.cleaner = Cleaner::new(state.root());
                Item::Replace(snapshot::encode(state)?.into())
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
            let stored = State::checked(stored_input.clone(), bytes.into_vec(), Vec::new()).ok()?;
            migrate::convert(&stored, &crate::Path::default(), input)
        };
        let change = |plain, heap: Vec<(usize, ByteBuf)>| {
            let heap = heap
                .into_iter()
                .map(|(index, blob)| (index, Blob::from(&blob[..])));
            Change {
                plain,
                heap: heap.collect(),
            }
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
        };
        for item in body.items {
            let mut entry = None;
            match item {
                Item::Input(bytes) => {
                    given.input = convert(bytes)
                        .ok_or(FileError::corrupt("an input is not valid"))?
                        .into()
                }
                Item::Conditions(conditions) => given.conditions = Arc::new(conditions),
                Item::Failed => recording.failed = Some(given.clone()),
                Item::Update(plain, heap) => {
                    entry = Some(Entry::Update(given.clone(), change(plain, heap)))
                }
                Item::Edit(set, plain, heap) => entry = Some(Entry::Edit(set, change(plain, heap))),
                Item::Replace(bytes) => {
                    state = snapshot::decode(&bytes)?;
                    entry = Some(Entry::Replace(Box::new(state.clone())));
                }
            }
            if let Some(Entry::Update(_, change) | Entry::Edit(_, change)) = &entry {
                state.apply(change).map_err(FileError::corrupt)?;
            }
            recording.entries.extend(entry);
        }
        Ok(recording)
    }
}
