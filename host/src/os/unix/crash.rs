//! Finds out where the game crashed or is stuck.
//!
//! Almost nothing is safe to do in a signal handler, so `on_signal` only notes addresses and wakes
//! another thread. That thread is free to allocate while it looks up the functions' names.

use std::ffi::{c_int, c_void};
use std::io::{self, PipeReader, Read};
use std::os::fd::IntoRawFd;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::SeqCst};

use super::signals::set_handler;
use crate::os::stop::{Cause, MAX_FRAMES, Stop};

/// The signal that asks the game's thread where it is.
const ASK: c_int = libc::SIGUSR2;
const SIGNALS: [c_int; 7] = [
    ASK,
    libc::SIGSEGV,
    libc::SIGBUS,
    libc::SIGILL,
    libc::SIGFPE,
    libc::SIGTRAP,
    libc::SIGABRT,
];

/// How close to the end of the stack a bad access must be to count as an overflow.
const OVERFLOW_DISTANCE: usize = 256 * 1024;

/// The size of the handler's own stack. The handler cannot use the thread's stack, which may be full.
const HANDLER_STACK_SIZE: usize = 256 * 1024;

/// The pipe through which the handler wakes [`CrashWatch::wait`], or -1 until there is one.
static WAKE_PIPE: AtomicI32 = AtomicI32::new(-1);

// These two are set by `watch_game_thread`, and are zero until then.
/// The id of the thread that calls the game.
static GAME_THREAD: AtomicUsize = AtomicUsize::new(0);
/// Roughly the lowest address of the game thread's stack, which is where it overflows.
static STACK_END: AtomicUsize = AtomicUsize::new(0);

// These four are set by the handler, for the first signal only.
/// Whether a signal has come.
static IS_STOPPED: AtomicBool = AtomicBool::new(false);
/// The address of the instruction that was running.
static INTERRUPTED_AT: AtomicUsize = AtomicUsize::new(0);
/// The address that could not be read or written, if the signal was for a bad memory access.
static BAD_ADDRESS: AtomicUsize = AtomicUsize::new(0);
/// The backtrace: return addresses, innermost first, and then zeros.
static BACKTRACE: [AtomicUsize; MAX_FRAMES] = [const { AtomicUsize::new(0) }; _];

/// Waits for the first crash in this process.
pub struct CrashWatch {
    wake_pipe: PipeReader,
}

impl CrashWatch {
    /// Installs the handlers.
    pub fn start() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        WAKE_PIPE.store(writer.into_raw_fd(), SeqCst);
        // In order, these flags give the handler the fault's details, run it on its own stack, and
        // restart any system call that it interrupts.
        let flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        for signal in SIGNALS {
            // SAFETY: `on_signal` has the `SA_SIGINFO` signature, and neither allocates nor locks.
            unsafe { set_handler(signal, on_signal as *const (), flags) };
        }
        Ok(Self { wake_pipe: reader })
    }

    /// Waits for a crash, or for [`locate_game_thread`].
    pub fn wait(mut self) -> io::Result<Stop> {
        // The handler writes one byte, which is the signal's number.
        let mut signal = [0];
        self.wake_pipe.read_exact(&mut signal)?;
        Ok(Stop {
            cause: cause_of(signal[0].into()),
            stack: noted_backtrace(),
        })
    }
}

fn cause_of(signal: c_int) -> Cause {
    let distance = BAD_ADDRESS.load(SeqCst).abs_diff(STACK_END.load(SeqCst));
    let is_at_stack_end = distance < OVERFLOW_DISTANCE;
    match signal {
        ASK => Cause::Asked,
        libc::SIGSEGV | libc::SIGBUS if is_at_stack_end => Cause::StackOverflow,
        libc::SIGSEGV => Cause::Other("segmentation fault (SIGSEGV)"),
        libc::SIGBUS => Cause::Other("bad memory access (SIGBUS)"),
        libc::SIGFPE => Cause::Other("arithmetic error (SIGFPE)"),
        libc::SIGABRT => Cause::Abort,
        libc::SIGTRAP => Cause::Other("trap or breakpoint (SIGTRAP)"),
        _ => Cause::Other("illegal instruction"),
    }
}

