//! Passes on what the game prints, but not a flood of it.

use std::io::Read;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::dev::log;
use crate::dev::terminal::{self, Stream};

/// The most that is passed on in one second, for each of the two outputs.
const MAX_PER_SECOND: usize = 1 << 20;

/// Copies until the runner has gone.
pub fn forward(
    mut from: impl Read + Send + 'static,
    to: Stream,
    is_muted: Arc<AtomicBool>,
) -> JoinHandle<()> {
    thread::spawn(move || {
        let mut buffer = [0; 8 << 10];
        let (mut second_began, mut printed) = (Instant::now(), 0);
        while let Ok(len @ 1..) = from.read(&mut buffer) {
            if second_began.elapsed() >= Duration::from_secs(1) {
                (second_began, printed) = (Instant::now(), 0);
            }
            if printed >= MAX_PER_SECOND || is_muted.load(SeqCst) {
                continue;
            }
            terminal::print(to, &buffer[..len]);
            log::lock().write(&String::from_utf8_lossy(&buffer[..len]));
            printed += len;
            if printed >= MAX_PER_SECOND {
                let limit = MAX_PER_SECOND >> 20;
                say!(
                    "\nthe game prints more than the limit of {limit} MiB a second; dropping the rest"
                );
            }
        }
    })
}
