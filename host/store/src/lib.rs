//! The game's state as the host knows it: bytes, and a [`Layout`] that says what they mean.
//!
//! Nothing here needs a window, a process or the game's types. A [`State`] is always valid for its
//! layout; whatever comes from outside is checked on the way in.

#![forbid(unsafe_code)]

pub mod compare;
mod delta;
pub mod file;
pub mod heap;
pub mod history;
pub mod layout;
pub mod migrate;
mod path;
pub mod recording;
pub mod snapshot;
mod state;
pub mod value;

pub use delta::Delta;
pub use layout::Layout;
pub use path::{Path, PathError};
pub use state::{Blob, Change, Edit, State, StateError};
pub use value::Value;

/// The most bytes that a state may have, plain and serde parts together.
pub const MAX_SIZE: usize = 256 << 20;

/// How deeply a state's types may be nested.
pub const MAX_DEPTH: usize = 64;
