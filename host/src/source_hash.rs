//! A hash of the game's source. `build.rs` puts it in a shipped game, so that the development host can
//! tell whether a player's report comes from the same source as is now on disk.

use std::fs;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

/// The folders at the top of a project that are not part of the game.
const LEFT_OUT: [&str; 5] = ["target", "host", "scripts", "checks", "template"];

const FNV_OFFSET_BASIS: u64 = 0xcbf2_9ce4_8422_2325;
const FNV_PRIME: u64 = 0x100_0000_01b3;

/// The game's Rust files. They are sorted by path, so that the hash is the same on every system.
pub fn files(project: &Path) -> Vec<PathBuf> {
    let walk = WalkDir::new(project).min_depth(1).sort_by_file_name();
    walk.into_iter()
        .filter_entry(is_part_of_game)
        .flatten()
        .map(DirEntry::into_path)
        .filter(|path| path.extension().is_some_and(|it| it == "rs"))
        .collect()
}

fn is_part_of_game(entry: &DirEntry) -> bool {
    let name = entry.file_name().to_string_lossy();
    let is_hidden = name.starts_with('.');
    let is_left_out = entry.depth() == 1 && LEFT_OUT.contains(&name.as_ref());
    !is_hidden && !is_left_out
}

/// The FNV-1a hash of the game's Rust files. It skips `\r`, so Windows line endings give the same hash.
pub fn of(project: &Path) -> u64 {
    let mut hash = FNV_OFFSET_BASIS;
    for file in files(project) {
        for byte in fs::read(file).unwrap_or_default() {
            if byte != b'\r' {
                hash ^= u64::from(byte);
                hash = hash.wrapping_mul(FNV_PRIME);
            }
        }
    }
    hash
}
