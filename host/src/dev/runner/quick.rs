//! Whether the game can run in a quick library, which is not optimised.

use host_core::game::{Fault, FaultKind};

use super::explain::STACK_OVERFLOW;

/// How well quick libraries suit the game, as far as the host has seen.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum QuickBuilds {
    #[default]
    Fit,
    /// A quick library cannot keep up 60 frames a second. This goes back to `Fit` once the optimised
    /// library's frames take very little time.
    TooSlow,
    /// A call has run out of time or stack in a quick library, but succeeded in the optimised one.
    Unfit,
}

/// Whether an optimised library might not have had this fault. Unoptimised code takes many times as
/// long, and needs many times as much stack.
pub fn could_optimising_avoid(fault: &Fault) -> bool {
    fault.kind == FaultKind::Hang || fault.message.starts_with(STACK_OVERFLOW)
}
