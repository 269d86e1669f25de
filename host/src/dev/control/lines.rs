//! Reads standard input on a thread, which can be stopped with no byte lost.

use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::Command;
use crate::dev::messages::{Message, Sender};
use crate::os;

const MAX_LINE: usize = 1 << 20;

/// More than `Stdin`'s own buffer, which therefore stays empty.
const BUFFER: usize = 64 << 10;

/// How long to try to stop a read, on a system that may not allow it.
const TIME_TO_STOP: Duration = Duration::from_secs(1);

/// The commands that have come.
pub struct Lines {
    lines: Receiver<Line>,
    thread: JoinHandle<()>,
    is_stopped: Arc<AtomicBool>,
}

/// One line, as it came and as what it means.
pub struct Line {
    pub bytes: Vec<u8>,
    pub command: Result<Command>,
}

/// Standard input, which seems to end once the flag is set.
struct Stoppable(Arc<AtomicBool>);

impl Read for Stoppable {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.0.load(SeqCst) {
            return Ok(0);
        }
        let result = io::stdin().read(buffer);
        result.or_else(|error| self.0.load(SeqCst).then_some(0).ok_or(error))
    }
}

impl Lines {
    /// Reads `unread`, and then standard input.
    pub fn start(sender: Sender, unread: Vec<u8>) -> Self {
        // Bounded, so that a long script waits in its pipe rather than in memory.
        let (to_main, lines) = mpsc::sync_channel(16);
        let is_stopped = Arc::<AtomicBool>::default();
        let input = Cursor::new(unread).chain(Stoppable(is_stopped.clone()));
        let thread = thread::spawn(move || {
            let mut input = BufReader::with_capacity(BUFFER, input);
            let lines = std::iter::from_fn(|| read_line(&mut input)).filter_map(|bytes| {
                let command = parse(&bytes).transpose()?;
                Some(Line { bytes, command })
            });
            let end = Line {
                bytes: Vec::new(),
                command: Ok(Command::EndOfInput),
            };
            for line in lines.chain([end]) {
                let _ = to_main.send(line);
                sender.send(Message::Wake);
            }
        });
        Self {
            lines,
            thread,
            is_stopped,
        }
    }

    /// The next, if it has come.
    pub fn take(&self) -> Option<Line> {
        self.lines.try_recv().ok()
    }

    /// Stops reading, and returns all that has not been taken. The last may be part of a line.
    pub fn stop(self) -> Vec<Line> {
        self.is_stopped.store(true, SeqCst);
        let (mut rest, began) = (Vec::new(), Instant::now());
        loop {
            match self.lines.recv_timeout(Duration::from_millis(1)) {
                Ok(line) => rest.push(line),
                Err(RecvTimeoutError::Timeout) if began.elapsed() < TIME_TO_STOP => {
                    os::interrupt_read(&self.thread);
                }
                Err(_) => return rest,
            }
        }
    }
}

/// One line with its end, or `None` at the end of input. One that is too long is cut, but stays so.
fn read_line(input: &mut impl BufRead) -> Option<Vec<u8>> {
    let mut line = Vec::new();
    let mut limited = input.take((MAX_LINE + "\r\n".len()) as u64);
    limited
        .read_until(b'\n', &mut line)
        .ok()
        .filter(|&len| len > 0)?;
    if limited.limit() == 0 && !line.ends_with(b"\n") {
        input.skip_until(b'\n').ok()?;
        line.extend(b"...\n");
    }
    Some(line)
}

/// `None` for a blank line.
fn parse(line: &[u8]) -> Result<Option<Command>> {
    let (len, limit) = (line.trim_ascii_end().len(), MAX_LINE >> 20);
    ensure!(len <= MAX_LINE, "the line is over the limit of {limit} MiB");
    let text = str::from_utf8(line).context("the line is not UTF-8")?;
    let text = text.trim_start_matches('\u{feff}').trim();
    (!text.is_empty()).then(|| text.parse()).transpose()
}
