//! What can be done to a player save.

use store::State;

/// One change to a save.
pub enum SaveJob {
    /// Gives the save a new value.
    Write {
        /// The value.
        state: State,
        /// What the game could not read of the serde values that this replaces.
        serde_loss: Option<String>,
    },
    /// Removes the save.
    Delete,
}
