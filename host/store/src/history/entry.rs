//! What the history, and a recording, is a list of.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::{Blob, Change, Path, PathError, State, Verb};

/// One thing that happened to the state.
#[derive(Clone, Debug)]
pub enum Entry {
    /// An update, which ends one frame and begins the next.
    Update(UpdateInput, Change),
    /// Any other change: a reset, a call of `load`, or the command that is given.
    Edit(Option<Box<Set>>, Change),
    /// A state with another layout.
    Replace(Box<State>),
}

/// All that an update was given, besides the state and the assets.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UpdateInput {
    /// The bytes of an `Input`.
    pub input: Blob,
    /// Shared between updates for as long as it stays the same.
    pub conditions: Arc<Conditions>,
}

/// What seldom changes from one update to the next.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    /// Values as JSON, by name.
    pub tunables: BTreeMap<String, String>,
    /// The player saves that the game has read, as snapshots. No bytes stand for no save.
    pub saves: BTreeMap<String, ByteBuf>,
}

/// The arguments of a `set`, `add` or `remove` command.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct Set {
    #[serde(default)]
    pub verb: Verb,
    pub path: String,
    pub json: String,
}

impl Set {
    /// The part of the state in which it may have moved items.
    pub fn changed_part(&self) -> Result<Path, PathError> {
        let mut path: Path = self.path.parse()?;
        path.0.pop_if(|_| self.verb == Verb::Remove);
        Ok(path)
    }
}

impl Entry {
    /// What it was given, if it is an update.
    pub fn update_input(&self) -> Option<&UpdateInput> {
        match self {
            Self::Update(given, _) => Some(given),
            _ => None,
        }
    }

    /// Makes it happen again, to the state that it happened to.
    pub fn redo(&self, state: &mut State) {
        match self {
            Self::Update(_, change) | Self::Edit(_, change) => state.redo(change),
            Self::Replace(new) => state.clone_from(new),
        }
    }
}

impl Conditions {
    /// About the bytes that it takes to keep.
    pub(super) fn size(&self) -> usize {
        let tunables = self
            .tunables
            .iter()
            .map(|(name, json)| name.len() + json.len());
        let saves = self
            .saves
            .iter()
            .map(|(name, save)| name.len() + save.len());
        tunables.chain(saves).map(|len| len + 128).sum()
    }
}