/// The addresses that the handler has noted.
fn noted_backtrace() -> Vec<usize> {
    let entries = BACKTRACE.iter().map(|it| it.load(SeqCst));
    let mut addresses: Vec<_> = entries.take_while(|&address| address != 0).collect();
    // The code that looks up these addresses subtracts 1 from each, to get from a return address back
    // to its call. The interrupted instruction's address is exact already, so add 1 to cancel that.
    let interrupted = INTERRUPTED_AT.load(SeqCst);
    match addresses.iter().position(|&address| address == interrupted) {
        Some(index) => addresses[index] += 1,
        // Apple's unwinder leaves out the interrupted function.
        None => addresses.insert(0, interrupted + 1),
    }
    addresses
}

/// Marks this thread as the one that calls the game. The thread must have only just started, with a
/// stack of `stack_size` bytes.
pub fn watch_game_thread(stack_size: usize) {
    let memory = Vec::leak(vec![0_u8; HANDLER_STACK_SIZE]);
    let handler_stack = libc::stack_t {
        ss_sp: memory.as_mut_ptr().cast(),
        ss_size: memory.len(),
        ss_flags: 0,
    };
    // The thread is new, so the address of any local variable is near the start of its stack. Stacks
    // grow downwards, so the end is at a lower address.
    let stack_start = (&raw const handler_stack).addr();
    STACK_END.store(stack_start - stack_size, SeqCst);
    // SAFETY: the memory is leaked, so it is there for as long as the handler may need it.
    unsafe { libc::sigaltstack(&handler_stack, null_mut()) };
    // SAFETY: `pthread_self` has no preconditions.
    let thread = unsafe { libc::pthread_self() };
    GAME_THREAD.store(thread as usize, SeqCst);
}

/// Interrupts the game's thread, so that [`CrashWatch::wait`] can report where it is.
pub fn locate_game_thread() {
    let thread = GAME_THREAD.load(SeqCst);
    if thread != 0 {
        // SAFETY: the id is still valid, since the game's thread lives as long as the process.
        unsafe { libc::pthread_kill(thread as libc::pthread_t, ASK) };
    }
}

/// The signal handler. Nothing that it calls may allocate or lock.
extern "C" fn on_signal(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    let was_stopped = IS_STOPPED.swap(true, SeqCst);
    if !was_stopped {
        // SAFETY: the system passes a valid pointer, and the address is only used as a number.
        let bad_address = unsafe { (*info).si_addr() };
        BAD_ADDRESS.store(bad_address.addr(), SeqCst);
        // SAFETY: with `SA_SIGINFO`, the system passes a valid pointer to this type.
        let context = unsafe { &*context.cast::<libc::ucontext_t>() };
        INTERRUPTED_AT.store(program_counter(context), SeqCst);
        // SAFETY: only one thread ever finds `IS_STOPPED` false, so no other makes this call.
        unsafe { note_backtrace() };
        wake_watch(signal);
    }
    // A thread that has crashed sleeps for ever. One that was only asked where it is must go on,
    // since it may hold the allocator's lock, which `CrashWatch::wait` needs.
    if signal != ASK {
        loop {
            // SAFETY: `pause` has no preconditions.
            unsafe { libc::pause() };
        }
    }
}

/// Fills [`BACKTRACE`] with this thread's addresses.
///
/// # Safety
///
/// No other thread may call this at the same time.
unsafe fn note_backtrace() {
    let mut entries = BACKTRACE.iter();
    // Returns whether to go on to the next frame.
    let note = |frame: &backtrace::Frame| {
        let Some(entry) = entries.next() else {
            return false;
        };
        entry.store(frame.ip().addr(), SeqCst);
        true
    };
    // SAFETY: the caller promises that no other thread is doing this. Unwinding does not allocate.
    unsafe { backtrace::trace_unsynchronized(note) };
}

fn wake_watch(signal: c_int) {
    let message = [signal as u8];
    let pipe = WAKE_PIPE.load(SeqCst);
    // SAFETY: the pipe is never closed, the length is the message's, and a handler may call
    // `write`.
    unsafe { libc::write(pipe, message.as_ptr().cast(), message.len()) };
}

/// The address of the interrupted instruction, or 0 on a system that is not listed here.
fn program_counter(context: &libc::ucontext_t) -> usize {
    std::cfg_select! {
        all(target_os = "linux", target_arch = "x86_64") => {
            context.uc_mcontext.gregs[libc::REG_RIP as usize] as usize
        }
        all(target_os = "linux", target_arch = "aarch64") => { context.uc_mcontext.pc as usize }
        all(target_os = "macos", target_arch = "aarch64") => {
            // SAFETY: the system fills in the pointer.
            unsafe { (*context.uc_mcontext).__ss.__pc as usize }
        }
        _ => { 0 }
    }
}
