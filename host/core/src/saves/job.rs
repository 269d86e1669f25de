//! What can be done to a player save.

use store::State;

/// One change to a save.
pub enum SaveJob {
    /// Gives the save a new value.
    Write {
        /// The value.
        state: State,
        /// Usually `None`. If the old save has serde values that the game could not read, this text
        /// identifies those values, and a copy of the old file is kept.
        serde_loss: Option<String>,
    },
    /// Removes the save.
    Delete,
}
