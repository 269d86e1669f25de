//! Reads a recording's file, and turns its items into history entries: updates, edits and new states.

use std::sync::Arc;

use super::{Body, Conditions, FORMAT, Item, Report, SerdeStatics};
use crate::file::FileError;
use crate::history::{Entry, SaveReads, TunableValues, UpdateInput};
use crate::migrate::{Kept, Owner, Rules, migrate};
use crate::snapshot::{self, Snapshot};
use crate::{Change, Delta, Layout, State, StateError};

/// A recording that has been read and checked, so its entries can be redone in order from `start`. If it
/// has a `report`, its updates hold only their input, so the game must run them again.
pub struct Recording {
    /// The number of its first frame.
    pub frame: u64,
    /// The state at the first frame.
    pub start: State,
    /// What happened to the state after that.
    pub entries: Vec<Entry>,
    /// If the recording ends in an update that did not return, this is what that update was given.
    pub failed: Option<UpdateInput>,
    /// The tunables' values at its end, for the last `draw`.
    pub final_tunables: Arc<TunableValues>,
    /// The extra facts of a bug report. A shipped game writes them, and so does a playtest that finds a
    /// fault in the game's `start` or `load` function. A recording with a report stores each update's
    /// input, but not what the update did to the state.
    pub report: Option<Report>,
    /// What a playtest has found. `cargo accept` removes this from the file.
    pub finding: Option<String>,
}

/// Turns a file's items into entries, and keeps track of the state and the input as it goes.
struct Reader<'a> {
    /// The layout that the file's inputs have.
    stored_input_layout: Arc<Layout>,
    /// Today's layout, to which the inputs are converted.
    input_layout: &'a Arc<Layout>,
    /// The last input, as the file has it.
    input_bytes: Vec<u8>,
    state: State,
    /// What the next update is given.
    given: UpdateInput,
    /// The most recent version of each player save.
    saves: SaveReads,
    /// The size that an [`Item::Resize`] has announced for the next change.
    new_size: Option<usize>,
    entries: Vec<Entry>,
    failed: Option<UpdateInput>,
}

impl Recording {
    /// Reads a file's bytes, and converts its inputs to `input_layout`.
    pub fn decode(bytes: &[u8], input_layout: &Arc<Layout>) -> Result<Self, FileError> {
        let body: Body = FORMAT.decode(bytes)?;
        let stored_input_layout =
            Layout::read(&body.input_layout, &body.input_defaults).map_err(FileError::corrupt)?;
        // Only the lower half of a `u64`'s range is allowed, so later frame numbers cannot overflow.
        if body.frame > i64::MAX as u64 {
            return Err(FileError::corrupt("its first frame is out of range"));
        }
        let start = decode_state(&body.start)?;
        let mut reader = Reader {
            stored_input_layout: Arc::new(stored_input_layout),
            input_layout,
            input_bytes: Vec::new(),
            state: start.clone(),
            given: UpdateInput {
                input: input_layout.fresh(input_layout.root()).into(),
                ..UpdateInput::default()
            },
            saves: SaveReads::new(),
            new_size: None,
            entries: Vec::new(),
            failed: None,
        };
        for item in body.items {
            reader.read(item)?;
        }
        Ok(Self {
            frame: body.frame,
            start,
            entries: reader.entries,
            failed: reader.failed,
            final_tunables: reader.given.tunables,
            report: body.report,
            finding: body.finding,
        })
    }
}

impl Reader<'_> {
    fn read(&mut self, item: Item) -> Result<(), FileError> {
        match item {
            Item::Input(bytes) => {
                self.input_bytes = bytes.into_vec();
                self.convert_input()?;
            }
            Item::InputChange(delta) => {
                let change = Change {
                    delta,
                    new_size: None,
                };
                let applied = change.apply(&mut self.input_bytes);
                applied.ok_or(FileError::corrupt("a change to an input does not fit it"))?;
                self.convert_input()?;
            }
            Item::Conditions(conditions) => self.take_conditions(conditions)?,
            Item::Failed => self.failed = Some(self.given.clone()),
            Item::Resize(size) => self.new_size = Some(size),
            Item::Update(delta, statics) => {
                let change = self.apply(delta, statics).map_err(FileError::corrupt)?;
                self.entries.push(Entry::Update(self.given.clone(), change));
            }
            Item::Edit(edit, delta, statics) => {
                let change = self.apply(delta, statics).map_err(FileError::corrupt)?;
                self.entries.push(Entry::Edit(edit, change));
            }
            Item::Replace(bytes) => {
                self.state = decode_state(&bytes)?;
                let state = Box::new(self.state.clone());
                self.entries.push(Entry::Replace(state));
            }
        }
        Ok(())
    }

    /// Converts the input that was read last to today's layout, for the updates that follow.
    fn convert_input(&mut self) -> Result<(), FileError> {
        let invalid = || FileError::corrupt("an input is not valid");
        let stored = State::checked(self.stored_input_layout.clone(), self.input_bytes.clone());
        let stored = stored.map_err(|_| invalid())?;
        let nothing_kept = Kept::default();
        // With `Owner::Player`, a recorded value stays as it is, even if its field's default has changed.
        let rules = Rules::new(Owner::Player, &nothing_kept);
        let migration = migrate(&stored, self.input_layout, rules).map_err(|_| invalid())?;
        self.given.input = migration.state.image().into();
        Ok(())
    }

    /// Sets the tunables and the player saves for the updates that follow.
    fn take_conditions(&mut self, conditions: Conditions) -> Result<(), FileError> {
        let mut reads = conditions.saves();
        for (name, save) in &mut reads {
            match self.saves.get(name) {
                // Equal saves share their bytes, so that the history counts them once.
                Some(last) if last == save => *save = last.clone(),
                _ => {
                    self.saves.insert(name.clone(), save.clone());
                }
            }
        }
        for name in conditions.saves_again {
            let missing = || FileError::corrupt("it repeats a player save that it does not have");
            let save = self.saves.get(&name).ok_or_else(missing)?;
            reads.insert(name, save.clone());
        }
        self.given.saves = Arc::new(reads);
        // While the tunables stay the same, the updates share one copy of them.
        if *self.given.tunables != conditions.tunables {
            self.given.tunables = Arc::new(conditions.tunables);
        }
        Ok(())
    }

    /// Applies a recorded delta and `statics` to the state, and returns both as one change to the image.
    /// `statics` is empty except in files of format version 1, where it has new values for the game's
    /// statics that are stored with serde.
    fn apply(&mut self, delta: Delta, statics: SerdeStatics) -> Result<Change, StateError> {
        let new_size = self.new_size.take();
        let change = Change { delta, new_size };
        if statics.is_empty() {
            self.state.apply(&change)?;
            return Ok(change);
        }
        // Format version 1 only: apply the delta, and then put the statics into the image.
        let before = self.state.clone();
        self.state.apply(&change)?;
        let serde_values = self.state.serde_values();
        let mut values = Vec::new();
        for (position, encoded) in &statics {
            let value = serde_values.get(*position).ok_or(StateError::Misfit)?;
            values.push((value.slot, &encoded[..]));
        }
        let with_statics = self.state.with_serde_values(values)?;
        // The statics' old blocks are now unused. `canonical` gives the image without those gaps.
        self.state = State::trusted(before.layout().clone(), with_statics.canonical());
        before.change_to(&self.state).ok_or(StateError::Misfit)
    }
}

fn decode_state(bytes: &[u8]) -> Result<State, FileError> {
    let snapshot = Snapshot::decode(&snapshot::FORMAT, bytes)?;
    Ok(snapshot.state)
}
