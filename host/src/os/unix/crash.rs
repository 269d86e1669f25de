//! Finds out where the game crashed or is stuck.
//!
//! A signal handler may do almost nothing, so this one only notes addresses and wakes another
//! thread, which is then free to allocate while it looks up their names.

use std::ffi::{c_int, c_void};
use std::io::{self, PipeReader, Read};
use std::os::fd::IntoRawFd;
use std::ptr::null_mut;
use std::sync::atomic::{AtomicBool, AtomicI32, AtomicUsize, Ordering::SeqCst};

use crate::os::{Cause, Stop};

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
const NEAR: usize = 256 << 10;

static WAKE: AtomicI32 = AtomicI32::new(-1);
static GAME_THREAD: AtomicUsize = AtomicUsize::new(0);
static STACK_END: AtomicUsize = AtomicUsize::new(0);
static IS_STOPPED: AtomicBool = AtomicBool::new(false);
static INTERRUPTED: AtomicUsize = AtomicUsize::new(0);
static BAD_ADDRESS: AtomicUsize = AtomicUsize::new(0);
static STACK: [AtomicUsize; 128] = [const { AtomicUsize::new(0) }; _];

/// Hears of the first crash in this process.
pub struct CrashWatch(PipeReader);

impl CrashWatch {
    /// Installs the handlers.
    pub fn start() -> io::Result<Self> {
        let (reader, writer) = io::pipe()?;
        WAKE.store(writer.into_raw_fd(), SeqCst);
        for signal in SIGNALS {
            // SAFETY: zeros are a valid `sigaction`, and `stopped` has the `SA_SIGINFO` signature.
            unsafe {
                let mut action: libc::sigaction = std::mem::zeroed();
                action.sa_sigaction = stopped as *const () as usize;
                action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
                libc::sigaction(signal, &action, null_mut());
            }
        }
        Ok(Self(reader))
    }

    /// Waits for a crash, or for [`stop_game_thread`].
    pub fn wait(mut self) -> io::Result<Stop> {
        let mut signal = [0];
        self.0.read_exact(&mut signal)?;
        let is_overflow = BAD_ADDRESS.load(SeqCst).abs_diff(STACK_END.load(SeqCst)) < NEAR;
        let cause = match signal[0].into() {
            ASK => Cause::Asked,
            libc::SIGSEGV | libc::SIGBUS if is_overflow => Cause::StackOverflow,
            libc::SIGSEGV => Cause::Other("segmentation fault (SIGSEGV)"),
            libc::SIGBUS => Cause::Other("bad memory access (SIGBUS)"),
            libc::SIGFPE => Cause::Other("arithmetic error (SIGFPE)"),
            libc::SIGABRT => Cause::Abort,
            _ => Cause::Other("illegal instruction"),
        };
        let stack = STACK.iter().map(|it| it.load(SeqCst));
        let mut stack: Vec<_> = stack.take_while(|&it| it != 0).collect();
        // Names are looked up one byte back, where a call would be; this address is exact.
        let interrupted = INTERRUPTED.load(SeqCst);
        match stack.iter_mut().find(|it| **it == interrupted) {
            Some(address) => *address += 1,
            // Apple's unwinder leaves out the interrupted function.
            None => stack.insert(0, interrupted + 1),
        }
        Ok(Stop { cause, stack })
    }
}

/// Marks this thread, which has just started with `stack_size` bytes, as the one that calls the game.
pub fn watch_game_thread(stack_size: usize) {
    let spare = Vec::leak(vec![0_u8; 256 << 10]);
    let spare = libc::stack_t {
        ss_sp: spare.as_mut_ptr().cast(),
        ss_size: spare.len(),
        ss_flags: 0,
    };
    STACK_END.store((&raw const spare).addr() - stack_size, SeqCst);
    // SAFETY: the memory is leaked, so the handler has room even when the real stack is full.
    unsafe { libc::sigaltstack(&spare, null_mut()) };
    // SAFETY: `pthread_self` has no preconditions.
    GAME_THREAD.store(unsafe { libc::pthread_self() } as usize, SeqCst);
}

/// Makes the game's thread say where it is.
pub fn stop_game_thread() {
    if let thread @ 1.. = GAME_THREAD.load(SeqCst) {
        // SAFETY: a thread that has called the game lives as long as the process.
        unsafe { libc::pthread_kill(thread as libc::pthread_t, ASK) };
    }
}

extern "C" fn stopped(signal: c_int, info: *mut libc::siginfo_t, context: *mut c_void) {
    if !IS_STOPPED.swap(true, SeqCst) {
        // SAFETY: the system passes valid pointers. Only one thread ever gets here, and neither
        // unwinding nor `write` allocates.
        unsafe {
            BAD_ADDRESS.store((*info).si_addr().addr(), SeqCst);
            INTERRUPTED.store(program_counter(&*context.cast()), SeqCst);
            let mut slots = STACK.iter();
            backtrace::trace_unsynchronized(|frame| {
                slots
                    .next()
                    .map(|slot| slot.store(frame.ip().addr(), SeqCst))
                    .is_some()
            });
            libc::write(WAKE.load(SeqCst), [signal as u8].as_ptr().cast(), 1);
        }
    }
    // A stuck thread goes on, so that it cannot hold the allocator's lock. A crashed one cannot.
    if signal != ASK {
        loop {
            // SAFETY: `pause` has no preconditions.
            unsafe { libc::pause() };
        }
    }
}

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
