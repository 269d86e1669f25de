//! Compiles a shader, and says what is wrong with one in the author's own lines.

use glow::{Context, HasContext, UniformLocation};

use super::built_in::BuiltIn;
use crate::paint::{NUDGE, UniformSlot};

/// The driver's name for each type that a game can set.
const TYPES: [(u32, &str); 7] = [
    (glow::FLOAT, "float"),
    (glow::FLOAT_VEC2, "vec2"),
    (glow::FLOAT_VEC3, "vec3"),
    (glow::FLOAT_VEC4, "vec4"),
    (glow::INT, "int"),
    (glow::BOOL, "bool"),
    (glow::SAMPLER_2D, "sampler2D"),
];

/// A version of GLSL.
#[derive(Clone, Copy)]
pub enum Language {
    /// The web's. It is used wherever the driver takes it, so that what works here works there.
    Es,
    Desktop,
}

/// What to compile.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    BuiltIn(BuiltIn),
    Author(&'a str),
}

/// A shader that is ready to draw with.
pub struct Program {
    pub raw: glow::Program,
    pub projection: Option<UniformLocation>,
    pub texel_size: Option<UniformLocation>,
    pub nudge: Option<UniformLocation>,
    pub opacity: Option<UniformLocation>,
    pub is_sharp: Option<UniformLocation>,
    pub repeats: Option<UniformLocation>,
    pub has_premultiplied_colors: Option<UniformLocation>,
    /// The author's, each with its type.
    pub uniforms: Vec<(Option<UniformLocation>, &'static str)>,
}

impl Program {
    /// # Safety
    ///
    /// The context must be current.
    pub unsafe fn new(
        gl: &Context,
        language: Language,
        source: Source,
    ) -> Result<(Self, Vec<UniformSlot>), String> {
        let version = match language {
            Language::Es => {
                "#version 300 es\nprecision highp float;\nprecision highp int;\nprecision highp sampler2D;\n"
            }
            Language::Desktop => "#version 330 core\n",
        };
        let full = (include_str!("vertex.glsl"), include_str!("fragment.glsl"));
        let simple = (
            include_str!("simple_vertex.glsl"),
            include_str!("simple_fragment.glsl"),
        );
        let (vertex, fragment) = match source {
            Source::BuiltIn(BuiltIn::Full) => (full.0, full.1.to_owned()),
            Source::BuiltIn(BuiltIn::Smooth) => (simple.0, simple.1.to_owned()),
            Source::BuiltIn(BuiltIn::Nearest) => {
                (simple.0, format!("#define NUDGE {NUDGE}\n{}", simple.1))
            }
            Source::BuiltIn(BuiltIn::Aligned) => {
                (simple.0, format!("#define IS_ALIGNED\n{}", simple.1))
            }
            Source::Author(shader) => {
                let (ours, shader) = (full.1, without_preamble(shader));
                let whole = format!("#define KINDLING_HAS_SHADER\n{ours}\n#line 1\n{shader}\n");
                (full.0, whole)
            }
        };
        let stages = [
            (
                glow::VERTEX_SHADER,
                include_str!("corner.glsl").to_owned() + vertex,
            ),
            (glow::FRAGMENT_SHADER, fragment),
        ];
        // SAFETY: the caller's promise. Each object is used only until it is deleted.
        unsafe {
            let (raw, mut errors) = (gl.create_program()?, String::new());
            for (stage, source) in stages {
                let shader = gl.create_shader(stage)?;
                gl.shader_source(shader, &format!("{version}{source}"));
                gl.compile_shader(shader);
                if !gl.get_shader_compile_status(shader) {
                    errors += &gl.get_shader_info_log(shader);
                }
                gl.attach_shader(raw, shader);
                // It lasts for as long as the program does.
                gl.delete_shader(shader);
            }
            gl.link_program(raw);
            if !gl.get_program_link_status(raw) {
                if errors.is_empty() {
                    errors = gl.get_program_info_log(raw);
                }
                gl.delete_program(raw);
                return Err(explain(&errors));
            }
            let active =
                (0..gl.get_active_uniforms(raw)).filter_map(|it| gl.get_active_uniform(raw, it));
            let slots: Vec<_> = active
                .filter(|it| !it.name.starts_with("kindling_"))
                .map(slot)
                .collect();
            let find = |name: &str| gl.get_uniform_location(raw, name);
            let program = Self {
                raw,
                projection: find("kindling_projection"),
                texel_size: find("kindling_texel_size"),
                nudge: find("kindling_nudge"),
                opacity: find("kindling_opacity"),
                is_sharp: find("kindling_is_sharp"),
                repeats: find("kindling_repeats"),
                has_premultiplied_colors: find("kindling_has_premultiplied_colors"),
                uniforms: slots
                    .iter()
                    .map(|it| (find(&it.name), it.glsl_type))
                    .collect(),
            };
            Ok((program, slots))
        }
    }
}

fn slot(active: glow::ActiveUniform) -> UniformSlot {
    let known = TYPES.iter().find(|it| it.0 == active.utype);
    UniformSlot {
        name: active.name.trim_end_matches("[0]").to_owned(),
        glsl_type: known.map_or("type that a game cannot set", |it| it.1),
        len: active.size as usize,
    }
}

/// Shaders from elsewhere begin with a `#version` and a `precision`, and the kit has set both.
fn without_preamble(shader: &str) -> String {
    let lines = shader
        .lines()
        .map(|line| match line.split_whitespace().next() {
            Some("#version") => "",
            Some("precision") => line.split_once(';').map_or(line, |it| it.1),
            _ => line,
        });
    lines.collect::<Vec<_>>().join("\n")
}

/// A driver's log, with each error as `line 3: what is wrong`.
fn explain(log: &str) -> String {
    let lines = log.lines().map(|it| it.trim_matches(['\0', ' ']));
    let is_error =
        |it: &&str| !(it.is_empty() || it.starts_with("WARNING") || it.contains(": warning"));
    let mut errors: Vec<_> = lines
        .filter(is_error)
        .map(|it| (split_line_number(it), it))
        .collect();
    // After the first error in a line, the others only follow from it.
    errors.dedup_by(|a, b| a.0.zip(b.0).is_some_and(|(a, b)| a.0 == b.0));
    let explained = errors.into_iter().map(|error| match error {
        (Some((number, message)), _) => format!("line {number}: {message}"),
        // Only linking finds that a function is missing, and it knows no lines.
        (None, text) if text.contains("shade") && !text.contains("shader") => {
            "it needs a function `vec4 shade(vec2 uv, vec4 tint)`".to_owned()
        }
        (None, text) => text.to_owned(),
    });
    explained.take(20).collect::<Vec<_>>().join("\n")
}

/// Drivers write line 3 as `0:3(5): error: `, `ERROR: 0:3: ` or `0(3) : error C1008: `.
fn split_line_number(line: &str) -> Option<(u32, &str)> {
    let place = line
        .trim_start_matches("ERROR: ")
        .strip_prefix('0')?
        .strip_prefix([':', '('])?;
    let (number, rest) = place.split_at(place.find(|it: char| !it.is_ascii_digit())?);
    let message = rest.split_once(": ")?.1;
    let after_label = message
        .split_once(": ")
        .filter(|it| it.0 == "error" || it.0.starts_with("error C"));
    Some((number.parse().ok()?, after_label.map_or(message, |it| it.1)))
}

#[cfg(test)]
mod tests {
    #[test]
    fn each_drivers_error_gets_its_line() {
        for log in [
            "0:7(3): warning: unused\n0:12(5): error: no `warning`\n0:12(1): error: so no type\n",
            "ERROR: 0:12: no `warning`\n\0",
            "0(12) : error C1008: no `warning`",
        ] {
            assert_eq!(super::explain(log), "line 12: no `warning`");
        }
    }
}
