//! Passes on what the game prints, but not a flood of it.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use store::MIB;

use crate::dev::log;
use crate::dev::terminal::{self, Stream};

/// The most that is passed on in one second. Standard output and standard error are counted apart.
const MAX_MIB_PER_SECOND: usize = 1;
const MAX_BYTES_PER_SECOND: usize = MAX_MIB_PER_SECOND * MIB;

const BUFFER_SIZE: usize = 8 * 1024;

/// Starts a thread that copies a runner's output to the terminal and the log, until the output ends.
/// While `is_muted` is set, the output is dropped instead.
pub fn forward(
    from: impl Read + Send + 'static,
    to: Stream,
    is_muted: Arc<AtomicBool>,
) -> JoinHandle<()> {
    thread::spawn(move || copy(from, to, &is_muted))
}

fn copy(mut from: impl Read, to: Stream, is_muted: &AtomicBool) {
    let mut buffer = [0; BUFFER_SIZE];
    let mut second_began = Instant::now();
    let mut bytes_this_second = 0;
    while let Ok(len) = from.read(&mut buffer)
        && len > 0
    {
        if second_began.elapsed() >= Duration::from_secs(1) {
            second_began = Instant::now();
            bytes_this_second = 0;
        }
        if bytes_this_second >= MAX_BYTES_PER_SECOND || is_muted.load(SeqCst) {
            // The output is dropped. It still has to be read, or the game would block on a full pipe.
            continue;
        }
        let bytes = &buffer[..len];
        terminal::print(to, bytes);
        log::lock().write(&String::from_utf8_lossy(bytes));
        bytes_this_second += len;
        if bytes_this_second >= MAX_BYTES_PER_SECOND {
            say!(
                "\nthe game prints more than the limit of {MAX_MIB_PER_SECOND} MiB a second; dropping the rest"
            );
        }
    }
}
