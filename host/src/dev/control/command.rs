//! The commands that `--control` and the overlay give to the development host.
//!
//! A [`Path`] names a part of the state, such as `bats[3].hp`. A [`PathBuf`] names a file.

use std::ops::{Range, RangeInclusive};
use std::path::PathBuf;

use store::Path;

use super::gesture::Gesture;

/// How many frames `determinism` runs unless told otherwise.
pub const FRAMES_TO_CHECK: u64 = 600;

/// Something for the host to do. `docs/control.md` describes each command.
pub enum Command {
    Status,
    Pause,
    Resume,
    /// Runs this many updates, and stays paused.
    Step(u64),
    Get(Path),
    /// Gives a part of the state a new value, which is given as JSON.
    Set(Path, String),
    /// Adds an item, given as JSON, to a container. With an empty string, it adds a default item.
    Add(Path, String),
    Remove(Path),
    /// Acts as a player would, such as by pressing a key.
    Input(Gesture),
    /// Writes the game's picture to a file.
    Screenshot(PathBuf),
    /// Writes a picture of the whole window, with the overlay.
    Capture(PathBuf),
    Overlay {
        is_open: bool,
    },
    Speed(f64),
    /// Starts from a fresh state.
    Reset,
    /// Goes back to the previous library.
    Revert,
    /// Writes a snapshot of the state.
    Save(PathBuf),
    /// Reads a snapshot.
    Load(PathBuf),
    /// Deletes the player saves that were made in development. Snapshots stay.
    ClearSaves,
    Tunables,
    /// Reads the tunable of this name, or sets it if JSON is given.
    Tune(String, Option<String>),
    /// Writes the tunable of this name into the source. `None` writes every tunable that has changed.
    SaveTunables(Option<String>),
    Timings,
    History,
    Seek(u64),
    /// Plays these frames over and over. `None` ends the loop.
    Loop(Option<Range<u64>>),
    /// Sets how many seconds ahead the trail shows, while the game is paused in the past.
    Trail(f64),
    /// Plots the number at this path through the history. `None` hides the plot.
    Plot(Option<Path>),
    /// Seeks to the frame in which this part last changed.
    LastChange(Path),
    /// Writes a recording of these frames. `None` records the whole history.
    Record(Option<RangeInclusive<u64>>, PathBuf),
    /// Checks that this many frames give the same result when they are run again.
    Determinism(u64),
    Quit,
    /// Standard input has ended. The host quits, with no reply.
    EndOfInput,
}

impl Command {
    /// Whether the command is held back until the first library has loaded. A script can then
    /// send it at once, without first waiting for the event `loaded`.
    pub fn needs_game(&self) -> bool {
        !matches!(
            self,
            Self::Status | Self::Pause | Self::Resume | Self::Quit | Self::EndOfInput
        )
    }
}
