//! Finds out where the game crashed or is stuck.
//!
//! A crashed thread may have no stack left, so it only stores a pointer to its saved registers, and
//! then sleeps. Another thread uses those registers to walk the crashed thread's stack.

use std::io;
use std::ptr::null_mut;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicPtr, AtomicU32, Ordering::SeqCst};
use std::thread::{self, Thread};

use windows_sys::Win32::Foundation::{
    HANDLE, STATUS_ACCESS_VIOLATION, STATUS_ILLEGAL_INSTRUCTION, STATUS_INTEGER_DIVIDE_BY_ZERO,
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

use super::error::check;
use crate::os::stop::{Cause, MAX_FRAMES, Stop};

/// Asks `AddVectoredExceptionHandler` to call our handler before all the others.
const CALL_FIRST: u32 = 1;

/// The addresses on a thread's stack, innermost first, and then zeros.
type Stack = [usize; MAX_FRAMES];

/// The thread that waits in [`CrashWatch::wait`].
static WATCHER: OnceLock<Thread> = OnceLock::new();
/// The id of the thread that calls the game.
static GAME_THREAD: AtomicU32 = AtomicU32::new(0);
/// The system's description of the first crash. It is null until there has been one.
static CRASH: AtomicPtr<EXCEPTION_POINTERS> = AtomicPtr::new(null_mut());
/// Whether [`locate_game_thread`] has been called.
static IS_ASKED: AtomicBool = AtomicBool::new(false);

/// Waits for the first crash in this process. The private field ensures that only `start` makes a watch.
pub struct CrashWatch(());

/// A thread's registers. Windows needs a `CONTEXT` to be aligned more strictly than that type declares.
#[derive(Default)]
#[repr(C, align(16))]
struct Registers {
    context: CONTEXT,
}

impl CrashWatch {
    /// Installs the handlers, and turns off the dialog in which a crashed process would wait.
    pub fn start() -> io::Result<Self> {
        WATCHER.get_or_init(thread::current);
        // SAFETY: `SetErrorMode` has no preconditions.
        unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
        // SAFETY: the handler has the right signature, and lives as long as the process.
        unsafe { SetUnhandledExceptionFilter(Some(on_crash)) };
        // SAFETY: this handler too has the right signature, and lives as long as the process.
        unsafe { AddVectoredExceptionHandler(CALL_FIRST, Some(catch_overflow)) };
        Ok(Self(()))
    }

    /// Waits for a crash, or for [`locate_game_thread`]. Call this on the thread that called `start`.
    pub fn wait(self) -> io::Result<Stop> {
        loop {
            if let Some(crash) = first_crash() {
                return Ok(crash);
            }
            if IS_ASKED.load(SeqCst) {
                let stack = walk_game_thread()?;
                return Ok(stop(Cause::Asked, stack));
            }
            thread::park();
        }
    }
}

fn first_crash() -> Option<Stop> {
    // SAFETY: the pointer is null, or points into the stack of a thread that sleeps for ever.
    let crash = unsafe { CRASH.load(SeqCst).as_ref() }?;
    // SAFETY: the record is on the sleeping thread's stack, so its pointer stays valid.
    let code = unsafe { (*crash.ExceptionRecord).ExceptionCode };
    // SAFETY: the registers are on that stack too, so their pointer stays valid.
    let context = unsafe { *crash.ContextRecord };
    // SAFETY: the registers are those of the crashed thread, which stands still for ever.
    let stack = unsafe { walk(Registers { context }) };
    Some(stop(cause_of(code), stack))
}

/// Marks this thread as the one that calls the game. Only the Unix version needs the stack's size.
pub fn watch_game_thread(_stack_size: usize) {
    // SAFETY: `GetCurrentThreadId` has no preconditions.
    let thread = unsafe { GetCurrentThreadId() };
    GAME_THREAD.store(thread, SeqCst);
}

/// Asks [`CrashWatch::wait`] to find out where the game's thread is.
pub fn locate_game_thread() {
    IS_ASKED.store(true, SeqCst);
    wake_watcher();
}

fn wake_watcher() {
    if let Some(watcher) = WATCHER.get() {
        watcher.unpark();
    }
}

/// Catches a stack overflow before Windows searches for any other handler, since that search may take
/// more stack than is left.
unsafe extern "system" fn catch_overflow(exception: *mut EXCEPTION_POINTERS) -> i32 {
    // SAFETY: the system passes valid pointers.
    let code = unsafe { (*(*exception).ExceptionRecord).ExceptionCode };
    if code == STATUS_STACK_OVERFLOW {
        on_crash(exception)
    } else {
        EXCEPTION_CONTINUE_SEARCH
    }
}

/// Hands the crash to the watcher. This never returns, since `crash` points into this thread's stack.
extern "system" fn on_crash(crash: *const EXCEPTION_POINTERS) -> i32 {
    // `CRASH` is set only if it is still null, so the first crash is the one that is kept.
    let _ = CRASH.compare_exchange(null_mut(), crash.cast_mut(), SeqCst, SeqCst);
    wake_watcher();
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

fn stop(cause: Cause, mut stack: Stack) -> Stop {
    // The code that looks up these addresses subtracts 1 from each, to get from a return address back
    // to its call. The first address is exact already, so add 1 to cancel that.
    stack[0] += 1;
    // Drop the zeros that pad the stack. If the first address was one of them, it has just become 1.
    let used = stack.into_iter().filter(|&address| address > 1);
    Stop {
        cause,
        stack: used.collect(),
    }
}

/// Suspends the game's thread, walks its stack, and lets it go on. The thread may hold the
/// allocator's lock, so nothing here may allocate while the thread is suspended.
fn walk_game_thread() -> io::Result<Stack> {
    let access = THREAD_GET_CONTEXT | THREAD_SUSPEND_RESUME;
    // The zero asks for a handle that cannot be inherited.
    // SAFETY: `OpenThread` has no preconditions.
    let thread = unsafe { OpenThread(access, 0, GAME_THREAD.load(SeqCst)) };
    // SAFETY: a bad handle only makes the call fail.
    unsafe { SuspendThread(thread) };
    let stack = match registers_of(thread) {
        // SAFETY: the thread is suspended.
        Ok(registers) => Ok(unsafe { walk(registers) }),
        Err(error) => Err(error),
    };
    // SAFETY: a bad handle only makes the call fail.
    unsafe { ResumeThread(thread) };
    stack
}

fn registers_of(thread: HANDLE) -> io::Result<Registers> {
    // These flags ask for the program counter, stack pointer and integer registers of an x86-64.
    const CONTROL_AND_INTEGER: u32 = 0x10_0003;
    let mut registers = Registers::default();
    registers.context.ContextFlags = CONTROL_AND_INTEGER;
    // SAFETY: the context is aligned as the system needs, and a bad handle only makes the call
    // fail.
    check(unsafe { GetThreadContext(thread, &mut registers.context) })?;
    Ok(registers)
}

/// Walks a thread's stack. It does not allocate.
///
/// # Safety
///
/// The registers must be those of a thread of this process that is standing still.
#[cfg(target_arch = "x86_64")]
unsafe fn walk(mut registers: Registers) -> Stack {
    let mut stack = [0; MAX_FRAMES];
    let context = &mut registers.context;
    // `Rip` is the program counter, and `Rsp` is the stack pointer.
    for (depth, slot) in stack.iter_mut().enumerate() {
        *slot = context.Rip as usize;
        // SAFETY: the caller promises that the thread stands still.
        let has_unwound = unsafe { unwind_by_table(context) };
        if has_unwound {
            continue;
        }
        // The address is not in the unwinding tables. At depth 0, it is in a *leaf* function: one that
        // calls no others, and so needs no table. At any other depth, the stack has ended.
        if depth > 0 {
            break;
        }
        // SAFETY: a leaf function has its return address on top of the stack. The thread stands
        // still, so its stack can be read.
        context.Rip = unsafe { *(context.Rsp as *const u64) };
        context.Rsp += size_of::<u64>() as u64;
    }
    stack
}

/// Turns a function's registers into its caller's. Returns false, and changes nothing, if the
/// function has no entry in the unwinding tables.
///
/// # Safety
///
/// The registers must be those of a thread of this process that is standing still.
#[cfg(target_arch = "x86_64")]
unsafe fn unwind_by_table(context: &mut CONTEXT) -> bool {
    use windows_sys::Win32::System::Diagnostics::Debug::{
        RtlLookupFunctionEntry, RtlVirtualUnwind, UNW_FLAG_NHANDLER,
    };

    // The lookup sets this to the address of the executable or DLL that the function is in.
    let mut module = 0;
    // SAFETY: any address may be looked up.
    let entry = unsafe { RtlLookupFunctionEntry(context.Rip, &mut module, null_mut()) };
    if entry.is_null() {
        return false;
    }
    let mut unused_handler_data = null_mut();
    let mut unused_frame = 0;
    // SAFETY: the entry is the one for this address, and the stack that is read stands still.
    unsafe {
        RtlVirtualUnwind(
            UNW_FLAG_NHANDLER,
            module,
            context.Rip,
            entry,
            context,
            &mut unused_handler_data,
            &mut unused_frame,
            null_mut(),
        )
    };
    true
}

/// On other processors the stack is not walked, so a crash has no location.
///
/// # Safety
///
/// There is nothing to promise. This is `unsafe` only to match the version for x86-64.
#[cfg(not(target_arch = "x86_64"))]
unsafe fn walk(_: Registers) -> Stack {
    [0; MAX_FRAMES]
}
