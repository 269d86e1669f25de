//! A *scan* of the game's sources: the files as they were at one moment.
//!
//! What to build is decided by comparing two scans. File events only say when to look.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::SystemTime;

use store::MIB;

use super::backdated::{self, CLOCK_SLACK, Receipt};
use super::files::{self, Files, Stamp, Version};
use super::inputs::Inputs;
use super::listing::Listing;
use super::wakeups::Waker;
use super::watcher::{Subject, Watcher};
use crate::dev::project::{Project, normalize};
use crate::dev::reload::dep_info;
use crate::dev::reload::processes::Processes;
use crate::dev::tunables::source::{self, Literals};

/// A scan of every file that a build may read.
pub struct Sources {
    pub files: Files,
    /// The folders and files that were being watched when the scan was taken.
    pub inputs: Inputs,
    taken_at: SystemTime,
}

/// How the sources differ from earlier ones. The variants go from the smallest change to the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum SourceChange {
    Nothing,
    /// Only the values in `tune!`s, which need no build.
    Literals,
    Code,
}

impl Sources {
    /// The files that have been added, removed or changed in any way since `older`. The lock file is
    /// left out, since cargo itself writes it.
    pub fn changed_since<'a>(&'a self, older: &'a Self) -> impl Iterator<Item = &'a PathBuf> {
        let is_real_change = |path: &&PathBuf| {
            **path != self.inputs.lock_file && !self.is_only_newly_watched(path, older)
        };
        files::changed(&older.files, &self.files).filter(is_real_change)
    }

    /// The changed files, except those that have only been moved or given other permissions.
    pub fn saved_since<'a>(&'a self, older: &'a Self) -> impl Iterator<Item = &'a PathBuf> {
        let is_saved = |path: &&PathBuf| self.change_of(path, older) != SourceChange::Nothing;
        self.changed_since(older).filter(is_saved)
    }

    /// The greatest change that any file has had since `older`.
    pub fn difference_from(&self, older: &Self) -> SourceChange {
        let changes = self
            .changed_since(older)
            .map(|it| self.change_of(it, older));
        changes.max().unwrap_or(SourceChange::Nothing)
    }

    /// Whether the disk still matches this scan, apart from the lock file. If not, there is no telling
    /// which version of a changed file a build has read.
    pub fn match_disk(&self) -> bool {
        self.files.iter().all(|(path, version)| {
            *path == self.inputs.lock_file || Stamp::of(path) == Some(version.stamp)
        })
    }

    pub fn lock_file(&self) -> Option<&Arc<Version>> {
        self.files.get(&self.inputs.lock_file)
    }

    /// The `tune!`s in each Rust file.
    pub fn literals(&self) -> Literals {
        let mut literals = Literals::new();
        for (path, version) in &self.files {
            if files::is_rust(path) {
                literals.insert(normalize(path), version.tunables().clone());
            }
        }
        literals
    }

    fn change_of(&self, path: &Path, older: &Self) -> SourceChange {
        let Some([was, now]) = files::in_both(path, &older.files, &self.files) else {
            return SourceChange::Code;
        };
        if now.is_same_save_as(was) {
            return SourceChange::Nothing;
        }
        if let Some(old_code) = &was.code
            && let Some(new_code) = &now.code
            && source::differ_only_in_literals(
                (old_code, was.tunables()),
                (new_code, now.tunables()),
            )
        {
            return SourceChange::Literals;
        }
        SourceChange::Code
    }

    /// Whether a file only seems new because `older` did not watch it. A file that was saved after
    /// `older` was taken really is new.
    fn is_only_newly_watched(&self, path: &Path, older: &Self) -> bool {
        let was_watched = older.files.contains_key(path) || older.inputs.covers(path);
        if was_watched {
            return false;
        }
        let status_changed = self.files[path].stamp.status_changed;
        status_changed + CLOCK_SLACK < older.taken_at
    }
}

