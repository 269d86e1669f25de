//! Player saves, in the browser's local storage.

use std::collections::BTreeMap;

use anyhow::Result;
use host_core::saves::{FORMAT, SaveStatus, SaveStorage};
use store::State;
use store::snapshot::Stored;

use crate::page::Page;

const CANNOT_SAVE: &str =
    "Your progress is not being saved: this browser's storage is turned off or full.";

/// One game's saves.
pub struct PageStorage {
    page: Page,
    /// Many games may share an origin, and a new version of one may have another address. So only
    /// its name tells a game from the rest.
    game: &'static str,
    /// By their keys.
    unwritten: BTreeMap<String, State>,
}

impl PageStorage {
    pub fn new(page: Page, game: &'static str) -> Self {
        let unwritten = BTreeMap::new();
        Self {
            page,
            game,
            unwritten,
        }
    }

    /// A game's name has no line break in it, so two saves never share a key.
    fn key(&self, name: &str) -> String {
        format!("kindling save\n{}\n{name}", self.game)
    }

    /// A save that cannot be used is copied aside, so that the next one does not destroy it.
    fn read_or_copy_aside(&self, key: &str) -> Option<State> {
        let bytes = self.page.read(key).ok()??;
        let state = FORMAT.decode::<Stored>(&bytes).and_then(Stored::into_state);
        let copy_aside = |error: &_| {
            say!("cannot read {key:?}: {error}");
            let _ = self.page.write(&format!("unreadable {key}"), &bytes);
        };
        state.inspect_err(copy_aside).ok()
    }
}

impl SaveStorage for PageStorage {
    fn read(&mut self, name: &str) -> Result<Option<State>> {
        Ok(self.read_or_copy_aside(&self.key(name)))
    }

    fn write(&mut self, name: &str, state: State) {
        self.unwritten.insert(self.key(name), state);
    }

    fn flush(&mut self) -> SaveStatus {
        let mut unwritten = std::mem::take(&mut self.unwritten);
        let write = |key: &str, state: &State| {
            self.read_or_copy_aside(key);
            self.page
                .write(key, &FORMAT.encode(&Stored::of(state)).ok()?)
                .ok()
        };
        unwritten.retain(|key, state| write(key, state).is_none());
        self.unwritten = unwritten;
        match self.unwritten.is_empty() {
            true => SaveStatus::Written,
            false => SaveStatus::Failing(CANNOT_SAVE.to_owned()),
        }
    }
}
