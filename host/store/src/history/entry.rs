//! The entries that make up the history or a recording.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{Blob, Change, Path, State, Verb};

/// One thing that happened to the state.
#[derive(Clone, Debug)]
pub enum Entry {
    /// An update, which ends one frame and begins the next.
    Update(UpdateInput, Change),
    /// Any other change: a reset, a call of `load`, or a command. Only a command has a [`HandEdit`].
    Edit(Option<Box<HandEdit>>, Change),
    /// The whole state was replaced by one with another layout. This holds the new state.
    Replace(Box<State>),
}

/// All that an update was given, besides the state and the assets. Each field is an `Arc`, so that
/// consecutive updates can share a value that has not changed.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct UpdateInput {
    /// The bytes of an `Input`.
    pub input: Blob,
    /// The value of each tunable.
    pub tunables: Arc<TunableValues>,
    /// The player saves that the update has read.
    pub saves: Arc<SaveReads>,
}

/// Each tunable's value as JSON, by the tunable's name.
pub type TunableValues = BTreeMap<String, String>;

/// Player saves as snapshots, by name. An empty blob means that there is no such save. The list of
/// all the saves' names is kept under the empty name, which no save can have.
pub type SaveReads = BTreeMap<String, Blob>;

/// The arguments of a `set`, `add` or `remove` command.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[allow(missing_docs)]
pub struct HandEdit {
    #[serde(default)]
    pub verb: Verb,
    pub path: Path,
    /// The value to set or add. It is empty for a `remove`.
    pub json: String,
}

impl HandEdit {
    /// The part of the state that the edit changes. For a `remove`, that is the whole container, since
    /// its other items may move.
    pub fn changed_part(&self) -> Path {
        match self.verb {
            Verb::Remove => self.path.parent().unwrap_or_default(),
            Verb::Set | Verb::Add => self.path.clone(),
        }
    }
}

impl Entry {
    /// What the update was given, if this entry is an update.
    pub fn update_input(&self) -> Option<&UpdateInput> {
        match self {
            Self::Update(given, _) => Some(given),
            _ => None,
        }
    }

    /// How many frames the entry advances the game by: 1 for an update, and otherwise 0.
    pub fn frames(&self) -> u64 {
        u64::from(self.update_input().is_some())
    }

    /// Applies the entry again. `state` must be as it was just before the entry first happened.
    pub fn redo(&self, state: &mut State) {
        match self {
            Self::Update(_, change) | Self::Edit(_, change) => state.redo(change),
            Self::Replace(new) => state.clone_from(new),
        }
    }
}
