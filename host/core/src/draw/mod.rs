//! Turns the game's draw calls into triangles, and gives them to a [`crate::paint::Painter`].
//!
//! [`crate::Renderer`] starts a frame, and the modules then work in this order:
//!
//! 1. `tessellate` goes through the frame's draw calls.
//! 2. `shapes`, `outline`, `sprites` and `letters` make each call's triangles.
//! 3. `mesh` moves and clips the triangles.
//! 4. `batcher` gathers consecutive triangles that share a texture into a batch.

mod batcher;
mod corners;
mod cut;
mod frame;
mod ghosts;
mod letters;
mod mesh;
mod outline;
mod regularity;
mod scaled_copy;
mod shaders;
mod shapes;
mod shrinking;
mod sprites;
mod tessellate;
mod textures;
mod things;
mod uv;
mod weld;

pub use frame::{Frame, GameArea};
pub use ghosts::{Ghost, Ghosts};

pub(crate) use batcher::Target;
pub(crate) use scaled_copy::ScaledCopy;
pub(crate) use tessellate::{Resources, Tessellator};
