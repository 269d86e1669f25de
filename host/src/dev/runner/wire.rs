//! The messages between the host and a runner. Both are the same executable, so they always agree.
//!
//! A message is a marker, its length, MessagePack and its checksum. The game shares the runner's
//! process and may scribble anywhere, so the host believes none of it unchecked.

use std::io::{self, BufWriter, Read, Write};

use host_core::game::{Call, CallOutput, CallbackList, Described, Fault, StackFrame};
use rmp_serde::encode::write_named;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use store::Change;
use xxhash_rust::xxh3::{Xxh3Default, xxh3_64};

const MARKER: [u8; 4] = *b"\xffKn\x01";

/// Room for the largest change to the state together with the longest list of callbacks.
const MAX_MESSAGE: usize = 640 << 20;

/// Room for a frame of 100,000 sprites, but not for the largest state.
const KEPT_BUFFER: usize = 16 << 20;

/// From the host.
#[derive(Serialize, Deserialize)]
pub enum ToRunner<'a> {
    /// The first: the path of the library.
    Load(std::ffi::OsString),
    Call(Request<'a>),
    Answer(Option<ByteBuf>),
    /// The game has hung: say where.
    Locate,
}

/// One call into the game.
#[derive(Serialize, Deserialize)]
pub struct Request<'a> {
    pub call: Call<'a>,
    /// Changes whenever earlier answers to questions are out of date.
    pub answers_version: u64,
    /// Settings for all the tunables, if they have changed.
    pub tunables: Option<Vec<Option<i128>>>,
}

/// From the runner.
#[derive(Serialize, Deserialize)]
pub enum ToHost {
    Ready(Described),
    Asked(CallbackList),
    Done(CallResult),
    /// A backtrace is being made, so the delay is not a hang.
    Tracing,
    /// The game has called `exit` from here.
    Exiting(Vec<StackFrame>),
    Failed(Fault),
}

/// What a call that returned has done.
#[derive(Serialize, Deserialize)]
pub struct CallResult {
    pub change: Change,
    pub output: CallOutput,
}

/// Writes one message. Encoding it once for each of its parts costs less than copying a large
/// picture into a buffer. The checksum is last, so that both ends work it out at the same time.
pub fn write(message: &impl Serialize, channel: impl Write) -> io::Result<()> {
    let encode = |to: &mut dyn Write| write_named(to, message).map_err(io::Error::other);
    let (mut len, mut hasher, mut channel) = (0, Xxh3Default::new(), BufWriter::new(channel));
    encode(&mut Sink(|bytes: &[u8]| len += bytes.len()))?;
    let len = u32::try_from(len).unwrap_or(u32::MAX);
    channel.write_all([MARKER, len.to_le_bytes()].as_flattened())?;
    encode(&mut channel)?;
    // A small message goes in one piece, and so wakes its reader once.
    if len as usize > channel.capacity() {
        channel.flush()?;
    }
    encode(&mut Sink(|bytes: &[u8]| hasher.update(bytes)))?;
    channel.write_all(&(hasher.digest() as u32).to_le_bytes())?;
    channel.flush()
}

/// Shows a function all that is written, and keeps none of it.
struct Sink<F>(F);

impl<F: FnMut(&[u8])> Write for Sink<F> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        (self.0)(bytes);
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Reads one message, by way of an empty buffer that it leaves empty.
/// An error of the kind `InvalidData` means that the bytes were not one.
pub fn read<T: DeserializeOwned>(channel: &mut impl Read, body: &mut Vec<u8>) -> io::Result<T> {
    let invalid = |what: String| io::Error::new(io::ErrorKind::InvalidData, what);
    let garbage = || invalid("garbage".to_owned());
    if read_word(channel)? != MARKER {
        return Err(garbage());
    }
    let len = u32::from_le_bytes(read_word(channel)?) as usize;
    if len > MAX_MESSAGE {
        let limit = MAX_MESSAGE >> 20;
        return Err(invalid(format!("a message over the limit of {limit} MiB")));
    }
    body.reserve(len);
    if channel.take(len as u64).read_to_end(body)? < len {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    if xxh3_64(body) as u32 != u32::from_le_bytes(read_word(channel)?) {
        return Err(garbage());
    }
    let message = rmp_serde::from_slice(body).map_err(|_| garbage());
    // It is kept, since fresh memory would cost more than filling it does.
    body.clear();
    body.shrink_to(KEPT_BUFFER);
    message
}

fn read_word(channel: &mut impl Read) -> io::Result<[u8; 4]> {
    let mut word = [0; 4];
    channel.read_exact(&mut word).map(|()| word)
}
