//! The game's state as the host knows it: an *image*, which is the state as bytes with no pointers in
//! them, and a [`Layout`] that says what those bytes mean.
//!
//! Nothing here needs a window, a process or the game's types. A [`State`] is always valid for its
//! layout; whatever comes from outside is checked on the way in.

#![forbid(unsafe_code)]

pub mod compare;
mod delta;
mod edit;
pub mod file;
mod heap;
pub mod history;
pub mod layout;
pub mod migrate;
mod path;
pub mod recording;
pub mod snapshot;
mod state;
pub mod tree;
pub mod value;

pub use delta::{Change, Delta};
pub use edit::{Edit, Verb};
pub use image_format::{MAX_NESTING, MAX_STATE_SIZE, MIB};
pub use layout::Layout;
pub use path::{Path, PathError};
pub use state::{Blob, SerdeValue, State, StateError};
pub use value::Value;

/// How deeply a state's types may be nested. The items that a type keeps on the heap do not count.
pub const MAX_DEPTH: usize = 64;

/// How deeply values may be nested. Every kind of value counts as a level here, whereas [`MAX_NESTING`]
/// counts only `Box`es, `Vec`s and the like.
const MAX_LEVELS: usize = 8 * MAX_NESTING;

/// The bytes of stack that a thread needs to work on the most deeply nested state.
pub const STACK_SIZE: usize = 64 * MIB;