/// Tells a [`Watcher`] which files are the game's sources.
struct GameSources {
    project: Project,
    inputs: Inputs,
    /// The extra files to watch, which the builder sends through [`ExtraFiles`].
    extra_files: Receiver<Vec<PathBuf>>,
}

impl Subject for GameSources {
    const MAX_READ: u64 = MIB as u64;

    fn list(&mut self) -> Listing {
        self.inputs.add(self.extra_files.try_iter().flatten());
        self.inputs.list(&self.project)
    }

    /// Returns whether the manifests lead to a crate that is not watched yet.
    fn learn(&mut self, before: &Files, now: &Files) -> bool {
        // The manifests are parsed only when one has changed, so that other saves need not wait.
        let has_manifest_changed = files::changed(before, now).any(|it| it.ends_with("Cargo.toml"));
        if !has_manifest_changed {
            return false;
        }
        self.inputs.find_crates(&self.project)
    }
}

/// Notices when the sources change.
pub struct SourceWatcher {
    watcher: Watcher<GameSources>,
    extra_files: Sender<Vec<PathBuf>>,
    latest: Arc<Sources>,
}

/// Lets the builder name more files to watch.
pub struct ExtraFiles {
    sender: Sender<Vec<PathBuf>>,
    waker: Waker,
}

impl ExtraFiles {
    pub fn add(&self, files: Vec<PathBuf>) {
        let _ = self.sender.send(files);
        self.waker.wake();
    }
}

impl SourceWatcher {
    /// Starts watching, and takes the first scan. With `poll`, the watcher looks at regular intervals
    /// instead of waiting for file events.
    pub fn new(project: Project, poll: bool) -> Self {
        let mut inputs = Inputs::new(&project);
        inputs.add(dep_info::read_by_cargo(&project, &project.library()));
        let (sender, receiver) = mpsc::channel();
        let subject = GameSources {
            project: project.clone(),
            inputs: inputs.clone(),
            extra_files: receiver,
        };
        let mut watcher = Watcher::new(subject, poll);
        // While no host ran, a file may have been replaced by one with an old modification time, which
        // cargo would ignore. The receipt, in which the last host left the files' hashes, shows which
        // files those are. They get the present time.
        if let Some(receipt) = Receipt::read(&project) {
            watcher.touch(|path, version| {
                inputs.is_timed_by_cargo(path) && receipt.is_backdated(&project, path, version)
            });
        }
        Self {
            latest: Arc::new(scan(&watcher)),
            watcher,
            extra_files: sender,
        }
    }

    pub fn latest(&self) -> Arc<Sources> {
        self.latest.clone()
    }

    /// A handle through which another thread can add files to this watcher.
    pub fn extra_files(&self) -> ExtraFiles {
        ExtraFiles {
            sender: self.extra_files.clone(),
            waker: self.watcher.waker(),
        }
    }

    /// Waits until the files differ from the latest scan and no save is under way. Returns a new scan.
    pub fn wait_for_change(&mut self, processes: &Processes) -> Arc<Sources> {
        self.watcher.wait_for_change();
        let known = &self.latest;
        let now = scan(&self.watcher);
        let mut saved: BTreeSet<&Path> = now.saved_since(known).map(PathBuf::as_path).collect();
        saved.retain(|it| now.inputs.is_timed_by_cargo(it));
        // Files that were saved with an old modification time get the present time, so that cargo
        // sees them.
        let cargo_worked_until = processes.cargo_worked_until();
        self.watcher.touch(|path, version| {
            saved.contains(path)
                && backdated::is_backdated(version.stamp, known.taken_at, cargo_worked_until)
        });
        // The scan is taken again, since touching a file changes its time.
        self.latest = Arc::new(scan(&self.watcher));
        self.latest()
    }
}

fn scan(watcher: &Watcher<GameSources>) -> Sources {
    Sources {
        files: watcher.files().clone(),
        inputs: watcher.subject.inputs.clone(),
        taken_at: watcher.looked_at(),
    }
}
