//! Runs a game: the window, the timer and, in [`dev`], everything that lets it be edited while it
//! runs. `docs/architecture.md` has the map.

#[macro_use]
mod say;

pub mod assets;
pub mod audio;
pub mod clock;
#[cfg(feature = "dev")]
pub mod dev;
pub mod game;
#[cfg(feature = "dev")]
mod os;
pub mod platform;
pub mod render;
pub mod saves;
#[cfg(feature = "ship")]
pub mod ship;
mod stack;
pub mod stage;
