// Colours every pixel. An author's shader follows this text, so each name here has a prefix.
// The uniforms come from a batch's `Style`.

in vec2 kindling_uv;
in vec4 kindling_tint;
flat in vec4 kindling_cell;
flat in vec4 kindling_bounds;

uniform sampler2D kindling_texture;
// The size of a texel, as a fraction of the texture's.
uniform vec2 kindling_texel_size;
uniform float kindling_nudge;
uniform float kindling_opacity;
uniform bool kindling_is_sharp;
uniform bool kindling_repeats;
uniform bool kindling_has_premultiplied_colors;

out vec4 kindling_color;

// How many texels one pixel spans.
vec2 kindling_footprint;

// The cell's colour, premultiplied.
vec4 kindling_read(vec2 uv) {
    vec2 at = kindling_cell.xy + uv * kindling_cell.zw;
    if (kindling_is_sharp) {
        // Only the pixel that has the seam between two texels in it mixes them.
        vec2 seam = floor(at + 0.5);
        at = seam + clamp((at - seam) / clamp(kindling_footprint, 1e-6, 1.0), -0.5, 0.5);
    }
    at = min(max(at, kindling_bounds.xy), kindling_bounds.zw);
    return textureLod(kindling_texture, at * kindling_texel_size, 0.0);
}

vec4 kindling_premultiplied(vec4 color) {
    return vec4(color.rgb * color.a, color.a);
}

#ifdef KINDLING_HAS_SHADER
// Light that was added to a transparent picture has a colour but no alpha, so it is given some.
vec4 kindling_straight(vec4 color) {
    float alpha = max(max(color.r, color.g), max(color.b, color.a));
    return alpha > 0.0 ? vec4(color.rgb / alpha, alpha) : vec4(0.0);
}

vec4 texel(vec2 uv) {
    return kindling_straight(kindling_read(uv));
}

// An author sees straight alpha in further pictures too.
#define texture(picture, uv) kindling_straight(texture(picture, uv))
#define textureLod(picture, uv, level) kindling_straight(textureLod(picture, uv, level))
#define texelFetch(picture, at, level) kindling_straight(texelFetch(picture, at, level))

vec4 shade(vec2 uv, vec4 tint);
#endif

void main() {
    vec2 across = dFdx(kindling_uv);
    vec2 down = dFdy(kindling_uv);
    kindling_footprint = (abs(across) + abs(down)) * kindling_cell.zw;
    vec2 uv = kindling_uv + (across + down) * kindling_nudge;
    uv = kindling_repeats ? fract(uv) : uv;
#ifdef KINDLING_HAS_SHADER
    vec4 color = kindling_premultiplied(clamp(shade(uv, kindling_tint), 0.0, 1.0));
#else
    vec4 tint = kindling_has_premultiplied_colors ? kindling_tint : kindling_premultiplied(kindling_tint);
    vec4 color = kindling_read(uv) * tint;
#endif
    kindling_color = color * kindling_opacity;
}
