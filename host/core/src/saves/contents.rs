//! Each player save's value as the game sees it, including changes that have not been stored yet.
//!
//! A save is read as a *snapshot*: an image together with the layout that describes it.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;
use kit::abi::NAME_END;
use store::history::SaveReads;
use store::migrate::Kept;
use store::snapshot::{self, SAVE_FORMAT};
use store::{Blob, Layout, State};

use super::files::SaveFiles;
use super::job::SaveJob;
use super::storage::SaveStorage;

/// [`SaveReads`] holds saves by name, and holds the list of all their names under this key. The key is
/// free for that use, since no save can have an empty name.
pub(super) const NAMES: &str = "";

/// The storage, and two sets of saves in memory. A read looks in memory first.
pub(super) struct Contents {
    pub storage: Box<dyn SaveStorage>,
    /// What the storage has been given and may not have stored yet. `None` marks a deleted save.
    unwritten: BTreeMap<String, Option<State>>,
    /// Saves that stand in for the stored ones, as in a replay. While this is `Some`, reads look
    /// here first and writes go only here. An empty blob marks a save that does not exist.
    pub stand_ins: Option<SaveReads>,
}

impl Contents {
    pub fn new(storage: Box<dyn SaveStorage>) -> Self {
        Self {
            storage,
            unwritten: BTreeMap::new(),
            stand_ins: None,
        }
    }

    /// Returns a save as a snapshot, or no bytes if there is no such save. `wanted` is the layout that
    /// the caller is about to migrate it to.
    pub fn read(&mut self, name: &str, wanted: &Layout) -> Result<Blob> {
        if let Some(save) = self.stand_ins.as_ref().and_then(|it| it.get(name)) {
            return Ok(save.clone());
        }
        // A save's file may keep fields from other versions of its type, but `unwritten` has only the
        // value that was just saved. If `wanted` is a different type, it may need those fields. So the
        // save is written first, and then read from its file.
        if let Some(Some(state)) = self.unwritten.get(name)
            && !state.layout().matches(wanted)
        {
            self.storage.flush();
        }
        self.forget_what_is_written();
        if let Some(state) = self.unwritten.get(name) {
            return as_snapshot(state.as_ref());
        }
        read_as_snapshot(self.storage.files(), name)
    }

    /// The saves' names in sorted order, each followed by [`NAME_END`].
    pub fn names(&mut self) -> Blob {
        if let Some(recorded) = self.stand_ins.as_ref().and_then(|it| it.get(NAMES)) {
            return recorded.clone();
        }
        self.forget_what_is_written();
        let stored = self.storage.files().names();
        let mut names: BTreeSet<&[u8]> = stored.iter().map(String::as_bytes).collect();
        for (name, state) in &self.unwritten {
            set_listed(&mut names, name, state.is_some());
        }
        for (name, save) in self.stand_ins.iter().flatten() {
            set_listed(&mut names, name, !save.is_empty());
        }
        joined(names)
    }

    /// Writes or deletes a save.
    pub fn change(&mut self, name: &str, job: SaveJob) -> Result<()> {
        let state = match &job {
            SaveJob::Write { state, .. } => Some(state),
            SaveJob::Delete => None,
        };
        let Some(stand_ins) = &mut self.stand_ins else {
            // This is the usual case, in which the change goes to the storage.
            self.forget_what_is_written();
            self.unwritten.insert(name.to_owned(), state.cloned());
            self.storage.queue(name, job);
            return Ok(());
        };
        let save = as_snapshot(state)?;
        stand_ins.insert(name.to_owned(), save);
        // If there is a stand-in for the list of names, it must follow the change too.
        if let Some(list) = stand_ins.get_mut(NAMES) {
            let names = list.split(|&byte| byte == NAME_END);
            let mut names = names.filter(|name| !name.is_empty()).collect();
            set_listed(&mut names, name, state.is_some());
            *list = joined(names);
        }
        Ok(())
    }

    /// Deletes every stored save.
    pub fn clear(&mut self) -> Result<()> {
        self.unwritten.clear();
        self.storage.clear()
    }

    /// Empties `unwritten` once all of it is stored. Reads then go to the files, so the game sees a
    /// save that someone has deleted or replaced.
    fn forget_what_is_written(&mut self) {
        if self.storage.is_up_to_date() {
            self.unwritten.clear();
        }
    }
}

/// Encodes a save's value. `None` is a deleted save, and gives no bytes.
fn as_snapshot(state: Option<&State>) -> Result<Blob> {
    let Some(state) = state else {
        return Ok(Blob::default());
    };
    let bytes = snapshot::encode(&snapshot::FORMAT, state, &Kept::default())?;
    Ok(bytes.into())
}

fn set_listed<'a>(names: &mut BTreeSet<&'a [u8]>, name: &'a str, is_listed: bool) {
    if is_listed {
        names.insert(name.as_bytes());
    } else {
        names.remove(name.as_bytes());
    }
}

fn joined(names: BTreeSet<&[u8]>) -> Blob {
    let mut list = Vec::new();
    for name in names {
        list.extend_from_slice(name);
        list.push(NAME_END);
    }
    list.into()
}

/// Copies every readable save into memory, for [`super::Saves::use_stand_ins`].
pub fn stand_ins_for(files: &dyn SaveFiles) -> SaveReads {
    let mut stand_ins = SaveReads::new();
    for name in files.names() {
        if let Ok(save) = read_as_snapshot(files, &name) {
            stand_ins.insert(name, save);
        }
    }
    stand_ins
}

/// Returns a stored save, or no bytes if there is no such save.
fn read_as_snapshot(files: &dyn SaveFiles, name: &str) -> Result<Blob> {
    let backup_label = None;
    let mut bytes = files.read(name, backup_label)?.unwrap_or_default();
    if !bytes.is_empty() {
        SAVE_FORMAT.check_header(&bytes, bytes.len() as u64)?;
        // A save's file and a snapshot differ only in the magic bytes at their start.
        let magic = snapshot::FORMAT.magic;
        bytes[..magic.len()].copy_from_slice(magic);
    }
    Ok(bytes.into())
}
