//! Which files of a folder are assets. `build.rs` uses this too, so the shipped game has the same.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// Every asset by its name, with `/` between folders on all systems, and every folder.
///
/// A name is only ever looked up in this list, so none can reach outside, and letter case matters
/// everywhere.
pub fn list(root: &Path) -> (BTreeMap<String, PathBuf>, Vec<PathBuf>) {
    let (mut files, mut folders) = (BTreeMap::new(), Vec::new());
    // Only for checking links. The paths given out must match those that are watched, and on
    // Windows a canonical one is spelt differently.
    let Ok(canonical) = root.canonicalize() else {
        return (files, folders);
    };
    let is_asset = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_litter =
            name.starts_with(['.', '#']) || name.ends_with('~') || name.ends_with(".tmp");
        let leads_outside = || {
            !entry
                .path()
                .canonicalize()
                .is_ok_and(|it| it.starts_with(&canonical))
        };
        entry.depth() == 0 || !(is_litter || entry.path_is_symlink() && leads_outside())
    };
    for entry in WalkDir::new(root)
        .follow_links(true)
        .into_iter()
        .filter_entry(is_asset)
        .flatten()
    {
        if entry.file_type().is_dir() {
            folders.push(entry.into_path());
        } else if let (Ok(name), true) =
            (entry.path().strip_prefix(root), entry.file_type().is_file())
        {
            files.insert(name.to_string_lossy().replace('\\', "/"), entry.into_path());
        }
    }
    (files, folders)
}
