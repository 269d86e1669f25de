//! A private copy of a build. Windows locks a loaded library, and a debugger its symbols, so cargo's
//! own must stay free. Each copy is a new file, since macOS kills a process whose signed library
//! is overwritten.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;
use std::{fs, io, thread};

use crate::dev::scratch::{HeldFile, Scratch};

/// What a library built with MSVC calls its symbols. Debuggers look for that name beside it.
const SYMBOLS: &str = "game.pdb";

/// It has a folder to itself, which is deleted with it.
pub struct Library {
    pub file: HeldFile,
    /// When copying it began.
    pub found_at: Instant,
    /// Only a quick library has one.
    pub twin: Option<Arc<Twin>>,
}

/// The optimised build of a quick library's source, which is made only if it is asked for.
pub struct Twin {
    build: Mutex<TwinBuild>,
    wake_builder: Box<dyn Fn() + Send + Sync>,
}

#[derive(Clone)]
pub enum TwinBuild {
    Unwanted,
    Wanted,
    Ready(Arc<Library>),
    /// The source has changed since, or the build has failed.
    Impossible,
}

impl Library {
    /// A copy of `original`, which `write` makes at the path that it is given.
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
            // A part of a copy would only keep a full disk full.
            let _ = fs::remove_dir_all(&folder);
        }
        let file = file?;
        // Only a build with MSVC has this file.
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
            // A busy disk can take several frames over this.
            thread::spawn(move || fs::remove_dir_all(folder));
        }
    }
}

impl Twin {
    pub fn new(wake_builder: impl Fn() + Send + Sync + 'static) -> Arc<Self> {
        Arc::new(Self {
            build: Mutex::new(TwinBuild::Unwanted),
            wake_builder: Box::new(wake_builder),
        })
    }

    pub fn build(&self) -> TwinBuild {
        self.lock().clone()
    }

    pub fn ask(&self) {
        let mut build = self.lock();
        if let TwinBuild::Unwanted = *build {
            *build = TwinBuild::Wanted;
            (self.wake_builder)();
        }
    }

    pub fn is_wanted(&self) -> bool {
        matches!(*self.lock(), TwinBuild::Wanted)
    }

    /// The builder's answer. Only the first counts.
    pub fn finish(&self, library: Option<Arc<Library>>) {
        let mut build = self.lock();
        if let TwinBuild::Unwanted | TwinBuild::Wanted = *build {
            *build = library.map_or(TwinBuild::Impossible, TwinBuild::Ready);
        }
    }

    /// It has turned out to be of no use.
    pub fn discard(&self) {
        *self.lock() = TwinBuild::Impossible;
    }

    fn lock(&self) -> MutexGuard<'_, TwinBuild> {
        self.build.lock().unwrap_or_else(PoisonError::into_inner)
    }
}
