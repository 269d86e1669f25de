//! Changing the game with no compile.

mod tunables;
