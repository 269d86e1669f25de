//! Reads the commands for `--control` from standard input, on a thread. The thread can be stopped
//! without losing any input, so that a new host can carry on where this one has left off.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use store::MIB;

use super::command::Command;
use crate::dev::messages::{Message, Sender};
use crate::os;

/// The most bytes that a line may have.
const MAX_LINE: usize = MIB;

/// How many bytes each read asks for. This is more than `Stdin`'s own buffer holds, so `Stdin` bypasses
/// that buffer. Bytes left in it would be lost when another host takes over the input.
const BUFFER_SIZE: usize = 64 * 1024;

/// Only a few lines are read ahead, so that a long script waits in its pipe rather than in memory.
const MAX_UNTAKEN_LINES: usize = 16;

const BYTE_ORDER_MARK: char = '\u{feff}';

/// How long to keep trying to interrupt a read. On some systems the interruption may never work.
const TIME_TO_STOP: Duration = Duration::from_secs(1);

/// The lines that have been read, and the thread that reads them.
pub struct Lines {
    lines: Receiver<Line>,
    thread: JoinHandle<()>,
    is_stopped: Arc<AtomicBool>,
}

/// One line of input: its bytes, and the command that they parse as.
pub struct Line {
    /// Kept so that a new host can read the line again, if this host has not carried it out.
    pub bytes: Vec<u8>,
    pub command: Result<Command>,
}

/// A reader of standard input. Once `is_stopped` is set, it acts as if the input had ended.
struct StoppableStdin {
    is_stopped: Arc<AtomicBool>,
}

impl Read for StoppableStdin {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.is_stopped.load(SeqCst) {
            return Ok(0);
        }
        match io::stdin().read(buffer) {
            // `Lines::stop` has interrupted the read.
            Err(_) if self.is_stopped.load(SeqCst) => Ok(0),
            result => result,
        }
    }
}

impl Lines {
    /// Starts the thread. It reads `unread`, the input that an earlier host has left, and then standard
    /// input.
    pub fn start(sender: Sender, unread: Vec<u8>) -> Self {
        let (to_main, lines) = mpsc::sync_channel(MAX_UNTAKEN_LINES);
        let is_stopped = Arc::<AtomicBool>::default();
        let stdin = StoppableStdin {
            is_stopped: is_stopped.clone(),
        };
        let input = Cursor::new(unread).chain(stdin);
        let thread = thread::spawn(move || {
            read_commands(input, |line| {
                let _ = to_main.send(line);
                sender.send(Message::Wake);
            });
        });
        Self {
            lines,
            thread,
            is_stopped,
        }
    }

    /// The next line, if it has come.
    pub fn take(&self) -> Option<Line> {
        self.lines.try_recv().ok()
    }

    /// Stops reading, and returns the lines that have not been taken. The last may be unfinished.
    pub fn stop(self) -> Vec<Line> {
        self.is_stopped.store(true, SeqCst);
        let began = Instant::now();
        let mut rest = Vec::new();
        loop {
            match self.lines.recv_timeout(Duration::from_millis(1)) {
                Ok(line) => rest.push(line),
                // The thread may be blocked in a read, where it cannot see `is_stopped`.
                Err(RecvTimeoutError::Timeout) if began.elapsed() < TIME_TO_STOP => {
                    os::interrupt_read(&self.thread);
                }
                // The thread has ended, or the time to stop it has run out.
                Err(_) => return rest,
            }
        }
    }
}

/// Delivers each line that is not blank, and then [`Command::EndOfInput`].
fn read_commands(input: impl Read, deliver: impl Fn(Line)) {
    let mut input = BufReader::with_capacity(BUFFER_SIZE, input);
    while let Some(bytes) = read_line(&mut input) {
        let command = match parse(&bytes) {
            Ok(Some(command)) => Ok(command),
            Ok(None) => continue,
            Err(error) => Err(error),
        };
        deliver(Line { bytes, command });
    }
    deliver(Line {
        bytes: Vec::new(),
        command: Ok(Command::EndOfInput),
    });
}

/// One line with its line break, or `None` at the end of input.
///
/// If a line is too long, only its start is kept. What is kept is still over the limit, so `parse`
/// refuses it.
fn read_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let most_bytes = MAX_LINE + "\r\n".len();
    let mut limited = input.take(most_bytes as u64);
    let len = limited.read_until(b'\n', &mut line).ok()?;
    if len == 0 {
        return None;
    }
    let is_cut = limited.limit() == 0 && !line.ends_with(b"\n");
    if is_cut {
        input.skip_until(b'\n').ok()?;
        // The dots keep the line too long even if it was cut among spaces, which `parse` would trim.
        line.extend(b"...\n");
    }
    Some(line)
}

/// Parses a line as a command. Returns `None` for a blank line.
fn parse(line: &[u8]) -> Result<Option<Command>> {
    let len = line.trim_ascii_end().len();
    let limit = MAX_LINE / MIB;
    ensure!(len <= MAX_LINE, "the line is over the limit of {limit} MiB");
    let text = str::from_utf8(line).context("the line is not UTF-8")?;
    let text = text.trim_start_matches(BYTE_ORDER_MARK).trim();
    if text.is_empty() {
        return Ok(None);
    }
    Ok(Some(text.parse()?))
}
