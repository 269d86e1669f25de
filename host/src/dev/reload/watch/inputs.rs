//! Which files a build may read, and so which are watched.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use toml::Table;

use super::files::is_rust;
use super::listing::Listing;
use crate::dev::project::{Project, normalize};

/// In these tables of a manifest, a `path` key does not name a crate that the game uses.
const IGNORED_TABLES: [&str; 3] = ["lib", "dev-dependencies", "metadata"];

/// The places that a build may read. None is ever removed, so that a manifest which is broken for a
/// moment does not hide a crate.
#[derive(Clone)]
pub struct Inputs {
    /// The folders of `game` and of its `path` dependencies, direct or not. The folders need not exist.
    crates: BTreeSet<PathBuf>,
    /// The files and folders that builds have read or failed to find, such as the file that an
    /// `include_str!` names.
    named: BTreeSet<PathBuf>,
    /// Cargo itself, and the files that configure it or choose the toolchain.
    settings: BTreeSet<PathBuf>,
    pub lock_file: PathBuf,
}

impl Inputs {
    pub fn new(project: &Project) -> Self {
        let mut settings = BTreeSet::from([Project::cargo()]);
        settings.extend(project.config_files());
        settings.extend(project.toolchain_files());
        let mut inputs = Self {
            crates: BTreeSet::new(),
            named: BTreeSet::new(),
            settings,
            lock_file: project.lock_file(),
        };
        inputs.find_crates(project);
        inputs
    }

    /// Adds files or folders that a build has read or failed to find.
    pub fn add(&mut self, named: impl IntoIterator<Item = PathBuf>) {
        self.named.extend(named);
    }

    /// Adds the crates that the manifests now lead to. Returns whether any of them is new.
    pub fn find_crates(&mut self, project: &Project) -> bool {
        let mut found = BTreeSet::new();
        let mut to_visit = vec![project.root.join("game")];
        // The workspace's manifest may name crates too.
        to_visit.extend(path_dependencies(&project.root));
        while let Some(folder) = to_visit.pop() {
            // The game's manifest names the host too, but only the shipped game depends on the host.
            if folder == project.root.join("host") {
                continue;
            }
            let is_new = found.insert(folder.clone());
            if is_new {
                to_visit.extend(path_dependencies(&folder));
            }
        }
        let has_new = !found.is_subset(&self.crates);
        self.crates.extend(found);
        has_new
    }

    pub fn crates(&self) -> impl Iterator<Item = &PathBuf> {
        self.crates.iter()
    }

    /// Whether `list` is sure to include this file whenever it exists.
    pub fn covers(&self, file: &Path) -> bool {
        let is_in_crate = is_rust(file) && self.crate_of(file).is_some();
        is_in_crate || self.named.contains(file)
    }

    /// Whether cargo notices a change to this file by its modification time. That is so for most
    /// files. The exceptions are the settings and the lock file, which cargo reads anew in each run.
    pub fn is_timed_by_cargo(&self, file: &Path) -> bool {
        file != self.lock_file && !self.settings.contains(file)
    }

    /// The folder of the crate that a file is in.
    pub fn crate_of(&self, file: &Path) -> Option<&Path> {
        let folder = file.ancestors().find_map(|it| self.crates.get(it))?;
        Some(folder)
    }

    /// The path of `Cargo.toml` in each crate's folder and in every folder above, whether it exists or
    /// not. Any of those folders could be the root of the crate's workspace.
    pub fn manifests(&self) -> BTreeSet<PathBuf> {
        let folders = self.crates.iter().flat_map(|it| it.ancestors());
        folders.map(|it| it.join("Cargo.toml")).collect()
    }

    /// All the files to look at, and the folders to watch for changes to them.
    pub fn list(&self, project: &Project) -> Listing {
        let mut listing = Listing::of_file(&self.lock_file);
        listing.folders.insert(project.root.join(".cargo"));
        // Some settings and manifests are outside the project. Their folders are not watched, so a
        // change there sends no event. The watcher finds the change when it next scans the files.
        listing.files.extend(self.settings.iter().cloned());
        listing.files.extend(self.manifests());
        for folder in &self.crates {
            // A build script may read any file of its crate.
            let has_script = folder.join("build.rs").exists();
            // If the crate is inside another crate's folder, its Rust files are listed already.
            let is_listed = listing.trees.iter().any(|it| folder.starts_with(it));
            if has_script || !is_listed {
                listing.add_tree(folder, project, |file| has_script || is_rust(file));
            }
        }
        for path in &self.named {
            if listing.files.contains(path) {
                continue;
            }
            if path.is_dir() {
                listing.add_tree(path, project, |_| true);
            } else {
                listing.add_file(path);
            }
        }
        listing
    }
}

/// The folders of the crates that the manifest in `folder` names by a path. `cargo metadata` is no
/// use here, since it fails while a crate is missing or broken. Such a crate must still be watched, so
/// that the author's fix is noticed.
fn path_dependencies(folder: &Path) -> Vec<PathBuf> {
    let text = fs::read_to_string(folder.join("Cargo.toml")).unwrap_or_default();
    let manifest: Table = text.parse().unwrap_or_default();
    let mut found = Vec::new();
    // Search every table, however deeply it is nested, for a `path` key.
    let mut tables = vec![("", &manifest)];
    while let Some((name, table)) = tables.pop() {
        if let Some(path) = table.get("path").and_then(|it| it.as_str()) {
            found.push(normalize(&folder.join(path)));
        }
        // In a table of dependencies each key is a crate's name, which may well be `lib` or `metadata`.
        let lists_crates = name.ends_with("dependencies");
        for (key, value) in table {
            let is_ignored = !lists_crates && IGNORED_TABLES.contains(&key.as_str());
            if !is_ignored && let Some(inner) = value.as_table() {
                tables.push((key, inner));
            }
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dependency_may_have_the_name_of_an_ignored_table() {
        let manifest = "
            lib.path = 'src/lib.rs'
            package.metadata.tool.path = 'tool'
            dev-dependencies.helper.path = 'helper'
            dependencies.metadata.path = 'metadata'
        ";
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("Cargo.toml"), manifest).unwrap();
        let found = path_dependencies(folder.path());
        assert_eq!(found, [folder.path().join("metadata")]);
    }
}
