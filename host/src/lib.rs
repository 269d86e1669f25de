//! Runs a game on the desktop: [`sdl`] is the platform, `ship` the shipped game's main loop, and
//! `dev` everything that lets a game be edited while it runs. `docs/architecture.md` has the map.

#[cfg_attr(not(target_arch = "wasm32"), macro_use)]
extern crate host_core;

#[cfg(feature = "ship")]
mod embedded;

#[cfg(feature = "ship")]
#[cfg_attr(target_arch = "wasm32", path = "ship_web.rs")]
pub mod ship;

#[cfg(feature = "dev")]
pub mod dev;
#[cfg(feature = "dev")]
mod os;
#[cfg(feature = "dev")]
mod source_hash;

#[cfg(not(target_arch = "wasm32"))]
pub mod asset_folder;
#[cfg(not(target_arch = "wasm32"))]
pub mod files;
#[cfg(not(target_arch = "wasm32"))]
mod save_folder;
#[cfg(not(target_arch = "wasm32"))]
pub mod sdl;
#[cfg(not(target_arch = "wasm32"))]
mod stack;

// `asset_folder.rs` imports this as `super::is_litter`, so that `build.rs` can supply its own.
#[cfg(not(target_arch = "wasm32"))]
use kit::abi::is_litter;
