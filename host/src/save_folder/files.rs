//! One file for each player save, in one folder.

use std::path::{Path, PathBuf};
use std::{fs, io};

use anyhow::{Context, Result, ensure};
use host_core::saves::SaveFiles;
use percent_encoding::{percent_decode_str, percent_encode_byte};
use store::MIB;

use crate::files::write_atomically;

/// The size of the largest file that is read. A save's format allows 1 GiB after the header, and this
/// leaves 1 MiB to spare.
const MAX_FILE: u64 = 1025 * MIB as u64;

/// The extension of a save's file. A backup copy's extension is its *label*, such as `unreadable-1`.
const EXTENSION: &str = "save";

#[derive(Clone)]
pub(super) struct FolderFiles {
    pub folder: PathBuf,
}

impl FolderFiles {
    /// Deletes every file in the folder. Makes the folder if it does not exist.
    pub fn empty_folder(&self) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        for entry in fs::read_dir(&self.folder)? {
            let path = entry?.path();
            if !path.is_dir() {
                let removed = fs::remove_file(&path);
                removed.with_context(|| format!("cannot delete {}", path.display()))?;
            }
        }
        Ok(())
    }

    fn path(&self, name: &str, label: Option<&str>) -> PathBuf {
        let extension = label.unwrap_or(EXTENSION);
        self.folder.join(format!("{}.{extension}", stem_of(name)))
    }
}

impl SaveFiles for FolderFiles {
    fn read(&self, name: &str, label: Option<&str>) -> Result<Option<Vec<u8>>> {
        let path = self.path(name, label);
        let metadata = match fs::metadata(&path) {
            Ok(metadata) => metadata,
            Err(error) if is_absence(&error) => return Ok(None),
            Err(error) => return Err(error.into()),
        };
        // The path might be a named pipe, and opening one would wait for ever.
        ensure!(metadata.is_file(), "it is not a file");
        ensure!(metadata.len() <= MAX_FILE, "it is too large to be a save");
        Ok(Some(fs::read(path)?))
    }

    fn write(&mut self, name: &str, label: Option<&str>, bytes: &[u8]) -> Result<()> {
        fs::create_dir_all(&self.folder)?;
        Ok(write_atomically(&self.path(name, label), bytes)?)
    }

    fn remove(&mut self, name: &str) -> Result<()> {
        match fs::remove_file(self.path(name, None)) {
            Err(error) if !is_absence(&error) => Err(error.into()),
            _ => Ok(()),
        }
    }

    fn names(&self) -> Vec<String> {
        let Ok(entries) = fs::read_dir(&self.folder) else {
            return Vec::new();
        };
        let readable = entries.flatten();
        readable.filter_map(|it| name_of(&it.path())).collect()
    }

    fn place(&self, name: &str, label: Option<&str>) -> String {
        self.path(name, label).display().to_string()
    }
}

/// Percent-encodes a name, so that two names never share a file and no name can be a path.
/// The characters that `is_plain` accepts are left as they are.
pub(super) fn escaped(name: &str, is_plain: impl Fn(char) -> bool) -> String {
    let mut escaped = String::new();
    for character in name.chars() {
        if is_plain(character) {
            escaped.push(character);
        } else {
            escaped.extend(character.to_string().bytes().map(percent_encode_byte));
        }
    }
    escaped
}

/// A save's file name, without the extension. Even capitals are escaped, since most systems take
/// `A.save` and `a.save` for one file.
fn stem_of(name: &str) -> String {
    escaped(name, |it| matches!(it, 'a'..='z' | '0'..='9' | '-' | '_'))
}

/// The name of the save that a file holds, or `None` if the file is not a save. A file that a player
/// has named, such as `slot1 - Copy.save`, does not count as a save.
fn name_of(file: &Path) -> Option<String> {
    if file.extension()? != EXTENSION {
        return None;
    }
    let stem = file.file_stem()?.to_str()?;
    let name = percent_decode_str(stem).decode_utf8().ok()?;
    let is_named_by_the_game = stem_of(&name) == stem;
    is_named_by_the_game.then(|| name.into_owned())
}

/// Whether an error means that there is no such file.
fn is_absence(error: &io::Error) -> bool {
    let kind = error.kind();
    kind == io::ErrorKind::NotFound || kind == io::ErrorKind::NotADirectory
}
