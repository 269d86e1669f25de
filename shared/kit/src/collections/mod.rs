//! Containers with no pointers, so that they can be part of the state. Each has a fixed capacity,
//! which can be edited while the game runs.

mod list;
mod map;
mod maybe;
mod pool;
mod text;

use std::fmt;

pub use list::List;
pub use map::Map;
pub use maybe::Maybe;
pub use pool::{Handle, Pool};
pub use text::Text;

/// A container had no room. This holds what did not fit.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Full<T = ()>(pub T);

// Not derived, so that `unwrap` works whatever `T` is.
impl<T> fmt::Debug for Full<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Full")
    }
}

impl<T> fmt::Display for Full<T> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("the container is full")
    }
}

impl<T> std::error::Error for Full<T> {}
