//! Containers for the state, besides those of `std`. All but [`VecPool`] are `Copy`, and have a
//! fixed capacity that can be edited while the game runs.

mod handle;
mod list;
mod map;
mod maybe;
pub(crate) mod overflow;
mod pool;
mod slots;
mod text;
mod vec_pool;

use std::fmt;

pub use handle::Handle;
pub use list::List;
pub use map::Map;
pub use maybe::Maybe;
pub use pool::Pool;
pub use text::Text;
pub use vec_pool::VecPool;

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
