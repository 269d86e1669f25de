//! Which files a build may read, and so which are watched.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use toml::Table;
use walkdir::{DirEntry, WalkDir};

use crate::dev::project::{Project, normalize};

/// It only grows, so that a manifest which is broken for a moment does not hide a crate.
#[derive(Clone, Default)]
pub struct Inputs {
    /// The folders of `game` and of each crate that it reaches by a path. They need not exist.
    crates: BTreeSet<PathBuf>,
    /// What builds have read or failed to find, such as the file of an `include_str!`.
    named: BTreeSet<PathBuf>,
}

/// What is on disk of some [`Inputs`].
#[derive(Default)]
pub struct Listing {
    pub files: BTreeSet<PathBuf>,
    /// Where a change to those, or a new one, would show.
    pub folders: BTreeSet<PathBuf>,
    /// The folders that were listed with all that is below them.
    pub trees: Vec<PathBuf>,
}

impl Inputs {
    /// Adds files or folders that a build has named.
    pub fn add(&mut self, named: impl IntoIterator<Item = PathBuf>) {
        self.named.extend(named);
    }

    /// Adds the crates that the manifests now lead to. Returns whether any of them is new.
    pub fn find_crates(&mut self, project: &Project) -> bool {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![project.root.join("game")]);
        // The workspace's manifest may name crates too.
        waiting.extend(path_dependencies(&project.root));
        while let Some(folder) = waiting.pop() {
            // Only the shipped game is built with the host.
            if folder != project.root.join("host") && seen.insert(folder.clone()) {
                waiting.extend(path_dependencies(&folder));
            }
        }
        let is_new = !seen.is_subset(&self.crates);
        self.crates.extend(seen);
        is_new
    }

    /// Whether a listing was sure to have this file, if it existed.
    pub fn covers(&self, file: &Path) -> bool {
        self.named.contains(file) || is_rust(file) && self.crate_of(file).is_some()
    }

    /// The folder of the crate that a file is in.
    pub fn crate_of(&self, file: &Path) -> Option<&Path> {
        let mut folders = file.ancestors();
        folders.find_map(|it| self.crates.get(it).map(PathBuf::as_path))
    }

    /// The crates' manifests, and those that their workspaces may have.
    pub fn manifests(&self) -> BTreeSet<PathBuf> {
        let folders = self.crates.iter().flat_map(|it| it.ancestors());
        folders.map(|it| it.join("Cargo.toml")).collect()
    }

    pub fn list(&self, project: &Project) -> Listing {
        let mut listing = Listing::default();
        listing.folders.insert(project.root.clone());
        listing.folders.insert(project.root.join(".cargo"));
        // Those of these that are outside the project are only looked at now and then.
        listing.files.extend(project.config_files());
        listing.files.insert(project.lock_file());
        listing.files.extend(self.manifests());
        for folder in &self.crates {
            // A build script may read any file of its crate.
            let has_script = folder.join("build.rs").exists();
            if has_script || !listing.trees.iter().any(|it| folder.starts_with(it)) {
                listing.add_tree(folder, project, |file| has_script || is_rust(file));
            }
        }
        for path in &self.named {
            if path.is_dir() {
                listing.add_tree(path, project, |_| true);
            } else {
                listing.files.insert(path.clone());
                listing.folders.extend(path.parent().map(Path::to_owned));
            }
        }
        listing
    }
}

impl Listing {
    pub fn add_tree(&mut self, top: &Path, project: &Project, is_wanted: impl Fn(&Path) -> bool) {
        let assets = project.assets();
        let is_skipped = |entry: &DirEntry| {
            let name = entry.file_name().to_string_lossy();
            // Editors keep their swap and lock files under such names, and cargo tags its output.
            name.starts_with(['.', '#', '~'])
                || name.ends_with('~')
                || entry.path() == assets
                || entry.path() == project.target()
                || name == "target" && entry.path().join("CACHEDIR.TAG").exists()
        };
        self.trees.push(top.to_owned());
        self.folders.insert(top.to_owned());
        let entries = WalkDir::new(top).min_depth(1).follow_links(true);
        for entry in entries
            .into_iter()
            .filter_entry(|it| !is_skipped(it))
            .flatten()
        {
            if entry.file_type().is_dir() {
                self.folders.insert(entry.into_path());
            } else if is_wanted(entry.path()) {
                self.files.insert(entry.into_path());
            }
        }
    }
}

pub fn is_rust(path: &Path) -> bool {
    path.extension().is_some_and(|it| it == "rs")
}

/// The folders that the manifest in this one names. `cargo metadata` would tell only once they all
/// exist and are valid, and it is the fix for one that is not that has to be noticed.
fn path_dependencies(folder: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    let manifest: Table = text.parse().unwrap_or_default();
    let (mut found, mut tables) = (Vec::new(), vec![&manifest]);
    while let Some(table) = tables.pop() {
        let path = table.get("path").and_then(|it| it.as_str());
        found.extend(path.map(|it| normalize(&folder.join(it))));
        let inner = table.iter();
        let inner = inner.filter(|it| !["lib", "dev-dependencies", "metadata"].contains(&&**it.0));
        tables.extend(inner.filter_map(|it| it.1.as_table()));
    }
    found
}

/// The files that a failed build's messages point into, or say that it could not read.
pub fn named_in_errors(printed: &str, project: &Project) -> Vec<PathBuf> {
    let named = |line: &str| {
        if let Some((_, unread)) = line.split_once("couldn't read `") {
            return Some(project.root.join(unread.rsplit_once("`: ")?.0));
        }
        let pointed = line
            .trim_start()
            .strip_prefix("--> ")?
            .rsplitn(3, ':')
            .last()?;
        Some(project.root.join(pointed)).filter(|it| it.is_file())
    };
    let paths = printed.lines().filter_map(named);
    paths
        .filter(|it| !it.starts_with(project.target()) && !it.is_dir())
        .collect()
}

/// Whether a failed build could not find a file that can be read now. One that was moved away and
/// straight back, alone or with its folder, may have left no other trace.
pub fn has_missed_file_returned(printed: &str, project: &Project) -> bool {
    // A missing module's error ends with `create file "a.rs" or "a/mod.rs"`.
    let modules = printed
        .lines()
        .filter_map(|line| line.split_once(", create file "))
        .flat_map(|(_, names)| names.split('"').skip(1).step_by(2));
    // Rustc gives the system's reason on the same line, and cargo three lines below.
    let unread = printed.split(" read `").skip(1).filter_map(|it| {
        let (name, rest) = it.split_once('`')?;
        let is_os_error = rest.lines().take(4).any(|it| it.contains("(os error "));
        is_os_error.then_some(name)
    });
    let mut missed = modules.chain(unread);
    missed.any(|name| fs::read(project.root.join(name)).is_ok())
}
