//! When a quick library, which is not optimised, will not do.

use host_core::game::{Fault, FaultKind};

use super::explain::STACK_OVERFLOW;

/// What is known of how the game does in a quick library.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum QuickBuilds {
    #[default]
    Fit,
    /// The game cannot hold 60 frames a second. This goes back to `Fit` if its frames take less time.
    TooSlow,
    /// The game has run out of time or stack where an optimised library did not.
    Unfit,
}

/// Whether an optimised library might not have had this fault. Unoptimised code takes many times as
/// long, and needs many times as much stack.
pub fn could_optimising_avoid(fault: &Fault) -> bool {
    fault.kind == FaultKind::Hang || fault.message.starts_with(STACK_OVERFLOW)
}
