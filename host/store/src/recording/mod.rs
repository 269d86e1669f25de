//! The file format of a *recording*: a stretch of a game's history, kept as a bug report or a regression
//! test. [`Recorder`] writes such a file, and [`Recording`] reads one.

mod read;
mod write;

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

pub use read::Recording;
pub use write::Recorder;

use crate::Delta;
use crate::file::Format;
use crate::history::{HandEdit, SaveReads, TunableValues};

/// The file format of a recording.
pub const FORMAT: Format = Format {
    name: "recording",
    magic: b"KINDLINGPLAY",
    version: 3,
};

/// The extra facts that a shipped game stores with a recording, as a bug report.
#[derive(Clone, Serialize, Deserialize)]
pub struct Report {
    /// The hash of the source that the game was built from.
    pub source_hash: u64,
    /// What `cx.seed()` gave.
    #[serde(default)]
    pub seed: u64,
    /// The panic's message, if the recording ends in a panic.
    pub panic: Option<String>,
    /// The name of the game's function that was running at the panic.
    pub call: Option<String>,
    /// Whether the recording begins before the game's `start`. If so, its first state is not used.
    pub is_from_start: bool,
    /// Each player save, as it was when the game first read it.
    pub saves: Conditions,
    /// The bytes of the input that the last `draw` was given.
    pub draw_input: ByteBuf,
}

/// The tunables and the player saves that updates were given, in the form in which a file stores them.
#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Conditions {
    tunables: TunableValues,
    /// The bytes of the player saves that were read, by name. See [`SaveReads`].
    saves: BTreeMap<String, ByteBuf>,
    /// The names of the other saves that were read. Their bytes are left out, since an earlier
    /// `Conditions` in the file has the same bytes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    saves_again: Vec<String>,
}

/// All that a recording's file holds after its header.
#[derive(Serialize, Deserialize)]
struct Body {
    /// The number of the first frame.
    frame: u64,
    /// A snapshot of the state at the first frame.
    start: ByteBuf,
    /// The layout of the recorded inputs, so that they can be migrated after `Input` has changed.
    input_layout: String,
    /// The default values that go with `input_layout`.
    input_defaults: ByteBuf,
    items: Vec<Item>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    report: Option<Report>,
    /// What went wrong, if a playtest made the recording.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    finding: Option<String>,
}

/// One step of a recording. An input or a `Conditions` is given to each update that follows, until
/// another replaces it.
///
/// The deltas of updates and edits apply in turn to the image of the latest snapshot. An ordinary
/// snapshot packs the image's blocks together. A recording's snapshot leaves each block where the game
/// had it, so that the deltas' offsets are right.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Item {
    Input(ByteBuf),
    /// What differs from the last input. Format versions 1 and 2 have only whole inputs.
    InputChange(Delta),
    Conditions(Conditions),
    /// The image's new size, which takes effect with the next `Update` or `Edit`.
    Resize(usize),
    Update(Delta, SerdeStatics),
    /// A change to the state that no update made. It has a [`HandEdit`] if it came from a command.
    Edit(Option<Box<HandEdit>>, Delta, SerdeStatics),
    /// A snapshot, which replaces the whole state.
    Replace(ByteBuf),
    /// A last update, which did not return.
    Failed,
}

/// Only format version 1 uses this list, and later versions leave it empty. It has the new contents of
/// statics that are stored with serde. Each pair is a static's position among the state's serde values,
/// and then its contents in MessagePack.
type SerdeStatics = Vec<(usize, ByteBuf)>;

impl Conditions {
    /// Conditions with these saves, and no tunables.
    pub fn of_saves(reads: &SaveReads) -> Self {
        let mut conditions = Self::default();
        for (name, save) in reads {
            conditions.saves.insert(name.clone(), save.to_vec().into());
        }
        conditions
    }

    /// The saves whose bytes are here. Those in `saves_again` are left out.
    pub fn saves(&self) -> SaveReads {
        let saves = self.saves.iter();
        saves
            .map(|(name, bytes)| (name.clone(), bytes[..].into()))
            .collect()
    }
}
