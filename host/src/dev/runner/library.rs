//! A private copy of a build. Cargo must stay free to replace its own files, but Windows locks a
//! loaded library, and a debugger locks the symbols. Each copy is a new file, since macOS kills a
//! process whose signed library is overwritten.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;
use std::{fs, io, thread};

use crate::dev::scratch::{HeldFile, Scratch};

/// The file with the symbols of a library built with MSVC. Debuggers look for it by this name,
/// beside the library.
const SYMBOLS: &str = "game.pdb";

/// A private copy of a library, in a folder of its own. Dropping this deletes the folder.
pub struct Library {
    pub file: HeldFile,
    /// When the host found the library and began to copy it.
    pub found_at: Instant,
    /// The optimised build of the same source. Only a *quick* library, which is not optimised, has one.
    pub twin: Option<Arc<Twin>>,
}

/// The optimised build of a quick library's source. The builder makes a twin only when asked to.
pub struct Twin {
    progress: Mutex<TwinProgress>,
    wake_builder: Box<dyn Fn() + Send + Sync>,
}

#[derive(Clone)]
pub enum TwinProgress {
    /// Nothing has asked for the twin yet.
    Unwanted,
    Wanted,
    Ready(Arc<Library>),
    /// There will be no twin: the source has changed since the quick build, the twin's build has failed,
    /// or the twin has been discarded.
    Impossible,
}

impl Library {
    /// Makes a private copy of `original`. `write` is given the new path, and must copy or move the
    /// library there. This function itself copies only the symbols, from beside `original`.
    pub fn new(
        scratch: &Scratch,
        original: &Path,
        twin: Option<Arc<Twin>>,
        write: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<Self> {
        let folder = scratch.new_path("build", "")?;
        let found_at = Instant::now();
        fs::create_dir_all(&folder)?;
        let path = folder.join(format!("{DLL_PREFIX}game{DLL_SUFFIX}"));
        let file = write(&path).and_then(|()| HeldFile::open(path));
        if file.is_err() {
            // Remove the partial copy, which would only take up room on a disk that may be full.
            let _ = fs::remove_dir_all(&folder);
        }
        let file = file?;
        // An error is ignored, since only a build with MSVC has this file.
        let _ = fs::copy(original.with_file_name(SYMBOLS), folder.join(SYMBOLS));
        Ok(Self {
            file,
            found_at,
            twin,
        })
    }

    pub fn path(&self) -> &Path {
        self.file.path()
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        if let Some(folder) = self.path().parent() {
            let folder = folder.to_owned();
            // A thread does the deleting, since on a busy disk that can take several frames.
            thread::spawn(move || fs::remove_dir_all(folder));
        }
    }
}

impl Twin {
    pub fn new(wake_builder: impl Fn() + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            progress: Mutex::new(TwinProgress::Unwanted),
            wake_builder: Box::new(wake_builder),
        })
    }

    pub fn progress(&self) -> TwinProgress {
        self.lock().clone()
    }

    /// Asks the builder to make the twin. Does nothing unless the twin is still `Unwanted`.
    pub fn ask(&self) {
        let mut progress = self.lock();
        if let TwinProgress::Unwanted = *progress {
            *progress = TwinProgress::Wanted;
            (self.wake_builder)();
        }
    }

    pub fn is_wanted(&self) -> bool {
        matches!(*self.lock(), TwinProgress::Wanted)
    }

    /// Stores the builder's result, which is `None` if no twin can be made. Only the first result counts.
    pub fn finish(&self, library: Option<Arc<Library>>) {
        let mut progress = self.lock();
        if let TwinProgress::Unwanted | TwinProgress::Wanted = *progress {
            *progress = library.map_or(TwinProgress::Impossible, TwinProgress::Ready);
        }
    }

    /// Gives the twin up for good, even if it is ready. This is for a twin that has failed to take the
    /// quick library's place.
    pub fn discard(&self) {
        *self.lock() = TwinProgress::Impossible;
    }

    fn lock(&self) -> MutexGuard<'_, TwinProgress> {
        self.progress.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
