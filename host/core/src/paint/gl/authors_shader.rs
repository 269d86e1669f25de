//! One of the author's shaders, as the programs that it is compiled to.

use glow::{Context, HasContext};

use super::program::Program;
use super::source::{Language, ShaderSource};

/// A shader has two programs: a plain one, and one that can read mipmaps. The second is compiled when
/// it is first needed. They are separate for the sake of machines where OpenGL runs with no graphics
/// card. There, the code for mipmaps slows a shader even if that code is never reached.
///
/// # Safety
///
/// Each unsafe function must be given the context that made the shader. That context must be current.
pub struct AuthorsShader {
    text: String,
    pub plain: Program,
    /// `None` until it is first needed. The same text has compiled for `plain`, so an `Err` means that
    /// the program exceeds the driver's limits.
    with_mipmaps: Option<Result<Program, String>>,
}

impl AuthorsShader {
    /// Compiles the plain program. An `Err` holds the shader's errors.
    pub unsafe fn new(gl: &Context, language: Language, text: &str) -> Result<Self, String> {
        let source = ShaderSource::Author {
            text,
            reads_mipmaps: false,
        };
        // SAFETY: the context is current.
        let plain = unsafe { Program::new(gl, language, source) }?;
        Ok(Self {
            text: text.to_owned(),
            plain,
            with_mipmaps: None,
        })
    }

    /// Compiles the program that can read mipmaps. Later calls do nothing.
    pub unsafe fn prepare_for_mipmaps(&mut self, gl: &Context, language: Language) {
        if self.with_mipmaps.is_some() {
            return;
        }
        let source = ShaderSource::Author {
            text: &self.text,
            reads_mipmaps: true,
        };
        // SAFETY: the context is current.
        let mut compiled = unsafe { Program::new(gl, language, source) };
        match &mut compiled {
            // SAFETY: the context is current, and has just made the program.
            Ok(program) => unsafe { program.copy_uniforms_of(gl, &self.plain) },
            Err(errors) => {
                say!("a shader cannot read mipmaps, so its pictures may sparkle: {errors}")
            }
        }
        self.with_mipmaps = Some(compiled);
    }

    /// Returns the program that can read mipmaps, if it is wanted and has compiled. Otherwise returns
    /// the plain one.
    pub fn program(&self, reads_mipmaps: bool) -> &Program {
        match &self.with_mipmaps {
            Some(Ok(program)) if reads_mipmaps => program,
            _ => &self.plain,
        }
    }

    pub unsafe fn delete(self, gl: &Context) {
        if let Some(Ok(program)) = self.with_mipmaps {
            // SAFETY: the context is current. `self` is consumed, so the program is never used again.
            unsafe { gl.delete_program(program.raw) };
        }
        // SAFETY: the context is current. `self` is consumed, so the program is never used again.
        unsafe { gl.delete_program(self.plain.raw) };
    }
}
