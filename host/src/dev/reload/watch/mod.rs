//! A settled picture of some files: one in which every save has ended, and not merely begun.
//!
//! There is one [`Watcher`]. The sources, the assets, the game's name, a library and the host's own
//! source each have a [`Subject`] that lists their files for it.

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
