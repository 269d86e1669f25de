//! Containers for the state, besides those of `std`.
//!
//! [`VecPool`] is a home for entities that refer to each other. [`IndexMap`] and [`IndexSet`] keep the
//! order in which their keys were inserted, even through reloads and replays. A `HashMap` changes its
//! order at each reload. A `BTreeMap` stays sorted, but its keys need `Ord`, which `IVec2` lacks.
//!
//! ```
//! # extern crate kit as shared; use shared::prelude::*;
//! use shared::collections::IndexMap;
//!
//! let mut gems = IndexMap::<IVec2, u32>::new();
//! gems.insert(ivec2(3, 1), 5);
//! *gems.entry(ivec2(0, 2)).or_insert(0) += 1;
//! assert_eq!(gems.first(), Some((&ivec2(3, 1), &5)));
//! ```

mod handle;
mod pool_slot;
mod vec_pool;

pub use handle::Handle;
pub use indexmap::{IndexMap, IndexSet};
pub use vec_pool::VecPool;
