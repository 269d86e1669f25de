//! The engine's tests, in one executable so that it is linked once.

mod keeping;
mod kit;
mod live_loop;
mod manual;
mod playtest;
mod rewind;
mod state;
mod stored_files;
mod survival;
mod tuning;
mod two_torches;
mod web;
