//! Messages for people.

use std::io::{self, Write};
use std::sync::OnceLock;

static OUTPUT: OnceLock<fn(&str)> = OnceLock::new();

/// Prints a line for people. Unlike `eprintln!`, it does not panic when the terminal has gone.
macro_rules! say {
    ($($argument:tt)*) => {
        $crate::say::line(format!($($argument)*))
    };
}

/// Sends every message from now on to a function, in place of standard error.
#[cfg(feature = "dev")]
pub fn redirect(output: fn(&str)) {
    let _ = OUTPUT.set(output);
}

pub fn line(mut text: String) {
    text.push('\n');
    match OUTPUT.get() {
        Some(output) => output(&text),
        None => drop(io::stderr().write_all(text.as_bytes())),
    }
}
