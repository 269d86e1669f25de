//! A settled picture of some files: one in which every save has ended, and not merely begun.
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
