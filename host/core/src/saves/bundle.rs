//! All of a player's saves in one file, which they can download and load again in a browser.
//!
//! The methods of [`SaveFiles`] take a *label*. `None` means the save itself, and a label names one of
//! its backups.

use std::collections::BTreeMap;

use anyhow::{Result, ensure};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use store::file::Format;

use super::{SaveFiles, SaveQueue, TemporarySaves};

const FORMAT: Format = Format {
    name: "file of saves",
    magic: b"KINDLINGPACK",
    version: 1,
};

/// The bytes of each of one game's saves, by name.
#[derive(Serialize, Deserialize)]
pub struct SaveBundle {
    game_id: String,
    saves: BTreeMap<String, ByteBuf>,
}

impl SaveBundle {
    /// Collects the saves as they will be once the writes and deletions in `waiting` are done. Those jobs
    /// are done here on a copy of the saves in memory. So a player can download their progress even if
    /// the storage is full or turned off.
    pub fn collect(game_id: &str, files: &dyn SaveFiles, waiting: &SaveQueue) -> Result<Self> {
        let mut copy = TemporarySaves::default();
        for (name, bytes) in read_all(files)? {
            copy.write(&name, None, &bytes)?;
        }
        waiting.try_out(&mut copy)?;
        Ok(Self {
            game_id: game_id.to_owned(),
            saves: read_all(&copy)?,
        })
    }

    /// The file's bytes.
    pub fn encode(&self) -> Result<Vec<u8>> {
        Ok(FORMAT.encode(self)?)
    }

    /// Reads a file, which must be from the game with this id.
    pub fn decode(game_id: &str, bytes: &[u8]) -> Result<Self> {
        let bundle: Self = FORMAT.decode(bytes)?;
        ensure!(bundle.game_id == game_id, "it has another game's saves");
        Ok(bundle)
    }

    /// Stores the bundle's saves. Each save that this replaces is first backed up. Saves that are not
    /// in the bundle stay as they are.
    pub fn store(&self, files: &mut dyn SaveFiles) -> Result<()> {
        // All the backups are made first, so that no save is replaced if a backup fails.
        for (name, bytes) in &self.saves {
            let old = files.read(name, None)?;
            if let Some(old) = old
                && old != bytes.as_slice()
            {
                back_up(name, &old, files)?;
            }
        }
        for (name, bytes) in &self.saves {
            files.write(name, None, bytes)?;
        }
        Ok(())
    }
}

fn read_all(files: &dyn SaveFiles) -> Result<BTreeMap<String, ByteBuf>> {
    let mut saves = BTreeMap::new();
    for name in files.names() {
        if let Some(bytes) = files.read(&name, None)? {
            saves.insert(name, bytes.into());
        }
    }
    Ok(saves)
}

/// Backs up a save's bytes under the first free label of `replaced-1`, `replaced-2` and so on. Does
/// nothing if one of the earlier backups has the same bytes.
fn back_up(name: &str, bytes: &[u8], files: &mut dyn SaveFiles) -> Result<()> {
    for number in 1.. {
        let label = format!("replaced-{number}");
        match files.read(name, Some(&label))? {
            None => return files.write(name, Some(&label), bytes),
            Some(copy) if copy == bytes => break,
            Some(_) => {}
        }
    }
    Ok(())
}
