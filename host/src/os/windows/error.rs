//! The system's way of saying that a call has failed.

use std::io;

/// For a call that returns zero when it fails.
pub fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}
