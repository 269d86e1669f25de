//! Reading and writing the files that the host stores.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use store::file::{FileError, Format, HEADER_SIZE};
use store::snapshot::{self, Snapshot};

/// The prefix of the temporary name that a file has while it is being written.
const UNFINISHED: &str = ".tmp";

/// How many random letters or digits `tempfile` puts after [`UNFINISHED`].
const RANDOM_LETTERS: usize = 6;

/// Reads a file for [`Format::decode`]. The header is checked first, to refuse a bad file quickly.
pub fn read(path: &Path, format: &Format) -> Result<Vec<u8>, FileError> {
    // Check for an ordinary file before opening it, since opening a pipe would wait for ever.
    let metadata = fs::metadata(path)?;
    if !metadata.is_file() {
        return Err(FileError::WrongKind("file"));
    }
    let mut file = File::open(path)?;
    let mut bytes = Vec::new();
    // `take` is given a reference, so that the rest of the file can be read afterwards.
    let mut header = (&file).take(HEADER_SIZE as u64);
    header.read_to_end(&mut bytes)?;
    format.check_header(&bytes, metadata.len())?;
    file.read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// Replaces a file all at once, so that a crash leaves either the old content or the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // The parent of a bare file name is an empty path, which stands for the current folder.
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    // `NamedTempFile::new_in` is simpler, but makes a file that only its owner can read.
    let mut file = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .make_in(folder, |it| File::create_new(it))?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    // `file.persist` is simpler, but fails on Windows while anything is reading the old file.
    fs::rename(file.into_temp_path(), path)
}

/// Deletes the temporary files that [`write_atomically`] leaves in a folder if its process is killed.
pub fn remove_unfinished(folder: &Path) {
    let Ok(entries) = fs::read_dir(folder) else {
        return;
    };
    for entry in entries.flatten() {
        let name = entry.file_name();
        let random_letters = name.to_str().and_then(|it| it.strip_prefix(UNFINISHED));
        if random_letters.is_some_and(|it| it.len() == RANDOM_LETTERS) {
            let _ = fs::remove_file(entry.path());
        }
    }
}

/// Reads and decodes a snapshot file.
pub fn read_snapshot(path: &Path) -> Result<Snapshot, FileError> {
    let bytes = read(path, &snapshot::FORMAT)?;
    Snapshot::decode(&snapshot::FORMAT, &bytes)
}
