//! Puts together the GLSL text of each shader.

use super::built_in::BuiltIn;
use super::texture::TRACE_OF_ALPHA;
use crate::paint::list::NUDGE;

/// The start of both vertex shaders, with their inputs.
const CORNER: &str = include_str!("corner.glsl");
const FULL_VERTEX: &str = include_str!("vertex.glsl");
const FULL_FRAGMENT: &str = include_str!("fragment.glsl");
/// The kit's code that comes before an author's shader.
const AUTHOR: &str = include_str!("author.glsl");
const SIMPLE_VERTEX: &str = include_str!("simple_vertex.glsl");
const SIMPLE_FRAGMENT: &str = include_str!("simple_fragment.glsl");

const WITH_MIPMAPS: &str = "#define KINDLING_HAS_MIPMAPS\n";

const ES_HEADER: &str = "\
#version 300 es
precision highp float;
precision highp int;
precision highp sampler2D;
";
const DESKTOP_HEADER: &str = "#version 330 core\n";

/// What to compile.
#[derive(Clone, Copy)]
pub enum ShaderSource<'a> {
    BuiltIn(BuiltIn),
    /// A shader that the game's author has written.
    Author {
        text: &'a str,
        reads_mipmaps: bool,
    },
}

/// A version of GLSL.
#[derive(Clone, Copy)]
pub enum Language {
    /// GLSL ES, the web's version. The desktop uses it too if the driver accepts it, so that a shader
    /// which works on the desktop also works on the web.
    Es,
    Desktop,
}

impl ShaderSource<'_> {
    pub fn vertex_text(self, language: Language) -> String {
        let header = language.header();
        let body = match self {
            Self::BuiltIn(BuiltIn::Full | BuiltIn::Shrunk) | Self::Author { .. } => FULL_VERTEX,
            Self::BuiltIn(_) => SIMPLE_VERTEX,
        };
        format!("{header}{CORNER}{body}")
    }

    pub fn fragment_text(self, language: Language) -> String {
        let header = language.header();
        let body = match self {
            Self::BuiltIn(BuiltIn::Full) => FULL_FRAGMENT.to_owned(),
            Self::BuiltIn(BuiltIn::Shrunk) => format!("{WITH_MIPMAPS}{FULL_FRAGMENT}"),
            Self::BuiltIn(BuiltIn::Smooth) => SIMPLE_FRAGMENT.to_owned(),
            Self::BuiltIn(BuiltIn::Nearest) => format!("#define NUDGE {NUDGE}\n{SIMPLE_FRAGMENT}"),
            Self::BuiltIn(BuiltIn::Aligned) => format!("#define IS_ALIGNED\n{SIMPLE_FRAGMENT}"),
            Self::Author {
                text,
                reads_mipmaps,
            } => {
                let mut defines = format!("#define KINDLING_TRACE_OF_ALPHA {TRACE_OF_ALPHA}\n");
                defines += "#define KINDLING_HAS_SHADER\n";
                if reads_mipmaps {
                    defines += WITH_MIPMAPS;
                }
                let text = without_header(text);
                // `#line 1` makes the driver count lines as the author's editor does.
                format!("{defines}{FULL_FRAGMENT}{AUTHOR}\n#line 1\n{text}\n")
            }
        };
        format!("{header}{body}")
    }
}

impl Language {
    fn header(self) -> &'static str {
        match self {
            Self::Es => ES_HEADER,
            Self::Desktop => DESKTOP_HEADER,
        }
    }
}

/// Takes out a shader's `#version` and `precision`, since the kit has set both. Their lines are
/// left blank, so that the other lines keep their numbers.
fn without_header(shader: &str) -> String {
    let mut lines = Vec::new();
    for line in shader.lines() {
        let first_word = line.split_whitespace().next();
        let kept = match first_word {
            Some("#version") => "",
            // Any code that follows the `precision` statement on its line is kept.
            Some("precision") => line.split_once(';').map_or(line, |(_, rest)| rest),
            _ => line,
        };
        lines.push(kept);
    }
    lines.join("\n")
}
