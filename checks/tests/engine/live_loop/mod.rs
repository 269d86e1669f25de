//! Generate a project, run it, save a file, and see the running game change.

mod control;
mod direct;
mod disk;
mod first_launch;
mod libraries;
mod other_machines;
mod quick;
mod renewal;
mod saving;
mod template;
#[cfg(target_os = "linux")]
mod update;
mod window;
