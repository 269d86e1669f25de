//! Finds out where the game crashed or is stuck.
//!
//! A crashed thread may have no stack left, so it only says where its registers are, and then
//! sleeps. Another thread walks its stack from those.

use std::io;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, Ordering::SeqCst};
use std::thread::{self, Thread};

use windows_sys::Win32::Foundation::{
    STATUS_ACCESS_VIOLATION, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
    STATUS_STACK_OVERFLOW,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    AddVectoredExceptionHandler, CONTEXT, EXCEPTION_CONTINUE_SEARCH, EXCEPTION_POINTERS,
    GetThreadContext, SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
    SetUnhandledExceptionFilter,
};
use windows_sys::Win32::System::Threading::{
    GetCurrentThreadId, INFINITE, OpenThread, ResumeThread, Sleep, SuspendThread,
    THREAD_GET_CONTEXT, THREAD_SUSPEND_RESUME,
};

use crate::os::{Cause, Stop};

const MAX_FRAMES: usize = 128;

static WATCHER: OnceLock<Thread> = OnceLock::new();
static GAME_THREAD: AtomicU32 = AtomicU32::new(0);
static CRASH: AtomicPtr<EXCEPTION_POINTERS> = AtomicPtr::new(null_mut());
static IS_ASKED: AtomicBool = AtomicBool::new(false);

/// Hears of the first crash in this process.
pub struct CrashWatch(());

/// The system needs more alignment than `CONTEXT` declares.
#[derive(Default)]
#[repr(C, align(16))]
struct Registers(CONTEXT);

impl CrashWatch {
    /// Installs the handlers, and keeps a crash from waiting in a dialog.
    pub fn start() -> io::Result<Self> {
        WATCHER.get_or_init(thread::current);
        // SAFETY: the handlers have the right signatures, and live as long as the process.
        unsafe {
            SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
            SetUnhandledExceptionFilter(Some(crashed));
            AddVectoredExceptionHandler(1, Some(overflowed));
        }
        Ok(Self(()))
    }

    /// Waits for a crash, or for [`stop_game_thread`], on the thread that started the watch.
    pub fn wait(self) -> io::Result<Stop> {
        loop {
            // SAFETY: the crashed thread sleeps for ever, so its stack and what is on it stay.
            if let Some(crash) = unsafe { CRASH.load(SeqCst).as_ref() } {
                // SAFETY: the same.
                let (code, stack) = unsafe {
                    (
                        (*crash.ExceptionRecord).ExceptionCode,
                        walk(Registers(*crash.ContextRecord)),
                    )
                };
                return Ok(stop(cause_of(code), stack));
            }
            if IS_ASKED.load(SeqCst) {
                return Ok(stop(Cause::Asked, walk_game_thread()?));
            }
            thread::park();
        }
    }
}

/// Marks this thread as the one that calls the game.
pub fn watch_game_thread(_stack_size: usize) {
    // SAFETY: `GetCurrentThreadId` has no preconditions.
    GAME_THREAD.store(unsafe { GetCurrentThreadId() }, SeqCst);
}

/// Has the watch find out where the game's thread is.
pub fn stop_game_thread() {
    IS_ASKED.store(true, SeqCst);
    WATCHER.get().map(Thread::unpark);
}

/// Comes before all other handlers, since looking for those takes more stack than may be left.
unsafe extern "system" fn overflowed(crash: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes valid pointers.
    match unsafe { (*(*crash).ExceptionRecord).ExceptionCode } {
        STATUS_STACK_OVERFLOW => crashed(crash),
        _ => EXCEPTION_CONTINUE_SEARCH,
    }
}

extern "system" fn crashed(crash: *const EXCEPTION_POINTERS) -> i32 {
    let _ = CRASH.compare_exchange(null_mut(), crash.cast_mut(), SeqCst, SeqCst);
    WATCHER.get().map(Thread::unpark);
    loop {
        // SAFETY: `Sleep` has no preconditions.
        unsafe { Sleep(INFINITE) };
    }
}

fn cause_of(code: i32) -> Cause {
    match code {
        STATUS_STACK_OVERFLOW => Cause::StackOverflow,
        STATUS_ACCESS_VIOLATION => Cause::Other("access violation"),
        STATUS_ILLEGAL_INSTRUCTION => Cause::Other("illegal instruction"),
        STATUS_INTEGER_DIVIDE_BY_ZERO => Cause::Other("arithmetic error"),
        _ => Cause::Other("an exception that nothing handled"),
    }
}

fn stop(cause: Cause, mut stack: [usize; MAX_FRAMES]) -> Stop {
    // Names are looked up one byte back, where a call would be; the first address is exact.
    stack[0] += 1;
    Stop {
        cause,
        stack: stack.into_iter().filter(|&it| it > 1).collect(),
    }
}

/// The thread goes on afterwards, since it may hold the allocator's lock.
fn walk_game_thread() -> io::Result<[usize; MAX_FRAMES]> {
    // The program counter, the stack pointer and the integer registers of an x86-64.
    const CONTROL_AND_INTEGER: u32 = 0x10_0003;
    let mut registers = Registers(CONTEXT {
        ContextFlags: CONTROL_AND_INTEGER,
        ..CONTEXT::default()
    });
    // SAFETY: a bad handle only makes these calls fail. The thread stands still during the walk.
    unsafe {
        let thread = OpenThread(
            THREAD_GET_CONTEXT | THREAD_SUSPEND_RESUME,
            0,
            GAME_THREAD.load(SeqCst),
        );
        SuspendThread(thread);
        let stack =
            super::check(GetThreadContext(thread, &mut registers.0)).map(|()| walk(registers));
        ResumeThread(thread);
        stack
    }
}

/// The addresses on a thread's stack, innermost first, and then zeros. It does not allocate.
///
/// # Safety
///
/// The registers must be those of a thread of this process that is standing still.
#[cfg(target_arch = "x86_64")]
unsafe fn walk(mut registers: Registers) -> [usize; MAX_FRAMES] {
    use windows_sys::Win32::System::Diagnostics::Debug::{
        RtlLookupFunctionEntry, RtlVirtualUnwind,
    };

    let (mut stack, at) = ([0; MAX_FRAMES], &mut registers.0);
    for (depth, slot) in stack.iter_mut().enumerate() {
        *slot = at.Rip as usize;
        let (mut module, mut data, mut frame) = (0, null_mut(), 0);
        // SAFETY: the caller's promise. Only the innermost function can be one with no entry,
        // and such a one has its return address on top of the stack.
        unsafe {
            match RtlLookupFunctionEntry(at.Rip, &mut module, null_mut()) {
                entry if !entry.is_null() => {
                    RtlVirtualUnwind(
                        0,
                        module,
                        at.Rip,
                        entry,
                        at,
                        &mut data,
                        &mut frame,
                        null_mut(),
                    );
                }
                _ if depth == 0 => (at.Rip, at.Rsp) = (*(at.Rsp as *const u64), at.Rsp + 8),
                _ => break,
            }
        }
    }
    stack
}

/// # Safety
///
/// There is nothing to promise: on other processors a crash has no location.
#[cfg(not(target_arch = "x86_64"))]
unsafe fn walk(_: Registers) -> [usize; MAX_FRAMES] {
    [0; MAX_FRAMES]
}
