//! Catches the game's panics. The host cannot, since the library has its own copy of `std`.

use std::backtrace::Backtrace;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};

use crate::abi::{Bytes, Outcome, Panic};

thread_local! {
    /// Whether this thread is inside [`catch`].
    static IS_CATCHING: Cell<bool> = const { Cell::new(false) };
}

/// Sends every panic in this library to the host, in place of printing it. `panicked` is the host's
/// function that receives the reports.
pub fn report_to(panicked: extern "C" fn(&Panic)) {
    panic::set_hook(Box::new(move |info| {
        let message = info.payload_as_str().unwrap_or("a panic with no message");
        let location = info.location().map(ToString::to_string).unwrap_or_default();
        let report = |backtrace: Option<&str>| {
            panicked(&Panic {
                message: Bytes::new(Some(message.as_bytes())),
                location: Bytes::new(Some(location.as_bytes())),
                backtrace: Bytes::new(backtrace.map(str::as_bytes)),
                // A stray panic is one that no `catch` will stop, such as one on a thread that the game
                // has started.
                is_stray: !IS_CATCHING.get(),
            });
        };
        // Making a backtrace is so slow that the host could think that the game has hung. So the panic is
        // reported twice: at once with no backtrace, and then with one.
        report(None);
        report(Some(&Backtrace::force_capture().to_string()));
    }));
}

/// Runs `code`, and stops a panic at the edge of the library.
pub fn catch(code: &mut dyn FnMut()) -> Outcome {
    IS_CATCHING.set(true);
    // `AssertUnwindSafe` is justified, since the host throws away whatever a failed call wrote. So no
    // half-changed value is seen again.
    let result = panic::catch_unwind(AssertUnwindSafe(code));
    IS_CATCHING.set(false);
    match result {
        Ok(()) => Outcome::Returned,
        Err(_) => Outcome::Panicked,
    }
}
