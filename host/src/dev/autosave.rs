//! Keeps a recent snapshot on disk for `--resume`, without making a frame wait for the disk.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};
use std::{fs, io};

use anyhow::{Context, Result};
use store::file::FileError;
use store::{State, snapshot};

use super::scratch::Scratch;
use super::tunables::Tunables;

const INTERVAL: Duration = Duration::from_secs(2);
const LATEST: &str = "autosave.snapshot";
/// The run before the last fresh start.
pub const PREVIOUS: &str = "previous.snapshot";

/// Tunables that are not in the source. `cargo ship` reads this too.
const TUNABLES: &str = "autosave.tunables";
const PREVIOUS_TUNABLES: &str = "previous.tunables";

/// Saves every few seconds, on a thread.
pub struct Autosave {
    /// Lent to the thread while it writes.
    writer: Option<Writer>,
    writing: Option<JoinHandle<Writer>>,
    due: Instant,
}

struct Writer {
    folder: PathBuf,
    scratch: Arc<Scratch>,
    /// What the file holds. Bringing this up to date is all that the frame pays for.
    copy: Option<State>,
    unsaved: String,
    /// The file is still the last run's.
    must_keep_previous: bool,
    has_failed: bool,
}

/// The state that the last run ended with, if there was a last run.
pub fn read(folder: &Path) -> Result<Option<State>> {
    let path = folder.join(LATEST);
    match snapshot::read(&path) {
        Err(FileError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {
            say!("there is no earlier run to resume, so this one starts fresh");
            Ok(None)
        }
        read => read
            .map(Some)
            .with_context(|| format!("cannot resume from {}", path.display())),
    }
}

/// The tunables that the last run left unsaved.
pub fn read_tunables(folder: &Path) -> String {
    fs::read_to_string(folder.join(TUNABLES)).unwrap_or_default()
}

impl Autosave {
    /// Unless this run `is_resumed`, its first save moves the last run's file aside.
    pub fn new(folder: PathBuf, scratch: Arc<Scratch>, is_resumed: bool) -> Self {
        let writer = Writer {
            folder,
            scratch,
            copy: None,
            unsaved: String::new(),
            must_keep_previous: !is_resumed,
            has_failed: false,
        };
        Self {
            writer: Some(writer),
            writing: None,
            due: Instant::now() + INTERVAL,
        }
    }

    /// Starts a save if one is due and the state has changed.
    pub fn tend(&mut self, state: &State, tunables: &Tunables) {
        if Instant::now() >= self.due && self.writing.as_ref().is_none_or(JoinHandle::is_finished) {
            self.due = Instant::now() + INTERVAL;
            self.start(state, tunables);
        }
    }

    /// Saves, and waits until that is done.
    pub fn finish(mut self, state: &State, tunables: &Tunables) {
        self.start(state, tunables);
        self.join();
    }

    fn start(&mut self, state: &State, tunables: &Tunables) {
        self.join();
        let is_behind =
            |writer: &mut Writer| writer.catch_up(state, tunables.unsaved()) || writer.has_failed;
        if let Some(writer) = self.writer.take_if(is_behind) {
            self.writing = Some(thread::spawn(move || writer.save()));
        }
    }

    fn join(&mut self) {
        if let Some(writing) = self.writing.take() {
            self.writer = writing.join().ok();
        }
    }
}

impl Writer {
    fn catch_up(&mut self, state: &State, unsaved: String) -> bool {
        let were_tuned = std::mem::replace(&mut self.unsaved, unsaved) != self.unsaved;
        match &mut self.copy {
            Some(copy) => state.copy_into(copy) || were_tuned,
            None => self.copy.replace(state.clone()).is_none(),
        }
    }

    fn save(mut self) -> Self {
        let result = self.write();
        if let (Err(error), false) = (&result, self.has_failed) {
            say!("cannot autosave in {}: {error}", self.folder.display());
        }
        self.has_failed = result.is_err();
        self
    }

    fn write(&mut self) -> Result<(), FileError> {
        let Some(state) = &self.copy else {
            return Ok(());
        };
        // Written among the private files, so that being killed halfway leaves no litter.
        let (written, latest) = (
            self.scratch.new_path("autosave", ""),
            self.folder.join(LATEST),
        );
        snapshot::write(&written, state)?;
        if self.must_keep_previous && latest.exists() {
            fs::rename(&latest, self.folder.join(PREVIOUS))?;
            let _ = fs::remove_file(self.folder.join(PREVIOUS_TUNABLES));
            let _ = fs::rename(
                self.folder.join(TUNABLES),
                self.folder.join(PREVIOUS_TUNABLES),
            );
        }
        self.must_keep_previous = false;
        fs::rename(&written, latest)?;
        if self.unsaved.is_empty() {
            let _ = fs::remove_file(self.folder.join(TUNABLES));
            return Ok(());
        }
        fs::write(&written, &self.unsaved)?;
        Ok(fs::rename(written, self.folder.join(TUNABLES))?)
    }
}
