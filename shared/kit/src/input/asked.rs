//! Notes which keys the game has asked about, and whether it has read the typed text. The host is told
//! when the call into the game ends.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use super::Key;
use crate::abi::Host;

/// Whether the game has called `Input::typed` since the last [`report`]. The host keeps text input on
/// only while the game keeps calling that method.
static WAS_TYPED_READ: AtomicBool = AtomicBool::new(false);

/// A bit for each of the 256 scancodes, which is set if the game has asked about that key. Each word
/// holds 64 of the bits.
static KEYS_READ: [AtomicU64; 4] = [const { AtomicU64::new(0) }; 4];

pub(super) fn note_typed_read() {
    WAS_TYPED_READ.store(true, Relaxed);
}

/// Notes that the game has asked about a key, so that a playtest knows to press that key. A shipped game
/// has no playtest, so it notes nothing.
pub(super) fn note_key(key: Key) {
    if !cfg!(feature = "ship") {
        let scancode = key as usize;
        let bit = 1 << (scancode % 64);
        KEYS_READ[scancode / 64].fetch_or(bit, Relaxed);
    }
}

/// Tells the host what has been asked since the last report, and forgets it.
pub(crate) fn report(host: &Host) {
    let was_typed_read = WAS_TYPED_READ.swap(false, Relaxed);
    if was_typed_read {
        host.text_input(&());
    }
    let mut keys_read = Vec::new();
    for (index, word) in KEYS_READ.iter().enumerate() {
        let mut bits = word.swap(0, Relaxed);
        while bits != 0 {
            let lowest_set_bit = bits.trailing_zeros() as usize;
            let scancode = index * 64 + lowest_set_bit;
            keys_read.push(scancode as u8);
            bits &= !(1 << lowest_set_bit);
        }
    }
    if !keys_read.is_empty() {
        host.read_keys(&keys_read);
    }
}
