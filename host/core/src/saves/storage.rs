//! Where a platform keeps player saves.

use std::collections::BTreeMap;

use anyhow::Result;

use super::files::SaveFiles;
use super::job::SaveJob;
use super::queue::{SaveQueue, SaveStatus};

/// The save files, and a queue of changes to them, so that saving never holds up a frame.
pub trait SaveStorage {
    /// The files as they are now.
    fn files(&self) -> &dyn SaveFiles;

    /// Queues a job and returns at once. The job is tried until it succeeds or is superseded.
    fn queue(&mut self, name: &str, job: SaveJob);

    /// Whether every job has been done.
    fn is_up_to_date(&self) -> bool;

    /// Tries all the jobs that wait, and returns once that is done.
    fn flush(&mut self) -> SaveStatus;

    /// Returns the new status, if work in the background has changed it since this was last called.
    fn take_status(&mut self) -> Option<SaveStatus> {
        None
    }

    /// Deletes every save, and whatever else is kept with them.
    fn clear(&mut self) -> Result<()> {
        for name in self.files().names() {
            self.queue(&name, SaveJob::Delete);
        }
        Ok(())
    }
}

/// Starts with no saves, and keeps none past the end of the run.
#[derive(Default)]
pub struct TemporarySaves(BTreeMap<String, Vec<u8>>);

impl SaveFiles for TemporarySaves {
    fn read(&self, name: &str, label: Option<&str>) -> Result<Option<Vec<u8>>> {
        match label {
            Some(_) => Ok(None),
            None => Ok(self.0.get(name).cloned()),
        }
    }

    fn write(&mut self, name: &str, label: Option<&str>, bytes: &[u8]) -> Result<()> {
        // A label means a backup copy. Copies are thrown away, since nobody could get at them in memory.
        if label.is_none() {
            self.0.insert(name.to_owned(), bytes.to_vec());
        }
        Ok(())
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        self.0.remove(name);
        Ok(())
    }

    fn names(&self) -> Vec<String> {
        self.0.keys().cloned().collect()
    }

    fn place(&self, name: &str, _label: Option<&str>) -> String {
        format!("the temporary save `{name}`")
    }
}

impl SaveStorage for TemporarySaves {
    fn files(&self) -> &dyn SaveFiles {
        self
    }

    fn queue(&mut self, name: &str, job: SaveJob) {
        let mut queue = SaveQueue::default();
        queue.push(name, job);
        queue.flush(self);
    }

    fn is_up_to_date(&self) -> bool {
        true
    }

    fn flush(&mut self) -> SaveStatus {
        SaveStatus::Written
    }
}
