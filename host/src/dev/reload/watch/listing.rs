//! The files to look at, and the folders in which a change to them would show.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use crate::dev::project::{CARGOS_TAG, Project};

#[derive(Default)]
pub struct Listing {
    /// These files need not exist.
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    /// The folders that were listed with all that is below them.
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
        // The folder is what is watched, since an editor or cargo may replace the file.
        self.folders.extend(file.parent().map(Path::to_owned));
    }

    /// Adds the sources below a folder.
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

/// Editors keep their swap and lock files under such names.
fn is_editor_file(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    name.starts_with(['.', '#', '~']) || name.ends_with('~')
}

fn is_cargo_output(entry: &DirEntry, project: &Project) -> bool {
    let folder = entry.path();
    entry.file_type().is_dir() && (folder == project.target() || folder.join(CARGOS_TAG).exists())
}
