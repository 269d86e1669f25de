//! Reads and writes snapshots and player saves. Each such file has a state's image, and the layout that
//! describes it.

use std::borrow::Cow;
use std::sync::Arc;

use image_format::SLOT_SIZE;
use serde::{Deserialize, Serialize};
use serde_bytes::Bytes;

use crate::file::{FileError, Format};
use crate::heap::Heap;
use crate::migrate::{Kept, StoredKept};
use crate::{Layout, State, StateError};

/// The file format of a snapshot.
pub const FORMAT: Format = Format {
    name: "snapshot",
    magic: b"KINDLINGSNAP",
    version: 2,
};

/// The file format of a player save. Only its header differs from a snapshot's.
pub const SAVE_FORMAT: Format = Format {
    name: "player save",
    magic: b"KINDLINGSAVE",
    version: 2,
};

/// What a snapshot or a player save holds.
#[derive(Clone)]
#[allow(missing_docs)]
pub struct Snapshot {
    pub state: State,
    /// The values that migrations have set aside, because the state's layout has no place for them.
    pub kept: Kept,
    /// What `cx.seed()` gave in the run. It is `None` for a player save, and for an older snapshot.
    pub seed: Option<u64>,
}

/// A state as files hold it. Padding and spare room are zero, so equal states give equal files.
#[derive(Serialize, Deserialize)]
pub(crate) struct Stored<'a> {
    /// The layout as JSON.
    layout: String,
    /// The bytes of the layout's default values, which are not in its JSON.
    #[serde(borrow)]
    defaults: &'a Bytes,
    /// The state's image. Older files call this field `plain`.
    #[serde(borrow, with = "serde_bytes", alias = "plain")]
    image: Cow<'a, [u8]>,
    /// Only files of format version 1 have this. That version stored the value of each serde static (a
    /// live `static` that is encoded with serde) here, outside the image.
    #[serde(borrow, default, skip_serializing)]
    heap: Vec<&'a Bytes>,
    /// What migrations have set aside, if anything.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kept: Option<StoredKept>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    seed: Option<u64>,
}

impl<'a> Stored<'a> {
    fn new(state: &'a State, kept: &Kept) -> Self {
        Self {
            kept: StoredKept::of(kept),
            ..Self::with_image(state.layout(), state.canonical().into())
        }
    }

    pub fn with_image(layout: &'a Layout, image: Cow<'a, [u8]>) -> Self {
        let (layout, defaults) = layout.to_json_and_defaults();
        Self {
            layout,
            defaults: Bytes::new(defaults),
            image,
            heap: Vec::new(),
            kept: None,
            seed: None,
        }
    }

    /// Checks what was read, and makes a state of it. The state keeps the layout that it was stored with.
    fn into_state(self) -> Result<State, FileError> {
        let layout = Layout::read(&self.layout, self.defaults).map_err(FileError::corrupt)?;
        let mut image = self.image.into_owned();
        let mut heap = Heap::default();
        // Move a version 1 file's serde statics into the image. Each gets a block in the heap, and a
        // slot at the end of the root's own bytes.
        for encoded in self.heap {
            let mut slot = [0; SLOT_SIZE];
            heap.add_with_length(&mut slot, encoded);
            image.extend(slot);
        }
        if heap.is_overfull {
            return Err(FileError::corrupt(StateError::TooLarge));
        }
        State::checked(Arc::new(layout), heap.into_image(image)).map_err(FileError::corrupt)
    }
}

impl Snapshot {
    /// Reads a snapshot or a player save from a file's bytes.
    pub fn decode(format: &Format, bytes: &[u8]) -> Result<Self, FileError> {
        let mut stored: Stored = format.decode(bytes)?;
        let kept = match stored.kept.take() {
            Some(kept) => kept.into_kept()?,
            None => Kept::default(),
        };
        Ok(Self {
            seed: stored.seed,
            state: stored.into_state()?,
            kept,
        })
    }
}

impl From<State> for Snapshot {
    /// A snapshot of the state alone, with no seed and no values set aside.
    fn from(state: State) -> Self {
        Self {
            state,
            kept: Kept::default(),
            seed: None,
        }
    }
}

/// The bytes of a snapshot or a player save, whichever `format` names.
pub fn encode(format: &Format, state: &State, kept: &Kept) -> Result<Vec<u8>, FileError> {
    format.encode(&Stored::new(state, kept))
}

/// The bytes of a snapshot that also holds the run's seed, so that the run can be resumed.
pub fn encode_run(state: &State, kept: &Kept, seed: u64) -> Result<Vec<u8>, FileError> {
    FORMAT.encode(&Stored {
        seed: Some(seed),
        ..Stored::new(state, kept)
    })
}
