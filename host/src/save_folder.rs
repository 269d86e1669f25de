//! Player saves on disk. They are written on a thread, so saving costs no frame.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::time::Duration;
use std::{fs, io};

use anyhow::{Context, Result};
use host_core::saves::{FORMAT, SaveStatus, SaveStorage};
use store::State;
use store::file::FileError;
use store::snapshot::Stored;

use crate::files::{self, remove_unfinished, write_atomically};

/// How long a save that could not be written waits to be tried again.
const RETRY: Duration = Duration::from_secs(1);

/// One game's saves. Dropping this waits for a last try at writing them.
pub struct SaveFolder {
    folder: PathBuf,
    jobs: Sender<SaveJob>,
    statuses: Receiver<SaveStatus>,
    is_tidied: bool,
}

enum SaveJob {
    Write(PathBuf, State),
    /// Try all that waits once more, and tell how it went.
    Flush(Sender<SaveStatus>),
}

impl SaveFolder {
    /// Where the game with this name has its saves, in the user's data folder.
    pub fn path_of(game: &str) -> PathBuf {
        let name = escaped(game, |it| it.is_alphanumeric() || " -_".contains(it));
        dirs::data_dir().unwrap_or_default().join(name)
    }

    /// The saves that are there.
    pub fn of(game: &str) -> Self {
        let folder = Self::path_of(game);
        let ((jobs, receiver), (sender, statuses)) = (mpsc::channel(), mpsc::channel());
        crate::stack::spawn(move || write_jobs(&receiver, &sender));
        Self {
            folder,
            jobs,
            statuses,
            is_tidied: false,
        }
    }

    fn path(&mut self, name: &str) -> PathBuf {
        if !std::mem::replace(&mut self.is_tidied, true) {
            remove_unfinished(&self.folder);
        }
        let name = escaped(name, |it| matches!(it, 'a'..='z' | '0'..='9' | '-' | '_'));
        self.folder.join(name + ".save")
    }
}

impl SaveStorage for SaveFolder {
    fn read(&mut self, name: &str) -> Result<Option<State>> {
        read_or_move_aside(&self.path(name))
    }

    fn write(&mut self, name: &str, state: State) {
        let path = self.path(name);
        let _ = self.jobs.send(SaveJob::Write(path, state));
    }

    fn take_status(&mut self) -> Option<SaveStatus> {
        self.statuses.try_iter().last()
    }

    fn flush(&mut self) -> SaveStatus {
        let (sender, status) = mpsc::channel();
        let _ = self.jobs.send(SaveJob::Flush(sender));
        status.recv().unwrap_or(SaveStatus::Written)
    }
}

impl Drop for SaveFolder {
    fn drop(&mut self) {
        if let SaveStatus::Failing(reason) = self.flush() {
            say!("the game's last save is lost: {reason}");
        }
    }
}

fn write_jobs(jobs: &Receiver<SaveJob>, statuses: &Sender<SaveStatus>) {
    // Only the latest value of each save waits, however often the game saves.
    let (mut waiting, mut checked) = (BTreeMap::new(), BTreeSet::new());
    let mut last = SaveStatus::Written;
    loop {
        let first = match waiting.is_empty() {
            true => jobs.recv().map_err(RecvTimeoutError::from),
            false => jobs.recv_timeout(RETRY),
        };
        if matches!(first, Err(RecvTimeoutError::Disconnected)) {
            return;
        }
        let (mut status, mut flush) = (SaveStatus::Written, None);
        for job in first.into_iter().chain(jobs.try_iter()) {
            match job {
                SaveJob::Write(path, state) => drop(waiting.insert(path, state)),
                SaveJob::Flush(done) => flush = Some(done),
            }
        }
        waiting.retain(|path, state| {
            let Err(error) = write_file(path, state, &mut checked) else {
                return false;
            };
            let (path, cause) = (path.display(), error.root_cause());
            status = SaveStatus::Failing(format!("cannot write {path}: {cause}"));
            true
        });
        if std::mem::discriminant(&status) != std::mem::discriminant(&last) {
            match &status {
                SaveStatus::Failing(reason) => say!("{reason}; it will be tried again"),
                SaveStatus::Written => say!("the game's saves have been written after all"),
            }
            let _ = statuses.send(status.clone());
        }
        last = status.clone();
        flush.map(|done| done.send(status));
    }
}

/// `checked` has the files that are known not to hold something that should be moved aside.
fn write_file(path: &Path, state: &State, checked: &mut BTreeSet<PathBuf>) -> Result<()> {
    path.parent().map(fs::create_dir_all).transpose()?;
    if !checked.contains(path) {
        read_or_move_aside(path)?;
        checked.insert(path.to_owned());
    }
    Ok(write_atomically(path, &FORMAT.encode(&Stored::of(state))?)?)
}

/// A file that cannot be used is moved aside, so that the next save does not destroy it.
fn read_or_move_aside(path: &Path) -> Result<Option<State>> {
    let read = files::read(path, &FORMAT);
    match read.and_then(|bytes| FORMAT.decode::<Stored>(&bytes)?.into_state()) {
        Ok(state) => Ok(Some(state)),
        Err(FileError::Io(error)) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(error) => {
            let mut free = (1..).map(|number| path.with_extension(format!("unreadable-{number}")));
            let aside = free.find(|it| !it.exists()).unwrap_or_default();
            let unusable = format!("cannot read {}: {error}", path.display());
            fs::rename(path, &aside).context(unusable.clone())?;
            say!("{unusable}; it is now {}", aside.display());
            Ok(None)
        }
    }
}

/// Percent-encoding, so that two names never share a file and none can be a path.
fn escaped(name: &str, is_plain: impl Fn(char) -> bool) -> String {
    let escape = |it: char| match is_plain(it) {
        true => it.to_string(),
        false => it
            .to_string()
            .bytes()
            .map(|byte| format!("%{byte:02X}"))
            .collect(),
    };
    name.chars().map(escape).collect()
}
