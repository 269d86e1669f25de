//! Turns the failure of a Windows API call into an `io::Error`.

use std::io;

/// Takes the `BOOL` that a call has just returned. Zero means failure, and gives the system's last error.
pub fn check(succeeded: i32) -> io::Result<()> {
    if succeeded == 0 {
        return Err(io::Error::last_os_error());
    }
    Ok(())
}
