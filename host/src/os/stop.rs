//! [`Stop`] describes a crash or a hang in a runner. Each system's crash handler makes one.

/// The most frames of a stack that are noted for a backtrace.
pub const MAX_FRAMES: usize = 128;

/// Why a runner's thread was stopped, and where.
pub struct Stop {
    pub cause: Cause,
    /// Return addresses, innermost first.
    pub stack: Vec<usize>,
}

/// Why a runner's thread was stopped.
#[derive(Clone, Copy, PartialEq)]
pub enum Cause {
    /// There was no crash. The thread seems to be stuck, and the host has asked where it is.
    Asked,
    StackOverflow,
    /// The game called `abort`. Only Unix reports this, since on Windows no handler sees an abort.
    #[cfg_attr(windows, allow(dead_code))]
    Abort,
    /// Any other crash, with a description such as "segmentation fault (SIGSEGV)".
    Other(&'static str),
}
