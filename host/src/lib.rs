//! Runs a game on the desktop. [`sdl`] has the window, the input and the sound. `ship` is the shipped
//! game's main loop, and `dev` is everything that lets a game be edited while it runs.
//!
//! A build for the browser (`wasm32`) leaves out the desktop's modules, and takes `ship` from
//! `ship_web.rs`. `docs/architecture.md` has a map of the code.

// This lets every module of a desktop build use `say!` without importing it.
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

// `asset_folder.rs` imports this as `super::is_litter`. That file is also a module of `build.rs`, which
// does not depend on `kit`, so the file cannot name `kit` itself.
#[cfg(not(target_arch = "wasm32"))]
use kit::abi::is_litter;
