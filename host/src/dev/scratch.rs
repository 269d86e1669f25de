//! A folder for this host's private files, which is removed when the host exits.
//!
//! `git clean` may delete the folder at any time. So before the folder or one of its files is used,
//! it is restored if it has gone.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::os;

const PREFIX: &str = "run-";

/// The folder `run-XXXX/`, with the locked file `run-XXXX.lock` beside it. The system releases the
/// lock even if the host is killed. So a folder whose lock is free is stale, and the next host
/// removes it.
pub struct Scratch {
    folder: PathBuf,
    /// `None` once the host is done with the folder.
    claim: Mutex<Option<Claim>>,
}

/// What a host keeps while it uses the folder.
struct Claim {
    lock: File,
    /// How many paths [`Scratch::new_path`] has given out. The count makes each path's name unique.
    paths_used: u64,
}

impl Scratch {
    /// Makes the folder inside `parent`, and clears away anything left there by hosts that were killed.
    pub fn create(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        crate::files::remove_unfinished(parent);
        remove_stale_folders(parent)?;
        // The lock comes first, so no other host ever sees this folder unlocked.
        let lock_file = tempfile::Builder::new()
            .prefix(PREFIX)
            .suffix(".lock")
            .tempfile_in(parent)?;
        let (lock, lock_path) = lock_file.keep()?;
        lock.lock()?;
        let claim = Claim {
            lock,
            paths_used: 0,
        };
        let scratch = Self {
            folder: lock_path.with_extension(""),
            claim: Mutex::new(Some(claim)),
        };
        // Only the lock file exists so far. `restore` makes the folder.
        scratch.restore()?;
        Ok(scratch)
    }

    /// Makes the folder and its lock again, if they have been deleted.
    pub fn restore(&self) -> io::Result<()> {
        let mut claim = self.claim();
        let Some(claim) = claim.as_mut() else {
            return Err(io::Error::other("the host is quitting"));
        };
        let lock_path = lock_path_of(&self.folder);
        if !lock_path.exists() {
            create_parent(&lock_path)?;
            claim.lock = File::create(lock_path)?;
            claim.lock.lock()?;
        }
        fs::create_dir_all(&self.folder)
    }

    /// Returns a path that has never been used, inside the folder.
    pub fn new_path(&self, stem: &str, suffix: &str) -> io::Result<PathBuf> {
        self.restore()?;
        let number = self.take_number();
        Ok(self.folder.join(format!("{stem}-{number}{suffix}")))
    }

    /// Removes the folder for good. This cannot be left to `Drop`, since other threads may still hold the
    /// `Scratch` when the host exits.
    pub fn remove(&self) {
        *self.claim() = None;
        remove_folder_and_lock(&self.folder);
    }

    fn take_number(&self) -> u64 {
        let mut claim = self.claim();
        let Some(claim) = claim.as_mut() else {
            // The folder has been removed for good, so any number will do.
            return 0;
        };
        claim.paths_used += 1;
        claim.paths_used
    }

    fn claim(&self) -> MutexGuard<'_, Option<Claim>> {
        self.claim.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Removes the folders of hosts that have ended. Such a folder's lock is free or missing.
fn remove_stale_folders(parent: &Path) -> io::Result<()> {
    for entry in fs::read_dir(parent)?.flatten() {
        let folder = entry.path();
        let has_prefix = entry.file_name().to_string_lossy().starts_with(PREFIX);
        if has_prefix && folder.is_dir() && !is_locked(&folder) {
            remove_folder_and_lock(&folder);
        }
    }
    Ok(())
}

fn is_locked(folder: &Path) -> bool {
    match File::open(lock_path_of(folder)) {
        Ok(lock) => lock.try_lock().is_err(),
        Err(_) => false,
    }
}

fn remove_folder_and_lock(folder: &Path) {
    let _ = fs::remove_dir_all(folder);
    let _ = fs::remove_file(lock_path_of(folder));
}

fn lock_path_of(folder: &Path) -> PathBuf {
    folder.with_extension("lock")
}

fn create_parent(file: &Path) -> io::Result<()> {
    match file.parent() {
        Some(parent) => fs::create_dir_all(parent),
        None => Ok(()),
    }
}

/// A file in the scratch folder. It is held open, so its content can still be read if it is deleted.
pub struct HeldFile {
    path: PathBuf,
    content: Mutex<File>,
}

impl HeldFile {
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let content = Mutex::new(File::open(&path)?);
        Ok(Self { path, content })
    }

    /// The file's path, even if the file has been deleted since.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Writes the file again if it has been deleted, and returns its path.
    pub fn restore(&self, scratch: &Scratch) -> io::Result<&Path> {
        let mut content = self.content.lock().unwrap_or_else(PoisonError::into_inner);
        if self.path.exists() {
            return Ok(&self.path);
        }
        let temporary = scratch.new_path("restored", "")?;
        // No process may start during the copy, since it could inherit the handle that writes the new
        // file. That file may be a program, and the system refuses to run one that is open for writing.
        let _spawning_lock = os::lock_spawning();
        content.rewind()?;
        let mut copy = File::create(&temporary)?;
        io::copy(&mut *content, &mut copy)?;
        drop(copy);
        let permissions = content.metadata()?.permissions();
        fs::set_permissions(&temporary, permissions)?;
        create_parent(&self.path)?;
        fs::rename(temporary, &self.path)?;
        Ok(&self.path)
    }
}
