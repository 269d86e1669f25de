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

    /// Queues a write or a deletion of the save `name`, and returns at once. A job that fails is tried
    /// again, until it succeeds or a later job replaces it.
    fn queue(&mut self, name: &str, job: SaveJob);

    /// Whether every job has been done.
    fn is_up_to_date(&self) -> bool;

    /// Tries every waiting job now, and does not return until each has succeeded or failed.
    fn flush(&mut self) -> SaveStatus;

    /// Returns the new status, if work in the background has changed the status since the last call.
    fn take_status(&mut self) -> Option<SaveStatus> {
        None
    }

    /// Deletes every save. A platform overrides this to delete its other files too, such as backups.
    fn clear(&mut self) -> Result<()> {
        for name in self.files().names() {
            self.queue(&name, SaveJob::Delete);
        }
        Ok(())
    }
}

/// Saves that are kept only in memory, by name. There are none at first, and none outlasts the run.
#[derive(Default)]
pub struct TemporarySaves(BTreeMap<String, Vec<u8>>);

impl SaveFiles for TemporarySaves {
    fn read(&self, name: &str, label: Option<&str>) -> Result<Option<Vec<u8>>> {
        // A label asks for a backup copy, and none are kept here.
        match label {
            Some(_) => Ok(None),
            None => Ok(self.0.get(name).cloned()),
        }
    }

    fn write(&mut self, name: &str, label: Option<&str>, bytes: &[u8]) -> Result<()> {
        // A backup copy is thrown away, since nobody could get at it in memory.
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
        // A write to memory is quick, so the job is done at once, by a queue of its own.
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
