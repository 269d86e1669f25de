//! Where the game's panic hook reports to. It may run on any thread, so this is global.

use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};

use kit::abi::{Bytes, Panic};

use super::fault::{Fault, FaultKind, StackFrame};

/// The latest panic on the calling thread. It only counts if the game does not catch it.
static LAST: Mutex<Option<Fault>> = Mutex::new(None);

/// The first panic on any other thread.
static STRAY: Mutex<Option<Fault>> = Mutex::new(None);

/// Told at once, if someone has to be.
pub static LISTENER: OnceLock<fn(PanicReport)> = OnceLock::new();

/// What a [`LISTENER`] hears.
pub enum PanicReport {
    /// A panic's backtrace is being made, which takes a while.
    Panicking,
    /// A thread that the game started has panicked.
    Stray(Fault),
}

pub(super) fn on_panic(panic: &Panic) {
    let tell = LISTENER.get();
    if panic.backtrace.get().is_none() {
        tell.inspect(|tell| tell(PanicReport::Panicking));
        return;
    }
    let text = |bytes: Bytes| String::from_utf8_lossy(bytes.get().unwrap_or_default()).into_owned();
    let fault = Fault {
        location: Some(without_column(&text(panic.location))),
        ..Fault::new(FaultKind::Panic, text(panic.message))
    };
    let fault = fault.traced(frames(&text(panic.backtrace)));
    match (panic.is_stray, tell) {
        (false, _) => *lock(&LAST) = Some(fault),
        (true, Some(tell)) => tell(PanicReport::Stray(fault)),
        (true, None) => drop(lock(&STRAY).get_or_insert(fault)),
    }
}

/// A panic on a thread that the game started, if there has been one.
pub fn take_stray() -> Option<Fault> {
    lock(&STRAY).take()
}

/// The latest panic of the call that is under way.
pub fn last() -> Option<Fault> {
    LAST.try_lock().ok()?.clone()
}

/// A panic of the host's own. In a shipped game the game's hook is the host's too, and has the place.
pub fn explain(panic: &dyn std::any::Any) -> Fault {
    let text = panic.downcast_ref::<String>().map(String::as_str);
    let text = text
        .or(panic.downcast_ref::<&str>().copied())
        .unwrap_or("no message");
    take_stray()
        .or_else(last)
        .unwrap_or_else(|| Fault::new(FaultKind::Panic, text))
}

pub(super) fn take_last() -> Fault {
    let unknown = || {
        Fault::new(
            FaultKind::Panic,
            "a panic that the game's own hook reported",
        )
    };
    lock(&LAST).take().unwrap_or_else(unknown)
}

pub(super) fn forget_last() {
    lock(&LAST).take();
}

fn lock(slot: &Mutex<Option<Fault>>) -> MutexGuard<'_, Option<Fault>> {
    slot.lock().unwrap_or_else(PoisonError::into_inner)
}

/// `std` gives a backtrace only as text: a line `12: function`, then one `at file:line:column`.
fn frames(backtrace: &str) -> Vec<StackFrame> {
    let lines: Vec<_> = backtrace.lines().map(str::trim).collect();
    let frame = |[function, place]: &[&str; 2]| {
        let function = function.split_once(": ").map_or(*function, |it| it.1);
        Some(StackFrame {
            function: function.to_owned(),
            location: without_column(place.strip_prefix("at ")?),
        })
    };
    lines.array_windows().filter_map(frame).collect()
}

fn without_column(location: &str) -> String {
    match location.rsplit_once(':') {
        Some((rest, _)) if rest.ends_with(|it: char| it.is_ascii_digit()) => rest.to_owned(),
        _ => location.to_owned(),
    }
}
