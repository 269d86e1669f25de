//! What the host can be asked to do.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use store::Path;

use super::gesture::Gesture;

/// What `determinism` runs unless told otherwise.
pub const FRAMES_TO_CHECK: u64 = 600;

/// Something for the host to do.
pub enum Command {
    Status,
    Pause,
    Resume,
    Step(u64),
    Get(Path),
    Set(Path, String),
    /// The JSON may be empty.
    Add(Path, String),
    Remove(Path),
    Input(Gesture),
    Screenshot(PathBuf),
    Capture(PathBuf),
    Overlay {
        is_open: bool,
    },
    Speed(f64),
    Reset,
    Revert,
    Save(PathBuf),
    Load(PathBuf),
    ClearSaves,
    Tunables,
    /// Reads, or with a value sets.
    Tune(String, Option<String>),
    SaveTunables(Option<String>),
    Timings,
    History,
    Seek(u64),
    Loop(Option<Range<u64>>),
    Trail(f64),
    Plot(Option<Path>),
    LastChange(Path),
    /// A stretch of the history, or all of it.
    Record(Option<RangeInclusive<u64>>, PathBuf),
    Determinism(u64),
    Quit,
    /// Quits with no reply.
    EndOfInput,
}

impl Command {
    /// Whether it should wait for the first library, so that a script need not.
    pub fn needs_game(&self) -> bool {
        !matches!(
            self,
            Self::Status | Self::Pause | Self::Resume | Self::Quit | Self::EndOfInput
        )
    }
}
