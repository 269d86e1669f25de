//! Carries out a game's callbacks: it loads assets, builds draw lists, decides what sound plays and
//! keeps player saves. The development host and the shipped game both use this crate to run a game.
//!
//! This crate has no SDL, threads, files or clock of its own, and `clippy.toml` keeps it so. A
//! platform, such as the desktop or the browser, does that part of the work. It also provides an OpenGL
//! context and plays the sound.

#[macro_use]
pub mod say;

pub mod assets;
pub mod audio;
pub mod clock;
mod described;
pub mod draw;
mod engine;
pub mod font;
pub mod game;
pub mod input;
mod linked;
mod measurer;
pub mod paint;
mod renderer;
pub mod report;
pub mod saves;
pub mod settings;
pub mod text;
pub mod window;

pub use engine::Engine;
pub use linked::LinkedGame;
pub use measurer::Measurer;
pub use renderer::Renderer;
