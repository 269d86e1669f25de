//! Player saves, as a loop or a replay must find them.

use std::sync::Arc;

use host_core::Engine;
use store::history::{SaveReads, UpdateInput};

/// Before an update is run again, gives the game the player saves that it read the first time.
///
/// `last_reads` is what the previous update read. If this update read exactly the same saves, they are
/// not given again, since that would undo whatever the game has written over them meanwhile.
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
