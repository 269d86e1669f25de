//! A folder for this host's private files, gone when the host is.
//!
//! `git clean` may delete it at any time, so whatever is needed from it is first put back.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::os;

const PREFIX: &str = "run-";

/// `run-XXXX/`, beside `run-XXXX.lock`. The system releases the lock however the host ends, which
/// tells the next one that the folder is stale.
pub struct Scratch {
    folder: PathBuf,
    /// `None` once the host is done with it.
    open: Mutex<Option<Open>>,
}

struct Open {
    lock: File,
    paths_used: u64,
}

impl Scratch {
    /// Makes the folder, and clears away what hosts that were killed have left.
    pub fn create(parent: &Path) -> io::Result<Self> {
        fs::create_dir_all(parent)?;
        crate::files::remove_unfinished(parent);
        for entry in fs::read_dir(parent)?.flatten() {
            let (folder, name) = (entry.path(), entry.file_name());
            if name.to_string_lossy().starts_with(PREFIX) && folder.is_dir() {
                let lock = File::open(folder.with_extension("lock"));
                if lock.map_or(true, |lock| lock.try_lock().is_ok()) {
                    remove(&folder);
                }
            }
        }
        // The lock comes first, so no other host ever sees this folder unlocked.
        let mut name = tempfile::Builder::new();
        let (lock, path) = name
            .prefix(PREFIX)
            .suffix(".lock")
            .tempfile_in(parent)?
            .keep()?;
        lock.lock()?;
        let scratch = Self {
            folder: path.with_extension(""),
            open: Mutex::new(Some(Open {
                lock,
                paths_used: 0,
            })),
        };
        scratch.restore().map(|()| scratch)
    }

    /// Makes the folder and its lock again, if they have been deleted.
    pub fn restore(&self) -> io::Result<()> {
        let mut open = self.open();
        let open = open
            .as_mut()
            .ok_or(io::Error::other("the host is quitting"))?;
        let lock = self.folder.with_extension("lock");
        if !lock.exists() {
            lock.parent().map(fs::create_dir_all).transpose()?;
            open.lock = File::create(lock)?;
            open.lock.lock()?;
        }
        fs::create_dir_all(&self.folder)
    }

    /// A path in the folder that has never been used.
    pub fn new_path(&self, stem: &str, suffix: &str) -> io::Result<PathBuf> {
        self.restore()?;
        let number = self.open().as_mut().map_or(0, |open| {
            open.paths_used += 1;
            open.paths_used
        });
        Ok(self.folder.join(format!("{stem}-{number}{suffix}")))
    }

    /// Removes the folder for good. Other threads may still hold the `Scratch`, so this is not `Drop`.
    pub fn remove(&self) {
        self.open().take();
        remove(&self.folder);
    }

    fn open(&self) -> MutexGuard<'_, Option<Open>> {
        self.open.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

fn remove(folder: &Path) {
    let _ = fs::remove_dir_all(folder);
    let _ = fs::remove_file(folder.with_extension("lock"));
}

/// A file in the folder that is held open, so that its content outlasts its being deleted.
pub struct HeldFile {
    path: PathBuf,
    content: Mutex<File>,
}

impl HeldFile {
    pub fn open(path: PathBuf) -> io::Result<Self> {
        let content = Mutex::new(File::open(&path)?);
        Ok(Self { path, content })
    }

    /// Where it was put.
    pub fn path(&self) -> &Path {
        &self.path
    }

    /// The same, after writing it there again if it has been deleted.
    pub fn restore(&self, scratch: &Scratch) -> io::Result<&Path> {
        let mut content = self.content.lock().unwrap_or_else(PoisonError::into_inner);
        if !self.path.exists() {
            let written = scratch.new_path("restored", "")?;
            // A process that inherited it open for writing would keep it from being run.
            let _turn = os::turn_to_spawn();
            content.rewind()?;
            io::copy(&mut *content, &mut File::create(&written)?)?;
            fs::set_permissions(&written, content.metadata()?.permissions())?;
            self.path.parent().map(fs::create_dir_all).transpose()?;
            fs::rename(written, &self.path)?;
        }
        Ok(&self.path)
    }
}
