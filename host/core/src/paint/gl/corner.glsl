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

// `xy` is the centre of the cell's top left texel, and `zw` is that of its bottom right texel.
vec4 kindling_first_and_last_texel() {
    vec2 top_left = kindling_corner_cell.xy;
    vec2 size = kindling_corner_cell.zw;
    return vec4(floor(top_left) + 0.5, ceil(top_left + size) - 0.5);
}
