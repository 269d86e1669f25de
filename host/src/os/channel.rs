//! The channel between the host and a runner, which is the process that the game's code runs in.

use std::fs::File;

/// One side of the channel.
pub struct Channel {
    pub reader: File,
    pub writer: File,
}
