//! In development, a game has a separate set of player saves. So a half-finished edit cannot harm the
//! saves of the shipped game.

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

/// Reads development's saves into memory. These copies are *stand-ins*: a game that uses them in place
/// of the files writes nothing to disk.
pub fn stand_ins(game_id: &str) -> SaveReads {
    let folder = super::path_of(game_id).join(FOLDER);
    saves::stand_ins_for(&FolderFiles { folder })
}

/// Copies the saves in `from` to a new folder, `to`. If there are no saves, the folder is not made.
fn copy_saves(from: &Path, to: &Path) -> Result<()> {
    let originals = FolderFiles {
        folder: from.to_owned(),
    };
    let names = originals.names();
    if names.is_empty() {
        return Ok(());
    }
    // The copies go in a temporary folder first, so that `to` does not appear until copying is done.
    let unfinished = tempfile::tempdir_in(from)?;
    let mut copies = FolderFiles {
        folder: unfinished.path().to_owned(),
    };
    // A label would select one of a save's backup copies. Only the saves themselves are copied.
    let no_label = None;
    for name in names {
        match originals.read(&name, no_label) {
            Ok(Some(bytes)) => copies.write(&name, no_label, &bytes)?,
            Ok(None) => {}
            Err(error) => say!("cannot copy {}: {error}", originals.place(&name, no_label)),
        }
    }
    Ok(fs::rename(unfinished.path(), to)?)
}
