//! Turns the game's draw calls into triangles, and has a [`crate::paint::Painter`] paint them.
//!
//! `shapes`, `outline` and `sprites` make the triangles, `mesh` moves and clips them, and
//! `tessellate` gathers each run that shares a texture into a batch.

mod ghosts;
mod mesh;
mod outline;
mod picture;
mod regularity;
mod renderer;
mod shaders;
mod shapes;
mod sprites;
mod tessellate;
mod textures;

pub use ghosts::{Ghost, Ghosts};
pub use picture::{Picture, Room};
pub use renderer::Renderer;
