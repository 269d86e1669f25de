//! Tells the author, once for each line, that a fixed container had no room.

use std::panic::Location;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Mutex, PoisonError};

use crate::abi::Host;

/// Which kind of container it was.
#[derive(Clone, Copy)]
pub(super) enum Overflow {
    List,
    Map,
    Pool,
    Text,
}

static SEEN: Mutex<Vec<(&Location, Overflow)>> = Mutex::new(Vec::new());

/// How many of those the host has heard of.
static REPORTED: AtomicUsize = AtomicUsize::new(0);

/// Notes the caller's line. A container has no `Context`, so the host hears after the call.
#[cold]
#[track_caller]
pub(super) fn warn(overflow: Overflow) {
    if cfg!(feature = "ship") {
        return;
    }
    let line = Location::caller();
    let mut seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    if seen.iter().all(|it| it.0 != line) {
        seen.push((line, overflow));
    }
}

/// Passes on what is new.
pub fn report(host: &Host) {
    let seen = SEEN.lock().unwrap_or_else(PoisonError::into_inner);
    for (line, overflow) in &seen[REPORTED.swap(seen.len(), Relaxed)..] {
        let (what, growing) = match overflow {
            Overflow::List => ("a `List` is full, and refused an item", "Vec"),
            Overflow::Map => ("a `Map` is full, and refused a key", "BTreeMap"),
            Overflow::Pool => ("a `Pool` is full, and refused an item", "VecPool"),
            Overflow::Text => ("a `Text` is full, and was cut short", "String"),
        };
        let (file, line) = (line.file(), line.line());
        host.warn(&format!(
            "{file}:{line}: {what}; raise its capacity, or make it a `{growing}`"
        ));
    }
}
