//! Player saves: small states of their own, which the platform stores.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, ensure};
use store::file::Format;
use store::{Layout, State, migrate};

/// The envelope of a player save. Its body is that of a snapshot.
pub const FORMAT: Format = Format {
    name: "player save",
    magic: b"KINDLINGSAVE",
    version: 2,
};

const MAX_NAME: usize = 64;

/// One game's saves.
pub struct Saves {
    /// Where they are stored.
    pub storage: Box<dyn SaveStorage>,
    /// Every save that has been read or written.
    known: HashMap<String, Option<State>>,
    /// While there are any, these are read first, and only these are written.
    pub(crate) recorded: Option<SaveSet>,
    pub(crate) told: SaveSet,
    has_told_more: bool,
}

/// Saves by name. `None` is one that does not exist.
pub type SaveSet = BTreeMap<String, Option<State>>;

/// Where a platform keeps saves. The methods that it leaves out keep nothing.
pub trait SaveStorage {
    /// `None` if there is no such save.
    fn read(&mut self, _name: &str) -> Result<Option<State>> {
        Ok(None)
    }

    /// Returns at once. The write is tried until it succeeds, or a newer value replaces it.
    fn write(&mut self, _name: &str, _state: State) {}

    /// The status, if it has changed since this was last asked.
    fn take_status(&mut self) -> Option<SaveStatus> {
        None
    }

    /// Tries to write all that waits, and returns once that is done.
    fn flush(&mut self) -> SaveStatus {
        SaveStatus::Written
    }
}

/// Starts with no saves, and keeps none past the end of the run.
pub struct NoStorage;

impl SaveStorage for NoStorage {}

/// Whether all that the game has saved has reached the disk.
#[derive(Clone, PartialEq)]
pub enum SaveStatus {
    /// It has.
    Written,
    /// Not yet, for this reason.
    Failing(String),
}

impl Saves {
    pub(crate) fn new(storage: Box<dyn SaveStorage>) -> Self {
        Self {
            storage,
            known: HashMap::new(),
            recorded: None,
            told: SaveSet::new(),
            has_told_more: false,
        }
    }

    /// A save, migrated to the layout that the game now has for it.
    pub fn read(&mut self, name: &str, wanted: &Layout) -> Option<Vec<u8>> {
        let state = match self.recorded.as_ref().and_then(|it| it.get(name)) {
            Some(recorded) => recorded,
            None => self
                .look_up(name)
                .inspect_err(|error| say!("{error:#}"))
                .ok()?,
        };
        let state = state.clone();
        self.has_told_more = true;
        self.told.insert(name.to_owned(), state);
        let state = self.told[name].as_ref()?;
        let value = migrate::convert(state, &store::Path::default(), wanted);
        if value.is_none() {
            let was = state.layout().type_name(state.layout().root());
            let now = wanted.type_name(wanted.root());
            say!("the save `{name}` holds a `{was}`, which does not convert to `{now}`");
        }
        value
    }

    /// Stores a value of the layout described.
    pub fn write(&mut self, name: &str, json: &str, defaults: &[u8], value: &[u8]) {
        if let Err(error) = self.try_write(name, json, defaults, value) {
            say!("cannot save `{name:.MAX_NAME$}`: {error:#}");
        }
    }

    /// What the game was last told of each save that it has read, if it has read any since this was asked.
    pub fn take_told(&mut self) -> Option<&SaveSet> {
        std::mem::take(&mut self.has_told_more).then_some(&self.told)
    }

    fn try_write(&mut self, name: &str, json: &str, defaults: &[u8], value: &[u8]) -> Result<()> {
        let layout = Arc::new(Layout::read(json, defaults)?);
        let state = State::checked(layout, value.to_vec())?;
        if let Some(recorded) = &mut self.recorded {
            recorded.insert(name.to_owned(), Some(state));
            return Ok(());
        }
        let is_same =
            |old: &State| old.layout().matches(state.layout()) && old.root().equals(state.root());
        check_name(name)?;
        if !matches!(self.known.get(name), Some(Some(old)) if is_same(old)) {
            self.known.insert(name.to_owned(), Some(state.clone()));
            self.storage.write(name, state);
        }
        Ok(())
    }

    fn look_up(&mut self, name: &str) -> Result<&Option<State>> {
        check_name(name)?;
        if !self.known.contains_key(name) {
            self.known.insert(name.to_owned(), self.storage.read(name)?);
        }
        Ok(&self.known[name])
    }
}

fn check_name(name: &str) -> Result<()> {
    ensure!(
        (1..=MAX_NAME).contains(&name.len()),
        "the name of a save must have 1 to {MAX_NAME} bytes"
    );
    Ok(())
}
