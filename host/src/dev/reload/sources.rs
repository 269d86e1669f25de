//! Knows which files the game is built from, and notices when one is saved.

use std::collections::BTreeSet;
use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::mpsc::{self, Receiver, Sender};
use std::time::{Duration, SystemTime};

use walkdir::{DirEntry, WalkDir};

use super::stamps::{self, Stamp, Stamps};
use super::watch::{Waker, Watch};
use crate::dev::project::Project;
use crate::dev::tunables::{Literal, source};

const MAX_READ: u64 = 1 << 20;

/// A file system's clock may lag this far behind the system's.
const CLOCK_SLACK: Duration = Duration::from_millis(20);

/// The game's source files.
pub struct Sources {
    project: Project,
    watch: Watch,
    /// Files that only a build could have told us about, such as those of `include_str!`.
    extra: BTreeSet<PathBuf>,
    added: (Sender<Vec<PathBuf>>, Receiver<Vec<PathBuf>>),
    known: Stamps,
    known_at: SystemTime,
}

/// What one save has changed.
pub struct Save {
    pub files: Vec<PathBuf>,
    /// Tunables, by name.
    pub literals: Vec<(String, Literal)>,
    /// There is no need to build.
    pub is_only_literals: bool,
}

/// Lets another thread name files to watch.
pub struct Adder(Sender<Vec<PathBuf>>, Waker);

impl Adder {
    /// These are what a build was made from.
    pub fn add(&self, files: Vec<PathBuf>) {
        let _ = self.0.send(files);
        self.1.wake();
    }
}

impl Sources {
    /// Takes the files as they are now to be the ones that are about to be built.
    pub fn new(project: Project, poll: bool) -> Self {
        let (mut watch, extra, known_at) = (Watch::new(poll), BTreeSet::new(), SystemTime::now());
        let known = scan(&project, &extra, &mut watch);
        Self {
            project,
            watch,
            extra,
            added: mpsc::channel(),
            known,
            known_at,
        }
    }

    pub fn adder(&self) -> Adder {
        Adder(self.added.0.clone(), self.watch.waker())
    }

    /// Returns at the next save, or at once if there was one since the last call.
    pub fn wait_for_save(&mut self) -> Save {
        let mut now = stamps::wait_for_save(&mut self.watch, &mut self.known, |watch, known| {
            for path in self
                .added
                .1
                .try_iter()
                .flatten()
                .filter(|it| self.extra.insert(it.clone()))
            {
                // A file that is new to us is no news to the build, unless it was saved since that began.
                if let Some(read) =
                    Stamp::of(&path, MAX_READ).filter(|it| it.modified <= self.known_at)
                {
                    known.entry(path).or_insert(read);
                }
            }
            scan(&self.project, &self.extra, watch)
        });
        let files: Vec<_> = stamps::changed(&self.known, &now).cloned().collect();
        let (mut literals, mut is_only_literals) = (Vec::new(), true);
        for path in &files {
            let edit = rust_text(&self.known, path).zip(rust_text(&now, path));
            let edit = edit.map(|(old, new)| source::compare(old, new));
            is_only_literals &= edit.as_ref().is_some_and(|it| it.is_only_literals);
            literals.extend(edit.into_iter().flat_map(|it| it.changed));
            self.freshen_if_backdated(path.clone(), &mut now);
        }
        (self.known, self.known_at) = (now, SystemTime::now());
        Save {
            files,
            literals,
            is_only_literals,
        }
    }

    /// Cargo only rebuilds for a newer file, so it would ignore a backup that was moved into place.
    fn freshen_if_backdated(&self, path: PathBuf, now: &mut Stamps) {
        let is_backdated = |(was, now): (&Stamp, &Stamp)| {
            was.content != now.content && now.modified + CLOCK_SLACK < self.known_at
        };
        if self
            .known
            .get(&path)
            .zip(now.get(&path))
            .is_some_and(is_backdated)
        {
            let file = File::options().write(true).open(&path);
            let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
            now.extend(stamps::stamp_all([path], MAX_READ));
        }
    }
}

fn scan(project: &Project, extra: &BTreeSet<PathBuf>, watch: &mut Watch) -> Stamps {
    let root = &project.root;
    let mut files = extra.clone();
    files.extend(["Cargo.toml", ".cargo/config.toml"].map(|it| root.join(it)));
    let parents = files
        .iter()
        .filter_map(|it| it.parent())
        .filter(|it| it.is_dir());
    let mut folders: BTreeSet<_> = parents.map(Path::to_owned).collect();

    let skipped = [project.assets(), project.target().to_owned()];
    let is_wanted = |it: &DirEntry| !is_hidden(it) && !skipped.iter().any(|skip| skip == it.path());
    let trees = ["game", "shared"].map(|it| root.join(it));
    let walks = trees.iter().map(|it| WalkDir::new(it).follow_links(true));
    for entry in walks
        .flat_map(|it| it.into_iter().filter_entry(is_wanted))
        .flatten()
    {
        if entry.file_type().is_dir() {
            folders.insert(entry.into_path());
        } else if is_rust(entry.path()) || entry.file_name() == "Cargo.toml" {
            files.insert(entry.into_path());
        }
    }
    // A file may have appeared in a new folder before that was watched.
    if watch.cover(folders, &trees) {
        return scan(project, extra, watch);
    }
    stamps::stamp_all(files, MAX_READ)
}

fn rust_text<'a>(stamps: &'a Stamps, path: &Path) -> Option<&'a str> {
    str::from_utf8(
        stamps
            .get(path)
            .filter(|_| is_rust(path))?
            .content
            .as_deref()?,
    )
    .ok()
}

/// Editors keep their swap and lock files under such names.
fn is_hidden(entry: &DirEntry) -> bool {
    entry
        .file_name()
        .to_string_lossy()
        .starts_with(['.', '#', '~'])
}

fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "rs")
}
