//! A folder for this host's private files, gone when the host is.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicU64, Ordering};

use tempfile::NamedTempFile;

const PREFIX: &str = "run-";

/// `run-XXXX/`, beside `run-XXXX.lock`. The system releases the lock however the host ends, which
/// tells the next one that the folder is stale.
pub struct Scratch {
    folder: PathBuf,
    lock: NamedTempFile,
    files: AtomicU64,
}

impl Scratch {
    /// Makes the folder, and clears away those of hosts that were killed.
    pub fn create(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        for entry in fs::read_dir(parent)?.flatten() {
            let (folder, name) = (entry.path(), entry.file_name());
            if name.to_string_lossy().starts_with(PREFIX) && folder.is_dir() {
                let lock = folder.with_extension("lock");
                if File::open(&lock).map_or(true, |lock| lock.try_lock().is_ok()) {
                    remove(&folder, &lock);
                }
            }
        }
        // The lock comes first, so no other host ever sees this folder unlocked.
        let lock = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(".lock")
            .tempfile_in(parent)?;
        lock.as_file().lock()?;
        let folder = lock.path().with_extension("");
        fs::create_dir(&folder)?;
        Ok(Self {
            folder,
            lock,
            files: AtomicU64::new(1),
        })
    }

    /// A path in the folder that has never been used.
    pub fn new_path(&self, stem: &str, suffix: &str) -> PathBuf {
        let number = self.files.fetch_add(1, Ordering::Relaxed);
        self.folder.join(format!("{stem}-{number}{suffix}"))
    }

    /// Removes the folder. Other threads may still hold the `Scratch`, so this is not `Drop`.
    pub fn remove(&self) {
        remove(&self.folder, self.lock.path());
    }
}

fn remove(folder: &Path, lock: &Path) {
    let _ = fs::remove_dir_all(folder);
    let _ = fs::remove_file(lock);
}
