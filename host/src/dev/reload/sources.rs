//! The game's sources as they were at one moment.
//!
//! What to build is decided by comparing two of these. File events only say when to look.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, SystemTime};

use super::inputs::{Inputs, is_rust};
use super::stamps::{self, Files, Stamp};
use super::watch::{Waker, Watch};
use crate::dev::project::{Project, normalize};
use crate::dev::tunables::source::{self, Literals};

const MAX_READ: u64 = 1 << 20;

/// A file system's clock may lag this far behind the system's.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// Every file that a build may read.
#[derive(Clone)]
pub struct Sources {
    files: Files,
    inputs: Inputs,
    taken_at: SystemTime,
    /// Cargo writes this one itself, so it is no part of any comparison.
    lock_file: PathBuf,
}

/// How the sources differ from earlier ones.
#[derive(Clone, Copy, PartialEq)]
pub enum SourceChange {
    Nothing,
    /// Only the values in `tune!`s, which need no build.
    Literals,
    Code,
}

impl Sources {
    /// The files that were added, removed or saved since `older`.
    pub fn changed_since<'a>(&'a self, older: &'a Self) -> impl Iterator<Item = &'a PathBuf> {
        // A file that was not watched then is no news, unless it has been saved since.
        let is_only_newly_watched = |path: &PathBuf| {
            !older.files.contains_key(path)
                && !older.inputs.covers(path)
                && self.files[path].stamp.arrived + CLOCK_SLACK < older.taken_at
        };
        stamps::changed(&older.files, &self.files)
            .filter(move |path| **path != self.lock_file && !is_only_newly_watched(path))
    }

    pub fn difference_from(&self, older: &Self) -> SourceChange {
        let is_literals = |path: &PathBuf| {
            let (was, now) = (older.files.get(path)?, self.files.get(path)?);
            let [was, now] = [was, now].map(|it| Some((it.text()?, &**it.tunables())));
            Some(is_rust(path) && source::differ_only_in_literals(was?, now?))
        };
        let mut changed = self.changed_since(older).peekable();
        match changed.peek() {
            None => SourceChange::Nothing,
            Some(_) => match changed.all(|it| is_literals(it) == Some(true)) {
                true => SourceChange::Literals,
                false => SourceChange::Code,
            },
        }
    }

    /// Whether each file is still as it was. If not, a build may have read any version of it.
    pub fn are_still_on_disk(&self) -> bool {
        let mut files = self.files.iter();
        files.all(|(path, it)| *path == self.lock_file || Stamp::of(path) == Some(it.stamp))
    }

    pub fn literals(&self) -> Literals {
        let rust = self.files.iter().filter(|it| is_rust(it.0));
        rust.map(|(path, it)| (normalize(path), it.tunables().clone()))
            .collect()
    }

    pub fn inputs(&self) -> &Inputs {
        &self.inputs
    }

    /// Gives the time of now to each file that `is_backdated`. Cargo only rebuilds for a file that
    /// is newer than its last build, so it would ignore a backup that was moved into place.
    pub fn touch(&self, is_backdated: impl Fn(&Path, Stamp) -> bool) -> bool {
        let files = self.files.iter();
        let touched = files
            .filter(|(path, it)| is_backdated(path, it.stamp))
            .filter(|(path, _)| {
                let file = File::options().write(true).open(path);
                file.and_then(|it| it.set_modified(SystemTime::now()))
                    .is_ok()
            });
        touched.count() > 0
    }
}

/// Notices when the sources change.
pub struct SourceWatch {
    project: Project,
    watch: Watch,
    named: (Sender<Vec<PathBuf>>, Receiver<Vec<PathBuf>>),
    latest: Arc<Sources>,
}

/// Lets the builder name more files to watch.
pub struct WatchMore(Sender<Vec<PathBuf>>, Waker);

impl WatchMore {
    pub fn add(&self, files: Vec<PathBuf>) {
        let _ = self.0.send(files);
        self.1.wake();
    }
}

impl SourceWatch {
    /// Takes a first look.
    pub fn new(project: Project, poll: bool) -> Self {
        let mut watch = Watch::new(poll);
        let mut sources = Sources {
            files: Files::new(),
            inputs: Inputs::default(),
            taken_at: SystemTime::now(),
            lock_file: project.lock_file(),
        };
        sources.inputs.add(project.sources());
        sources.inputs.find_crates(&project);
        sources.files = scan(&project, &mut sources.inputs, &mut watch, &Files::new());

        // These were moved into place after cargo's last build, while no host was watching.
        let built_at = Stamp::of(&project.library()).map(|it| it.modified);
        let is_backdated =
            |it: Stamp| built_at.is_some_and(|at| it.modified < at && at < it.arrived);
        if sources.touch(|_, stamp| is_backdated(stamp)) {
            sources.files = scan(&project, &mut sources.inputs, &mut watch, &sources.files);
        }
        Self {
            project,
            watch,
            named: mpsc::channel(),
            latest: Arc::new(sources),
        }
    }

    pub fn latest(&self) -> Arc<Sources> {
        self.latest.clone()
    }

    pub fn more(&self) -> WatchMore {
        WatchMore(self.named.0.clone(), self.watch.waker())
    }

    /// Waits until the files differ from the latest sources, and have settled.
    pub fn wait_for_change(&mut self) -> Arc<Sources> {
        let (project, known) = (&self.project, &*self.latest);
        let (mut inputs, mut taken_at) = (known.inputs.clone(), known.taken_at);
        let files = stamps::wait_for_save(&mut self.watch, &known.files, |watch, last| {
            taken_at = SystemTime::now();
            inputs.add(self.named.1.try_iter().flatten());
            scan(project, &mut inputs, watch, last)
        });
        let mut now = Sources {
            files,
            inputs,
            taken_at,
            lock_file: project.lock_file(),
        };

        let changed: BTreeSet<_> = now.changed_since(known).cloned().collect();
        let is_backdated = |path: &Path, stamp: Stamp| {
            changed.contains(path) && stamp.modified + CLOCK_SLACK < known.taken_at
        };
        if now.touch(is_backdated) {
            now.files = scan(project, &mut now.inputs, &mut self.watch, &now.files);
        }
        self.latest = Arc::new(now);
        self.latest()
    }
}

fn scan(project: &Project, inputs: &mut Inputs, watch: &mut Watch, last: &Files) -> Files {
    let listing = inputs.list(project);
    // A file may have appeared in a new folder before that was watched.
    if watch.cover(listing.folders, &listing.trees) {
        return scan(project, inputs, watch, last);
    }
    let files = stamps::scan(listing.files, MAX_READ, last);
    // Parsing every manifest at every save would add to the wait.
    let is_manifest_saved = stamps::changed(last, &files).any(|it| it.ends_with("Cargo.toml"));
    if is_manifest_saved && inputs.find_crates(project) {
        return scan(project, inputs, watch, &files);
    }
    files
}
