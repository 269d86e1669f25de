//! What can be done to a player save.

use store::State;

/// One change to a save.
pub enum SaveJob {
    /// Gives the save a new value.
    Write {
        /// The value.
        state: State,
        /// Usually `None`. It is set if the old save has serde values that the game could not read, and
        /// then the old file is backed up. The text identifies those values, and is hashed into the
        /// backup's name.
        serde_loss: Option<String>,
    },
    /// Removes the save.
    Delete,
}
