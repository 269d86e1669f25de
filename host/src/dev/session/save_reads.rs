//! Player saves, as a loop or a replay must find them.

use std::sync::Arc;

use host_core::Engine;
use store::history::{SaveReads, UpdateInput};

/// Has the game find the saves that an update of the past has read. Those that the update before
/// has read too are there already, with whatever the game has since written over them.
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
