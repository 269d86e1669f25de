//! The changes to player saves that have yet to be stored.

use std::collections::BTreeMap;

use super::files::SaveFiles;
use super::job::SaveJob;
use super::replace::Replacement;

/// The waiting jobs of each save, by the save's name and oldest first. A job is a write or a deletion.
#[derive(Default)]
pub struct SaveQueue(BTreeMap<String, Vec<SaveJob>>);

/// Whether the game's changes to its saves have all been stored.
#[derive(Clone, PartialEq)]
pub enum SaveStatus {
    /// Everything has been stored.
    Written,
    /// Something could not be stored yet, for this reason.
    Failing(String),
}

impl SaveQueue {
    /// Whether nothing waits.
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Adds a job.
    pub fn push(&mut self, name: &str, job: SaveJob) {
        self.0.entry(name.to_owned()).or_default().push(job);
    }

    /// Does the jobs on `files`, which should be a copy. The jobs stay in the queue, for the real files.
    pub(super) fn try_out(&self, files: &mut dyn SaveFiles) -> anyhow::Result<()> {
        for (name, jobs) in &self.0 {
            Replacement::run(files, name, jobs)?;
        }
        Ok(())
    }

    /// Does the jobs. If a save cannot be stored, its jobs stay for the next flush.
    pub fn flush(&mut self, files: &mut dyn SaveFiles) -> SaveStatus {
        let mut status = SaveStatus::Written;
        let waiting = std::mem::take(&mut self.0);
        for (name, jobs) in waiting {
            let result = Replacement::run(files, &name, &jobs);
            if let Err(error) = result {
                status = SaveStatus::Failing(format!("{error}: {}", error.root_cause()));
                self.0.insert(name, thinned(jobs));
            }
        }
        status
    }
}

/// Keeps at most one deletion and the latest value, so that jobs do not pile up while writes fail.
fn thinned(jobs: Vec<SaveJob>) -> Vec<SaveJob> {
    let mut is_deleted = false;
    let mut latest = None;
    // A write with a `serde_loss` backs up the stored file, since the game could not read some of its
    // values. If that write is dropped, the backup is still needed, so the write that is kept takes over
    // the `serde_loss`.
    let mut first_loss = None;
    for job in jobs {
        match job {
            SaveJob::Write { state, serde_loss } => {
                latest = Some(state);
                first_loss = first_loss.or(serde_loss);
            }
            SaveJob::Delete => {
                is_deleted = true;
                latest = None;
            }
        }
    }
    let mut jobs = Vec::new();
    if is_deleted {
        jobs.push(SaveJob::Delete);
    }
    if let Some(state) = latest {
        let serde_loss = first_loss;
        jobs.push(SaveJob::Write { state, serde_loss });
    }
    jobs
}
