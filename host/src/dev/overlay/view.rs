//! The parts of the session that the overlay may read.

use std::path::Path;
use std::time::SystemTime;

use store::State;
use store::history::{History, Plot};

use crate::dev::session::Status;
use crate::dev::timings::Timings;
use crate::dev::tunables::Tunables;

/// All that the overlay can see.
pub struct View<'a> {
    /// The game's state, or `None` if there is none yet.
    pub state: Option<&'a State>,
    pub tunables: &'a Tunables,
    pub history: &'a History,
    /// The past values of the number that the author has chosen to plot, if any.
    pub plot: Option<&'a Plot>,
    pub status: &'a Status,
    pub timings: &'a Timings,
    /// The folder where the host keeps its own files, such as snapshots and recordings.
    pub data_folder: &'a Path,
    /// When the host started.
    pub started_at: SystemTime,
}
