//! How much stack the game gets, so that what runs in development also runs when shipped.

use std::{io, panic, thread};

use store::MIB;

/// The bytes of stack that the game gets even with no state: 8 MiB.
const BASE_SIZE: usize = 8 * MIB;

/// How many copies of the state the stack has room for. Lightly optimised code copies values onto the
/// stack, and such a value may be the whole state.
const COPIES_OF_STATE: usize = 3;

/// The size of the game's stack, for a state of this many bytes.
pub fn size_for(state_size: usize) -> usize {
    BASE_SIZE + COPIES_OF_STATE * state_size
}

/// Like [`size_for`], for unoptimised code, which has larger stack frames and makes more copies. The
/// factors of 8 and 2 are generous. That costs little, since a stack takes memory only as it is used.
#[cfg(feature = "dev")]
pub fn size_for_quick_library(state_size: usize) -> usize {
    8 * BASE_SIZE + 2 * COPIES_OF_STATE * state_size
}

/// Starts a thread with enough stack for the `store` crate to recurse through a deeply nested state.
pub fn spawn<T: Send + 'static>(
    work: impl FnOnce() -> T + Send + 'static,
) -> thread::JoinHandle<T> {
    let thread = thread::Builder::new().stack_size(store::STACK_SIZE);
    thread.spawn(work).expect("a thread can be started")
}

/// Runs a main loop on a thread with enough stack both for the store's recursion and for calls into the
/// game. The main thread's stack is too small for that: on Windows it has 1 MB.
pub fn run_with_room_for<T: Send>(
    state_size: usize,
    main: impl FnOnce() -> T + Send,
) -> io::Result<T> {
    // On macOS only the main thread may open a window, so the loop stays on it. There, `build.rs` and
    // `cargo ship` tell the linker to enlarge the main thread's stack.
    if cfg!(target_os = "macos") {
        return Ok(main());
    }
    thread::scope(|scope| {
        let thread = thread::Builder::new()
            .name("game".to_owned())
            .stack_size(size_for(state_size) + store::STACK_SIZE)
            .spawn_scoped(scope, main)?;
        match thread.join() {
            Ok(result) => Ok(result),
            Err(payload) => panic::resume_unwind(payload),
        }
    })
}
