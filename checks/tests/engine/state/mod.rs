//! The state survives any edit, in the running host.

mod compile_errors;
mod crates;
mod editing;
mod serde_statics;
mod snapshots;
