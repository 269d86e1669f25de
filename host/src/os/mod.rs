//! All that differs between systems. Each of the two modules has the same items.

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;

/// Why a runner's thread was stopped, and where.
pub struct Stop {
    pub cause: Cause,
    /// Return addresses, innermost first.
    pub stack: Vec<usize>,
}

/// Why a runner's thread was stopped.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// The host wants to know where it is stuck.
    Asked,
    StackOverflow,
    #[cfg_attr(windows, allow(dead_code))]
    Abort,
    /// Any other crash, in words.
    Other(&'static str),
}
