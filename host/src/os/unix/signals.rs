//! Installs signal handlers, and wakes a thread with a signal.

use std::ffi::c_int;
use std::os::unix::thread::JoinHandleExt;
use std::thread::JoinHandle;

/// Installs the handler for a signal. The handler runs on whichever thread gets the signal.
///
/// # Safety
///
/// The handler must be an `extern "C" fn` with the signature that `flags` asks for, and must do
/// only what is allowed in a signal handler.
pub unsafe fn set_handler(signal: c_int, handler: *const (), flags: c_int) {
    // SAFETY: zeros are a valid `sigaction`.
    let mut action: libc::sigaction = unsafe { std::mem::zeroed() };
    action.sa_sigaction = handler as usize;
    action.sa_flags = flags;
    // SAFETY: the caller vouches for the handler.
    unsafe { libc::sigaction(signal, &action, std::ptr::null_mut()) };
}

/// If `thread` is blocked in a read, makes that read fail. This sends the thread a signal, since a read
/// is interrupted whenever a handler runs, even one that does nothing.
pub fn interrupt_read(thread: &JoinHandle<()>) {
    extern "C" fn do_nothing(_signal: c_int) {}

    // `SA_RESTART` is left out, since with that flag the read would go on waiting.
    let no_flags = 0;
    // SAFETY: the handler does nothing. It takes one argument, as it must without `SA_SIGINFO`.
    unsafe { set_handler(libc::SIGUSR1, do_nothing as *const (), no_flags) };
    // SAFETY: the thread has not been joined, so its id is still its own.
    unsafe { libc::pthread_kill(thread.as_pthread_t(), libc::SIGUSR1) };
}
