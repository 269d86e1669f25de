//! [`Recorder`] turns the history's entries into a recording's file.

use serde_bytes::ByteBuf;

use super::{Body, Conditions, FORMAT, Item, Report, SerdeStatics};
use crate::file::FileError;
use crate::history::{Entry, SaveReads, TunableValues, UpdateInput};
use crate::snapshot::{self, Stored};
use crate::value::clean::Cleaner;
use crate::{Change, Delta, Layout, State};

/// Makes a recording one entry at a time, so that its caller can do other things in between.
pub struct Recorder {
    body: Body,
    /// The state after the entries so far.
    state: State,
    /// Keeps a *clean* image of `state`, which has zeros for padding and spare room.
    cleaner: Cleaner,
    /// What the last update was given.
    given: UpdateInput,
    /// For each player save, the bytes that were last put in the recording.
    written_saves: SaveReads,
}

impl Recorder {
    /// Begins at a frame. `input` is the layout of the updates' inputs.
    pub fn new(frame: u64, state: State, input: &Layout) -> Result<Self, FileError> {
        let (input_layout, defaults) = input.to_json_and_defaults();
        let cleaner = Cleaner::new(&state);
        let body = Body {
            frame,
            start: snapshot_in_place(&state, &cleaner)?,
            input_layout,
            input_defaults: defaults.to_vec().into(),
            items: Vec::new(),
            report: None,
            finding: None,
        };
        Ok(Self {
            body,
            cleaner,
            state,
            given: UpdateInput::default(),
            written_saves: SaveReads::new(),
        })
    }

    /// Adds what happened next.
    pub fn add(&mut self, entry: &Entry) -> Result<(), FileError> {
        entry.redo(&mut self.state);
        let item = match entry {
            Entry::Update(given, change) => {
                self.add_input(given);
                let delta = self.clean(change);
                Item::Update(delta, SerdeStatics::new())
            }
            Entry::Edit(edit, change) => {
                let delta = self.clean(change);
                Item::Edit(edit.clone(), delta, SerdeStatics::new())
            }
            Entry::Replace(state) => {
                self.cleaner = Cleaner::new(state);
                Item::Replace(snapshot_in_place(state, &self.cleaner)?)
            }
        };
        self.body.items.push(item);
        Ok(())
    }

    /// Ends the recording with an update that did not return.
    pub fn add_failed(&mut self, given: &UpdateInput) {
        self.add_input(given);
        self.body.items.push(Item::Failed);
    }

    /// Notes the tunables' values at the recording's end. They may have changed since the last update, and
    /// so have caused a fault in `draw`.
    pub fn add_final_tunables(&mut self, tunables: TunableValues) {
        if *self.given.tunables != tunables {
            let mut given = self.given.clone();
            given.tunables = tunables.into();
            self.add_conditions(&given);
        }
    }

    /// Marks the recording as a shipped game's.
    pub fn set_report(&mut self, report: Report) {
        self.body.report = Some(report);
    }

    /// Notes what a playtest has found in the recording.
    pub fn set_finding(&mut self, finding: String) {
        self.body.finding = Some(finding);
    }

    /// Takes out of the recording each tunable's value for which `is_implied(name, json)` is true.
    pub fn omit_tunables(&mut self, is_implied: impl Fn(&str, &str) -> bool) {
        for item in &mut self.body.items {
            if let Item::Conditions(Conditions { tunables, .. }) = item {
                tunables.retain(|name, json| !is_implied(name, json));
            }
        }
    }

    /// The file's bytes.
    pub fn encode(&self) -> Result<Vec<u8>, FileError> {
        FORMAT.encode(&self.body)
    }

    /// Turns `raw`, a change to the state's own image, into a delta to the clean image. If the image was
    /// resized, this also records the new size.
    fn clean(&mut self, raw: &Change) -> Delta {
        let Change { delta, new_size } = self.cleaner.clean(&self.state, raw);
        if let Some(size) = new_size {
            self.body.items.push(Item::Resize(size));
        }
        delta
    }

    /// Records whatever differs between `given` and what the last update was given.
    fn add_input(&mut self, given: &UpdateInput) {
        // The first input, or one of a new size, is recorded whole. Any other is recorded as a delta.
        if self.given.input.len() != given.input.len() {
            let input = given.input.to_vec().into();
            self.body.items.push(Item::Input(input));
        } else if self.given.input != given.input {
            let mut last = self.given.input.to_vec();
            let change = Change::catch_up(&mut last, &given.input, None);
            self.body.items.push(Item::InputChange(change.delta));
        }
        if self.given.tunables != given.tunables || self.given.saves != given.saves {
            self.add_conditions(given);
        }
        self.given = given.clone();
    }

    /// Records the tunables and the player saves that an update was given. If a save's bytes are the same
    /// as when it was last recorded, only its name is recorded.
    fn add_conditions(&mut self, given: &UpdateInput) {
        let mut conditions = Conditions::default();
        conditions.tunables.clone_from(&given.tunables);
        for (name, save) in given.saves.iter() {
            if self.written_saves.get(name) == Some(save) {
                conditions.saves_again.push(name.clone());
            } else {
                conditions.saves.insert(name.clone(), save.to_vec().into());
                self.written_saves.insert(name.clone(), save.clone());
            }
        }
        self.body.items.push(Item::Conditions(conditions));
    }
}

/// Encodes the state as a snapshot. An ordinary snapshot packs the heap's blocks together. This one
/// leaves them where the game had them, so that the offsets in later deltas are right.
fn snapshot_in_place(state: &State, cleaner: &Cleaner) -> Result<ByteBuf, FileError> {
    let stored = Stored::with_image(state.layout(), cleaner.image().into());
    let bytes = snapshot::FORMAT.encode(&stored)?;
    Ok(bytes.into())
}
