//! No mistake closes the window. These use signals and `/proc`.
#![cfg(target_os = "linux")]

mod debugger;
mod distrust;
mod faults;
mod fixes;
