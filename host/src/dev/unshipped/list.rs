//! Lists the differences between the running game and its files on disk. The host writes the list to a
//! file, and `cargo ship` reads it, so both use this module.

use std::fs;
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The path of the list's file, relative to the project's root.
pub const FILE: &str = ".kindling/unshipped.json";

/// Something that the running game has, and that a game shipped from the files on disk would lack.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Difference {
    /// A tunable that was set by a slider or a command, and not saved to the source.
    Tunable {
        /// The value in use and the one in the source, as in `gravity = 700.0, not 680.0`.
        values: String,
        /// The source file that has the `tune!`.
        file: String,
        /// The text of the line in `file` that has the tunable's value.
        line: Option<String>,
    },
    /// An asset whose file is broken or gone. The running game may still have an earlier version.
    Asset {
        name: String,
        reason: String,
        /// The [`asset_hash`] of the file as the host saw it, for detecting a later edit.
        hash: Option<u64>,
        /// Whether a parser or a shader's compiler rejected the file. If so, new code may accept it.
        depends_on_code: bool,
    },
}

impl Difference {
    /// Whether the tunable's line, or the asset's file, is still as the host saw it.
    fn is_current(&self, root: &Path) -> bool {
        match self {
            // With no line to look for, an edit cannot be detected, so the difference is kept.
            Self::Tunable { line: None, .. } => true,
            Self::Tunable {
                file,
                line: Some(line),
                ..
            } => fs::read_to_string(root.join(file)).is_ok_and(|text| text.contains(line)),
            Self::Asset { name, hash, .. } => asset_hash(root, name) == *hash,
        }
    }
}

/// The differences that a host has listed, except those whose files have been edited since.
pub fn read(root: &Path) -> Vec<Difference> {
    let json = fs::read(root.join(FILE)).unwrap_or_default();
    let mut differences: Vec<Difference> = serde_json::from_slice(&json).unwrap_or_default();
    differences.retain(|it| it.is_current(root));
    differences
}

/// A hash of an asset's bytes, or `None` if its file is gone or cannot be read.
pub fn asset_hash(root: &Path, name: &str) -> Option<u64> {
    let bytes = fs::read(root.join("game/assets").join(name)).ok()?;
    Some(xxh3_64(&bytes))
}
