//! The system's way of saying that a call has failed.

use std::io;

/// Makes a `Result` of what a system call has returned, where zero means that it failed.
pub fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}
