//! How `cargo playtest` judges states and chooses its input. The games themselves are run in
//! `host/src/dev/playtest`, whose `mod.rs` explains terms such as *sight* and *spot*.

// Only the host uses this crate, so a public item that explains itself needs no docs.
#![allow(missing_docs)]
#![forbid(unsafe_code)]

mod catalogue;
pub mod guide;
pub mod monkey;
pub mod nan;
pub mod script;
pub mod sights;
