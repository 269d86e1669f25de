//! What the game has asked its input about. The host hears of that when the call ends.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Key;
use crate::abi::Host;

static WAS_TYPED_READ: AtomicBool = AtomicBool::new(false);

/// A bit for each key.
static KEYS_READ: [AtomicU64; 4] = [const { AtomicU64::new(0) }; 4];

pub(super) fn note_text() {
    WAS_TYPED_READ.store(true, Relaxed);
}

/// Only a playtest has a use for this, so a shipped game notes nothing.
pub(super) fn note_key(key: Key) {
    if !cfg!(feature = "ship") {
        KEYS_READ[key as usize / 64].fetch_or(1 << (key as usize % 64), Relaxed);
    }
}

pub(crate) fn tell(host: &Host) {
    if WAS_TYPED_READ.swap(false, Relaxed) {
        host.text_input(&());
    }
    let mut keys = Vec::new();
    for (first, word) in (0..=u8::MAX).step_by(64).zip(&KEYS_READ) {
        let mut bits = word.swap(0, Relaxed);
        while bits != 0 {
            keys.push(first + bits.trailing_zeros() as u8);
            // This clears the lowest bit that is set.
            bits &= bits - 1;
        }
    }
    if !keys.is_empty() {
        host.read_keys(&keys);
    }
}
