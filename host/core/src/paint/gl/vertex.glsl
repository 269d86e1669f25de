// Places the corners of every triangle. This text is put after that of `corner.glsl`.

out vec2 kindling_uv;
out vec4 kindling_tint;
flat out vec4 kindling_cell;
flat out vec4 kindling_bounds;

void main() {
    gl_Position = kindling_place();
    kindling_uv = kindling_corner_uv;
    kindling_tint = kindling_corner_color;
    kindling_cell = kindling_corner_cell;
    kindling_bounds = kindling_first_and_last_texel();
}
