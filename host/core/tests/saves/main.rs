//! Player saves, over files in memory.

extern crate kit as shared;

mod chains;
mod device;
#[allow(dead_code, unused_imports, reason = "the store's tests use the rest")]
#[path = "../../../store/tests/store/model/mod.rs"]
mod model;
mod replacing;
