//! Decides which files of a folder are assets. `build.rs` uses this too, so a shipped game has the
//! same assets as in development.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::is_litter;

/// What a folder of assets holds. In an asset's name, `/` separates folders on all systems.
#[derive(Default)]
pub struct Listing {
    /// Every asset, by its name.
    pub files: BTreeMap<String, PathBuf>,
    /// Every folder, including the root.
    pub folders: Vec<PathBuf>,
    /// The names of links that lead out of the folder. They are not followed.
    pub outside_links: Vec<String>,
}

/// Lists a folder, but not its *litter*: hidden files, and files that an editor or the system has left.
///
/// An asset's name is only ever looked up in this list. So no name can reach outside the folder,
/// and letter case matters on every system.
pub fn list(root: &Path) -> Listing {
    let mut listing = Listing::default();
    // The canonical path is used only to check links. The listed paths must match those that the
    // file watcher reports, and on Windows a canonical path is spelt differently.
    let Ok(canonical_root) = root.canonicalize() else {
        return listing;
    };
    let mut entries = WalkDir::new(root).follow_links(true).into_iter();
    // This is not a `for` loop, since the body needs `entries` to skip a folder.
    while let Some(entry) = entries.next() {
        let Ok(entry) = entry else {
            continue;
        };
        let is_root = entry.depth() == 0;
        let is_outside = !is_root && leads_outside(&entry, &canonical_root);
        if is_outside {
            listing.outside_links.push(name_of(&entry, root));
        }
        let is_ignored = !is_root && is_litter(&entry.file_name().to_string_lossy());
        let is_listed = !is_outside && !is_ignored;
        if entry.file_type().is_dir() {
            if is_listed {
                listing.folders.push(entry.into_path());
            } else {
                entries.skip_current_dir();
            }
        } else if entry.file_type().is_file() && is_listed {
            let name = name_of(&entry, root);
            listing.files.insert(name, entry.into_path());
        }
    }
    listing
}

fn name_of(entry: &DirEntry, root: &Path) -> String {
    let relative = entry.path().strip_prefix(root).unwrap_or(entry.path());
    relative.to_string_lossy().replace('\\', "/")
}

/// Whether the entry is a link to something outside the folder. A broken link counts too.
fn leads_outside(entry: &DirEntry, canonical_root: &Path) -> bool {
    if !entry.path_is_symlink() {
        return false;
    }
    match entry.path().canonicalize() {
        Ok(target) => !target.starts_with(canonical_root),
        Err(_) => true,
    }
}
