//! The API that a game is written with, and the interface between the game and the host.
//!
//! `shared` re-exports this crate, and a game imports [`prelude`] from there. The modules [`abi`],
//! [`entry`], [`live`] and [`statics`] are the machinery underneath.

// The macros write `::shared::…`, which has to work in this crate too.
extern crate self as shared;

pub mod abi;
mod assets;
mod canvas;
pub mod collections;
mod color;
mod context;
pub mod entry;
pub mod input;
pub mod live;
pub mod motion;
pub mod picture;
pub mod prelude;
mod rect;
mod rng;
pub mod shader;
pub mod sound;
pub mod statics;
pub mod tunable;
pub mod viewport;

pub use glam;
// The kit's macros use `inventory` or `linkme` to list things, such as live statics, that are declared
// all over a game.
#[cfg(target_arch = "wasm32")]
#[doc(hidden)]
pub use inventory;
#[cfg(not(target_arch = "wasm32"))]
#[doc(hidden)]
pub use linkme;
pub use prelude::*;

/// How many times a second `update` is called.
pub const STEPS_PER_SECOND: u32 = 60;

/// The seconds that pass in one `update`.
pub const STEP: f32 = 1.0 / STEPS_PER_SECOND as f32;
