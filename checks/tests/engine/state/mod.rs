//! The state survives any edit, in the running host.

mod compile_errors;
mod crates;
mod editing;
mod ordinary;
mod other_crates;
mod roguelite;
mod serde_statics;
mod snapshots;
mod version_2;
