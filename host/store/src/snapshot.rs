//! A state in a file, with the layout that gives it meaning.

use std::borrow::Cow;
use std::path::Path;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use crate::file::{FileError, Format, write_atomically};
use crate::migrate::{Kept, StoredKept};
use crate::{Blob, Layout, State};

/// The envelope of a snapshot.
pub const FORMAT: Format = Format {
    name: "snapshot",
    magic: b"KINDLINGSNAP",
    version: 1,
};

/// A state as files hold it. Padding and spare slots are zero, so equal states give equal files.
#[derive(Serialize, Deserialize)]
pub struct Stored<'a> {
    layout: String,
    #[serde(borrow)]
    defaults: &'a Bytes,
    #[serde(borrow, with = "serde_bytes")]
    plain: Cow<'a, [u8]>,
    #[serde(borrow)]
    heap: Vec<&'a Bytes>,
    /// Only in an autosave, and only if something is kept aside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kept: Option<StoredKept>,
}

impl<'a> Stored<'a> {
    /// Prepares a state for writing.
    pub fn of(state: &'a State) -> Self {
        let (layout, defaults) = state.layout().written();
        Self {
            layout,
            defaults: Bytes::new(defaults),
            plain: state.root().canonical().into(),
            heap: state.heap().iter().map(|blob| Bytes::new(blob)).collect(),
            kept: None,
        }
    }

    /// Checks what was read. The state has the layout that it was stored with.
    pub fn into_state(self) -> Result<State, FileError> {
        let layout = Layout::read(&self.layout, self.defaults).map_err(FileError::corrupt)?;
        let heap = self.heap.iter().map(|it| Blob::from(&it[..])).collect();
        State::checked(Arc::new(layout), self.plain.into_owned(), heap).map_err(FileError::corrupt)
    }
}

/// A snapshot's bytes.
pub fn encode(state: &State) -> Result<Vec<u8>, FileError> {
    FORMAT.encode(&Stored::of(state))
}

/// The state in a snapshot's bytes.
pub fn decode(bytes: &[u8]) -> Result<State, FileError> {
    FORMAT.decode::<Stored>(bytes)?.into_state()
}

/// Writes a snapshot, atomically.
pub fn write(path: &Path, state: &State) -> Result<(), FileError> {
    Ok(write_atomically(path, &encode(state)?)?)
}

/// Reads a snapshot.
pub fn read(path: &Path) -> Result<State, FileError> {
    decode(&FORMAT.read(path)?)
}

/// Writes a snapshot that also has what migrations have kept aside.
pub fn write_with_kept(path: &Path, state: &State, kept: &Kept) -> Result<(), FileError> {
    let stored = Stored {
        kept: StoredKept::of(kept),
        ..Stored::of(state)
    };
    Ok(write_atomically(path, &FORMAT.encode(&stored)?)?)
}

/// Reads a snapshot, and whatever it has that was kept aside.
pub fn read_with_kept(path: &Path) -> Result<(State, Kept), FileError> {
    let bytes = FORMAT.read(path)?;
    let mut stored: Stored = FORMAT.decode(&bytes)?;
    let kept = stored.kept.take().map(StoredKept::into_kept).transpose()?;
    Ok((stored.into_state()?, kept.unwrap_or_default()))
}
