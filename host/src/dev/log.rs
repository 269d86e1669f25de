//! The last lines that the game and the host have printed, for the overlay.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};

const MAX_LINES: usize = 2000;
const MAX_LINE_BYTES: usize = 500;

/// The last is the one being printed.
static LINES: Mutex<VecDeque<String>> = Mutex::new(VecDeque::new());

/// Adds text, which need not be whole lines.
pub fn write(text: &str) {
    let mut lines = lines();
    for (index, part) in text.split('\n').enumerate() {
        if index > 0 || lines.is_empty() {
            let excess = lines.len().saturating_sub(MAX_LINES - 1);
            lines.drain(..excess);
            lines.push_back(String::new());
        }
        let line = lines.back_mut().expect("there is one");
        line.push_str(&part[..part.floor_char_boundary(MAX_LINE_BYTES - line.len())]);
    }
}

/// Nothing can be printed while this is held.
pub fn lines() -> MutexGuard<'static, VecDeque<String>> {
    LINES.lock().unwrap_or_else(PoisonError::into_inner)
}
