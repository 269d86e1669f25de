//! Takes the reports from the game's panic hook. The hook may run on any thread, so the reports are
//! kept in statics.

use std::any::Any;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use kit::abi::{Bytes, Panic};

use super::fault::{Fault, FaultKind, StackFrame};

/// The latest panic on the thread that calls the game. The game may still catch it, so it counts as a
/// fault only if the call fails.
static LAST: Mutex<Option<Fault>> = Mutex::new(None);

/// The first *stray* panic. That is a panic which no entry point will catch, usually because it is on a
/// thread that the game has started.
static STRAY: Mutex<Option<Fault>> = Mutex::new(None);

/// An optional function that hears at once when a panic begins. If there is a listener, stray panics
/// go to the listener and not to [`take_stray`].
pub static LISTENER: OnceLock<fn(PanicReport)> = OnceLock::new();

/// What a [`LISTENER`] hears.
pub enum PanicReport {
    /// A panic's backtrace is being made, which takes a while.
    Panicking,
    /// There has been a panic that no entry point will catch, usually on a thread that the game started.
    Stray(Fault),
}

/// The hook calls this twice for each panic: first with no backtrace, and again once it has made one.
pub(super) fn on_panic(panic: &Panic) {
    let listener = LISTENER.get();
    let is_first_of_two_calls = panic.backtrace.get().is_none();
    if is_first_of_two_calls {
        if let Some(listener) = listener {
            listener(PanicReport::Panicking);
        }
        return;
    }
    let fault = to_fault(panic);
    if !panic.is_stray {
        *lock(&LAST) = Some(fault);
    } else if let Some(listener) = listener {
        listener(PanicReport::Stray(fault));
    } else {
        let mut first_stray = lock(&STRAY);
        if first_stray.is_none() {
            *first_stray = Some(fault);
        }
    }
}

fn to_fault(panic: &Panic) -> Fault {
    let mut fault = Fault::new(FaultKind::Panic, to_text(panic.message));
    let location = to_text(panic.location);
    fault.location = Some(without_column(&location));
    let frames = parse_backtrace(&to_text(panic.backtrace));
    fault.traced(frames)
}

fn to_text(bytes: Bytes) -> String {
    let bytes = bytes.get().unwrap_or_default();
    String::from_utf8_lossy(bytes).into_owned()
}

/// Takes the first stray panic, if there has been one. A stray panic is one that no entry point will
/// catch.
pub fn take_stray() -> Option<Fault> {
    lock(&STRAY).take()
}

/// The latest panic of the call that is under way.
pub fn last() -> Option<Fault> {
    // This does not wait for the lock, since a thread that has crashed or been stopped may hold it.
    let last = LAST.try_lock().ok()?;
    last.clone()
}

/// Describes a panic in the host's own code, given the payload from `catch_unwind`. In a shipped game,
/// the game's hook reports the host's panics too. Such a report is preferred to the payload, since only
/// the report has the location.
pub fn explain(payload: &dyn Any) -> Fault {
    // If the host has panicked outside a call of the game, the report is in `STRAY`. If it has panicked
    // during a call, the report is in `LAST`.
    if let Some(fault) = take_stray() {
        return fault;
    }
    last().unwrap_or_else(|| Fault::new(FaultKind::Panic, message_of(payload)))
}

fn message_of(payload: &dyn Any) -> &str {
    if let Some(message) = payload.downcast_ref::<String>() {
        message
    } else if let Some(message) = payload.downcast_ref::<&str>() {
        message
    } else {
        "no message"
    }
}

/// The panic that has ended a call. If the game has replaced the kit's panic hook, no details are known.
pub(super) fn take_last() -> Fault {
    const UNKNOWN: &str = "a panic that the game's own hook reported";
    let last = lock(&LAST).take();
    last.unwrap_or_else(|| Fault::new(FaultKind::Panic, UNKNOWN))
}

pub(super) fn forget_last() {
    *lock(&LAST) = None;
}

fn lock(slot: &Mutex<Option<Fault>>) -> MutexGuard<'_, Option<Fault>> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `std` gives a backtrace only as text. Each frame is a line such as `12: function`, followed by a line
/// such as `at file:line:column`.
fn parse_backtrace(backtrace: &str) -> Vec<StackFrame> {
    let lines: Vec<_> = backtrace.lines().map(str::trim).collect();
    let mut frames = Vec::new();
    for &[line, next_line] in lines.array_windows() {
        if let Some(location) = next_line.strip_prefix("at ") {
            frames.push(StackFrame {
                function: without_frame_number(line).to_owned(),
                location: without_column(location),
            });
        }
    }
    frames
}

fn without_frame_number(line: &str) -> &str {
    match line.split_once(": ") {
        Some((_number, function)) => function,
        None => line,
    }
}

/// From `file:line:column` to `file:line`.
fn without_column(location: &str) -> String {
    // The last number is a column only if a line number comes before it.
    if let Some((file_and_line, _column)) = location.rsplit_once(':')
        && file_and_line.ends_with(|it: char| it.is_ascii_digit())
    {
        return file_and_line.to_owned();
    }
    location.to_owned()
}
