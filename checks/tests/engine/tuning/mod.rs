//! Changing the game with no compile.

mod overlay;
mod tunables;

// The host's own tests use the rest of it.
#[allow(dead_code)]
#[path = "../../../../host/tests/engine/support/desk.rs"]
mod desk;
