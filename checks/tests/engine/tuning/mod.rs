//! Changing the game with no compile.

mod overlay;
mod panels;
mod tunables;
