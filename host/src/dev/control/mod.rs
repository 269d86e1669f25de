//! `--control`: commands on standard input, and JSON on standard output.

mod arguments;
mod command;
mod gesture;
mod lines;
mod reply;
mod words;

use std::fs::File;
use std::io::{self, Write};

use anyhow::Result;
use serde::Serialize;

pub use command::{Command, FRAMES_TO_CHECK};
pub use reply::Reply;
pub use words::help;

use super::messages::Sender;
use super::session::Status;
use crate::os;
use lines::{Line, Lines};

/// The stream that commands come from, and the one that replies go to.
pub struct Control {
    lines: Lines,
    /// A line that has been read, but whose command cannot run yet.
    next: Option<Line>,
    /// Whether a command is still being carried out. If so, no later command may be answered yet.
    owes_reply: bool,
    output: File,
}

impl Control {
    /// Takes over standard input and output. If this host replaces an earlier one, `unread` has the lines
    /// that the earlier host did not carry out. They come before the rest of standard input.
    pub fn open(sender: Sender, unread: Vec<u8>) -> io::Result<Self> {
        Ok(Self {
            lines: Lines::start(sender, unread),
            next: None,
            owes_reply: false,
            output: os::take_stdout()?,
        })
    }

    /// Leaves both streams to another host. Returns the input that was read but not carried out,
    /// and the output stream.
    pub fn close(self) -> (Vec<u8>, File) {
        let later_lines = self.lines.stop();
        let lines = self.next.into_iter().chain(later_lines);
        let unread = lines.flat_map(|it| it.bytes).collect();
        (unread, self.output)
    }

    /// Writes `message` as one line of JSON.
    pub fn write(&mut self, message: &impl Serialize) {
        let mut line = serde_json::to_vec(message).expect("replies are plain JSON");
        line.push(b'\n');
        let _ = self.output.write_all(&line);
    }

    /// Answers any `status` commands that come next, for use during a long call into the game. Returns
    /// true if `quit` or the end of input is waiting after them.
    ///
    /// Replies must stay in order. So while an earlier command awaits its reply, this only returns false.
    pub fn reply_while_busy(&mut self, status: &Status) -> bool {
        if self.owes_reply {
            return false;
        }
        while let Some(command) = self.take_if(|it| matches!(it, Command::Status)) {
            // A line that does not parse is taken too, and is answered with its error.
            self.reply(command.map(|_| Reply::Status(status.clone())));
        }
        let next = self.next.as_ref().map(|it| &it.command);
        matches!(next, Some(Ok(Command::Quit | Command::EndOfInput)))
    }

    /// Takes the next command, if one has come and `can_run` accepts it. A line that does not parse is
    /// always taken, as an error. The caller must answer what it takes with [`Control::reply`].
    pub fn take_if(&mut self, can_run: impl Fn(&Command) -> bool) -> Option<Result<Command>> {
        if self.next.is_none() {
            self.next = self.lines.take();
        }
        let is_ready = |line: &mut Line| match &line.command {
            Ok(command) => can_run(command),
            Err(_) => true,
        };
        let line = self.next.take_if(is_ready);
        self.owes_reply = line.is_some();
        line.map(|it| it.command)
    }

    /// Answers the line that was taken last.
    pub fn reply(&mut self, result: Result<Reply>) {
        #[derive(Serialize)]
        struct ReplyLine {
            ok: bool,
            #[serde(flatten)]
            reply: Reply,
        }
        let ok = result.is_ok();
        let reply = result.unwrap_or_else(|error| Reply::Error {
            error: format!("{error:#}"),
        });
        self.write(&ReplyLine { ok, reply });
        self.owes_reply = false;
    }
}
