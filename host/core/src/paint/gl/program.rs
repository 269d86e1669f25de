//! Compiles a shader, and finds its uniforms.

use glow::{Context, HasContext, UniformLocation};

use super::error_log;
use super::source::{Language, ShaderSource};
use crate::paint::painter::UniformSlot;

/// The kit's own uniforms have names that start with this.
const KIT_PREFIX: &str = "kindling_";

/// A shader that is ready to draw with, and the locations of its uniforms. A location is `None` if the
/// shader does not use that uniform.
pub struct Program {
    pub raw: glow::Program,
    pub projection: Option<UniformLocation>,
    pub texel_size: Option<UniformLocation>,
    pub nudge: Option<UniformLocation>,
    pub opacity: Option<UniformLocation>,
    pub is_sharp: Option<UniformLocation>,
    pub repeats: Option<UniformLocation>,
    pub has_premultiplied_colors: Option<UniformLocation>,
    /// The uniforms that the game's author has declared. Those above are the kit's own.
    pub authors_uniforms: Vec<AuthorsUniform>,
}

pub struct AuthorsUniform {
    /// The uniform's name, type and length.
    pub slot: UniformSlot,
    pub location: Option<UniformLocation>,
}

impl Program {
    /// Compiles a shader. An `Err` holds the shader's errors.
    ///
    /// # Safety
    ///
    /// The context must be current.
    pub unsafe fn new(
        gl: &Context,
        language: Language,
        source: ShaderSource,
    ) -> Result<Self, String> {
        // SAFETY: the context is current.
        let raw = unsafe { build(gl, language, source) }?;
        // SAFETY: the context is current, and has just linked the program.
        let slots = unsafe { find_authors_uniforms(gl, raw) };
        // SAFETY: the context is current, and has just linked the program.
        let find = |name: &str| unsafe { gl.get_uniform_location(raw, name) };
        let with_location = |slot: UniformSlot| AuthorsUniform {
            location: find(&slot.name),
            slot,
        };
        Ok(Self {
            raw,
            projection: find("kindling_projection"),
            texel_size: find("kindling_texel_size"),
            nudge: find("kindling_nudge"),
            opacity: find("kindling_opacity"),
            is_sharp: find("kindling_is_sharp"),
            repeats: find("kindling_repeats"),
            has_premultiplied_colors: find("kindling_has_premultiplied_colors"),
            authors_uniforms: slots.into_iter().map(with_location).collect(),
        })
    }

    /// Copies the list of the author's uniforms from another program of the same shader, so that one
    /// list of values suits both programs. Each uniform's location is looked up in this program.
    ///
    /// # Safety
    ///
    /// The context that made this program must be current.
    pub unsafe fn copy_uniforms_of(&mut self, gl: &Context, other: &Self) {
        self.authors_uniforms.clear();
        for slot in other.slots() {
            // SAFETY: the program's context is current.
            let location = unsafe { gl.get_uniform_location(self.raw, &slot.name) };
            self.authors_uniforms
                .push(AuthorsUniform { slot, location });
        }
    }

    /// The name, type and length of each of the author's uniforms.
    pub fn slots(&self) -> Vec<UniformSlot> {
        let uniforms = self.authors_uniforms.iter();
        uniforms.map(|it| it.slot.clone()).collect()
    }
}

/// Compiles the vertex stage and the fragment stage, and links them.
///
/// # Safety
///
/// The context must be current.
unsafe fn build(
    gl: &Context,
    language: Language,
    source: ShaderSource,
) -> Result<glow::Program, String> {
    let vertex = source.vertex_text(language);
    let fragment = source.fragment_text(language);
    // SAFETY: the context is current.
    let program = unsafe { gl.create_program() }?;
    // SAFETY: the context is current, and has just made the program.
    let vertex_errors = unsafe { add_stage(gl, program, glow::VERTEX_SHADER, &vertex) }?;
    // SAFETY: the context is current, and has just made the program.
    let fragment_errors = unsafe { add_stage(gl, program, glow::FRAGMENT_SHADER, &fragment) }?;
    // SAFETY: the context is current, and has just made the program.
    let is_linked = unsafe {
        gl.link_program(program);
        gl.get_program_link_status(program)
    };
    if is_linked {
        return Ok(program);
    }
    let mut errors = vertex_errors + &fragment_errors;
    // If both stages have compiled, it is the linking that has failed.
    if errors.is_empty() {
        // SAFETY: the program's context is current.
        errors = unsafe { gl.get_program_info_log(program) };
    }
    // SAFETY: the program's context is current, and the program is not used again.
    unsafe { gl.delete_program(program) };
    Err(error_log::explain(&errors))
}

/// Compiles one stage, and attaches it to a program. Returns the driver's log if the stage has errors,
/// and otherwise an empty string. An `Err` means that the driver could not even create the stage.
///
/// # Safety
///
/// The context that made the program must be current.
unsafe fn add_stage(
    gl: &Context,
    program: glow::Program,
    stage: u32,
    text: &str,
) -> Result<String, String> {
    // SAFETY: the context is current.
    let shader = unsafe { gl.create_shader(stage) }?;
    // SAFETY: the context is current, and has just made the shader.
    let has_compiled = unsafe {
        gl.shader_source(shader, text);
        gl.compile_shader(shader);
        gl.get_shader_compile_status(shader)
    };
    let mut errors = String::new();
    if !has_compiled {
        // SAFETY: the shader's context is current.
        errors = unsafe { gl.get_shader_info_log(shader) };
    }
    // SAFETY: the context that made the shader and the program is current. A shader that is
    // attached and then deleted lasts for as long as its program does.
    unsafe {
        gl.attach_shader(program, shader);
        gl.delete_shader(shader);
    }
    Ok(errors)
}

/// The uniforms that a linked program uses, apart from the kit's own.
///
/// # Safety
///
/// The context that made the program must be current.
unsafe fn find_authors_uniforms(gl: &Context, program: glow::Program) -> Vec<UniformSlot> {
    // SAFETY: the program's context is current.
    let count = unsafe { gl.get_active_uniforms(program) };
    let mut slots = Vec::new();
    for index in 0..count {
        // SAFETY: the program's context is current, and the index is below the count.
        let uniform = unsafe { gl.get_active_uniform(program, index) };
        if let Some(uniform) = uniform
            && !uniform.name.starts_with(KIT_PREFIX)
        {
            slots.push(UniformSlot {
                // A driver adds `[0]` to the name of an array.
                name: uniform.name.trim_end_matches("[0]").to_owned(),
                glsl_type: type_name(uniform.utype),
                len: uniform.size as usize,
            });
        }
    }
    slots
}

/// From the driver's number for a type to its name in GLSL.
fn type_name(number: u32) -> &'static str {
    match number {
        glow::FLOAT => "float",
        glow::FLOAT_VEC2 => "vec2",
        glow::FLOAT_VEC3 => "vec3",
        glow::FLOAT_VEC4 => "vec4",
        glow::INT => "int",
        glow::BOOL => "bool",
        glow::SAMPLER_2D => "sampler2D",
        _ => "type that a game cannot set",
    }
}
