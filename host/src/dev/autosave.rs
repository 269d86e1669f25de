//! Keeps a recent snapshot on disk for `--resume`, without making a frame wait for the disk.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use store::file::FileError;
use store::migrate::Kept;
use store::{State, snapshot};

use super::scratch::Scratch;
use super::tunables::Tunables;
use crate::{files, os, stack};

const INTERVAL: Duration = Duration::from_secs(2);

/// What `--resume` goes on from. `cargo ship` reads its tunables too.
const LATEST: Slot = Slot("autosave");
/// The run before the last fresh start.
pub const PREVIOUS: Slot = Slot("previous");
/// A host's that started while another was running.
const SECOND: Slot = Slot("second");

/// The name of a snapshot, and of the file beside it with the tunables that are not in the source.
#[derive(Clone, Copy, PartialEq)]
pub struct Slot(&'static str);

impl Slot {
    pub fn snapshot(self, folder: &Path) -> PathBuf {
        folder.join(self.0).with_extension("snapshot")
    }

    fn tunables(self, folder: &Path) -> PathBuf {
        folder.join(self.0).with_extension("tunables")
    }
}

/// All that is saved of a run.
pub struct Progress<'a> {
    pub state: &'a State,
    pub kept: &'a Kept,
    pub tunables: &'a Tunables,
}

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
    /// Held by the one host that may write [`LATEST`].
    lock: Option<File>,
    /// What the file holds. Bringing this up to date is all that the frame pays for.
    copy: Option<State>,
    kept: Kept,
    unsaved: String,
    /// Where that was written, unless writing failed.
    written_to: Option<Slot>,
    /// [`LATEST`] is another run's.
    must_keep_previous: bool,
    has_failed: bool,
}

/// The state that the last run ended with, if there was a last run.
pub fn read(folder: &Path) -> Result<Option<(State, Kept)>> {
    let path = LATEST.snapshot(folder);
    match files::read_snapshot(&path) {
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
    fs::read_to_string(LATEST.tunables(folder)).unwrap_or_default()
}

impl Autosave {
    /// Unless this run `is_resumed`, its first save moves the last run's file aside.
    pub fn new(folder: PathBuf, scratch: Arc<Scratch>, is_resumed: bool) -> Self {
        let mut writer = Writer {
            folder,
            scratch,
            lock: None,
            copy: None,
            kept: Kept::default(),
            unsaved: String::new(),
            written_to: None,
            must_keep_previous: !is_resumed,
            has_failed: false,
        };
        if writer.claim_slot() == SECOND {
            let file = SECOND.snapshot(&writer.folder);
            say!(
                "another host is running, so until it quits this one autosaves to {}",
                file.display()
            );
        }
        Self {
            writer: Some(writer),
            writing: None,
            due: Instant::now() + INTERVAL,
        }
    }

    /// Starts a save if one is due and the file is out of date.
    pub fn save_if_due(&mut self, progress: &Progress) {
        if Instant::now() >= self.due && self.writing.as_ref().is_none_or(JoinHandle::is_finished) {
            self.due = Instant::now() + INTERVAL;
            self.start(progress);
        }
    }

    /// Saves, and waits until that is done.
    pub fn finish(mut self, progress: &Progress) {
        self.start(progress);
        self.join();
    }

    fn start(&mut self, progress: &Progress) {
        self.join();
        if let Some(mut writer) = self.writer.take() {
            writer.catch_up(progress);
            self.writing = Some(stack::spawn(move || writer.save()));
        }
    }

    fn join(&mut self) {
        if let Some(writing) = self.writing.take() {
            self.writer = writing.join().ok();
        }
    }
}

impl Writer {
    fn catch_up(&mut self, progress: &Progress) {
        let unsaved = progress.tunables.unsaved();
        let were_tuned = std::mem::replace(&mut self.unsaved, unsaved) != self.unsaved;
        let has_changed = match &mut self.copy {
            Some(copy) => progress.state.copy_into(copy),
            None => self.copy.replace(progress.state.clone()).is_none(),
        };
        self.kept = progress.kept.clone();
        self.written_to.take_if(|_| has_changed || were_tuned);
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
        // Written among the private files, so that being killed halfway leaves no litter.
        let written = self.scratch.new_path("autosave", "")?;
        let (slot, folder) = (self.claim_slot(), &self.folder);
        let is_up_to_date = self.written_to == Some(slot) && slot.snapshot(folder).exists();
        let Some(state) = self.copy.as_ref().filter(|_| !is_up_to_date) else {
            return Ok(());
        };
        files::write_atomically(&written, &snapshot::encode_with_kept(state, &self.kept)?)?;
        if slot == LATEST && self.must_keep_previous && LATEST.snapshot(folder).exists() {
            fs::rename(LATEST.snapshot(folder), PREVIOUS.snapshot(folder))?;
            let _ = fs::remove_file(PREVIOUS.tunables(folder));
            let _ = fs::rename(LATEST.tunables(folder), PREVIOUS.tunables(folder));
        }
        self.must_keep_previous = slot != LATEST;
        fs::rename(&written, slot.snapshot(folder))?;
        if self.unsaved.is_empty() {
            let _ = fs::remove_file(slot.tunables(folder));
        } else {
            fs::write(&written, &self.unsaved)?;
            fs::rename(written, slot.tunables(folder))?;
        }
        self.written_to = Some(slot);
        Ok(())
    }

    /// Takes the lock if it is free, also when its file has been deleted since.
    fn claim_slot(&mut self) -> Slot {
        let path = self.lock_path();
        let identity = |file: io::Result<fs::Metadata>| Some(os::file_identity(&file.ok()?));
        self.lock
            .take_if(|it| identity(it.metadata()) != identity(fs::metadata(&path)));
        if self.lock.is_none() {
            let file = File::options()
                .create(true)
                .append(true)
                .read(true)
                .open(path);
            self.lock = file.ok().filter(|it| it.try_lock().is_ok());
        }
        self.must_keep_previous |= self.lock.is_none();
        if self.lock.is_some() { LATEST } else { SECOND }
    }

    fn lock_path(&self) -> PathBuf {
        self.folder.join("autosave.lock")
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if self.lock.is_some() {
            let _ = fs::remove_file(self.lock_path());
        }
    }
}
