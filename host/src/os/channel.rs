//! The channel between the host and a runner.

use std::fs::File;

/// One side of the channel.
pub struct Channel {
    pub reader: File,
    pub writer: File,
}
