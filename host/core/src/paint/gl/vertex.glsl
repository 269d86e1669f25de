// Places the corners of every triangle. The inputs are the fields of `Corner`.

layout(location = 0) in vec2 position;
layout(location = 1) in vec2 uv;
layout(location = 2) in vec4 cell;
layout(location = 3) in vec4 color;

// From pixels to OpenGL's -1 to 1: a factor, and then an offset.
uniform vec4 kindling_projection;

out vec2 kindling_uv;
out vec4 kindling_tint;
flat out vec4 kindling_cell;
// The centres of the cell's first and last texel.
flat out vec4 kindling_bounds;

void main() {
    gl_Position = vec4(position * kindling_projection.xy + kindling_projection.zw, 0.0, 1.0);
    kindling_uv = uv;
    kindling_tint = color;
    kindling_cell = cell;
    kindling_bounds = vec4(floor(cell.xy) + 0.5, ceil(cell.xy + cell.zw) - 0.5);
}
