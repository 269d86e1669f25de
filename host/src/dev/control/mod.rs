//! `--control`: commands on standard input, and JSON on standard output.

mod command;
mod gesture;
mod reply;

use std::fs::File;
use std::io::{self, BufRead, Read, Write};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use anyhow::{Context, Result, anyhow};
use serde::Serialize;

pub use command::{Command, FRAMES_TO_CHECK, HELP};
pub use gesture::Gesture;
pub use reply::Reply;

use super::messages::{Message, Sender};
use super::session::Status;
use crate::os;

const MAX_LINE: usize = 1 << 20;

/// The two streams.
pub struct Control {
    lines: Receiver<Result<Command>>,
    next: Option<Result<Command>>,
    /// A command is being carried out, so no later one may be answered.
    owes_reply: bool,
    output: File,
}

impl Control {
    /// Takes over standard input and output.
    pub fn open(sender: Sender) -> io::Result<Self> {
        // Bounded, so that a long script waits in its pipe rather than in memory.
        let (to_main, lines) = mpsc::sync_channel(16);
        thread::spawn(move || {
            let mut input = io::stdin().lock();
            let lines = std::iter::from_fn(|| read_line(&mut input));
            let lines = lines.filter(|line| !line.as_ref().is_ok_and(String::is_empty));
            let commands = lines.map(|line| line?.parse());
            for command in commands.chain([Ok(Command::EndOfInput)]) {
                let _ = to_main.send(command);
                sender.send(Message::Wake);
            }
        });
        Ok(Self {
            lines,
            next: None,
            owes_reply: false,
            output: os::take_stdout()?,
        })
    }

    /// Writes one line.
    pub fn write(&mut self, message: &impl Serialize) {
        let mut line = serde_json::to_vec(message).expect("replies are plain JSON");
        line.push(b'\n');
        let _ = self.output.write_all(&line);
    }

    /// Answers `status` while the game keeps the host waiting. Returns whether `quit` is next.
    pub fn reply_while_busy(&mut self, status: &Status) -> bool {
        if self.owes_reply {
            return false;
        }
        while let Some(line) = self.take_if(|it| matches!(it, Command::Status)) {
            self.reply(line.map(|_| Reply::Status(status.clone())));
        }
        matches!(self.next, Some(Ok(Command::Quit | Command::EndOfInput)))
    }

    /// The next line, if it has come and is either an error or a command that can run now.
    pub fn take_if(&mut self, can_run: impl Fn(&Command) -> bool) -> Option<Result<Command>> {
        if self.next.is_none() {
            self.next = self.lines.try_recv().ok();
        }
        let line = self
            .next
            .take_if(|line| line.as_ref().map_or(true, can_run));
        self.owes_reply = line.is_some();
        line
    }

    /// Answers the line that was taken last.
    pub fn reply(&mut self, result: Result<Reply>) {
        #[derive(Serialize)]
        struct Line {
            ok: bool,
            #[serde(flatten)]
            reply: Reply,
        }
        let ok = result.is_ok();
        let reply = result.unwrap_or_else(|error| Reply::Error {
            error: format!("{error:#}"),
        });
        self.write(&Line { ok, reply });
        self.owes_reply = false;
    }
}

/// One trimmed line, or `None` at the end of input.
fn read_line(input: &mut impl BufRead) -> Option<Result<String>> {
    let mut line = Vec::new();
    let mut limited = input.take((MAX_LINE + "\r\n".len()) as u64);
    limited
        .read_until(b'\n', &mut line)
        .ok()
        .filter(|&len| len > 0)?;
    let is_cut = limited.limit() == 0 && !line.ends_with(b"\n");
    if is_cut {
        input.skip_until(b'\n').ok()?;
    }
    if is_cut || line.trim_ascii_end().len() > MAX_LINE {
        let limit = MAX_LINE >> 20;
        return Some(Err(anyhow!("the line is over the limit of {limit} MiB")));
    }
    let line = String::from_utf8(line).context("the line is not UTF-8");
    Some(line.map(|it| it.trim_start_matches('\u{feff}').trim().to_owned()))
}
