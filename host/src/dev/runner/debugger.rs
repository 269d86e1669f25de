//! Notices a debugger that attaches to a runner.

use std::process::Child;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};

use crate::os;

static WAS_EVER_ATTACHED: AtomicBool = AtomicBool::new(false);

/// Whether a debugger is attached to this runner now. The first time that one is found, a message
/// tells the author.
pub fn look_for(runner: &Child) -> bool {
    if !os::is_debugged(runner.id()) {
        return false;
    }
    let was_known = WAS_EVER_ATTACHED.swap(true, SeqCst);
    if !was_known {
        say!(
            "a debugger is attached to the game. From now on, builds have full debug information. \
             If the debugger shows no variables, save an edit and attach again"
        );
    }
    true
}

/// Whether [`look_for`] has ever found a debugger. If so, later builds have full debug information.
pub fn was_ever_attached() -> bool {
    WAS_EVER_ATTACHED.load(SeqCst)
}
