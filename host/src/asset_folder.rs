//! Which files of a folder are assets. `build.rs` uses this too, so the shipped game has the same.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use super::is_litter;

/// What a folder of assets holds. A name has `/` between folders on all systems.
#[derive(Default)]
pub struct Listing {
    /// Every asset, by its name.
    pub files: BTreeMap<String, PathBuf>,
    /// Every folder, the outermost too.
    pub folders: Vec<PathBuf>,
    /// The names of links that lead out of the folder. They are not followed.
    pub outside_links: Vec<String>,
}

/// Lists a folder.
///
/// A name is only ever looked up in this list, so none can reach outside, and letter case matters
/// everywhere.
pub fn list(root: &Path) -> Listing {
    let mut listing = Listing::default();
    // Only for checking links. The paths given out must match those that are watched, and on
    // Windows a canonical one is spelt differently.
    let Ok(canonical) = root.canonicalize() else {
        return listing;
    };
    let name_of = |entry: &DirEntry| {
        let name = entry.path().strip_prefix(root).unwrap_or(entry.path());
        name.to_string_lossy().replace('\\', "/")
    };
    let is_asset = |entry: &DirEntry| {
        let is_inside = || {
            entry
                .path()
                .canonicalize()
                .is_ok_and(|it| it.starts_with(&canonical))
        };
        let leads_outside = entry.depth() > 0 && entry.path_is_symlink() && !is_inside();
        listing
            .outside_links
            .extend(leads_outside.then(|| name_of(entry)));
        entry.depth() == 0 || !(leads_outside || is_litter(&entry.file_name().to_string_lossy()))
    };
    for entry in WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_asset)
        .flatten()
    {
        if entry.file_type().is_dir() {
            listing.folders.push(entry.into_path());
        } else if entry.file_type().is_file() {
            listing.files.insert(name_of(&entry), entry.into_path());
        }
    }
    listing
}
