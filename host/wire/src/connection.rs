//! The host's side of the channel to a runner. Threads do all the reading and writing, so nothing
//! that a runner does, or fails to do, can block the window.

use std::fs::File;
use std::io::{self, Write};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender, TryRecvError};
use std::thread;
use std::time::{Duration, Instant};

use crate::{ToHost, ToRunner, frame};

/// How many reports may wait in the queue. This is small, so that a runner that never stops talking
/// cannot fill the host's memory.
const MAX_UNREAD_REPORTS: usize = 2;

/// A message from the runner, or the error from trying to read one. An error is always the last report.
pub type Report = io::Result<ToHost>;

/// One queue to the thread that writes to the runner, and one from the thread that reads from it.
pub struct Connection {
    outgoing: Sender<Vec<u8>>,
    reports: Receiver<Report>,
}

impl Connection {
    pub fn start(reader: File, writer: File) -> Self {
        let (outgoing, to_write) = mpsc::channel();
        thread::spawn(move || write_messages(to_write, writer));
        let (to_host, reports) = mpsc::sync_channel(MAX_UNREAD_REPORTS);
        thread::spawn(move || read_reports(reader, to_host));
        Self { outgoing, reports }
    }

    pub fn send(&self, message: &ToRunner) {
        let mut bytes = Vec::new();
        frame::write(message, &mut bytes).expect("writing to memory works");
        // If the runner has gone, the next report says so.
        let _ = self.outgoing.send(bytes);
    }

    /// The next report, if it has come.
    pub fn try_receive(&self) -> Result<Report, TryRecvError> {
        self.reports.try_recv()
    }

    /// Waits for the next report without going to sleep. Returns `None` if none comes within `limit`.
    pub fn spin_for_report(&self, limit: Duration) -> Option<Report> {
        let began = Instant::now();
        while began.elapsed() < limit {
            match self.reports.try_recv() {
                Ok(report) => return Some(report),
                Err(_) => thread::yield_now(),
            }
        }
        None
    }

    /// Sleeps until the next report comes, or until `limit` has passed.
    pub fn receive(&self, limit: Duration) -> Result<Report, RecvTimeoutError> {
        self.reports.recv_timeout(limit)
    }
}

fn write_messages(messages: Receiver<Vec<u8>>, mut writer: File) {
    for bytes in messages {
        if writer.write_all(&bytes).is_err() {
            return;
        }
    }
}

fn read_reports(reader: File, to_host: SyncSender<Report>) {
    let mut reader = frame::Reader::new(reader);
    loop {
        let report = reader.read();
        let is_last = report.is_err();
        let sent = to_host.send(report);
        if is_last || sent.is_err() {
            return;
        }
    }
}
