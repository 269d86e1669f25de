//! Knows which files the game is built from, and notices when one is saved.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant, SystemTime};

use walkdir::{DirEntry, WalkDir};
use xxhash_rust::xxh3::xxh3_64;

use super::watch::Watch;
use crate::dev::project::Project;

/// How long the files must stand still to count as saved.
const SETTLE: Duration = Duration::from_millis(8);

/// The same when a file is missing or empty, which is how many editors begin a save.
const SETTLE_WHEN_GONE: Duration = Duration::from_millis(400);

/// Larger files are told apart by their time and size alone.
const MAX_HASHED: u64 = 1 << 20;

/// The game's source files.
pub struct Sources {
    project: Project,
    watch: Watch,
    /// Files that only cargo could have told us about, such as those of `include_str!`.
    extra: BTreeSet<PathBuf>,
    built: Stamps,
    built_at: SystemTime,
}

type Stamps = BTreeMap<PathBuf, Stamp>;

/// The hash is for file systems whose times are too coarse to tell two saves apart.
#[derive(Clone, Copy, PartialEq)]
struct Stamp {
    modified: SystemTime,
    len: u64,
    hash: u64,
}

impl Sources {
    /// Takes the files as they are now to be the ones that are about to be built.
    pub fn new(project: Project, poll: bool) -> Self {
        let mut sources = Self {
            project,
            watch: Watch::new(poll),
            extra: BTreeSet::new(),
            built: Stamps::new(),
            built_at: SystemTime::now(),
        };
        sources.built = sources.scan();
        sources
    }

    /// Returns when the files differ from those last built, at once if one was saved meanwhile.
    pub fn wait_for_save(&mut self) {
        let (mut seen, mut seen_since) = (self.scan(), Instant::now());
        loop {
            let is_gone = |(path, was): (&PathBuf, &Stamp)| {
                was.len > 0 && seen.get(path).is_none_or(|now| now.len == 0)
            };
            let settle = if self.built.iter().any(is_gone) {
                SETTLE_WHEN_GONE
            } else {
                SETTLE
            };
            match settle.checked_sub(seen_since.elapsed()) {
                _ if seen == self.built => self.watch.wait(),
                Some(left) => self.watch.wait_at_most(left),
                None => break,
            }
            let now = self.scan();
            if now != seen {
                (seen, seen_since) = (now, Instant::now());
            }
        }
        self.freshen_backdated(&mut seen);
        (self.built, self.built_at) = (seen, SystemTime::now());
    }

    /// Also watches whatever else the build that has just run was made from.
    pub fn add_what_cargo_read(&mut self) {
        let Ok(rule) = fs::read_to_string(self.project.library().with_extension("d")) else {
            return;
        };
        // `target: first second`, where a space in a path has a backslash before it.
        let rule = rule.replace("\\ ", "\0");
        let files = rule.split_whitespace().skip(1);
        let files = files.map(|it| self.project.root.join(it.replace('\0', " ")));
        for path in files.filter(|it| !it.starts_with(self.project.target())) {
            // A file that is new to us is no news to cargo, unless it was saved since the build began.
            let read = stamp(&path).filter(|it| it.modified <= self.built_at);
            if let (true, Some(read)) = (self.extra.insert(path.clone()), read) {
                self.built.entry(path).or_insert(read);
            }
        }
    }

    /// Cargo only rebuilds for a newer file, so it would ignore a backup that was moved into place.
    fn freshen_backdated(&self, seen: &mut Stamps) {
        for (path, now) in seen {
            let is_edited = self.built.get(path).is_some_and(|was| was.hash != now.hash);
            if is_edited && now.modified + Duration::from_millis(20) < self.built_at {
                let file = File::options().write(true).open(path);
                let _ = file.and_then(|file| file.set_modified(SystemTime::now()));
                *now = stamp(path).unwrap_or(*now);
            }
        }
    }

    fn scan(&mut self) -> Stamps {
        let root = &self.project.root;
        let mut files = self.extra.clone();
        files.extend(["Cargo.toml", ".cargo/config.toml"].map(|it| root.join(it)));
        let parents = files
            .iter()
            .filter_map(|it| it.parent())
            .filter(|it| it.is_dir());
        let mut folders: BTreeSet<_> = parents.map(Path::to_owned).collect();

        let skipped = [root.join("game/assets"), self.project.target().to_owned()];
        let is_wanted =
            |it: &DirEntry| !is_hidden(it) && !skipped.iter().any(|skip| skip == it.path());
        let walks = ["game", "shared"].map(|it| WalkDir::new(root.join(it)).follow_links(true));
        for entry in walks
            .into_iter()
            .flat_map(|it| it.into_iter().filter_entry(is_wanted))
            .flatten()
        {
            if entry.file_type().is_dir() {
                folders.insert(entry.into_path());
            } else if is_rust_or_manifest(entry.path()) {
                files.insert(entry.into_path());
            }
        }
        // A file may have appeared in a new folder before that was watched.
        if self.watch.cover(folders) {
            return self.scan();
        }
        let stamped = |path: PathBuf| stamp(&path).map(|stamp| (path, stamp));
        files.into_iter().filter_map(stamped).collect()
    }
}

/// Editors keep their swap and lock files under such names.
fn is_hidden(entry: &DirEntry) -> bool {
    entry
        .file_name()
        .to_string_lossy()
        .starts_with(['.', '#', '~'])
}

fn is_rust_or_manifest(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "rs") || path.ends_with("Cargo.toml")
}

fn stamp(path: &Path) -> Option<Stamp> {
    let about = fs::metadata(path).ok().filter(fs::Metadata::is_file)?;
    let content = (about.len() <= MAX_HASHED).then(|| fs::read(path).ok());
    Some(Stamp {
        modified: about.modified().ok()?,
        len: about.len(),
        hash: xxh3_64(&content.flatten().unwrap_or_default()),
    })
}
