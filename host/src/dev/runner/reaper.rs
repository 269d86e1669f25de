//! Uses background threads to wait for killed runners to exit. A large process takes a while to
//! exit, and the next frame should not wait for that.

use std::process::Child;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::library::Library;

/// When the host quits, it waits at most this long for its runners to exit.
const TIME_TO_END: Duration = Duration::from_millis(500);

/// What is left of a runner that has been killed.
pub struct Remains {
    /// The runner's process, or `None` if it is already known to have exited.
    pub child: Option<Child>,
    /// The library is held here, since its file can be deleted only once the runner has gone.
    pub library: Option<Arc<Library>>,
    /// The threads that pass on what the runner has printed.
    pub printers: Vec<JoinHandle<()>>,
}

impl Remains {
    pub fn reap_in_background(self) {
        let reaper = thread::spawn(move || self.reap());
        let mut reapers = reapers();
        reapers.retain(|it| !it.is_finished());
        reapers.push(reaper);
    }

    /// Waits for the process to exit, lets go of its library, and waits for the last of its output.
    fn reap(self) {
        if let Some(mut child) = self.child {
            let _ = child.wait();
        }
        drop(self.library);
        for printer in self.printers {
            let _ = printer.join();
        }
    }
}

/// Gives killed runners a moment to exit, and their last output a moment to be printed.
pub fn wait_until_all_are_gone() {
    let reapers = reapers();
    wait_until(TIME_TO_END, || reapers.iter().all(JoinHandle::is_finished));
}

/// Waits until `is_done`, but no longer than `limit`. This polls, since `std` cannot wait for a
/// process or a thread with a time limit.
pub fn wait_until(limit: Duration, mut is_done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_done() && began.elapsed() < limit {
        thread::sleep(Duration::from_millis(1));
    }
}

/// The threads that are waiting for old runners.
fn reapers() -> MutexGuard<'static, Vec<JoinHandle<()>>> {
    static REAPERS: Mutex<Vec<JoinHandle<()>>> = Mutex::new(Vec::new());
    REAPERS.lock().unwrap_or_else(PoisonError::into_inner)
}
