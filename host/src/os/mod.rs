//! All that differs between systems. Each of the two modules has the same items.

use std::fs::Metadata;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;

/// To be held while there may be pipes that a new process would inherit, and hold open for good.
/// D-Bus has such pipes while SDL starts, and on macOS every pipe begins as one.
pub fn turn_to_spawn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// What tells a file from one that has replaced it.
pub type FileIdentity = (u64, Option<SystemTime>);

pub fn file_identity(file: &Metadata) -> FileIdentity {
    (file_number(file), file.created().ok())
}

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
