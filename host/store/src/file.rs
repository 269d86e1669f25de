//! The envelope round every file that the host stores. `docs/control.md` has its layout.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::Path;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

const HEADER: usize = 32;

/// Room for the largest state, its defaults and more.
const MAX_BODY: u64 = 1 << 30;

/// How the name of a file begins while it is being written. Six letters or digits follow.
const UNFINISHED: &str = ".tmp";

/// One kind of file.
pub struct Format {
    /// For messages.
    pub name: &'static str,
    /// The first bytes.
    pub magic: &'static [u8; 12],
    /// The version that is written, and the newest that can be read.
    pub version: u32,
}

/// Why a file cannot be used.
#[derive(Debug, thiserror::Error)]
#[allow(missing_docs)]
pub enum FileError {
    #[error(transparent)]
    Io(#[from] io::Error),
    #[error("it is not a {0}")]
    WrongKind(&'static str),
    #[error("it has format version {found}, and this host reads up to {known}; use a newer one")]
    Newer { found: u32, known: u32 },
    #[error("it is over the limit of {} MiB", MAX_BODY >> 20)]
    TooLarge,
    #[error("it is cut short")]
    Cut,
    #[error("it is corrupt: {0}")]
    Corrupt(String),
}

impl FileError {
    pub(crate) fn corrupt(cause: impl ToString) -> Self {
        Self::Corrupt(cause.to_string())
    }
}

impl Format {
    /// A whole file, header and all.
    pub fn encode(&self, body: &impl Serialize) -> Result<Vec<u8>, FileError> {
        let mut bytes = vec![0; HEADER];
        rmp_serde::encode::write_named(&mut bytes, body).map_err(io::Error::other)?;
        let (header, body) = bytes.split_at_mut(HEADER);
        if body.len() as u64 > MAX_BODY {
            return Err(FileError::TooLarge);
        }
        let (len, sum) = (
            (body.len() as u64).to_le_bytes(),
            xxh3_64(body).to_le_bytes(),
        );
        header
            .copy_from_slice(&[&self.magic[..], &self.version.to_le_bytes(), &len, &sum].concat());
        Ok(bytes)
    }

    /// The body of a whole file.
    pub fn decode<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Result<T, FileError> {
        let sum = self.check_header(bytes, bytes.len() as u64)?;
        if xxh3_64(&bytes[HEADER..]) != sum {
            return Err(FileError::corrupt("its checksum does not match"));
        }
        let mut body = rmp_serde::Deserializer::from_read_ref(&bytes[HEADER..]);
        body.set_max_depth(32);
        T::deserialize(&mut body).map_err(FileError::corrupt)
    }

    /// Reads a file for [`Format::decode`]. The header is checked first, so refusing is quick.
    pub fn read(&self, path: &Path) -> Result<Vec<u8>, FileError> {
        // Opening a pipe would wait for ever.
        let about = fs::metadata(path)?;
        if !about.is_file() {
            return Err(FileError::WrongKind("file"));
        }
        let (mut file, mut bytes) = (File::open(path)?, Vec::new());
        (&file).take(HEADER as u64).read_to_end(&mut bytes)?;
        self.check_header(&bytes, about.len())?;
        file.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Returns the checksum.
    fn check_header(&self, start: &[u8], file_len: u64) -> Result<u64, FileError> {
        let number = |at: usize, size| crate::layout::read_unsigned(&start[at..], size);
        let body_len = file_len.saturating_sub(HEADER as u64);
        if body_len > MAX_BODY {
            return Err(FileError::TooLarge);
        }
        if !self
            .magic
            .iter()
            .zip(start)
            .all(|(ours, theirs)| ours == theirs)
        {
            return Err(FileError::WrongKind(self.name));
        }
        if start.len() < HEADER {
            return Err(FileError::Cut);
        }
        let (found, known) = (number(12, 4) as u32, self.version);
        match number(16, 8) {
            _ if found > known => Err(FileError::Newer { found, known }),
            _ if found == 0 => Err(FileError::corrupt("it has no format version")),
            len if len > MAX_BODY => Err(FileError::TooLarge),
            len if len > body_len => Err(FileError::Cut),
            len if len < body_len => Err(FileError::corrupt("it goes on past its end")),
            _ => Ok(number(24, 8)),
        }
    }
}

/// Replaces a file all at once, so that a crash leaves either the old content or the new.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = path.parent().filter(|it| !it.as_os_str().is_empty());
    let folder = folder.unwrap_or(Path::new("."));
    // Not `NamedTempFile::new_in`, whose files only their owner can read.
    let mut file = tempfile::Builder::new()
        .prefix(UNFINISHED)
        .make_in(folder, |it| File::create_new(it))?;
    file.write_all(bytes)?;
    file.as_file().sync_data()?;
    // Not `persist`, which on Windows fails while anything is reading the old file.
    fs::rename(file.into_temp_path(), path)
}

/// Deletes what [`write_atomically`] has left in a folder when its process was killed.
pub fn remove_unfinished(folder: &Path) {
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name();
        let random = name.to_str().and_then(|it| it.strip_prefix(UNFINISHED));
        if random.is_some_and(|it| it.len() == 6) {
            let _ = fs::remove_file(entry.path());
        }
    }
}
