//! The host's side of the channel to a runner. Threads do all the reading and writing, so nothing
//! that a runner does, or fails to do, can block the window.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use crate::{ToHost, ToRunner, frame};

/// How many of the runner's messages may wait for the host to take them. This is small, so that a runner
/// that never stops talking cannot fill the host's memory.
const MAX_UNREAD_MESSAGES: usize = 2;

/// A message from the runner, or the error from trying to read one. An error is always the last message.
pub type Received = io::Result<ToHost>;

/// One queue to the thread that writes to the runner, and one from the thread that reads from it.
pub struct Connection {
    outgoing: Sender<Vec<u8>>,
    messages: Receiver<Received>,
}

impl Connection {
    pub fn start(reader: File, writer: File) -> Self {
        let (outgoing, to_write) = mpsc::channel();
        thread::spawn(move || write_messages(to_write, writer));
        let (to_host, messages) = mpsc::sync_channel(MAX_UNREAD_MESSAGES);
        thread::spawn(move || read_messages(reader, to_host));
        Self { outgoing, messages }
    }

    pub fn send(&self, message: &ToRunner) {
        let mut bytes = Vec::new();
        frame::write(message, &mut bytes).expect("writing to memory works");
        // This fails if the runner has gone. The reading thread reports that, so it is ignored here.
        let _ = self.outgoing.send(bytes);
    }

    /// The next message, if it has come.
    pub fn try_receive(&self) -> Result<Received, TryRecvError> {
        self.messages.try_recv()
    }

    /// Waits for the next message without going to sleep. Returns `None` if none comes within `limit`.
    pub fn spin_for_message(&self, limit: Duration) -> Option<Received> {
        let began = Instant::now();
        while began.elapsed() < limit {
            match self.messages.try_recv() {
                Ok(message) => return Some(message),
                Err(_) => thread::yield_now(),
            }
        }
        None
    }

    /// Sleeps until the next message comes, or until `limit` has passed.
    pub fn receive(&self, limit: Duration) -> Result<Received, RecvTimeoutError> {
        self.messages.recv_timeout(limit)
    }
}

fn write_messages(messages: Receiver<Vec<u8>>, mut writer: File) {
    for bytes in messages {
        if writer.write_all(&bytes).is_err() {
            return;
        }
    }
}

fn read_messages(reader: File, to_host: SyncSender<Received>) {
    let mut reader = frame::Reader::new(reader);
    loop {
        let message = reader.read();
        let is_last = message.is_err();
        let sent = to_host.send(message);
        if is_last || sent.is_err() {
            return;
        }
    }
}
