//! A private copy of a build. Windows locks a loaded library, and a debugger its symbols, so cargo's
//! own must stay free. Each copy is a new file, since macOS kills a process whose signed library
//! is overwritten.

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::dev::scratch::Scratch;

/// What a library built with MSVC calls its symbols. Debuggers look for that name beside it.
const SYMBOLS: &str = "game.pdb";

/// It has a folder to itself, which is deleted with it.
pub struct Library(PathBuf);

impl Library {
    /// A copy of `original`, which `write` makes at the path that it is given.
    pub fn new(
        scratch: &Scratch,
        original: &Path,
        write: impl FnOnce(&Path) -> io::Result<()>,
    ) -> io::Result<Self> {
        let folder = scratch.new_path("build", "");
        fs::create_dir_all(&folder)?;
        let library = Self(folder.join(format!("{DLL_PREFIX}game{DLL_SUFFIX}")));
        write(&library.0)?;
        let _ = fs::copy(original.with_file_name(SYMBOLS), folder.join(SYMBOLS));
        Ok(library)
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for Library {
    fn drop(&mut self) {
        let _ = self.0.parent().map(fs::remove_dir_all);
    }
}
