//! What a game's callbacks become: assets, draw lists, sound and player saves. The development host
//! and the shipped game both run a game through this.
//!
//! This crate has no SDL, threads, files or clock of its own, and `clippy.toml` keeps it so. A
//! platform provides those and an OpenGL context, and plays the sound.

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
