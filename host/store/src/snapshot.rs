//! A state in a file, with the layout that gives it meaning.

use std::borrow::Cow;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use crate::file::{FileError, Format};
use crate::heap::{Heap, SLOT};
use crate::migrate::{Kept, StoredKept};
use crate::{Layout, State, StateError};

/// The envelope of a snapshot.
pub const FORMAT: Format = Format {
    name: "snapshot",
    magic: b"KINDLINGSNAP",
    version: 2,
};

/// A state as files hold it. Padding and spare slots are zero, so equal states give equal files.
#[derive(Serialize, Deserialize)]
pub struct Stored<'a> {
    layout: String,
    #[serde(borrow)]
    defaults: &'a Bytes,
    #[serde(borrow, with = "serde_bytes", alias = "plain")]
    image: Cow<'a, [u8]>,
    /// The serde statics of format version 1, whose image has no heap and no slots for them.
    #[serde(borrow, default, skip_serializing)]
    heap: Vec<&'a Bytes>,
    /// Only in an autosave, and only if something is kept aside.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kept: Option<StoredKept>,
}

impl<'a> Stored<'a> {
    /// Prepares a state for writing.
    pub fn of(state: &'a State) -> Self {
        Self::with_image(state.layout(), state.canonical().into())
    }

    pub(crate) fn with_image(layout: &'a Layout, image: Cow<'a, [u8]>) -> Self {
        let (layout, defaults) = layout.written();
        Self {
            layout,
            defaults: Bytes::new(defaults),
            image,
            heap: Vec::new(),
            kept: None,
        }
    }

    /// Checks what was read. The state has the layout that it was stored with.
    pub fn into_state(self) -> Result<State, FileError> {
        let layout = Layout::read(&self.layout, self.defaults).map_err(FileError::corrupt)?;
        let (mut image, mut heap) = (self.image.into_owned(), Heap::default());
        for encoded in self.heap {
            let mut slot = [0; SLOT];
            heap.add_bytes(&mut slot, encoded);
            image.extend(slot);
        }
        if heap.is_overfull {
            return Err(FileError::corrupt(StateError::TooLarge));
        }
        State::checked(Arc::new(layout), heap.behind(image)).map_err(FileError::corrupt)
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

/// The bytes of a snapshot that also has what migrations have kept aside.
pub fn encode_with_kept(state: &State, kept: &Kept) -> Result<Vec<u8>, FileError> {
    let kept = StoredKept::of(kept);
    FORMAT.encode(&Stored {
        kept,
        ..Stored::of(state)
    })
}

/// The state in a snapshot's bytes, and whatever it has that was kept aside.
pub fn decode_with_kept(bytes: &[u8]) -> Result<(State, Kept), FileError> {
    let mut stored: Stored = FORMAT.decode(bytes)?;
    let kept = stored.kept.take().map(StoredKept::into_kept).transpose()?;
    Ok((stored.into_state()?, kept.unwrap_or_default()))
}
