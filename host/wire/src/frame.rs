//! How a message is written as bytes.
//!
//! A message has four parts: a marker, the body's length, the body in MessagePack, and the body's
//! checksum. The game shares the runner's process and may corrupt its memory or write to the channel,
//! so the host checks every message.

use std::fs::File;
use std::io::{self, BufReader, BufWriter, Read, Write};

use rmp_serde::encode::write_named;
use serde::Serialize;
use serde::de::DeserializeOwned;
use store::MIB;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const MARKER: [u8; 4] = *b"\xffKn\x01";

/// The most bytes that a message's body may have. There is room for the largest change to the state,
/// together with the longest list of callbacks.
const MAX_MESSAGE: usize = 640 * MIB;

/// How much of the reader's buffer is kept between messages. That is enough for a `draw` of 100,000
/// sprites, but not for the largest state.
const KEPT_BUFFER: usize = 16 * MIB;

/// Writes one message.
///
/// The message is encoded three times: to find its length, to send it, and to find its checksum. For a
/// large one, such as a picture, that is quicker than encoding it once into a buffer. The checksum is
/// sent last, so that the writer and the reader can both work it out at the same time.
pub fn write(message: &impl Serialize, channel: impl Write) -> io::Result<()> {
    let mut channel = BufWriter::new(channel);
    let len = encoded_len(message)?;
    channel.write_all(&MARKER)?;
    channel.write_all(&len.to_le_bytes())?;
    encode(message, &mut channel)?;
    // Flush a large body now, so that the reader can start on its checksum. A small body stays in the
    // buffer until the checksum joins it, so that the reader is woken only once.
    if len as usize > channel.capacity() {
        channel.flush()?;
    }
    let checksum = checksum_of(message)?;
    channel.write_all(&checksum.to_le_bytes())?;
    channel.flush()
}

fn encode(message: &impl Serialize, to: &mut dyn Write) -> io::Result<()> {
    write_named(to, message).map_err(io::Error::other)
}

/// The length of a message's body. A length that is too large for a `u32` becomes `u32::MAX`, which
/// the reader refuses.
fn encoded_len(message: &impl Serialize) -> io::Result<u32> {
    let mut len = 0;
    let count = |bytes: &[u8]| len += bytes.len();
    encode(message, &mut Sink { on_bytes: count })?;
    Ok(u32::try_from(len).unwrap_or(u32::MAX))
}

fn checksum_of(message: &impl Serialize) -> io::Result<u32> {
    let mut hasher = Xxh3Default::new();
    let hash = |bytes: &[u8]| hasher.update(bytes);
    encode(message, &mut Sink { on_bytes: hash })?;
    Ok(hasher.digest() as u32)
}

/// A writer that passes all its bytes to `on_bytes`, and keeps none of them.
struct Sink<F> {
    on_bytes: F,
}

impl<F: FnMut(&[u8])> Write for Sink<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.on_bytes)(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads the messages of one channel.
pub struct Reader {
    channel: BufReader<File>,
    /// This is empty between messages. Its memory is reused, since getting fresh memory takes longer
    /// than reading a message does.
    buffer: Vec<u8>,
}

impl Reader {
    pub fn new(channel: File) -> Self {
        Self {
            channel: BufReader::new(channel),
            buffer: Vec::new(),
        }
    }

    /// Reads one message. An error of the kind `InvalidData` means that the bytes were not a valid
    /// message. Nothing can be read after an error.
    pub fn read<T: DeserializeOwned>(&mut self) -> io::Result<T> {
        let Self { channel, buffer } = self;
        let len = read_header(channel)?;
        buffer.reserve(len);
        let len_read = channel.take(len as u64).read_to_end(buffer)?;
        if len_read < len {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
        // Work out the checksum first, while the writer is doing the same. Then read the writer's.
        let checksum = xxh3_64(buffer) as u32;
        let sent_checksum = read_u32(channel)?;
        if checksum != sent_checksum {
            return Err(garbage());
        }
        let message = rmp_serde::from_slice(buffer).map_err(|_| garbage());
        buffer.clear();
        buffer.shrink_to(KEPT_BUFFER);
        message
    }
}

/// Checks the marker, and returns the body's length.
fn read_header(channel: &mut impl Read) -> io::Result<usize> {
    let mut marker = [0; MARKER.len()];
    channel.read_exact(&mut marker)?;
    if marker != MARKER {
        return Err(garbage());
    }
    let len = read_u32(channel)? as usize;
    if len > MAX_MESSAGE {
        let limit = MAX_MESSAGE / MIB;
        let what = format!("a message over the limit of {limit} MiB");
        return Err(io::Error::new(io::ErrorKind::InvalidData, what));
    }
    Ok(len)
}

fn read_u32(channel: &mut impl Read) -> io::Result<u32> {
    let mut bytes = [0; size_of::<u32>()];
    channel.read_exact(&mut bytes)?;
    Ok(u32::from_le_bytes(bytes))
}

fn garbage() -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, "garbage")
}
