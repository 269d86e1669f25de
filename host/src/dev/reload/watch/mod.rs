//! Watches files, and gives a *scan* of them: the files as they were at one moment, when
//! no save was half done.
//!
//! [`Watcher`] is generic over a [`Subject`], which lists the files to watch. There are five subjects:
//! the game's sources, its assets, `game/name.txt`, a game library, and the host's own source.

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
