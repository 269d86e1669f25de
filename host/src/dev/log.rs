//! The last lines that the game and the host have printed, for the overlay.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

const MAX_LINES: usize = 2000;
const MAX_LINE_BYTES: usize = 500;

static LOG: Mutex<Log> = Mutex::new(Log {
    lines: VecDeque::new(),
    unfinished: String::new(),
});

/// The printed lines, oldest first.
#[derive(Default)]
pub struct Log {
    lines: VecDeque<Line>,
    /// What has been printed since the last line break.
    unfinished: String,
}

/// A printed line. The same text printed several times in a row is one `Line`.
#[derive(Clone)]
pub struct Line {
    pub text: String,
    /// How many times in a row it was printed.
    pub times: u64,
}

impl Log {
    /// Adds text, which need not be whole lines.
    pub fn write(&mut self, text: &str) {
        for (index, part) in text.split('\n').enumerate() {
            let follows_line_break = index > 0;
            if follows_line_break {
                self.end_line();
            }
            // A line that is too long is cut short.
            let room = MAX_LINE_BYTES - self.unfinished.len();
            self.unfinished += &part[..part.floor_char_boundary(room)];
        }
    }

    /// Copies each line that `is_wanted` accepts, including an unfinished last line.
    pub fn lines_where(&self, is_wanted: impl Fn(&str) -> bool) -> Vec<Line> {
        let wanted = self.lines.iter().filter(|line| is_wanted(&line.text));
        let mut lines: Vec<_> = wanted.cloned().collect();
        if !self.unfinished.is_empty() && is_wanted(&self.unfinished) {
            let text = self.unfinished.clone();
            lines.push(Line { text, times: 1 });
        }
        lines
    }

    fn end_line(&mut self) {
        let text = std::mem::take(&mut self.unfinished);
        match self.lines.back_mut() {
            Some(last) if last.text == text => last.times += 1,
            _ => self.lines.push_back(Line { text, times: 1 }),
        }
        if self.lines.len() > MAX_LINES {
            self.lines.pop_front();
        }
    }
}

/// Locks the log. Anything that prints has to wait until the guard is dropped.
pub fn lock() -> MutexGuard<'static, Log> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}
