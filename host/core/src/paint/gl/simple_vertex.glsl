// A quicker `vertex.glsl`, for the batches that `built_in.rs` finds to be simple.

uniform vec2 kindling_texel_size;
uniform float kindling_opacity;

// The point to read, from 0 to 1 over the whole texture.
out vec2 in_texture;
// With no `flat` output, Mesa's software driver may take a shortcut that gets pixels wrong.
flat out vec4 tint;
flat out vec4 bounds;

void main() {
    gl_Position = kindling_place();
    vec2 in_texels = kindling_corner_cell.xy + kindling_corner_uv * kindling_corner_cell.zw;
    in_texture = in_texels * kindling_texel_size;
    // The colour, premultiplied by its alpha and by the opacity.
    tint = vec4(kindling_corner_color.rgb, 1.0) * (kindling_corner_color.a * kindling_opacity);
    // The centres of the cell's first and last texels, in the same units as `in_texture`.
    bounds = kindling_first_and_last_texel() * kindling_texel_size.xyxy;
}
