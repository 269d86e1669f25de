//! `say!` prints a line for people to read, and `Warnings` keeps a warning from being printed twice.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::OnceLock;

/// The most warnings that one [`Warnings`] prints. Without a limit, a game that makes a new mistake
/// in each frame would fill the memory and the terminal.
const MAX_WARNINGS: usize = 100;

/// The function that was given to [`redirect`], if any.
static OUTPUT: OnceLock<fn(&str)> = OnceLock::new();

/// Prints a line for people. Unlike `eprintln!`, it does not panic when the terminal has gone.
#[macro_export]
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::say::line(format!($($argument)*))
    };
}

/// Sends every message from now on to a function, in place of standard error. Only the first call
/// has any effect.
pub fn redirect(output: fn(&str)) {
    let _ = OUTPUT.set(output);
}

/// Prints one line. It is public only so that [`say!`] can call it from other crates.
#[doc(hidden)]
pub fn line(mut text: String) {
    text.push('\n');
    match OUTPUT.get() {
        Some(output) => output(&text),
        None => {
            let _ = io::stderr().write_all(text.as_bytes());
        }
    }
}

/// Says each warning once, since the same mistake comes with every frame.
#[derive(Default)]
pub struct Warnings(HashSet<String>);

impl Warnings {
    /// Says a warning, unless it has been said already or there have been too many.
    pub fn warn(&mut self, warning: String) {
        let is_new = self.note_if_new(&warning);
        if is_new {
            line(warning);
        }
    }

    /// Returns whether a warning should be said, and from then on counts it as said.
    pub fn note_if_new(&mut self, warning: &str) -> bool {
        if self.0.len() > MAX_WARNINGS || self.0.contains(warning) {
            return false;
        }
        self.0.insert(warning.to_owned());
        // The first warning past the limit is replaced by a notice. Later ones return early, above.
        if self.0.len() > MAX_WARNINGS {
            say!("there have been {MAX_WARNINGS} warnings of this kind, so no more are shown");
            return false;
        }
        true
    }
}
