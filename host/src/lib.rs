//! Runs a game on the desktop: [`sdl`] is the platform, `ship` the shipped game's main loop, and
//! `dev` everything that lets a game be edited while it runs. `docs/architecture.md` has the map.

#[macro_use]
extern crate host_core;

pub mod asset_folder;
#[cfg(feature = "dev")]
pub mod dev;
pub mod files;
#[cfg(feature = "dev")]
mod os;
mod save_folder;
pub mod sdl;
#[cfg(feature = "ship")]
pub mod ship;
mod stack;

// For `asset_folder`, which `build.rs` shares.
use kit::abi::is_litter;
