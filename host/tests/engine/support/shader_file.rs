//! Writes shaders.

/// A shader whose function has this body, on its second line.
pub fn shade(body: &str) -> String {
    format!("vec4 shade(vec2 uv, vec4 tint) {{\n    {body}\n}}\n")
}
