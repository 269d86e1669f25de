//! Names the autosave's files, and moves them along so that a few earlier runs of the game are kept.

use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

/// How many runs are kept besides the latest.
pub const EARLIER_RUNS: usize = 5;

/// One saved run of the game. Its state is in a snapshot file. If any tunables had values that were not
/// in the source, a second file holds those values.
#[derive(Clone, Copy, PartialEq)]
pub enum Run {
    /// The run that `--resume` continues.
    Latest,
    /// An older run, by its age. `Earlier(1)` is the run just before the latest.
    Earlier(usize),
    /// The run of a second host, which started while another host was running.
    OfSecondHost,
}

impl Run {
    /// The run that came `age` runs before the present one, whose host started at `started_at`.
    pub fn before_this(age: usize, folder: &Path, started_at: SystemTime) -> Self {
        // Until this host has autosaved, `Latest` is still the previous run.
        let saved_at = fs::metadata(Self::Latest.snapshot(folder)).and_then(|it| it.modified());
        let is_latest_previous = saved_at.is_ok_and(|it| it < started_at);
        match age {
            1 if is_latest_previous => Self::Latest,
            _ if is_latest_previous => Self::Earlier(age - 1),
            _ => Self::Earlier(age),
        }
    }

    pub fn snapshot(self, folder: &Path) -> PathBuf {
        folder.join(self.name()).with_extension("snapshot")
    }

    pub(super) fn tunables(self, folder: &Path) -> PathBuf {
        folder.join(self.name()).with_extension("tunables")
    }

    fn name(self) -> String {
        match self {
            Self::Latest => "autosave".to_owned(),
            Self::Earlier(1) => "previous".to_owned(),
            Self::Earlier(age) => format!("previous-{age}"),
            Self::OfSecondHost => "second".to_owned(),
        }
    }

    /// Moves this run's files, if there are any, over the files of `other`.
    fn move_to(self, other: Self, folder: &Path) -> io::Result<()> {
        if !self.snapshot(folder).exists() {
            return Ok(());
        }
        fs::rename(self.snapshot(folder), other.snapshot(folder))?;
        // Errors are ignored, since most runs have no file of tunables.
        let _ = fs::remove_file(other.tunables(folder));
        let _ = fs::rename(self.tunables(folder), other.tunables(folder));
        Ok(())
    }
}

/// Makes the latest run `Earlier(1)`, and each earlier run one older. If there are [`EARLIER_RUNS`]
/// already, the oldest is lost.
pub(super) fn shelve_latest(folder: &Path) -> io::Result<()> {
    if !Run::Latest.snapshot(folder).exists() {
        return Ok(());
    }
    // The oldest are moved first, so that no run is overwritten before it has moved.
    for age in (1..EARLIER_RUNS).rev() {
        Run::Earlier(age).move_to(Run::Earlier(age + 1), folder)?;
    }
    Run::Latest.move_to(Run::Earlier(1), folder)
}

#[cfg(test)]
mod tests {
    use std::time::Duration;

    use super::*;

    #[test]
    fn the_latest_run_is_the_previous_one_until_this_host_has_autosaved() {
        let folder = tempfile::tempdir().unwrap();
        let file = fs::File::create(Run::Latest.snapshot(folder.path())).unwrap();
        let saved_at = file.metadata().unwrap().modified().unwrap();
        let ago = |age, started_at| Run::before_this(age, folder.path(), started_at).name();
        let second = Duration::from_secs(1);
        assert_eq!(ago(1, saved_at + second), "autosave");
        assert_eq!(ago(2, saved_at + second), "previous");
        assert_eq!(ago(1, saved_at - second), "previous");
    }
}
