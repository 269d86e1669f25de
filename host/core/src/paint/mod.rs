//! The back ends that paint a [`DrawList`]: OpenGL, and software for a machine with no OpenGL.

mod gl;
mod list;
pub(crate) mod mipmaps;
mod painter;
pub(crate) mod pixels;
pub mod screenshot;
mod software;
pub(crate) mod spans;

pub use gl::GlPainter;
pub use list::*;
pub(crate) use painter::numbers_in;
pub use painter::{Painter, UniformSlot};
pub use software::SoftwarePainter;
