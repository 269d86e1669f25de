//! Lets a loop or a replay read the same player saves as the original run did.

use std::sync::Arc;

use host_core::Engine;
use store::history::{SaveReads, UpdateInput};

/// Gives the engine the player saves that a recorded update read, as stand-ins for the real ones. Call
/// this before the update is run again.
///
/// `last_reads` holds what the previous update read, and is updated for the next call. If both updates
/// read exactly the same saves, nothing is given. Giving them again would undo what the game has saved
/// meanwhile.
pub(super) fn repeat_reads(
    recorded: &UpdateInput,
    last_reads: &mut Option<Arc<SaveReads>>,
    engine: &mut Engine,
) {
    if last_reads.as_ref() != Some(&recorded.saves) {
        engine.saves.add_stand_ins(&recorded.saves);
    }
    *last_reads = Some(recorded.saves.clone());
}
