//! Finds *backdated* files: those that have changed, but whose modification time is old.
//!
//! Cargo rebuilds only for a file that is newer than its last build, so it ignores a backup that is
//! moved into place. The watcher marks such a file as modified just now.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, SystemTime};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::files::{self, Files, Stamp, Version};
use crate::dev::project::Project;

/// The times that a file system gives its files may lag this far behind `SystemTime::now`.
pub const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// Whether a changed file has a modification time so early that cargo would ignore the change.
///
/// - `last_look` is when the watcher took its previous scan, which did not have the change yet.
/// - `cargo_worked_until` is the last moment at which cargo may have read a file.
pub fn is_backdated(
    stamp: Stamp,
    last_look: SystemTime,
    cargo_worked_until: Option<SystemTime>,
) -> bool {
    // The change came after the last look, so an ordinary save could not have an earlier time.
    let is_old = stamp.modified + CLOCK_SLACK < last_look;
    // The file may have been written just before cargo began, but renamed into place only after
    // rustc had read the old version. A rename updates `status_changed`, but not `modified`.
    let was_renamed = stamp.modified < stamp.status_changed;
    let is_from_before_cargo_ended = cargo_worked_until.is_some_and(|until| stamp.modified < until);
    is_old || (was_renamed && is_from_before_cargo_ended)
}

/// A record of the files that cargo built the game's library from. It is kept on disk for the next host.
///
/// It holds the files' hashes, because timestamps would mislead: after a project has been copied, an
/// unchanged file's timestamps look just like those of a backup that has been moved into place.
#[derive(Serialize, Deserialize)]
pub struct Receipt {
    /// The library's modification time, which tells which library the receipt is for.
    built_at: SystemTime,
    /// Each file's hash, by its path. A path inside the project is relative to the project's root.
    hashes: BTreeMap<PathBuf, u64>,
}

impl Receipt {
    /// Records that cargo has just built the library from these files.
    pub fn write(project: &Project, sources: &Files) -> Result<()> {
        let mut hashes = BTreeMap::new();
        for (path, version) in sources {
            if let Some(hash) = version.hash {
                hashes.insert(from_root(project, path).to_owned(), hash);
            }
        }
        let metadata = fs::metadata(project.library())?;
        let built_at = metadata.modified()?;
        let json = serde_json::to_vec(&Self { built_at, hashes })?;
        Ok(fs::write(Self::file(project), json)?)
    }

    pub fn remove(project: &Project) {
        let _ = fs::remove_file(Self::file(project));
    }

    /// The receipt for cargo's library, or `None` if there is no library. The receipt lists no files if
    /// no host saw this library being built, or if the stored receipt is damaged.
    pub fn read(project: &Project) -> Option<Self> {
        let built_at = files::modified(&project.library())?;
        let json = fs::read(Self::file(project)).unwrap_or_default();
        match serde_json::from_slice::<Self>(&json) {
            Ok(stored) if stored.built_at == built_at => Some(stored),
            _ => Some(Self {
                built_at,
                hashes: BTreeMap::new(),
            }),
        }
    }

    /// Whether an older file has been moved into place since the build, while no host was watching.
    pub fn is_backdated(&self, project: &Project, path: &Path, on_disk: &Version) -> bool {
        let has_changed = match self.hashes.get(from_root(project, path)) {
            Some(&hash) => on_disk.hash != Some(hash),
            // With no hash to compare, any file that has arrived since the build counts as changed.
            None => self.built_at < on_disk.stamp.status_changed,
        };
        has_changed && on_disk.stamp.modified < self.built_at
    }

    fn file(project: &Project) -> PathBuf {
        project.direct().join("receipt.json")
    }
}

fn from_root<'a>(project: &Project, path: &'a Path) -> &'a Path {
    path.strip_prefix(&project.root).unwrap_or(path)
}
