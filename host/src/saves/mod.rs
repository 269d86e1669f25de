//! Player saves: small states of their own, in the user's data folder.

mod folder;

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use anyhow::{Result, ensure};
use store::file::Format;
use store::{Layout, State, migrate};

pub use folder::{SaveFolder, SaveStatus};

/// The envelope of a player save. Its body is that of a snapshot.
pub const FORMAT: Format = Format {
    name: "player save",
    magic: b"KINDLINGSAVE",
    version: 1,
};

const MAX_NAME: usize = 64;

/// One game's saves.
pub struct Saves {
    /// Where they are stored.
    pub folder: SaveFolder,
    /// Every save that has been read or written.
    known: HashMap<String, Option<State>>,
    /// While there are any, these are read first, and only these are written.
    pretended: Option<Contents>,
    told: Contents,
    has_told_more: bool,
}

/// Saves by name. `None` is one that does not exist.
pub type Contents = BTreeMap<String, Option<State>>;

impl Saves {
    /// The saves in a folder.
    pub fn new(folder: SaveFolder) -> Self {
        Self {
            folder,
            known: HashMap::new(),
            pretended: None,
            told: Contents::new(),
            has_told_more: false,
        }
    }

    /// A save, migrated to the layout that the game now has for it.
    pub fn read(&mut self, name: &str, wanted: &Layout) -> Option<Vec<u8>> {
        let state = match self.pretended.as_ref().and_then(|it| it.get(name)) {
            Some(pretended) => pretended,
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
            let (was, now) = (
                state.layout().type_name(state.layout().root()),
                wanted.type_name(wanted.root()),
            );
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
    pub fn take_told(&mut self) -> Option<&Contents> {
        std::mem::take(&mut self.has_told_more).then_some(&self.told)
    }

    pub(crate) fn pretend(&mut self, saves: Option<Contents>) -> Option<Contents> {
        std::mem::replace(&mut self.pretended, saves)
    }

    pub(crate) fn is_pretending(&self) -> bool {
        self.pretended.is_some()
    }

    fn try_write(&mut self, name: &str, json: &str, defaults: &[u8], value: &[u8]) -> Result<()> {
        let state = State::checked(
            Arc::new(Layout::read(json, defaults)?),
            value.to_vec(),
            Vec::new(),
        )?;
        if let Some(pretended) = &mut self.pretended {
            pretended.insert(name.to_owned(), Some(state));
            return Ok(());
        }
        let is_same =
            |old: &State| old.layout().matches(state.layout()) && old.root().equals(value);
        check_name(name)?;
        if !self
            .known
            .get(name)
            .and_then(Option::as_ref)
            .is_some_and(is_same)
        {
            self.known.insert(name.to_owned(), Some(state.clone()));
            self.folder.write(name, state);
        }
        Ok(())
    }

    fn look_up(&mut self, name: &str) -> Result<&Option<State>> {
        check_name(name)?;
        if !self.known.contains_key(name) {
            self.known.insert(name.to_owned(), self.folder.read(name)?);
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
