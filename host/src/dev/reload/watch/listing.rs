//! The files that a watcher looks at, and the folders that it watches for events about those files.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::dev::project::{CARGOS_TAG, Project};

#[derive(Default)]
pub struct Listing {
    /// These files need not exist.
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    /// The top of each *tree*: a folder that was listed together with everything below it.
    pub trees: Vec<PathBuf>,
}

impl Listing {
    pub fn of_file(file: &Path) -> Self {
        let mut listing = Self::default();
        listing.add_file(file);
        listing
    }

    pub fn add_file(&mut self, file: &Path) {
        self.files.insert(file.to_owned());
        // Watch the folder rather than the file, since an editor or cargo may replace the file.
        self.folders.extend(file.parent().map(Path::to_owned));
    }

    /// Adds `top`, the folders below it, and those of their files that `is_wanted` accepts. Assets,
    /// editors' temporary files and cargo's output are left out.
    pub fn add_tree(&mut self, top: &Path, project: &Project, is_wanted: impl Fn(&Path) -> bool) {
        self.trees.push(top.to_owned());
        self.folders.insert(top.to_owned());
        let assets = project.assets();
        let may_be_source = |entry: &DirEntry| {
            entry.path() != assets && !is_editor_file(entry) && !is_cargo_output(entry, project)
        };
        let entries = WalkDir::new(top).min_depth(1).follow_links(true);
        for entry in entries.into_iter().filter_entry(may_be_source).flatten() {
            if entry.file_type().is_dir() {
                self.folders.insert(entry.into_path());
            } else if is_wanted(entry.path()) {
                self.files.insert(entry.into_path());
            }
        }
    }
}

/// Whether the name is of the kind that editors give their swap and lock files.
fn is_editor_file(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with(['.', '#', '~']) || name.ends_with('~')
}

fn is_cargo_output(entry: &DirEntry, project: &Project) -> bool {
    let folder = entry.path();
    entry.file_type().is_dir() && (folder == project.target() || folder.join(CARGOS_TAG).exists())
}
