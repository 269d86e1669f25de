//! Keeps a recent snapshot on disk for `--resume`, without making a frame wait for the disk.

mod runs;

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use anyhow::{Context, Result};
use store::State;
use store::file::FileError;
use store::migrate::Kept;
use store::snapshot::{self, Snapshot};

pub use runs::{EARLIER_RUNS, Run};

use super::scratch::Scratch;
use super::tunables::Tunables;
use crate::{files, os, stack};

const INTERVAL: Duration = Duration::from_secs(2);

/// All that is saved of a *run*, which is one session of play, from the host's start to its end.
pub struct Progress<'a> {
    pub state: &'a State,
    /// The values that migrations have taken out of the state, in case a later edit wants them back.
    pub kept: &'a Kept,
    pub seed: u64,
    pub tunables: &'a Tunables,
}

/// Saves every few seconds, on a thread.
pub struct Autosave {
    /// `None` while the thread in `writing` has the writer.
    writer: Option<Writer>,
    writing: Option<JoinHandle<Writer>>,
    /// When the next save should start.
    due: Instant,
    is_only_host: bool,
}

/// Does the saving. It is moved to a new thread for each save, and handed back when that thread ends.
struct Writer {
    folder: PathBuf,
    scratch: Arc<Scratch>,
    /// Only the host that holds this lock may write the files of `Run::Latest`.
    lock: Option<File>,
    /// The thread's own copy of the state. The main loop waits while this is brought up to date, but
    /// not while it is written to disk.
    copy: Option<State>,
    kept: Kept,
    seed: u64,
    /// The tunables' values that are not in the source. See [`Tunables::unsaved`].
    unsaved_tunables: String,
    /// Which run's files the four fields above were last saved to. `None` if they need saving again.
    written_to: Option<Run>,
    /// Whether the files of `Run::Latest` belong to an earlier run or to another host. If so, they must
    /// be *shelved*, which is to keep them as an earlier run, before this host writes its own.
    must_shelve_latest: bool,
    /// Whether the last save failed. Only the first failure in a row is reported.
    has_failed: bool,
}

/// The state that the last run ended with, if there was a last run.
pub fn read(folder: &Path) -> Result<Option<Snapshot>> {
    let path = Run::Latest.snapshot(folder);
    match files::read_snapshot(&path) {
        Err(FileError::Io(error)) if error.kind() == io::ErrorKind::NotFound => {
            say!("there is no earlier run to resume, so this one starts fresh");
            Ok(None)
        }
        Err(error) => Err(error).with_context(|| format!("cannot resume from {}", path.display())),
        Ok(snapshot) => Ok(Some(snapshot)),
    }
}

/// The tunables that the last run left unsaved, or an empty string if there are none.
pub fn read_tunables(folder: &Path) -> String {
    fs::read_to_string(Run::Latest.tunables(folder)).unwrap_or_default()
}

impl Autosave {
    /// A fresh run moves the last run's files aside at its first save. A run that `is_resumed` writes
    /// over them.
    pub fn new(folder: PathBuf, scratch: Arc<Scratch>, is_resumed: bool) -> Self {
        let mut writer = Writer {
            folder,
            scratch,
            lock: None,
            copy: None,
            kept: Kept::default(),
            seed: 0,
            unsaved_tunables: String::new(),
            written_to: None,
            must_shelve_latest: !is_resumed,
            has_failed: false,
        };
        let is_only_host = writer.claim_run() == Run::Latest;
        if !is_only_host {
            let file = Run::OfSecondHost.snapshot(&writer.folder);
            say!(
                "another host is running, so until it quits this one autosaves to {}",
                file.display()
            );
        }
        Self {
            writer: Some(writer),
            writing: None,
            due: Instant::now() + INTERVAL,
            is_only_host,
        }
    }

    /// Whether no other host was running when this one started.
    pub fn is_only_host(&self) -> bool {
        self.is_only_host
    }

    /// Starts a save if one is due and the last one has ended. The save writes nothing if the file is
    /// up to date.
    pub fn save_if_due(&mut self, progress: &Progress) {
        let is_idle = self.writing.as_ref().is_none_or(JoinHandle::is_finished);
        if is_idle && Instant::now() >= self.due {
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

    /// Waits for any save that is under way, and takes the writer back from its thread.
    fn join(&mut self) {
        if let Some(writing) = self.writing.take() {
            self.writer = writing.join().ok();
        }
    }
}

impl Writer {
    /// Copies the run's progress, for the thread to save.
    fn catch_up(&mut self, progress: &Progress) {
        let unsaved_tunables = progress.tunables.unsaved();
        let has_state_changed = match &mut self.copy {
            Some(copy) => progress.state.copy_into(copy),
            None => {
                self.copy = Some(progress.state.clone());
                true
            }
        };
        let have_tunables_changed = self.unsaved_tunables != unsaved_tunables;
        if has_state_changed || have_tunables_changed || self.seed != progress.seed {
            self.written_to = None;
        }
        self.unsaved_tunables = unsaved_tunables;
        self.kept = progress.kept.clone();
        self.seed = progress.seed;
    }

    /// Writes the files and reports any new failure. Returns the writer, for the thread to hand back.
    fn save(mut self) -> Self {
        let result = self.write();
        if let Err(error) = &result
            && !self.has_failed
        {
            say!("cannot autosave in {}: {error}", self.folder.display());
        }
        self.has_failed = result.is_err();
        self
    }

    fn write(&mut self) -> Result<(), FileError> {
        // Each file is written in the scratch folder and then moved into place. So a host that is
        // killed leaves no half-written file among the autosaves.
        let temporary = self.scratch.new_path("autosave", "")?;
        let run = self.claim_run();
        let folder = &self.folder;
        let Some(state) = &self.copy else {
            return Ok(());
        };
        if self.written_to == Some(run) && run.snapshot(folder).exists() {
            return Ok(());
        }
        let bytes = snapshot::encode_run(state, &self.kept, self.seed)?;
        files::write_atomically(&temporary, &bytes)?;
        if run == Run::Latest && self.must_shelve_latest {
            runs::shelve_latest(folder)?;
            self.must_shelve_latest = false;
        }
        fs::rename(&temporary, run.snapshot(folder))?;
        if self.unsaved_tunables.is_empty() {
            let _ = fs::remove_file(run.tunables(folder));
        } else {
            fs::write(&temporary, &self.unsaved_tunables)?;
            fs::rename(temporary, run.tunables(folder))?;
        }
        self.written_to = Some(run);
        Ok(())
    }

    /// Takes the lock if no other host has it. Returns the run that this host may write: `Latest` if it
    /// has the lock, and `Second` if not.
    fn claim_run(&mut self) -> Run {
        let path = self.lock_path();
        let identity =
            |metadata: io::Result<fs::Metadata>| metadata.ok().map(|it| os::file_identity(&it));
        // The lock file may have been deleted, and then another host could lock a new one. So the lock
        // counts only while the file that this host has open is still the one at `path`.
        if let Some(lock) = &self.lock
            && identity(lock.metadata()) == identity(fs::metadata(&path))
        {
            return Run::Latest;
        }
        self.lock = None;
        let mut options = File::options();
        options.create(true).append(true).read(true);
        if let Ok(file) = options.open(path)
            && file.try_lock().is_ok()
        {
            self.lock = Some(file);
            return Run::Latest;
        }
        // Another host is writing the latest run. If this host gets the lock later, it must not
        // overwrite the other host's files.
        self.must_shelve_latest = true;
        Run::OfSecondHost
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
