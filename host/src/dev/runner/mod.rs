//! A loaded game library, in a runner process or in the host itself.
//!
//! No signal handler can recover soundly from a segfault or an endless loop, and a Rust library that
//! has touched a thread-local cannot be unloaded. Ending a process solves both problems. So each
//! build gets its own process, a *runner*, which is this executable started again with `--runner`.

mod debugger;
mod explain;
mod game;
mod hang_timer;
mod launcher;
mod library;
mod loaded;
mod output;
mod process;
mod quick;
mod reaper;
mod serve;

pub use game::{Failure, Game, Responsive, Returned};
pub use launcher::Launcher;
pub use library::{Library, Twin, TwinProgress};
pub use quick::{QuickBuilds, could_optimising_avoid};
pub use reaper::wait_until_all_are_gone;
pub use serve::serve;
