//! The last lines that the game and the host have printed, for the overlay.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

const MAX_LINES: usize = 2000;
const MAX_LINE_BYTES: usize = 500;

static LOG: Mutex<Log> = Mutex::new(Log {
    lines: VecDeque::new(),
    unfinished: String::new(),
});

/// Oldest first.
#[derive(Default)]
pub struct Log {
    /// Each with how many times in a row it was printed.
    lines: VecDeque<(String, u64)>,
    /// What has been printed since the last line break.
    unfinished: String,
}

impl Log {
    /// Adds text, which need not be whole lines.
    pub fn write(&mut self, text: &str) {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                self.end_line();
            }
            let room = MAX_LINE_BYTES - self.unfinished.len();
            self.unfinished += &part[..part.floor_char_boundary(room)];
        }
    }

    /// Each line, and how many times in a row it was printed.
    pub fn lines(&self) -> impl Iterator<Item = (&str, u64)> {
        let unfinished = Some((&*self.unfinished, 1)).filter(|it| !it.0.is_empty());
        let whole = self.lines.iter().map(|(line, times)| (&**line, *times));
        whole.chain(unfinished)
    }

    fn end_line(&mut self) {
        let line = std::mem::take(&mut self.unfinished);
        match self.lines.back_mut() {
            Some((last, times)) if *last == line => *times += 1,
            _ => self.lines.push_back((line, 1)),
        }
        self.lines
            .drain(..self.lines.len().saturating_sub(MAX_LINES));
    }
}

/// Nothing can be printed while this is held.
pub fn lock() -> MutexGuard<'static, Log> {
    LOG.lock().unwrap_or_else(PoisonError::into_inner)
}
