//! The messages between the host and a *runner*, the process that a game's library runs in. Both are
//! the same executable, so they always agree on the messages' format.

// The items are public only for the host's sake, so the plain ones need no docs.
#![allow(missing_docs)]
#![forbid(unsafe_code)]

mod connection;
mod frame;

use std::fs::File;
use std::io;

use host_core::game::{
    Call, CallOutput, CallbackList, Circumstances, Described, Fault, StackFrame,
};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;
use store::Change;

pub use connection::{Connection, Received};

/// A message from the host.
#[derive(Serialize, Deserialize)]
pub enum ToRunner<'a> {
    /// Names the library to load. This is always the first message.
    Load {
        library: std::ffi::OsString,
        /// Whether the library was built with no optimising, which affects how much stack it gets.
        is_quick: bool,
    },
    Call(Request<'a>),
    /// The reply to [`ToHost::Asked`]. `None` means that there is no answer, as for a missing file.
    Answer(Option<ByteBuf>),
    /// The game has hung. This asks the runner where the game is stuck.
    Locate,
}

/// One call into the game.
#[derive(Serialize, Deserialize)]
pub struct Request<'a> {
    pub call: Call<'a>,
    pub circumstances: Circumstances,
    /// The values of all the tunables, or `None` if no tunable has changed. A value of any type is packed
    /// into an `i128`. In the list, a `None` stands for the value that the library was built with.
    pub tunables: Option<Vec<Option<i128>>>,
}

/// A message from the runner.
#[derive(Serialize, Deserialize)]
pub enum ToHost {
    /// The library has loaded.
    Ready(Described),
    /// The game has a question, and waits for the answer. The question is the list's only callback.
    Asked(CallbackList),
    Done(CallResult),
    /// A backtrace is being made, so the delay is not a hang.
    Tracing,
    /// The game has called `exit`. Holds the backtrace of that call.
    Exiting(Vec<StackFrame>),
    Failed(Fault),
}

/// The effects of a call that has returned: its change to the state, and its callbacks.
#[derive(Serialize, Deserialize)]
pub struct CallResult {
    pub change: Change,
    pub output: CallOutput,
}

impl ToHost {
    /// Sends this message to the host, through the runner's end of the channel between them.
    pub fn send(&self, channel: &mut File) -> io::Result<()> {
        frame::write(self, channel)
    }
}

/// The end of the channel that a runner reads.
pub struct FromHost(frame::Reader);

impl FromHost {
    pub fn new(channel: File) -> Self {
        Self(frame::Reader::new(channel))
    }

    /// Waits for the next message. This fails once the host has gone.
    pub fn receive(&mut self) -> io::Result<ToRunner<'static>> {
        self.0.read()
    }
}
