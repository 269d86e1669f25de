//! The *envelope* of every file that the host stores: a header, and then a body in MessagePack.
//! `docs/control.md` describes the header and each kind of body.

use std::io;
use std::ops::Range;

use image_format::MIB;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::layout::read_unsigned;

/// The size of the header, in bytes.
pub const HEADER_SIZE: usize = 32;

// Where each part lies in the header. The numbers in those parts are little-endian.
const MAGIC: Range<usize> = 0..12;
const VERSION: Range<usize> = 12..16;
const BODY_LEN: Range<usize> = 16..24;
const CHECKSUM: Range<usize> = 24..HEADER_SIZE;

/// The most bytes that a body may have. This leaves room for the largest state and its defaults.
const MAX_BODY: u64 = 1024 * MIB as u64;

/// How deeply a body's MessagePack may be nested, so that a forged file cannot overflow the stack.
const MAX_BODY_DEPTH: usize = 32;

/// One kind of file.
pub struct Format {
    /// The name of this kind of file, for error messages.
    pub name: &'static str,
    /// The bytes that every such file starts with.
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
    #[error("it is over the limit of {} MiB", MAX_BODY / MIB as u64)]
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
    /// Makes the bytes of a whole file: a header, and then `body`.
    pub fn encode(&self, body: &impl Serialize) -> Result<Vec<u8>, FileError> {
        let mut bytes = vec![0; HEADER_SIZE];
        rmp_serde::encode::write_named(&mut bytes, body).map_err(io::Error::other)?;
        let (header, body) = bytes.split_at_mut(HEADER_SIZE);
        let body_len = body.len() as u64;
        if body_len > MAX_BODY {
            return Err(FileError::TooLarge);
        }
        header[MAGIC].copy_from_slice(self.magic);
        header[VERSION].copy_from_slice(&self.version.to_le_bytes());
        header[BODY_LEN].copy_from_slice(&body_len.to_le_bytes());
        header[CHECKSUM].copy_from_slice(&xxh3_64(body).to_le_bytes());
        Ok(bytes)
    }

    /// Checks the bytes of a whole file, and reads its body.
    pub fn decode<'a, T: Deserialize<'a>>(&self, bytes: &'a [u8]) -> Result<T, FileError> {
        let checksum = self.check_header(bytes, bytes.len() as u64)?;
        let body = &bytes[HEADER_SIZE..];
        if xxh3_64(body) != checksum {
            return Err(FileError::corrupt("its checksum does not match"));
        }
        let mut deserializer = rmp_serde::Deserializer::from_read_ref(body);
        deserializer.set_max_depth(MAX_BODY_DEPTH);
        T::deserialize(&mut deserializer).map_err(FileError::corrupt)
    }

    /// Checks a file's header, and returns the checksum that the body should have. `start` is the file's
    /// first bytes, and `file_len` is the length of the whole file.
    pub fn check_header(&self, start: &[u8], file_len: u64) -> Result<u64, FileError> {
        let body_len = file_len.saturating_sub(HEADER_SIZE as u64);
        if body_len > MAX_BODY {
            return Err(FileError::TooLarge);
        }
        // The file may be shorter than the magic bytes. If it matches them as far as it goes, it
        // counts as the right kind of file, cut short.
        let magic = &start[..start.len().min(MAGIC.end)];
        if !self.magic.starts_with(magic) {
            return Err(FileError::WrongKind(self.name));
        }
        if start.len() < HEADER_SIZE {
            return Err(FileError::Cut);
        }
        self.check_version(read_number(start, VERSION) as u32)?;
        check_body_len(read_number(start, BODY_LEN), body_len)?;
        Ok(read_number(start, CHECKSUM))
    }

    fn check_version(&self, found: u32) -> Result<(), FileError> {
        let known = self.version;
        if found > known {
            return Err(FileError::Newer { found, known });
        }
        if found == 0 {
            return Err(FileError::corrupt("it has no format version"));
        }
        Ok(())
    }
}

fn check_body_len(stated: u64, actual: u64) -> Result<(), FileError> {
    if stated > MAX_BODY {
        return Err(FileError::TooLarge);
    }
    if stated > actual {
        return Err(FileError::Cut);
    }
    if stated < actual {
        return Err(FileError::corrupt("it goes on past its end"));
    }
    Ok(())
}

fn read_number(header: &[u8], part: Range<usize>) -> u64 {
    read_unsigned(&header[part.start..], part.len())
}
