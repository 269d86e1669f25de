//! Printing that never waits for the terminal, which may have stopped reading: a Windows console
//! does while text is selected, and any other after Ctrl-S.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Sender};
use std::sync::{Arc, LazyLock};
use std::thread;

use super::log;

/// The most bytes that wait. What is printed past that is dropped.
const MAX_WAITING: usize = 8 << 20;

/// What a piece of text costs to keep, besides its bytes.
const OVERHEAD: usize = 64;

/// One for both outputs, so that lines keep their order.
static QUEUE: LazyLock<Queue> = LazyLock::new(Queue::start);

/// Where text goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Out,
    Error,
    /// Standard error, with colours turned into whatever the terminal understands.
    Colored,
}

struct Queue {
    jobs: Sender<PrintJob>,
    waiting: Arc<AtomicUsize>,
    dropped: Arc<AtomicUsize>,
}

enum PrintJob {
    Print(Stream, Vec<u8>),
    /// Dropped once all that came before it has been printed.
    Flush(Sender<()>),
}

/// Prints a message of the host's own, and keeps it for the overlay.
pub fn say(line: &str) {
    print(Stream::Error, line.as_bytes());
    log::lock().write(line);
}

pub fn print(stream: Stream, bytes: &[u8]) {
    let queue = &*QUEUE;
    if queue.waiting.load(SeqCst) > MAX_WAITING {
        queue.dropped.fetch_add(bytes.len(), SeqCst);
    } else {
        queue.waiting.fetch_add(bytes.len() + OVERHEAD, SeqCst);
        let _ = queue.jobs.send(PrintJob::Print(stream, bytes.to_vec()));
    }
}

/// Waits until everything has been printed.
pub fn flush() {
    let (sender, done) = mpsc::channel();
    let _ = QUEUE.jobs.send(PrintJob::Flush(sender));
    let _ = done.recv();
}

impl Queue {
    fn start() -> Self {
        let (jobs, receiver) = mpsc::channel();
        let (waiting, dropped) = (Arc::<AtomicUsize>::default(), Arc::<AtomicUsize>::default());
        let queue = Self {
            jobs,
            waiting: waiting.clone(),
            dropped: dropped.clone(),
        };
        thread::spawn(move || {
            for job in receiver {
                match job {
                    PrintJob::Flush(done) => drop(done),
                    PrintJob::Print(stream, bytes) => {
                        let _ = write(stream, &bytes);
                        let size = bytes.len() + OVERHEAD;
                        let has_caught_up = waiting.fetch_sub(size, SeqCst) == size;
                        if has_caught_up && let lost @ 1.. = dropped.swap(0, SeqCst) {
                            say!("\n{lost} bytes were dropped while the terminal was not reading");
                        }
                    }
                }
            }
        });
        queue
    }
}

fn write(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    match stream {
        Stream::Out => io::stdout()
            .write_all(bytes)
            .and_then(|()| io::stdout().flush()),
        Stream::Error => io::stderr().write_all(bytes),
        Stream::Colored => anstream::stderr().write_all(bytes),
    }
}
