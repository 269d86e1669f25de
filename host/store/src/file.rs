//! The envelope round every file that the host stores. `docs/control.md` has its layout.

use std::io;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

/// The bytes that come before the body.
pub const HEADER: usize = 32;

/// Room for the largest state, its defaults and more.
const MAX_BODY: u64 = 1 << 30;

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
        let len = (body.len() as u64).to_le_bytes();
        let sum = xxh3_64(body).to_le_bytes();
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

    /// Checks the first bytes of a file of this length, and returns the checksum.
    pub fn check_header(&self, start: &[u8], file_len: u64) -> Result<u64, FileError> {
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
