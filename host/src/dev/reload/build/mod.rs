//! Builds whenever the sources on disk are not those of the last build.
//!
//! `builder` has the loop. On each turn, `plan` decides what to build, and one of two back ends builds
//! it. `direct` runs rustc without cargo, when that is sure to give the same result. `cargo` does all
//! other builds. Both give an `Outcome`. `repair` mends failures that are not the code's fault, and
//! `delivery` loads the library.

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
