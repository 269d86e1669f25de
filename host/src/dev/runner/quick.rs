//! Whether the game can run in a quick library, which is not optimised.

use host_core::game::{Fault, FaultKind};

use super::explain::STACK_OVERFLOW;

/// How well quick libraries suit the game, as far as the host has seen.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum QuickBuilds {
    /// No problem is known, so a save may get a quick build first.
    #[default]
    Fit,
    /// A quick library works, but cannot manage 60 frames a second. This goes back to `Fit` once the
    /// optimised library's frames take very little time.
    TooSlow,
    /// A call has run out of time or stack in a quick library, but succeeded in the optimised one.
    /// Unlike `TooSlow`, this lasts for the rest of the run.
    Faulted,
}

/// Whether an optimised library might not have had this fault. Unoptimised code takes many times as
/// long, and needs many times as much stack.
pub fn could_optimising_avoid(fault: &Fault) -> bool {
    fault.kind == FaultKind::Hang || fault.message.starts_with(STACK_OVERFLOW)
}
