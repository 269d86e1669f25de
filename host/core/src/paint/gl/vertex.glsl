// Places the corners of every triangle. The inputs are the fields of `Corner`. A browser
// may refuse an author's uniform that has the name of one, so they have a prefix.

layout(location = 0) in vec2 kindling_corner_position;
layout(location = 1) in vec2 kindling_corner_uv;
layout(location = 2) in vec4 kindling_corner_cell;
layout(location = 3) in vec4 kindling_corner_color;

// From pixels to OpenGL's -1 to 1: a factor, and then an offset.
uniform vec4 kindling_projection;

out vec2 kindling_uv;
out vec4 kindling_tint;
flat out vec4 kindling_cell;
// The centres of the cell's first and last texel.
flat out vec4 kindling_bounds;

void main() {
    gl_Position = vec4(kindling_corner_position * kindling_projection.xy + kindling_projection.zw, 0.0, 1.0);
    kindling_uv = kindling_corner_uv;
    kindling_tint = kindling_corner_color;
    kindling_cell = kindling_corner_cell;
    kindling_bounds = vec4(floor(kindling_corner_cell.xy) + 0.5, ceil(kindling_corner_cell.xy + kindling_corner_cell.zw) - 0.5);
}
