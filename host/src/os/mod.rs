//! Everything that differs between operating systems. The modules `unix` and `windows` have the
//! same items.

use std::fs::Metadata;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::SystemTime;

mod channel;
mod stop;

pub use stop::{Cause, MAX_FRAMES, Stop};

#[cfg(unix)]
mod unix;
#[cfg(unix)]
pub use unix::*;

#[cfg(windows)]
mod windows;
#[cfg(windows)]
pub use windows::*;

/// Takes a lock that keeps other threads from starting a process.
///
/// A new process may inherit pipes that were not meant for it, and then keeps them open for good. So
/// hold this lock while starting a process, and also at these times, when such pipes exist:
///
/// - While SDL starts, since D-Bus opens pipes that can be inherited.
/// - While making a pipe, since on macOS every new pipe can be inherited for a moment.
pub fn lock_spawning() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Identifies a file, so that it can be told from another that has replaced it at the same path.
#[derive(Clone, Copy, PartialEq)]
pub struct FileIdentity {
    /// The inode on Unix, and always 0 on Windows.
    number: u64,
    created: Option<SystemTime>,
}

pub fn file_identity(file: &Metadata) -> FileIdentity {
    FileIdentity {
        number: file_number(file),
        created: file.created().ok(),
    }
}
