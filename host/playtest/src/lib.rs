//! How `cargo playtest` judges states and chooses its input. The games themselves are run in
//! `host/src/dev/playtest`, which also explains the terms.

// The items are public only for the host's sake, so the plain ones need no docs.
#![allow(missing_docs)]
#![forbid(unsafe_code)]

mod catalogue;
pub mod guide;
pub mod monkey;
pub mod nan;
pub mod script;
pub mod sights;
