//! Messages for people.

use std::collections::HashSet;
use std::io::{self, Write};
use std::sync::OnceLock;

/// A game that makes up a new mistake in each frame must fill neither memory nor the terminal.
const MAX_WARNINGS: usize = 100;

static OUTPUT: OnceLock<fn(&str)> = OnceLock::new();

/// Prints a line for people. Unlike `eprintln!`, it does not panic when the terminal has gone.
#[macro_export]
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::say::line(format!($($argument)*))
    };
}

/// Sends every message from now on to a function, in place of standard error.
pub fn redirect(output: fn(&str)) {
    let _ = OUTPUT.set(output);
}

#[doc(hidden)]
pub fn line(mut text: String) {
    text.push('\n');
    match OUTPUT.get() {
        Some(output) => output(&text),
        None => drop(io::stderr().write_all(text.as_bytes())),
    }
}

/// Says each warning once, since the same mistake comes with every frame.
#[derive(Default)]
pub struct Warnings(HashSet<String>);

impl Warnings {
    /// Says it, unless it has been said or there have been very many.
    pub fn warn(&mut self, warning: String) {
        if self.is_new(&warning) {
            line(warning);
        }
    }

    /// Whether it would be said. It then counts as said.
    pub fn is_new(&mut self, warning: &str) -> bool {
        if self.0.len() > MAX_WARNINGS || !self.0.insert(warning.to_owned()) {
            return false;
        }
        if self.0.len() > MAX_WARNINGS {
            say!("there have been {MAX_WARNINGS} warnings of this kind, so no more are shown");
            return false;
        }
        true
    }
}
