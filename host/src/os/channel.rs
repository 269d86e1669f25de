//! The channel between the host and a runner.

use std::fs::File;

/// One side of it.
pub struct Channel {
    pub reader: File,
    pub writer: File,
}
