//! Opens a window with an OpenGL context.

use anyhow::{Error, Result};
use host_core::paint::GlPainter;
use sdl2::VideoSubsystem;
use sdl2::video::{GLContext, GLProfile, Window, WindowBuilder};

/// A context, which stays current until this is dropped.
pub struct OpenGl {
    /// First, since it must go before its window does.
    _context: GLContext,
    pub window: Window,
}

impl OpenGl {
    /// Takes OpenGL 3.3, or else OpenGL ES 3, which is all that the likes of a Raspberry Pi have.
    ///
    /// # Safety
    ///
    /// The painter must be used only on this thread, while the context lasts and no other is made.
    pub unsafe fn open(
        video: &VideoSubsystem,
        window: impl Fn() -> WindowBuilder,
    ) -> Result<(Self, GlPainter)> {
        let open = |profile, minor_version| {
            let wanted = video.gl_attr();
            wanted.set_context_profile(profile);
            wanted.set_context_version(3, minor_version);
            wanted.set_depth_size(0);
            wanted.set_red_size(8);
            wanted.set_green_size(8);
            wanted.set_blue_size(8);
            let window = window().opengl().build()?;
            let _context = window.gl_create_context().map_err(Error::msg)?;
            // SAFETY: the new context is current, and the caller promises to keep it so.
            let painter = unsafe {
                GlPainter::new(glow::Context::from_loader_function(|name| {
                    video.gl_get_proc_address(name).cast()
                }))
            }?;
            anyhow::Ok((Self { _context, window }, painter))
        };
        open(GLProfile::Core, 3).or_else(|error| open(GLProfile::GLES, 0).map_err(|_| error))
    }
}
