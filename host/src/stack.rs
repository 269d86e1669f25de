//! How much stack the game gets, so that what runs in development also runs when shipped.

use std::{io, panic, thread};

/// For a state of this many bytes. Lightly optimised code makes copies on the stack, which may be
/// of the whole state.
pub fn size_for(state: usize) -> usize {
    (8 << 20) + 3 * state
}

/// Starts a thread that can walk the most deeply nested state.
pub fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> thread::JoinHandle<T> {
    let thread = thread::Builder::new().stack_size(store::STACK_SIZE);
    thread.spawn(work).expect("a thread can be started")
}

/// Runs a main loop, which walks states and may call the game itself. The main thread will not do
/// for that: on Windows it has 1 MB.
pub fn run_with_room_for<T: Send>(state: usize, main: impl FnOnce() -> T + Send) -> io::Result<T> {
    // There, only the main thread may open a window. `build.rs` and `cargo ship` enlarge its stack.
    if cfg!(target_os = "macos") {
        return Ok(main());
    }
    thread::scope(|scope| {
        let thread = thread::Builder::new().name("game".to_owned());
        let thread = thread
            .stack_size(size_for(state) + store::STACK_SIZE)
            .spawn_scoped(scope, main)?;
        Ok(thread.join().unwrap_or_else(|it| panic::resume_unwind(it)))
    })
}
