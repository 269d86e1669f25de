//! Watches files, and gives a *scan* of them: the files as they were at one moment, when
//! no save was half done.
//!
//! One generic [`Watcher`] serves for the sources, the assets, the game's name, a library and the
//! host's own source. Each of those has a [`Subject`] that lists its files.

pub mod assets;
pub mod backdated;
pub mod files;
pub mod inputs;
pub mod library;
pub mod listing;
pub mod name;
pub mod sources;
mod wakeups;
mod watcher;

pub use watcher::{Subject, Watcher};
