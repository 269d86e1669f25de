//! Player saves, as a loop or a replay must find them.

use std::sync::Arc;

use host_core::Engine;
use store::history::{SaveReads, UpdateInput};

/// Gives the game the player saves that an update of the past has read. If the previous update read
/// exactly the same saves, they are not given again, so whatever the game has written over them stays.
pub(super) fn repeat_reads(
    given: &UpdateInput,
    last_reads: &mut Option<Arc<SaveReads>>,
    engine: &mut Engine,
) {
    if last_reads.as_ref() != Some(&given.saves) {
        engine.saves.add_stand_ins(&given.saves);
    }
    *last_reads = Some(given.saves.clone());
}
