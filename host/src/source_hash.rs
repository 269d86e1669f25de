//! Tells whether a shipped game was built from the source that is here. `build.rs` uses this too.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// What is in these folders of a project is no part of the game.
const LEFT_OUT: [&str; 5] = ["target", "host", "scripts", "checks", "template"];

/// The game's Rust files, in order.
pub fn files(project: &Path) -> Vec<PathBuf> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        !(name.starts_with('.') || entry.depth() == 1 && LEFT_OUT.contains(&&*name))
    };
    let entries = WalkDir::new(project)
        .min_depth(1)
        .sort_by_file_name()
        .into_iter();
    let paths = entries
        .filter_entry(is_wanted)
        .flatten()
        .map(DirEntry::into_path);
    paths
        .filter(|it| it.extension().is_some_and(|it| it == "rs"))
        .collect()
}

/// FNV-1a of those files, whichever line ends they were checked out with.
pub fn of(project: &Path) -> u64 {
    let bytes = files(project)
        .into_iter()
        .flat_map(|it| fs::read(it).unwrap_or_default());
    bytes
        .filter(|&it| it != b'\r')
        .fold(0xcbf2_9ce4_8422_2325, |hash, byte| {
            (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3)
        })
}
