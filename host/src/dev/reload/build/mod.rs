//! Builds the game whenever its sources on disk differ from those of the last build.
//!
//! The module `builder` has a loop, and each turn of the loop goes through these other modules:
//!
//! 1. `plan` decides what to build.
//! 2. One of two back ends builds it, and returns an `Outcome`. `direct` runs rustc without cargo, when
//!    that is sure to give the same result. `cargo` does all other builds.
//! 3. `repair` mends failures that are not the code's fault.
//! 4. `delivery` loads the library, and sends it to the main loop.

mod builder;
pub mod capture;
mod cargo;
mod delivery;
mod diagnostics;
mod direct;
mod hints;
mod known_commands;
mod outcome;
mod plan;
mod reason;
mod repair;
mod rustc_command;
mod settings;

pub use builder::{Builder, BuilderHandle};
pub use cargo::run_cargo;
pub use diagnostics::Diagnostics;
