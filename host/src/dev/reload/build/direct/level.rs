//! The two levels of optimisation that a crate is compiled at. Each level has its own build folder.

use std::fs;
use std::path::{Path, PathBuf};

use crate::dev::project::Project;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Level {
    /// Not optimised, since optimising can be slow after even a small edit. Rustc optimises code in
    /// batches, called codegen units, and all uses of a generic type, such as an iterator, go in one
    /// unit. So an edit that only moves a closure would have all the game's iterators optimised again.
    Quick,
    /// As cargo would compile it.
    Optimised,
}

impl Level {
    pub const ALL: [Self; 2] = [Self::Quick, Self::Optimised];

    /// Where this level's builds go. Cargo does not use that folder.
    pub fn folder(self, project: &Project) -> PathBuf {
        let name = match self {
            Self::Quick => "quick",
            Self::Optimised => "optimised",
        };
        project.direct().join(name)
    }

    /// Where rustc keeps its work between builds.
    pub fn cache(self, project: &Project) -> PathBuf {
        self.folder(project).join("incremental")
    }

    /// Deletes the `.o` files. On macOS every build leaves some behind, since they hold its debug
    /// information.
    pub fn remove_object_files(self, project: &Project) {
        self.remove_files(project, |it| it.extension() == Some("o".as_ref()));
    }

    pub fn remove_files(self, project: &Project, is_unwanted: impl Fn(&Path) -> bool) {
        let Ok(entries) = fs::read_dir(self.folder(project)) else {
            return;
        };
        for entry in entries.flatten() {
            if is_unwanted(&entry.path()) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}
