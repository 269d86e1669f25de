//! Prints from a thread of its own, so that the host is not held up when the terminal stops reading.
//! A Windows console stops while text is selected, and other terminals stop after Ctrl-S.

use std::io::{self, Write};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use store::MIB;

use super::log;

/// The most bytes that may wait in the queue. Any further text is dropped.
const MAX_WAITING: usize = 8 * MIB;

/// Roughly how many bytes of memory a queued piece of text takes, besides the text itself.
const OVERHEAD: usize = 64;

/// The queue to the thread that prints. Standard output and standard error share it, so that lines
/// keep their order.
static QUEUE: LazyLock<Sender<PrintJob>> = LazyLock::new(start_printer);

/// How much memory the text in the queue takes.
static BYTES_WAITING: AtomicUsize = AtomicUsize::new(0);

/// How much text has been dropped since the last warning about dropped text.
static BYTES_DROPPED: AtomicUsize = AtomicUsize::new(0);

/// Where text goes.
#[derive(Clone, Copy, PartialEq)]
pub enum Stream {
    Out,
    Error,
    /// Standard error, with colours turned into whatever the terminal understands.
    Colored,
}

enum PrintJob {
    Print(Stream, Vec<u8>),
    /// The printing thread drops this sender once it has done all earlier jobs. That wakes [`flush`].
    Flush(Sender<()>),
}

/// Prints a message of the host's own, and adds it to the overlay's log. The `say!` macro ends up here.
pub fn say(line: &str) {
    print(Stream::Error, line.as_bytes());
    log::lock().write(line);
}

/// Queues text for the terminal, or drops it if too much is waiting.
pub fn print(stream: Stream, bytes: &[u8]) {
    if BYTES_WAITING.load(SeqCst) > MAX_WAITING {
        BYTES_DROPPED.fetch_add(bytes.len(), SeqCst);
    } else {
        BYTES_WAITING.fetch_add(cost_of(bytes), SeqCst);
        let _ = QUEUE.send(PrintJob::Print(stream, bytes.to_vec()));
    }
}

/// Waits until everything has been printed.
pub fn flush() {
    let (sender, done) = mpsc::channel();
    let _ = QUEUE.send(PrintJob::Flush(sender));
    // Nothing is ever sent on this channel. The wait ends when the printing thread drops `sender`.
    let _ = done.recv();
}

fn cost_of(bytes: &[u8]) -> usize {
    bytes.len() + OVERHEAD
}

fn start_printer() -> Sender<PrintJob> {
    let (queue, jobs) = mpsc::channel();
    thread::spawn(move || do_jobs(jobs));
    queue
}

fn do_jobs(jobs: Receiver<PrintJob>) {
    for job in jobs {
        match job {
            PrintJob::Flush(done) => drop(done),
            PrintJob::Print(stream, bytes) => {
                let _ = write(stream, &bytes);
                let cost = cost_of(&bytes);
                let waiting_before = BYTES_WAITING.fetch_sub(cost, SeqCst);
                let is_queue_empty = waiting_before == cost;
                if is_queue_empty {
                    report_dropped();
                }
            }
        }
    }
}

fn report_dropped() {
    let lost = BYTES_DROPPED.swap(0, SeqCst);
    if lost > 0 {
        say!("\n{lost} bytes were dropped while the terminal was not reading");
    }
}

fn write(stream: Stream, bytes: &[u8]) -> io::Result<()> {
    match stream {
        Stream::Out => {
            io::stdout().write_all(bytes)?;
            io::stdout().flush()
        }
        Stream::Error => io::stderr().write_all(bytes),
        Stream::Colored => anstream::stderr().write_all(bytes),
    }
}
