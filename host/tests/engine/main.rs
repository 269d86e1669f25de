//! The host's tests that need no process or window, in one executable so that it is linked once.
//!
//! `cargo test -p host` runs them, and so does `cargo verify --all`.

// Games know the kit by this name, and so do its macros.
extern crate kit as shared;

mod aseprite;
mod aseprite_layers;
mod assets;
mod cases;
mod drawing;
mod input;
mod menus;
mod nonsense;
mod panels;
mod parsed;
mod pixels;
mod shaders;
mod sound;
mod sound_files;
mod sprites;
mod support;
mod text;
mod view;
