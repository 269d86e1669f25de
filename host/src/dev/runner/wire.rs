//! The messages between the host and a runner. Both are the same executable, so they always agree.
//!
//! A message is a marker, its length, its checksum and MessagePack. The game shares the runner's
//! process and may scribble anywhere, so the host believes none of it unchecked.

use std::io::{self, Read};

use host_core::game::{Call, CallOutput, CallbackList, Described, Fault, StackFrame};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use store::Change;
use xxhash_rust::xxh3::xxh3_64;

const MARKER: [u8; 4] = *b"\xffKn\x01";
const HEADER: usize = 12;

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

/// Fills an empty buffer with a message, ready to be written in one piece.
pub fn encode(message: &impl Serialize, bytes: &mut Vec<u8>) {
    bytes.resize(HEADER, 0);
    rmp_serde::encode::write_named(bytes, message).expect("writing to memory works");
    let (header, body) = bytes.split_at_mut(HEADER);
    let len = u32::try_from(body.len()).unwrap_or(u32::MAX);
    header.copy_from_slice([MARKER, len.to_le_bytes(), checksum(body)].as_flattened());
}

/// Empties a buffer for the next message. Fresh memory would cost more than filling it does.
pub fn recycle(bytes: &mut Vec<u8>) {
    bytes.clear();
    bytes.shrink_to(KEPT_BUFFER);
}

/// Reads one message, by way of an empty buffer that it leaves empty.
/// An error of the kind `InvalidData` means that the bytes were not one.
pub fn read<T: DeserializeOwned>(channel: &mut impl Read, body: &mut Vec<u8>) -> io::Result<T> {
    let invalid = |what: String| io::Error::new(io::ErrorKind::InvalidData, what);
    let garbage = || invalid("garbage".to_owned());
    let mut word = || {
        let mut word = [0; 4];
        channel.read_exact(&mut word).map(|()| word)
    };
    if word()? != MARKER {
        return Err(garbage());
    }
    let len = u32::from_le_bytes(word()?) as usize;
    if len > MAX_MESSAGE {
        let limit = MAX_MESSAGE >> 20;
        return Err(invalid(format!("a message over the limit of {limit} MiB")));
    }
    let sum = word()?;
    body.reserve(len);
    if channel.take(len as u64).read_to_end(body)? < len {
        return Err(io::ErrorKind::UnexpectedEof.into());
    }
    if sum != checksum(body) {
        return Err(garbage());
    }
    let message = rmp_serde::from_slice(body).map_err(|_| garbage());
    recycle(body);
    message
}

fn checksum(body: &[u8]) -> [u8; 4] {
    (xxh3_64(body) as u32).to_le_bytes()
}
