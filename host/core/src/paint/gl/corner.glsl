// The start of both vertex shaders. The inputs are the fields of `Corner`. They have a prefix, since a
// browser may refuse an author's uniform that has the same name as an input.

layout(location = 0) in vec2 kindling_corner_position;
layout(location = 1) in vec2 kindling_corner_uv;
layout(location = 2) in vec4 kindling_corner_cell;
layout(location = 3) in vec4 kindling_corner_color;

// From pixels to OpenGL's -1 to 1: `xy` is a factor, and `zw` is an offset.
uniform vec4 kindling_projection;

vec4 kindling_place() {
    return vec4(kindling_corner_position * kindling_projection.xy + kindling_projection.zw, 0.0, 1.0);
}

// The centre of the cell's top left texel, and then that of its bottom right texel.
vec4 kindling_first_and_last_texel() {
    vec4 cell = kindling_corner_cell;
    return vec4(floor(cell.xy) + 0.5, ceil(cell.xy + cell.zw) - 0.5);
}
