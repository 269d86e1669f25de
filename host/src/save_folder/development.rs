//! Development has saves of its own, so that a half-finished edit cannot harm a shipped game's.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use host_core::saves::{self, SaveFiles};
use store::history::SaveReads;

use super::SaveFolder;
use super::files::FolderFiles;

const FOLDER: &str = "development";

/// Opens development's saves, which are in a subfolder of the shipped game's save folder. They begin
/// as a copy of the shipped game's saves.
pub fn open(game_id: &str) -> Result<SaveFolder> {
    let shipped = super::path_of(game_id);
    let own = shipped.join(FOLDER);
    if !own.exists() {
        let copied = copy_saves(&shipped, &own);
        copied.with_context(|| format!("cannot copy the game's saves to {}", own.display()))?;
    }
    Ok(SaveFolder::open(own))
}

/// Reads development's saves into memory. A game can use these *stand-ins* in place of the files, so that
/// nothing is written.
pub fn stand_ins(game_id: &str) -> SaveReads {
    let folder = super::path_of(game_id).join(FOLDER);
    saves::stand_ins_for(&FolderFiles { folder })
}

/// Makes the folder `to`, with all the saves in `from`. If there are none, it does nothing.
fn copy_saves(from: &Path, to: &Path) -> Result<()> {
    let originals = FolderFiles {
        folder: from.to_owned(),
    };
    let names = originals.names();
    if names.is_empty() {
        return Ok(());
    }
    // The copies go in a temporary folder first, so that half a copy cannot pass for a whole one.
    let unfinished = tempfile::tempdir_in(from)?;
    let mut copies = FolderFiles {
        folder: unfinished.path().to_owned(),
    };
    for name in names {
        match originals.read(&name, None) {
            Ok(Some(bytes)) => copies.write(&name, None, &bytes)?,
            Ok(None) => {}
            Err(error) => say!("cannot copy {}: {error}", originals.place(&name, None)),
        }
    }
    Ok(fs::rename(unfinished.path(), to)?)
}
