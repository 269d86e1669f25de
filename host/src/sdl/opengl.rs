//! Opens a window with an OpenGL context.

use anyhow::{Error, Result};
use host_core::paint::GlPainter;
use sdl2::VideoSubsystem;
use sdl2::video::{GLContext, GLProfile, Window, WindowBuilder};

/// A kind of OpenGL to ask for.
struct Version {
    profile: GLProfile,
    major: u8,
    minor: u8,
}

const OPENGL_3_3: Version = Version {
    profile: GLProfile::Core,
    major: 3,
    minor: 3,
};

const OPENGL_ES_3: Version = Version {
    profile: GLProfile::GLES,
    major: 3,
    minor: 0,
};

/// A window and its OpenGL context. The context stays current until this struct is dropped.
pub struct OpenGl {
    /// This field comes first, since the context must be dropped before its window.
    _context: GLContext,
    pub window: Window,
}

impl OpenGl {
    /// Opens a window, and returns it with a painter that uses its context. This tries OpenGL 3.3 and
    /// then OpenGL ES 3, since some machines, such as a Raspberry Pi, have only ES.
    ///
    /// # Safety
    ///
    /// The painter must be used only on this thread, and only while the context is current: that
    /// is, until the context is dropped or another is made.
    pub unsafe fn open(
        video: &VideoSubsystem,
        window_builder: impl Fn() -> WindowBuilder,
    ) -> Result<(Self, GlPainter)> {
        let open = |version| -> Result<_> {
            let opengl = Self::create(video, version, window_builder())?;
            let find_function = |name: &str| video.gl_get_proc_address(name).cast();
            // SAFETY: the new context is current, so SDL finds that context's functions.
            let functions = unsafe { glow::Context::from_loader_function(find_function) };
            // SAFETY: the caller promises to keep the context current while the painter is used.
            let painter = unsafe { GlPainter::new(functions) }?;
            Ok((opengl, painter))
        };
        match open(OPENGL_3_3) {
            Ok(opened) => Ok(opened),
            // If both versions fail, report the error from OpenGL 3.3.
            Err(first_error) => open(OPENGL_ES_3).map_err(|_| first_error),
        }
    }

    fn create(video: &VideoSubsystem, version: Version, mut window: WindowBuilder) -> Result<Self> {
        let wanted = video.gl_attr();
        wanted.set_context_profile(version.profile);
        wanted.set_context_version(version.major, version.minor);
        // A 2D game needs no depth buffer.
        wanted.set_depth_size(0);
        // These sizes are in bits.
        wanted.set_red_size(8);
        wanted.set_green_size(8);
        wanted.set_blue_size(8);
        let window = window.opengl().build()?;
        let _context = window.gl_create_context().map_err(Error::msg)?;
        Ok(Self { _context, window })
    }
}
