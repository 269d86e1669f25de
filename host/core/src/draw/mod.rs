//! Turns the game's draw calls into a [`DrawList`], with no window.
//!
//! Everything is a triangle. `shapes` and `text` make them, `mesh` moves and clips them, and
//! `tessellate` gathers each run that shares a texture into a batch.

mod ghosts;
mod list;
mod mesh;
mod picture;
mod shapes;
mod tessellate;
mod text;

pub use ghosts::{Ghost, Ghosts};
pub use list::{ATLAS_SIDE, Batch, DrawList, Paint, TextureId};
pub use picture::Picture;
pub use text::measure;
