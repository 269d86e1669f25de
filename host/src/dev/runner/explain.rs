//! Turns what a crash handler has noted into a fault that the author can read.

use host_core::game::{Fault, FaultKind, StackFrame, panics};

use crate::os::{Cause, Stop};

pub const STACK_OVERFLOW: &str = "stack overflow";

/// Makes a fault, with a backtrace, for a thread that has crashed or that the host has interrupted.
pub fn fault_of(stop: &Stop) -> Fault {
    let frames = look_up(&stop.stack);
    let is_on_stack = |name: &str| frames.iter().any(|it| it.function.contains(name));
    let fault = match (stop.cause, panics::last()) {
        // The host has asked where the game is stuck. The message is left for the host to fill in,
        // since the runner does not know how long the host has waited.
        (Cause::Asked, _) => Fault::new(FaultKind::Hang, ""),
        (Cause::StackOverflow, _) => Fault::crash(STACK_OVERFLOW),
        // Rust aborts when an allocation fails. Only the names of its functions on the stack show that.
        (Cause::Abort, _) if is_on_stack("alloc_error") || is_on_stack("rust_oom") => {
            Fault::crash("out of memory: an allocation failed")
        }
        (Cause::Abort, Some(panic)) if is_on_stack("panic") => {
            // Rust has aborted because a panic could not unwind. That panic already has a message and a
            // backtrace, so `frames` is not needed.
            return Fault {
                kind: FaultKind::Crash,
                ..panic
            };
        }
        (Cause::Abort, _) => Fault::crash("the game aborted (SIGABRT)"),
        (Cause::Other(cause), _) => Fault::crash(cause),
    };
    fault.traced(frames)
}

/// Finds the function and the source line of each return address. With inlining, one address may
/// give several stack frames.
pub fn look_up(stack: &[usize]) -> Vec<StackFrame> {
    let mut frames = Vec::new();
    for &address in stack {
        backtrace::resolve(address as *mut _, |symbol| frames.push(frame_of(symbol)));
    }
    frames
}

fn frame_of(symbol: &backtrace::Symbol) -> StackFrame {
    let function = match symbol.name() {
        Some(name) => format!("{name:#}"),
        None => String::new(),
    };
    let location = match (symbol.filename(), symbol.lineno()) {
        (Some(file), Some(line)) => format!("{}:{line}", file.display()),
        _ => String::new(),
    };
    StackFrame { function, location }
}
