//! Lets a loop or a replay read the same player saves as the original run did.

use std::sync::Arc;

use host_core::Engine;
use store::history::{SaveReads, UpdateInput};

/// Before a recorded update is run again, puts in place the player saves that it read the first time.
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
