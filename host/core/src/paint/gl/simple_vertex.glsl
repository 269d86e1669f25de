// As `vertex.glsl`, for the batches that `aligned.rs` finds.

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 cell;
layout(location = 3) in vec4 color;

uniform vec4 kindling_projection;
uniform vec2 kindling_texel_size;
uniform float kindling_opacity;

out vec2 in_texture;
// With no `flat` output, Mesa's software driver may take a shortcut that gets pixels wrong.
flat out vec4 tint;

void main() {
    gl_Position = vec4(position * kindling_projection.xy + kindling_projection.zw, 0.0, 1.0);
    in_texture = (cell.xy + uv * cell.zw) * kindling_texel_size;
    tint = vec4(color.rgb, 1.0) * (color.a * kindling_opacity);
}
