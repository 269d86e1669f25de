//! What can be done to a player save.

use store::State;

/// One change to a save.
pub enum SaveJob {
    /// Gives the save a new value.
    Write {
        /// The value.
        state: State,
        /// If the game could not read some serde values of the save that this replaces, a text that
        /// identifies them. A copy of the old file is then kept.
        serde_loss: Option<String>,
    },
    /// Removes the save.
    Delete,
}
